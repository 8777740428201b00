"""Journals: what a player has signed in a game, on the disk before it is sent.

A file is a header line, then batches. A batch is its length, a checksum of that length, a
checksum of its body, and the body: records, each behind its own length. Zeros fill the rest.

The table's own cards lie beside the journal, in a file that goes when the journal is shelved. So a
game outlasts a restart, and the cards that weren't drawn don't outlast the game.
"""

import contextlib
import os
import struct
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol
from zlib import crc32

from lanplay.i18n.sentences import tr, tr_as
from lanplay.storage.files import discard, open_private, remove, replace, sync, write_whole
from lanplay.storage.paths import read_at_most

HEADER = b"lanplay journal 1\n"
PARCEL_HEADER = b"lanplay parcel 1\n"
MAX_JOURNAL_BYTES = 256 * 1024 * 1024
_BATCH = struct.Struct(">III")
_LENGTH = struct.Struct(">I")
# Writing into room that the file already has spares each flush a second one, for its size.
_ROOM_BYTES = 64 * 1024
_SHELVED_KEPT = 8


class JournalError(Exception):
    """The journal has lost more than its last batch, so it can't say what was signed."""


@dataclass(frozen=True)
class Stored:
    """A journal's records, and whether its last write was cut short."""

    records: list[bytes]
    torn: bool = False
    end: int = 0


class Journals(Protocol):
    """Where games under way are kept: on the disk, or for a demo in memory."""

    def active(self) -> bytes | None:
        """The game that was under way when we last ran."""

    def read(self, game: bytes) -> Stored | None: ...

    def append(self, game: bytes, records: Sequence[bytes]) -> None:
        """Durable when it returns. Raises OSError."""

    def parcel(self, game: bytes) -> bytes | None:
        """What `keep_parcel` was given, unchecked, unless the journal has been shelved since."""

    def keep_parcel(self, game: bytes, parcel: bytes) -> None:
        """Durable when it returns. Raises OSError."""

    def drop_parcel(self, game: bytes) -> None:
        """If that fails, it goes when the journal is shelved."""

    def shelve(self, game: bytes) -> None:
        """No longer resumed at launch, but still there in case we rejoin. Its parcel goes."""

    def close(self) -> None: ...


def pack_batch(records: Sequence[bytes]) -> bytes:
    body = b"".join(_LENGTH.pack(len(record)) + record for record in records)
    return _BATCH.pack(len(body), crc32(_LENGTH.pack(len(body))), crc32(body)) + body


def parse_journal(data: bytes) -> Stored:
    if not data.startswith(HEADER) or len(data) > MAX_JOURNAL_BYTES:
        raise JournalError(tr_as("of a journal", "it is no journal that this version knows"))
    records: list[bytes] = []
    at, used = len(HEADER), len(data.rstrip(b"\0"))
    while at < used:
        start = at + _BATCH.size
        length, length_sum, body_sum = _BATCH.unpack(data[at:start].ljust(_BATCH.size, b"\0"))
        known_length = crc32(_LENGTH.pack(length)) == length_sum
        body = data[start : start + length]
        if not known_length or len(body) < length or crc32(body) != body_sum:
            if used > start + (length if known_length else 0) or not records:
                raise JournalError(tr_as("of a journal", "it is damaged before its end"))
            return Stored(records, True, at)
        records += _split(body)
        at = start + length
    if not records:
        raise JournalError(tr_as("of a journal", "it is empty"))
    return Stored(records, False, at)


def _split(body: bytes) -> list[bytes]:
    records, at = [], 0
    while at < len(body):
        start = at + _LENGTH.size
        at = start + int.from_bytes(body[at:start])
        records.append(body[start:at])
    return records


def read_journal(path: Path) -> Stored:
    """Raises JournalError or OSError."""
    return parse_journal(read_at_most(path, MAX_JOURNAL_BYTES))


def shelve_journal(path: Path) -> None:
    """Also deletes the shelved journals of all but the last few games."""
    with contextlib.suppress(OSError):
        replace(path, path.with_suffix(".shelved"))
        # Each seat of this laptop has a journal of each game.
        shelved = _newest(path.parent, "*.shelved")
        kept = list(dict.fromkeys(map(_game_of, shelved)))[:_SHELVED_KEPT]
        for old in shelved:
            if _game_of(old) not in kept:
                discard(old)


def drop_spent_parcels(folder: Path) -> None:
    """Of any game with no journal under way, so also one that a crash has left behind."""
    for parcel in _newest(folder, "*.cards"):
        with contextlib.suppress(OSError):
            if not parcel.with_suffix(".journal").exists():
                remove(parcel)


