"""Past games: each a transcript, and beside it its time and a summary that spares an audit.

The transcript is the record, and is never lost or shortened. The summary is only a cache of what an
audit of it would find, with a checksum of both files. Its format has had three versions:

1. English sentences. It is handed on as it is, for its names and scores.
2. Facts, each with the Python path of its phrasebook. It is migrated each time that it is read.
3. Facts, each with the name that its phrasebook is stored as.
"""

import contextlib
import glob
import json
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol
from zlib import crc32

from lanplay.storage import game_times
from lanplay.storage.attendance import Attendance
from lanplay.storage.files import DRAFTS, make_folder, remove, write_whole
from lanplay.storage.game_times import GameTime, store_time, stored_time, times_of
from lanplay.storage.paths import read_at_most
from lanplay_protocol.transcript import MAX_TRANSCRIPT_BYTES, extends

SUMMARY_FORMAT = 3
# The only books that held an outcome in version 2, by their paths at that time.
_BOOKS_OF_VERSION_2 = {
    "lanplay.games.one_of_us.phrases.Says": "one-of-us",
    "lanplay.games.orangino.phrases.Says": "orangino",
}
ID_CHARS = 12
# On some disks, macOS puts a "._" file beside each of ours.
_NAME = "[!.]*"
_MAX_SUMMARY_BYTES = 64 * 1024
# A transcript's, a summary's and a time's. One that was set aside has another after it.
_SUFFIXES = frozenset({".lanplay", ".json", game_times.SUFFIX})
_DEMO = "-demo"
_ORDER_STEP = 0.001


def _checksum(transcript: bytes, summary: Mapping[str, object]) -> int:
    """Covers both files, so that damage to either has the game audited again."""
    return crc32(json.dumps(dict(summary), sort_keys=True).encode(), crc32(transcript))


def _migrated(summary: dict[str, Any], version: object) -> dict[str, object] | None:
    """None for a version that we don't know. Raises KeyError or TypeError for a malformed one."""
    if version in (1, SUMMARY_FORMAT):
        return summary
    if version == 2:
        outcome = summary["outcome"]
        book = _BOOKS_OF_VERSION_2[outcome["book"]]
        # The games of that time didn't record who shared a laptop.
        return {"shared": {}, **summary, "outcome": {**outcome, "book": book}}
    return None


class Transcripts(Protocol):
    """Where past games are kept: on the disk, or in the simulator in memory."""

    def save(self, game: bytes, transcript: bytes, summary: Mapping[str, object]) -> str:
        """Gives the place that now holds it. Raises OSError."""

    def copies(self, game: bytes) -> Iterable[bytes]:
        """Our transcripts of that game. Mostly there is one, or none."""


def game_id(path: Path) -> str:
    """The start of the game's id, in hex."""
    _, _, game = path.stem.rpartition("-")
    return game


def is_demo(path: Path) -> bool:
    """The mark is in its name, where no damage to another file can remove it."""
    before_the_id, _, _ = path.stem.rpartition("-")
    return before_the_id.endswith(_DEMO)


