"""Makes picture cards from a photo, a folder of them, or the image column of a table.

One bad photo among many is left out with a note, since the rest are still worth playing. This
module finds the files and words those notes, and `shrinking` decodes each one.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from lanplay.decks.cards import Photo
from lanplay.decks.readers.captions import caption_of
from lanplay.decks.readers.collector import (
    BadFile,
    Cell,
    Collector,
    ImageRow,
    first_few,
    quoted,
)
from lanplay.decks.readers.paths import read_file, typed_path
from lanplay.i18n.sentences import in_figures, tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.text import harmless

# Called with how many photos are done and how many there are, from 0 up to all of them.
Progress = Callable[[int, int], None]

MAX_PHOTOS = 200
MAX_PHOTO_BYTES = 128 * 1024 * 1024
_READ = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".gif", ".bmp")
# Pictures too, so that their owner is told to save them as JPEG, and not as a spreadsheet.
_NOT_READ = (".tif", ".tiff", ".jxl", ".jp2", ".psd", ".svg")
_CAMERA_RAW = (".dng", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2")
# On a Mac, ".Name.jpg.icloud" stands in for a file that is only in the cloud.
_PLACEHOLDER = ".icloud"
SUFFIXES = (*_READ, *_NOT_READ, *_CAMERA_RAW, _PLACEHOLDER)
# For a photo whose name doesn't say what it is. HEIC and AVIF share "ftyp" with videos.
SIGNATURE = re.compile(
    rb"(?s)\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|\0...ftyp(hei|mif1|avif)|II\*\0|MM\0\*"
)
_MAX_FAILURES_NOTED = 10
_ON_THE_NETWORK = re.compile(r"\W*?(https?:|\\\\|//|file:////)")

T = TypeVar("T")


class _NoDecoders(BadFile):
    """Unlike one bad photo, this is a reason to give up on a whole folder."""


class _Loaded(NamedTuple):
    """A photo, and the file that it came from."""

    path: Path
    photo: Photo


def read_photos(path: Path, into: Collector, progress: Progress) -> None:
    if os.path.isdir(path):
        _read_folder(path, into, progress)
    else:
        into.add_photo(1, _caption(path), _load(path))


def _read_folder(folder: Path, into: Collector, progress: Progress) -> None:
    entries = _entries(folder)
    # A Mac puts a hidden "._name.jpg" beside each photo on a USB stick.
    visible = [path for path in entries if not path.name.startswith(".")]
    paths = [path for path in visible if path.suffix.lower() in _READ]
    others = [path for path in visible if path.suffix.lower() not in _READ]
    absences = _not_downloaded(entries)
    if not paths and not absences:
        raise _no_photos(others)
    failures = absences + _add_photos(paths, into, progress)
    if not into.cards:
        raise BadFile(tr("none of its photos can be used.") + " " + failures[0])
    _note_failures(failures, into)
    if others:
        files = first_few([quoted(path.name) for path in others])
        into.note(tr("Left out what is not a JPEG, PNG, WebP or HEIC photo: {files}.", files=files))
    if _has_other_pictures(others):
        into.note(tr("To play with a picture in another format, save it as JPEG."))


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        problem = tr("it can't be read ({cause}). Check that you may open it.", cause=cause(error))
        raise BadFile(problem) from None


def _not_downloaded(entries: list[Path]) -> list[str]:
    """One sentence about all the photos that are only in iCloud, if there are any."""
    placeholders = [path for path in entries if path.suffix == _PLACEHOLDER]
    names = [path.stem.removeprefix(".") for path in placeholders]
    photos = [quoted(name) for name in names if name.lower().endswith(_READ)]
    if not photos:
        return []
    return [tr("Left out {file}: {cause}", file=first_few(photos), cause=_only_in_the_cloud())]


def _only_in_the_cloud() -> str:
    return tr("not yet downloaded from iCloud. Choose Download Now in the Finder, and try again.")


def _has_other_pictures(paths: list[Path]) -> bool:
    return any(path.suffix.lower() in (*_NOT_READ, *_CAMERA_RAW) for path in paths)


def _no_photos(others: list[Path]) -> BadFile:
    if _has_other_pictures(others):
        advice = tr("To play with a picture in another format, save it as JPEG.")
        return BadFile(tr("none of its photos can be used."), advice=advice)
    return BadFile(
        tr(
            "this is a folder with no JPEG, PNG, WebP or HEIC photos directly in it."
            " Name the folder that holds them, or a file of cards."
        )
    )


def _add_photos(paths: list[Path], into: Collector, progress: Progress) -> list[str]:
    """Returns a sentence about each photo that was left out."""
    failures = []
    originals: dict[Photo, Path] = {}
    for number, path in enumerate(_with_progress(paths, progress), start=1):
        try:
            photo = _load(path)
            if photo in originals:
                raise BadFile(
                    tr("it is a duplicate of {file}.", file=quoted(originals[photo].name))
                )
            originals[photo] = path
            into.add_photo(number, _caption(path), photo)
        except _NoDecoders:
            raise
        except BadFile as error:
            name = quoted(path.name)
            failures.append(tr("Left out {file}: {cause}", file=name, cause=error.cause))
    return failures


def _note_failures(failures: list[str], into: Collector) -> None:
    for failure in failures[:_MAX_FAILURES_NOTED]:
        into.note(failure)
    further = len(failures) - _MAX_FAILURES_NOTED
    if further > 0:
        into.note(tr("Further photos left out: {count}.", count=further))


def read_image_rows(folder: Path, into: Collector, progress: Progress) -> None:
    """Makes cards of the rows that a table left waiting. An image's path starts from `folder`."""
    outcomes = _load_listed(into.image_rows, folder, progress)
    for row in into.image_rows:
        outcome = outcomes.get(row.number)
        if outcome is None:
            into.add_text(row.number, row.text)
        elif isinstance(outcome, BadFile):
            _add_without_photo(row, outcome, into)
        else:
            _add_with_photo(row, outcome, folder, into)


