"""Past games: each a transcript, and beside it a summary that spares the list an audit.

The transcript is the record, and is never lost or shortened. The summary is only a cache of what an
audit of it would find, with a checksum of both files. Its format has had three versions:

1. English sentences. It is handed on as it is, for its names and scores.
2. Facts, each with the Python path of its phrasebook. It is migrated each time that it is read.
3. Facts, each with the name that its phrasebook is stored as.
"""

import contextlib
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol
from zlib import crc32

from lanplay.storage.files import make_folder, write_whole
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


def _checksum(transcript: bytes, summary: Mapping[str, object]) -> int:
    """If either file is damaged, the list audits the game again and doesn't just call it fair."""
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
    return path.stem.rpartition("-")[2]


class Archive:
    """The transcripts in the data folder. Each is written whole or not at all, and never shrinks.

    One is replaced only by one that extends it. Any other of the same game is kept beside it.
    """

    def __init__(self, home: Path) -> None:
        self._folder = home / "transcripts"

    def save(
        self,
        game: bytes,
        transcript: bytes,
        summary: Mapping[str, object],
        played_s: float | None = None,
    ) -> str:
        """Writes nothing if a stored one holds all of it already. Raises OSError.

        The history goes by a file's date, so a game that is saved late gives its own: `played_s`.
        """
        from lanplay.storage.lock import take_turns

        # `lanplay bot` and `lanplay demo` may share the folder with a player.
        with take_turns(make_folder(self._folder).with_suffix(".lock")):
            stored = dict(self._read_copies(game))
            for path, copy in stored.items():
                if extends(copy, transcript):
                    return str(path)
            outgrown = [path for path, copy in stored.items() if extends(transcript, copy)]
            path = outgrown[0] if outgrown else self._free_path(game, played_s)
            write_whole(path, transcript)
            if played_s is not None:
                with contextlib.suppress(OSError):
                    os.utime(path, (played_s, played_s))
            # The game is safe by now, so nothing that follows is worth an error.
            with contextlib.suppress(OSError):
                self._write_summary(path, transcript, summary)
                for other in outgrown[1:]:
                    self.delete(other)
        return str(path)

    def copies(self, game: bytes) -> Iterator[bytes]:
        return (copy for _, copy in self._read_copies(game))

    def games(self) -> list[Path]:
        """The last game first."""
        found = []
        for path in self._folder.glob(f"{_NAME}.lanplay"):
            with contextlib.suppress(OSError):
                found.append((path.stat().st_mtime_ns, path))
        return [path for _, path in sorted(found, reverse=True)]

    def summary(self, path: Path) -> dict[str, object] | None:
        """Of the transcript at that path. None if it is missing, or either file is damaged."""
        try:
            summary = json.loads(read_at_most(path.with_suffix(".json"), _MAX_SUMMARY_BYTES))
            if not isinstance(summary, dict):
                return None
            version = summary.pop("format")
            checksum = summary.pop("crc32")
            transcript = read_at_most(path, MAX_TRANSCRIPT_BYTES)
            if checksum != _checksum(transcript, summary):
                return None
            return _migrated(summary, version)
        except (OSError, ValueError, RecursionError, KeyError, TypeError):
            return None

    def delete(self, path: Path) -> None:
        """Raises OSError."""
        path.unlink(missing_ok=True)
        path.with_suffix(".json").unlink(missing_ok=True)

    def _write_summary(self, path: Path, transcript: bytes, summary: Mapping[str, object]) -> None:
        header = {"format": SUMMARY_FORMAT, "crc32": _checksum(transcript, summary)}
        write_whole(path.with_suffix(".json"), json.dumps({**header, **summary}).encode())

    def _read_copies(self, game: bytes) -> Iterator[tuple[Path, bytes]]:
        with contextlib.suppress(OSError):
            for path in sorted(self._folder.glob(f"{_NAME}-{game.hex()[:ID_CHARS]}.lanplay")):
                with contextlib.suppress(OSError):
                    yield path, read_at_most(path, MAX_TRANSCRIPT_BYTES)

    def _free_path(self, game: bytes, played_s: float | None) -> Path:
        minute = time.strftime("%Y-%m-%d-%H%M", time.localtime(played_s))
        ending = f"-{game.hex()[:ID_CHARS]}.lanplay"
        path = self._folder / f"{minute}{ending}"
        copy = 1
        while os.path.lexists(path):
            copy += 1
            path = self._folder / f"{minute}_{copy}{ending}"
        return path