class Archive:
    """The transcripts in the data folder. Each is written whole or not at all, and never shrinks.

    One is replaced only by one that extends it. Any other of the same game is kept beside it.
    """

    def __init__(
        self,
        home: Path,
        saves_demos: bool = False,
        notify: Callable[[str], None] = lambda notice: None,
    ) -> None:
        self.folder = home / "transcripts"
        self.attendance = Attendance(home, self._next_order, notify)
        self._notify = notify
        self._home = home
        self._mark = _DEMO if saves_demos else ""

    def turn(self) -> AbstractContextManager[None]:
        """The lock for writing, since `bot` and `demo` may share the folder. Raises OSError."""
        from lanplay.storage.lock import take_turns

        return take_turns(make_folder(self.folder).with_suffix(".lock"))

    def save(
        self,
        game: bytes,
        transcript: bytes,
        summary: Mapping[str, object],
        played_s: float | None = None,
    ) -> str:
        """Writes nothing if a stored one holds all of it already. Raises OSError.

        `played_s` is for a game that is saved late, and of which the archive knows nothing yet.
        """
        with self.turn():
            stored = dict(self._read_copies(game))
            for path, copy in stored.items():
                if extends(copy, transcript):
                    return str(path)
            outgrown = [path for path, copy in stored.items() if extends(transcript, copy)]
            when = self.time_of(game) or self._new_time(played_s)
            if outgrown:
                path = outgrown.pop(0)
            else:
                path = self._free_path(game, when)
            write_whole(path, transcript)
            # The game is safe by now, so nothing that follows is worth an error.
            with contextlib.suppress(OSError):
                store_time(self._home, path, when, self._notify)
            with contextlib.suppress(OSError):
                self._write_summary(path, transcript, summary)
                for other in outgrown:
                    self.delete(other)
        return str(path)

    def copies(self, game: bytes) -> Iterator[bytes]:
        return (copy for _, copy in self._read_copies(game))

    def read(self, path: Path) -> bytes:
        """Raises OSError."""
        return read_at_most(path, MAX_TRANSCRIPT_BYTES)

    def games(self) -> list[Path]:
        """The last game first."""
        return list(self.times())

    def times(self) -> dict[Path, GameTime]:
        """When each transcript's game was played, the last game first."""
        return times_of(self.folder.glob(f"{_NAME}.lanplay"))

    def time_of(self, game: bytes) -> GameTime | None:
        """The last time at which this laptop is known to have taken part in it."""
        times = list(times_of(self._paths_of(game)).values())
        if attended := self.attendance.time_of(game):
            times.insert(0, attended)
        return max(times, default=None)

    def keep_time(self, path: Path, when: GameTime) -> None:
        """Stores a time that was only estimated, before the file's own date is lost in a copy."""
        with contextlib.suppress(OSError), self.turn():
            if path.exists() and stored_time(path) is None:
                store_time(self._home, path, when, self._notify)

    def summary(self, path: Path) -> dict[str, object] | None:
        """That transcript's summary. None if it is missing, or if either file is damaged."""
        try:
            summary = json.loads(read_at_most(path.with_suffix(".json"), _MAX_SUMMARY_BYTES))
            if not isinstance(summary, dict):
                return None
            version = summary.pop("format")
            checksum = summary.pop("crc32")
            transcript = self.read(path)
            if checksum != _checksum(transcript, summary):
                return None
            return _migrated(summary, version)
        except (OSError, ValueError, RecursionError, KeyError, TypeError):
            return None

    def renew_summary(self, path: Path, transcript: bytes, summary: Mapping[str, object]) -> None:
        """If the disk refuses it, the game will only be audited again."""
        with contextlib.suppress(OSError), self.turn():
            # Since the audit, the game may have gone on, or been deleted.
            if self.read(path) == transcript:
                self._write_summary(path, transcript, summary)

    @staticmethod
    def is_transcript(path: Path) -> bool:
        return path.match(f"{_NAME}.lanplay")

    @staticmethod
    def owns(path: Path) -> bool:
        """False for whatever else a player has put in the folder."""
        return path.match(DRAFTS) or not _SUFFIXES.isdisjoint(path.suffixes)

    def files_of(self, path: Path) -> list[Path]:
        """That transcript, and all that is kept beside it."""
        times = self.folder.glob(glob.escape(path.with_suffix(game_times.SUFFIX).name) + "*")
        return [path, path.with_suffix(".json"), *times]

    def delete(self, path: Path) -> None:
        """Raises OSError."""
        for file in self.files_of(path):
            remove(file)

    def _new_time(self, played_s: float | None) -> GameTime:
        if played_s is None:
            return GameTime.at(time.time(), self._next_order())
        return GameTime.at(played_s)

    def _next_order(self) -> float:
        orders = (when.order for when in self.times().values())
        return max(orders, default=-math.inf) + _ORDER_STEP

    def _write_summary(self, path: Path, transcript: bytes, summary: Mapping[str, object]) -> None:
        header = {"format": SUMMARY_FORMAT, "crc32": _checksum(transcript, summary)}
        write_whole(path.with_suffix(".json"), json.dumps({**header, **summary}).encode())

    def _paths_of(self, game: bytes) -> list[Path]:
        try:
            return sorted(self.folder.glob(f"{_NAME}-{game.hex()[:ID_CHARS]}.lanplay"))
        except OSError:
            return []

    def _read_copies(self, game: bytes) -> Iterator[tuple[Path, bytes]]:
        for path in self._paths_of(game):
            with contextlib.suppress(OSError):
                yield path, self.read(path)

    def _free_path(self, game: bytes, when: GameTime) -> Path:
        minute = when.played.strftime(game_times.MINUTE_IN_A_NAME)
        ending = f"{self._mark}-{game.hex()[:ID_CHARS]}.lanplay"
        path = self.folder / f"{minute}{ending}"
        copy = 1
        while os.path.lexists(path):
            copy += 1
            path = self.folder / f"{minute}_{copy}{ending}"
        return path
