"""Makes picture cards from a photo, a folder of them, or the image column of a table.

One bad photo among many is left out with a note, since the rest are still worth playing. This
module finds the files and words those notes, and `shrinking` decodes each one.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from lanplay.decks.cards import Photo
from lanplay.decks.readers.collector import (
    BadFile,
    Cell,
    Collector,
    ImageRow,
    first_few,
    quoted,
    tidy,
)
from lanplay.decks.readers.paths import read_file, typed_path
from lanplay.i18n.sentences import in_figures, tr, tr_plural
from lanplay.i18n.system_errors import cause

# Called with how many photos are done and how many there are, from 0 up to all of them.
Progress = Callable[[int, int], None]

MAX_PHOTOS = 200
MAX_PHOTO_BYTES = 64 * 1024 * 1024
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".gif")
# For a photo whose name doesn't say what it is. HEIC shares "ftyp" with videos.
SIGNATURE = re.compile(rb"(?s)\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|\0...ftyp(hei|mif1)")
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
    entries = _visible_entries(folder)
    paths = [path for path in entries if path.suffix.lower() in SUFFIXES]
    if not paths:
        raise BadFile(
            tr(
                "this is a folder with no JPEG, PNG, WebP or HEIC photos directly in it."
                " Name the folder that holds them, or a file of cards."
            )
        )
    failures = _add_photos(paths, into, progress)
    if failures and not into.cards:
        raise BadFile(tr("none of its photos can be used.") + " " + failures[0])
    _note_failures(failures, into)
    others = [quoted(path.name) for path in entries if path not in paths]
    if others:
        files = first_few(others)
        into.note(tr("Left out what is not a JPEG, PNG, WebP or HEIC photo: {files}.", files=files))


def _visible_entries(folder: Path) -> list[Path]:
    try:
        # A Mac puts a hidden "._name.jpg" beside each photo on a USB stick.
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        problem = tr("it can't be read ({cause}). Check that you may open it.", cause=cause(error))
        raise BadFile(problem) from None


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
    if not os.path.exists(path):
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
    # untranslated: part of the deck's bytes, which are the same whoever reads the file
    return Cell(tidy(path.stem.replace("_", " ")) or "A photo")


def _load(path: Path) -> Photo:
    try:
        from lanplay.decks.readers.shrinking import shrink
    except ImportError:
        raise _NoDecoders(
            tr(
                "this copy of lanplay lacks the photo decoders, as the offline bundle leaves them"
                " out. Install lanplay from its clone, or let another player load the photos."
            )
        ) from None
    return shrink(read_file(path, MAX_PHOTO_BYTES))
