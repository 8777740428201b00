"""What this laptop remembers from one evening to the next: the cards seen, and tables' bests."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from lanplay.i18n.sentences import tr
from lanplay.storage.files import write_whole
from lanplay.storage.paths import read_at_most

FORMAT = 1
MOST_DECKS = 32
MOST_BESTS = 256
_MAX_BYTES = 256 * 1024
_HASH = re.compile("[0-9a-f]{64}")
# One bit for each of a deck's cards, of which there are 10,000 at most.
_POOL = re.compile("[0-9a-f]{1,2500}")
_SCORES = range(1_000_000)


class Memory:
    """The file `memory.json`, which holds no name and no pick. With no folder, nothing is stored.

    Nothing in it is precious, so whatever can't be read is forgotten, with a notice. A later
    version's file is left as it is.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._path = path = folder and folder / "memory.json"
        stored = self._read()
        if stored.get("format", FORMAT) != FORMAT:
            self._path = None
            stored = {}
        # Both by a hash, with what was used last at the end: a deck's, and a table's.
        self.seen = {
            deck: int(pool, 16)
            for deck, pool in _entries(stored.get("seen"))
            if isinstance(pool, str) and _POOL.fullmatch(pool)
        }
        self.bests = {
            table: best
            for table, best in _entries(stored.get("bests"))
            if type(best) is int and best in _SCORES
        }
        self.notices: list[str] = []
        sections = (stored.get("seen"), stored.get("bests"))
        sizes = [len(section) for section in sections if isinstance(section, dict)]
        if path and os.path.exists(path) and sizes != [len(self.seen), len(self.bests)]:
            self.notices.append(
                tr(
                    "{path} is damaged, or from a newer lanplay."
                    " Cards may come up again, and best scores may be missing.",
                    path=str(path),
                )
            )

    def save(self) -> None:
        """Raises OSError."""
        seen = list(self.seen.items())
        bests = list(self.bests.items())
        stored = {
            "format": FORMAT,
            "seen": {deck.hex(): f"{pool:x}" for deck, pool in seen[-MOST_DECKS:]},
            "bests": {table.hex(): best for table, best in bests[-MOST_BESTS:]},
        }
        if self._path:
            write_whole(self._path, json.dumps(stored).encode())

    def _read(self) -> dict[str, object]:
        with contextlib.suppress(OSError, ValueError, RecursionError):
            stored = json.loads(read_at_most(self._path, _MAX_BYTES)) if self._path else {}
            if isinstance(stored, dict):
                return stored
        return {}


def _entries(section: object) -> Iterator[tuple[bytes, object]]:
    for key, value in section.items() if isinstance(section, dict) else ():
        if _HASH.fullmatch(key):
            yield bytes.fromhex(key), value
