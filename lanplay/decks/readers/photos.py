"""Makes picture cards from a photo, a folder of them, or the image column of a table."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from lanplay.decks.cards import Photo
from lanplay.decks.readers.collector import BadFile, Cell, Collector, first_few, quoted, tidy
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


def read_photos(path: Path, into: Collector, progress: Progress) -> None:
    if os.path.isdir(path):
        _read_folder(path, into, progress)
    else:
        into.add_text(1, _caption(path), _load(path))


def _read_folder(folder: Path, into: Collector, progress: Progress) -> None:
    """One bad photo among many is left out with a note, since the rest are still worth playing."""
    try:
        # A Mac puts a hidden "._name.jpg" beside each photo on a USB stick.
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        problem = tr("it can't be read ({cause}). Check that you may open it.", cause=cause(error))
        raise BadFile(problem) from None
    paths = [path for path in entries if path.suffix.lower() in SUFFIXES]
    if not paths:
        raise BadFile(
            tr(
                "this is a folder with no JPEG, PNG, WebP or HEIC photos directly in it."
                " Name the folder that holds them, or a file of cards."
            )
        )
    failures = []
    first_seen: dict[Photo, Path] = {}
    for number, path in enumerate(_with_progress(paths, progress), start=1):
        try:
            photo = _load(path)
            if (first := first_seen.setdefault(photo, path)) != path:
                raise BadFile(tr("it is a duplicate of {file}.", file=quoted(first.name)))
            into.add_text(number, _caption(path), photo)
        except _NoDecoders:
            raise
        except BadFile as error:
            failures.append(
                tr("Left out {file}: {cause}", file=quoted(path.name), cause=error.cause)
            )
    if not into.cards and failures:
        raise BadFile(tr("none of its photos can be used.") + " " + failures[0])
    for failure in failures[:_MAX_FAILURES_NOTED]:
        into.note(failure)
    if more := failures[_MAX_FAILURES_NOTED:]:
        into.note(tr("Further photos left out: {count}.", count=len(more)))
    if others := [quoted(path.name) for path in entries if path not in paths]:
        into.note(
            tr(
                "Left out what is not a JPEG, PNG, WebP or HEIC photo: {files}.",
                files=first_few(others),
            )
        )


def read_image_rows(folder: Path, into: Collector, progress: Progress) -> None:
    """An image's path starts from the table's folder.

    A row with a text and no usable photo is a text card, since a table of texts may keep anything
    under "image", such as links.
    """
    found = _load_listed(folder, into, progress)
    for row, text, image in into.image_rows:
        has_text = text.text or text.fault
        match found.get(row):
            case (path, photo):
                into.add_text(row, text if has_text else _caption(path), photo)
                # Someone else's table could name a private photo on this laptop.
                if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
                    into.note(_outside_the_folder(), row)
            case BadFile(cause=why) if has_text:
                into.note(tr("read without its image: {cause}", cause=why), row)
                into.add_text(row, text)
            case BadFile(cause=why):
                problem = tr("the image {file}: {cause}", file=quoted(image.text), cause=why)
                raise BadFile(problem, row)
            case None:
                into.add_text(row, text)


def _load_listed(
    folder: Path, into: Collector, progress: Progress
) -> dict[int, tuple[Path, Photo] | BadFile]:
    """For each row that names an image, its photo or why there is none."""
    found: dict[int, tuple[Path, Photo] | BadFile] = {}
    paths = []
    # Files are looked for first, so that only real ones count toward the limit.
    for row, _, image in into.image_rows:
        try:
            if image.text or image.fault:
                paths.append((row, _listed_path(image, folder)))
        except BadFile as error:
            found[row] = error
    for row, path in _with_progress(paths, progress):
        try:
            found[row] = path, _load(path)
        except BadFile as error:
            found[row] = error
    return found


def _listed_path(image: Cell, folder: Path) -> Path:
    if image.fault:
        raise BadFile(image.fault)
    # Merely asking Windows about \\host\file would sign in to that host.
    if _ON_THE_NETWORK.match(image.text):
        raise BadFile(tr("lanplay fetches nothing. Save the photo beside the table, and name it."))
    if not os.path.exists(path := typed_path(image.text, folder)):
        raise BadFile(tr("there is no such file. Check the name."))
    return path


def _outside_the_folder() -> str:
    return tr("the photo is outside the table's folder. Check that you want to share it.")


def _with_progress(photos: Sequence[T], progress: Progress) -> Iterator[T]:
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
