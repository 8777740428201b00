"""The captions that this laptop's players gave their photos, and which photos they left out."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from lanplay.storage.small_file import Entries, Layout, SmallFile, sound_rows
from lanplay.text import harmless

MOST_EDITS = 2000
_MOST_CAPTION_CHARS = 300
_HASH = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True)
class PhotoEdit:
    """What the owner changed about one photo."""

    # None keeps the caption that its file gives it, and "" takes that away.
    caption: str | None = None
    is_left_out: bool = False


def _is_caption(caption: object) -> bool:
    """Whether the other laptops would take it."""
    if not isinstance(caption, str):
        return caption is None
    return len(caption) <= _MOST_CAPTION_CHARS and harmless(caption).strip() == caption


def _edit(row: object) -> tuple[str, PhotoEdit] | None:
    match row:
        case {"photo": str(photo), "caption": caption, "is_left_out": bool(is_left_out)}:
            if _HASH.fullmatch(photo) and _is_caption(caption):
                return photo, PhotoEdit(caption, is_left_out)
    return None


def _sift(entries: Entries) -> Entries:
    return sound_rows(entries, "edits", _edit)


def _edits_in(entries: Entries) -> dict[str, PhotoEdit]:
    return dict(filter(None, map(_edit, entries.get("edits", ()))))


def _holding(entries: Entries, edits: dict[str, PhotoEdit]) -> Entries:
    rows = [{"photo": key, **asdict(edit)} for key, edit in edits.items() if edit != PhotoEdit()]
    return entries | {"edits": rows[-MOST_EDITS:]}


def _without_captions(entries: Entries) -> Entries:
    edits = _edits_in(entries)
    for photo, edit in edits.items():
        if edit.caption:
            edits[photo] = replace(edit, caption=None)
    return _holding(entries, edits)


_LAYOUT = Layout("photos.json", most_bytes=8 * 1024 * 1024, sift=_sift)


class StoredPhotoEdits:
    """The file `photos.json`. Each edit goes by a hash of its photo's pixels, in hex."""

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self._file = SmallFile(folder, _LAYOUT, notify)

    def read(self) -> dict[str, PhotoEdit]:
        return _edits_in(self._file.read())

    def put(self, photo: str, edit: PhotoEdit) -> None:
        """Beyond `MOST_EDITS`, the oldest is forgotten. Raises OSError."""

        def with_it(entries: Entries) -> Entries:
            edits = _edits_in(entries)
            edits.pop(photo, None)
            return _holding(entries, edits | {photo: edit})

        self._file.update(with_it)

    def count_captions(self) -> int:
        return sum(bool(edit.caption) for edit in _edits_in(self._file.peek()).values())

    def delete_captions(self) -> None:
        """What was left out stays out, so that it can't slip into a game. Raises OSError."""
        if _without_captions(self._file.peek())["edits"]:
            self._file.update(_without_captions)
            self._file.erase_copies()
        else:
            self._file.erase()
