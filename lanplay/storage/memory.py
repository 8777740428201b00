"""What this laptop remembers between games: the cards seen, tables' bests, and who is kept out."""

import re
import time
from collections.abc import Callable, Set
from pathlib import Path

from lanplay.storage.small_file import Entries, Layout, SmallFile

MOST_DECKS = 32
MOST_BESTS = 256
MOST_ADDED = 2000
MOST_BARRED = 256
# Longer than an evening, and over before the next.
BARRED_FOR_S = 12 * 60 * 60
# In hex. A card's hash is the short one.
_HASH = re.compile("[0-9a-f]{64}|[0-9a-f]{16}")
# One bit for each of a deck's cards, of which there are 10,000 at most.
_POOL = re.compile("[0-9a-f]{1,2500}")
_SCORES = range(1_000_000)


def _is_pool(value: object) -> bool:
    return isinstance(value, str) and _POOL.fullmatch(value) is not None


def _is_score(value: object) -> bool:
    return type(value) is int and value in _SCORES


def _is_time(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**62


def _is_mark(value: object) -> bool:
    return value is True


# Each section has its values by a hash. This says what a value must be.
_SECTIONS: dict[str, Callable[[object], bool]] = {
    "seen": _is_pool,
    "bests": _is_score,
    "added": _is_mark,
    "barred": _is_time,
}


def _sift(entries: Entries) -> Entries:
    for name, is_sound in _SECTIONS.items():
        section = entries.pop(name, None)
        if isinstance(section, dict):
            entries[name] = {
                key: value
                for key, value in section.items()
                if _HASH.fullmatch(key) and is_sound(value)
            }
    return entries


_LAYOUT = Layout("memory.json", most_bytes=256 * 1024, sift=_sift)


class Memory:
    """The file `memory.json`, which holds no name and no pick. With no folder, none is kept."""

    def __init__(
        self, folder: Path | None = None, notify: Callable[[str], None] = lambda notice: None
    ) -> None:
        self._file: SmallFile | None = None
        stored: Entries = {}
        if folder:
            self._file = SmallFile(folder, _LAYOUT, notify)
            stored = self._file.read()
        # Both by a hash, with what was used last at the end: a deck's, and a table's.
        self.seen = {
            bytes.fromhex(deck): int(pool, 16) for deck, pool in stored.get("seen", {}).items()
        }
        self.bests: dict[bytes, int] = {
            bytes.fromhex(table): best for table, best in stored.get("bests", {}).items()
        }
        # Of each added card of ours that has come up, the latest at the end.
        self.seen_added = list(map(bytes.fromhex, stored.get("added", {})))
        # For each key that a table has turned away this evening, when that was.
        self.barred: dict[bytes, int] = {
            bytes.fromhex(key): since
            for key, since in stored.get("barred", {}).items()
            if abs(time.time() - since) < BARRED_FOR_S
        }

    def bar_just(self, keys: Set[bytes]) -> None:
        """Bars these keys and no others. One that was barred already keeps its time."""
        now = int(time.time())
        kept = {key: since for key, since in self.barred.items() if key in keys}
        self.barred = kept | dict.fromkeys(sorted(keys - kept.keys()), now)

    def save(self) -> None:
        """Raises OSError."""
        if self._file is None:
            return
        seen = list(self.seen.items())
        bests = list(self.bests.items())
        barred = list(self.barred.items())
        self._file.put(
            seen={deck.hex(): f"{pool:x}" for deck, pool in seen[-MOST_DECKS:]},
            bests={table.hex(): best for table, best in bests[-MOST_BESTS:]},
            added={card.hex(): True for card in self.seen_added[-MOST_ADDED:]},
            barred={key.hex(): since for key, since in barred[-MOST_BARRED:]},
        )
