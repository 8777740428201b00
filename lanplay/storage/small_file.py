"""The one way in which the data folder's small JSON files are read and changed.

Each is an object whose entry `format` gives its version. Any number of processes may use one:

- A change reads the file, alters it and replaces it whole, all under a lock. So no change is lost,
  and a reader, who needs no lock, never sees half a file.
- Entries that a change doesn't touch are kept. So a new entry needs no new version.
- A file that can't be read is set aside as `NAME.unreadable`, with a notice. If only some of it is
  damaged, the rest stays in use.
- A newer lanplay's file is never changed or moved, so that it is there after the next upgrade.
  Meanwhile this version keeps a file of its own beside it, such as `cards.v1.json`.

A new file needs a `Layout`, and a row in docs/architecture.md.
"""

import contextlib
import errno
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.scratch import patiently
from lanplay.storage.files import DRAFTS, free_name, make_folder, remove, set_aside, write_whole
from lanplay.storage.paths import NotAFile, read_at_most

# All but the `format`. A file that isn't there has none.
Entries = dict[str, Any]
_SET_ASIDE = "unreadable"


@dataclass(frozen=True)
class Layout:
    """What one of the files is called, and what it may hold."""

    name: str
    version: int = 1
    most_bytes: int = 64 * 1024
    # Gives the entries without whatever is wrong in them, since the file may have been edited.
    # If it leaves anything out, the file counts as damaged.
    sift: Callable[[Entries], Entries] = dict

    def files_in(self, folder: Path) -> list[Path]:
        """The file itself, any other version's, and all that was set aside."""
        names = (self.name, f"{Path(self.name).stem}.v[0-9].json")
        patterns = [*names, *(f"{name}.{_SET_ASIDE}*" for name in names)]
        return sorted(path for pattern in patterns for path in folder.glob(pattern))


@dataclass(frozen=True)
class _Found:
    """What a look at the disk showed."""

    path: Path
    entries: Entries = field(default_factory=dict)
    # A sentence, if some or all of it can't be used.
    problem: str | None = None
    is_newer: bool = False


def sound_rows(entries: Entries, name: str, read: Callable[[object], object]) -> Entries:
    """Sifts the list under `name`: it keeps each row for which `read` gives something true."""
    others = {key: value for key, value in entries.items() if key != name}
    rows = entries.get(name)
    if not isinstance(rows, list):
        return others
    return others | {name: [row for row in rows if read(row)]}


@contextlib.contextmanager
def turn_at_small_files(folder: Path) -> Iterator[None]:
    """Nobody else changes any of them meanwhile. Raises OSError."""
    # Slow to import, and a reader mostly doesn't need it.
    from lanplay.storage.lock import take_turns

    with take_turns(make_folder(folder) / "small-files.lock"):
        yield