def _add_with_photo(row: ImageRow, loaded: _Loaded, folder: Path, into: Collector) -> None:
    caption = row.text
    if caption.is_empty:
        caption = _caption(loaded.path)
    into.add_photo(row.number, caption, loaded.photo)
    # Someone else's table could name a private photo on this laptop.
    real_path = Path(os.path.realpath(loaded.path))
    if not real_path.is_relative_to(os.path.realpath(folder)):
        warning = tr("the photo is outside the table's folder. Check that you want to share it.")
        into.note(warning, row.number)


def _add_without_photo(row: ImageRow, error: BadFile, into: Collector) -> None:
    """The text is still a card, since a table of texts may keep anything under "image"."""
    if row.text.is_empty:
        problem = tr("the image {file}: {cause}", file=quoted(row.image.text), cause=error.cause)
        raise BadFile(problem, row.number)
    into.note(tr("read without its image: {cause}", cause=error.cause), row.number)
    into.add_text(row.number, row.text)


def _load_listed(
    rows: list[ImageRow], folder: Path, progress: Progress
) -> dict[int, _Loaded | BadFile]:
    """For the number of each row that names an image, its photo or why there is none."""
    outcomes: dict[int, _Loaded | BadFile] = {}
    paths = {}
    # Files are looked for first, so that only real ones count toward the limit.
    for row in rows:
        if row.image.is_empty:
            continue
        try:
            paths[row.number] = _listed_path(row.image, folder)
        except BadFile as error:
            outcomes[row.number] = error
    for number, path in _with_progress(list(paths.items()), progress):
        try:
            outcomes[number] = _Loaded(path, _load(path))
        except BadFile as error:
            outcomes[number] = error
    return outcomes


def _listed_path(image: Cell, folder: Path) -> Path:
    if image.fault:
        raise BadFile(image.fault)
    # Merely asking Windows about \\host\file would sign in to that host.
    if _ON_THE_NETWORK.match(image.text):
        raise BadFile(tr("lanplay fetches nothing. Save the photo beside the table, and name it."))
    path = typed_path(image.text, folder)
    if not os.path.exists(path) and not _is_only_in_the_cloud(path):
        raise BadFile(tr("there is no such file. Check the name."))
    return path


def _with_progress(photos: Sequence[T], progress: Progress) -> Iterator[T]:
    """Refuses too many photos, and otherwise reports progress as the caller goes through them."""
    if len(photos) > MAX_PHOTOS:
        raise BadFile(
            tr_plural(
                "it has {count} photo. Choose at most {most} of them.",
                "it has {count} photos. Choose at most {most} of them.",
                len(photos),
                count=in_figures(len(photos)),
                most=MAX_PHOTOS,
            )
        )
    for done, photo in enumerate(photos):
        progress(done, len(photos))
        yield photo
    if photos:
        progress(len(photos), len(photos))


def _caption(path: Path) -> Cell:
    return Cell(caption_of(path.stem))


def _is_only_in_the_cloud(path: Path) -> bool:
    placeholder = path.parent / f".{path.name}{_PLACEHOLDER}"
    has_only_a_placeholder = os.path.exists(placeholder) and not os.path.exists(path)
    return path.suffix == _PLACEHOLDER or has_only_a_placeholder


def _load(path: Path) -> Photo:
    if _is_only_in_the_cloud(path):
        raise BadFile(_only_in_the_cloud())
    try:
        from lanplay.decks.readers.shrinking import shrink
    except ImportError:
        raise _NoDecoders(
            tr(
                "the photo decoders don't load on this computer."
                " Install lanplay again, or let another player add the photos."
            )
        ) from None
    photo = shrink(read_file(path, MAX_PHOTO_BYTES))
    return replace(photo, file_name=harmless(path.name))