def _newest(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(folder.glob(pattern), key=os.path.getmtime, reverse=True)
    except OSError:
        return []


def _game_of(journal: Path) -> str:
    return journal.name.partition("-")[0]


class FileJournals:
    """One file for each game. `append` returns only once the records are on the disk."""

    def __init__(self, home: Path, key: bytes, retired: Set[bytes] = frozenset()) -> None:
        """A `retired` game is never the active one, even if its journal isn't shelved."""
        self._folder, self._owner = home / "journals", key.hex()[:16]
        self._retired = retired
        self._game = b""
        self._file: BinaryIO | None = None
        self._end = self._size = 0

    def active(self) -> bytes | None:
        drop_spent_parcels(self._folder)
        for path in _newest(self._folder, f"*-{self._owner}.journal"):
            with contextlib.suppress(ValueError):
                game = bytes.fromhex(_game_of(path))
                if game not in self._retired:
                    return game
        return None

    def read(self, game: bytes) -> Stored | None:
        for path in (self._path(game), self._path(game, "shelved")):
            try:
                return read_journal(path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                raise JournalError(tr_as("of a journal", "it can't be read")) from error
        return None

    def append(self, game: bytes, records: Sequence[bytes]) -> None:
        batch = pack_batch(records)
        try:
            if self._file is None or game != self._game:
                self._open(game, batch)
            else:
                self._write(self._file, batch)
        except OSError:
            # What is left of the batch could be read back as if it were safe on the disk.
            if self._file is not None:
                with contextlib.suppress(OSError):
                    self._file.truncate(self._end)
            self.close()
            raise

    def parcel(self, game: bytes) -> bytes | None:
        try:
            stored = read_at_most(self._path(game, "cards"), MAX_JOURNAL_BYTES)
        except OSError:
            return None
        return stored.removeprefix(PARCEL_HEADER)

    def keep_parcel(self, game: bytes, parcel: bytes) -> None:
        write_whole(self._path(game, "cards"), PARCEL_HEADER + parcel)

    def drop_parcel(self, game: bytes) -> None:
        with contextlib.suppress(OSError):
            remove(self._path(game, "cards"))

    def shelve(self, game: bytes) -> None:
        # Windows can't rename a file that is open.
        self.close()
        shelve_journal(self._path(game))
        drop_spent_parcels(self._folder)

    def close(self) -> None:
        if self._file is not None:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = None

    def _open(self, game: bytes, batch: bytes) -> None:
        self.close()
        path = self._path(game)
        try:
            stored = self.read(game)
        except JournalError as error:
            raise OSError(0, tr("the journal is damaged")) from error
        if stored is None:
            write_whole(path, HEADER + batch)
        elif not path.exists():
            replace(self._path(game, "shelved"), path)
        self._file = open(path, "r+b", buffering=0, opener=open_private)  # noqa: SIM115
        self._game = game
        self._end = self._size = stored.end if stored else len(HEADER + batch)
        self._file.truncate(self._end)
        if stored is not None:
            self._write(self._file, batch)

    def _write(self, file: BinaryIO, batch: bytes) -> None:
        end = self._end + len(batch)
        data = batch if end <= self._size else batch + bytes(_ROOM_BYTES)
        file.seek(self._end)
        written = 0
        # A disk that is nearly full gives less room, or none.
        while written < len(batch):
            written += file.write(data[written:])
        sync(file.fileno())
        self._end, self._size = end, max(self._size, self._end + written)

    def _path(self, game: bytes, suffix: str = "journal") -> Path:
        return self._folder / f"{game.hex()}-{self._owner}.{suffix}"


class MemoryJournals:
    """For a throw-away key: it dies with the process, and so may what it signed."""

    def __init__(self) -> None:
        self.games: dict[bytes, list[bytes]] = {}
        self.parcels: dict[bytes, bytes] = {}
        self._active: bytes | None = None

    def active(self) -> bytes | None:
        return self._active

    def read(self, game: bytes) -> Stored | None:
        return Stored(list(self.games[game])) if game in self.games else None

    def append(self, game: bytes, records: Sequence[bytes]) -> None:
        self.games.setdefault(game, []).extend(records)
        self._active = game

    def parcel(self, game: bytes) -> bytes | None:
        return self.parcels.get(game)

    def keep_parcel(self, game: bytes, parcel: bytes) -> None:
        self.parcels = {game: parcel}

    def drop_parcel(self, game: bytes) -> None:
        self.parcels.pop(game, None)

    def shelve(self, game: bytes) -> None:
        self._active = None
        self.parcels.clear()
        for old in list(self.games)[:-2]:
            del self.games[old]

    def close(self) -> None:
        """There is no file."""


def under_way(home: Path) -> list[Path]:
    """Every seat's journals that aren't shelved, the last one written first."""
    return _newest(home / "journals", "*.journal")