class SmallFile:
    """One such file. It holds nothing in memory, so each call sees what others have written."""

    def __init__(self, folder: Path, layout: Layout, notify: Callable[[str], None]) -> None:
        self.path = folder / layout.name
        self._stand_in = self.path.with_stem(f"{self.path.stem}.v{layout.version}")
        self._folder = folder
        self._layout = layout
        self._notify = notify
        self._told: set[str] = set()

    def peek(self) -> Entries:
        """What can be read of it. This changes nothing on the disk, and tells nobody."""
        try:
            return self._find().entries
        except OSError:
            return {}

    def read(self) -> Entries:
        """What can be read of it. Any trouble becomes a notice."""
        try:
            found = self._find()
        except OSError as error:
            self._tell(_cannot_read(self.path, error))
            return {}
        self._tell_of_a_newer_one(found)
        if found.problem is None:
            return found.entries
        try:
            with turn_at_small_files(self._folder):
                return self._mended().entries
        except OSError:
            self._tell(found.problem)
            return found.entries

    def update(self, change: Callable[[Entries], Entries]) -> None:
        """Stores what `change` makes of the entries. Raises OSError, or whatever `change` does."""
        with turn_at_small_files(self._folder):
            found = self._mended()
            self._tell_of_a_newer_one(found)
            self._write(found.path, change(found.entries))

    def put(self, **entries: object) -> None:
        """Replaces these entries, and keeps the others. Raises OSError."""
        self.update(lambda stored: stored | entries)

    def erase(self) -> None:
        """Deletes it, with its drafts and copies. A newer lanplay's stays. Raises OSError."""
        with turn_at_small_files(self._folder):
            for path in (self.path, self._stand_in):
                if self._look_at(path).is_newer:
                    self._tell(_left_as_it_is(path))
                else:
                    remove(path)
        self.erase_copies()

    def erase_copies(self) -> None:
        """Deletes the drafts, and all that was set aside. Raises OSError."""
        with turn_at_small_files(self._folder):
            for path in (self.path, self._stand_in):
                for copy in path.parent.glob(f"{path.name}.{_SET_ASIDE}*"):
                    remove(copy)
            for draft in self._folder.glob(DRAFTS):
                remove(draft)

    def _find(self) -> _Found:
        """The file that this version uses. Raises OSError for trouble that may pass."""
        found = self._look_at(self.path)
        if not found.is_newer:
            return found
        found = self._look_at(self._stand_in)
        if found.is_newer:
            # Its name says that it is of our version.
            return _damaged(found.path, {})
        return found

    def _look_at(self, path: Path) -> _Found:
        most_bytes = self._layout.most_bytes
        try:
            data = patiently(lambda: read_at_most(path, most_bytes))
            stored = json.loads(data)
        except (FileNotFoundError, NotADirectoryError):
            return _Found(path)
        except (PermissionError, NotAFile) as error:
            return _Found(path, problem=_cannot_read(path, error))
        except (ValueError, RecursionError):
            return _damaged(path, {})
        if not isinstance(stored, dict) or len(data) > most_bytes:
            return _damaged(path, {})
        version = stored.pop("format", 1)
        if type(version) is not int or version < 1:
            return _damaged(path, {})
        if version > self._layout.version:
            return _Found(path, is_newer=True)
        sound = self._layout.sift(dict(stored))
        if sound != stored:
            return _damaged(path, sound)
        return _Found(path, sound)

    def _mended(self) -> _Found:
        """As `_find`, once anything unreadable is set aside. The caller has the turn."""
        found = self._find()
        if found.problem is None:
            return found
        if found.entries:
            # Copied and not moved, so that the sound part is in place at every moment.
            aside = free_name(found.path, _SET_ASIDE)
            write_whole(aside, found.path.read_bytes())
            self._write(found.path, found.entries)
        else:
            aside = set_aside(found.path, _SET_ASIDE)
        outcome = tr(
            "The file is set aside as {name}, and lanplay goes on with what it could read.",
            name=aside.name,
        )
        self._tell(f"{found.problem} {outcome}")
        return _Found(found.path, found.entries)

    def _write(self, path: Path, entries: Entries) -> None:
        data = json.dumps({"format": self._layout.version, **entries}, indent=1).encode()
        if len(data) > self._layout.most_bytes:
            # It would count as damaged at the next reading.
            raise OSError(errno.EFBIG, os.strerror(errno.EFBIG), str(path))
        write_whole(path, data)

    def _tell_of_a_newer_one(self, found: _Found) -> None:
        if found.path == self._stand_in and not os.path.lexists(found.path):
            instead = tr("This version uses {name} instead.", name=found.path.name)
            self._tell(f"{_left_as_it_is(self.path)} {instead}")

    def _tell(self, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            self._notify(notice)


def _damaged(path: Path, sound: Entries) -> _Found:
    return _Found(path, sound, tr("{path} is damaged.", path=str(path)))


def _cannot_read(path: Path, error: OSError) -> str:
    return tr("Can't read {path}: {cause}.", path=str(path), cause=cause(error))


def _left_as_it_is(path: Path) -> str:
    return tr("{path} is from a newer lanplay, and is left as it is.", path=str(path))
