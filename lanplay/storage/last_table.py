"""What this laptop brought to its latest table, and to the one before.

The file holds no card. It has the paths of the files that were added, and short hashes of cards:
*tags*. A typed card is looked up by its tag in `cards.json`, so one that is deleted there is gone.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeGuard

from lanplay.storage.small_file import Entries, Layout, SmallFile

_TAG = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True)
class Source:
    """A file, a folder or a built-in deck, and how its owner chose to have it read."""

    path: str
    choices: Mapping[str, int | str] = field(default_factory=dict)


@dataclass(frozen=True)
class Sitter:
    """The laptop's owner or a guest, and the cards that they added."""

    name: str
    team: str = ""
    files: tuple[Source, ...] = ()
    # Tags, in hex.
    typed: tuple[str, ...] = ()
    came_up: tuple[str, ...] = ()


@dataclass(frozen=True)
class KeptTable:
    """Only its shape has been checked, so whoever uses a name or a setting checks that again."""

    # The owner first.
    sitters: tuple[Sitter, ...]
    bots: int = 0
    # Those that aren't at their defaults.
    settings: Mapping[str, int | str] = field(default_factory=dict)
    # The owner's own, if the table played with it, and the cards that they ticked in it.
    deck: Source | None = None
    ticked: Mapping[str, int | str] = field(default_factory=dict)
    name: str = ""
    only_watches: bool = False
    # The player left, or a script's game ended. Otherwise the process was stopped.
    was_left: bool = False
    # Since 1970.
    saved_s: float = 0.0

    @property
    def is_bare(self) -> bool:
        """Whether a launch with no flags gives the same."""
        has_cards = any(sitter.files or sitter.typed for sitter in self.sitters)
        has_company = len(self.sitters) > 1 or self.bots > 0
        return not (has_cards or has_company or self.settings or self.deck)


def _sift(entries: Entries) -> Entries:
    for name in ("latest", "earlier"):
        if entries.get(name) is not None and _table(entries[name]) is None:
            del entries[name]
    return entries


LAST_TABLE = Layout("table.json", most_bytes=4 * 1024 * 1024, sift=_sift)


class LastTables:
    """The file `table.json`."""

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self._file = SmallFile(folder, LAST_TABLE, notify)

    def read(self) -> tuple[KeptTable | None, KeptTable | None]:
        """The latest, and an earlier one that is still on offer."""
        entries = self._file.read()
        return _table(entries.get("latest")), _table(entries.get("earlier"))

    def write(self, latest: KeptTable, earlier: KeptTable | None) -> None:
        """Raises OSError."""
        earlier_row = None
        if earlier is not None:
            earlier_row = asdict(earlier)
        self._file.put(latest=asdict(latest), earlier=earlier_row)


def _table(row: object) -> KeptTable | None:
    try:
        return _checked_table(row)
    except ValueError:
        return None


def _checked_table(row: object) -> KeptTable:
    match row:
        case {
            "sitters": [_, *_] as sitters,
            "bots": int(bots),
            "settings": settings,
            "deck": deck,
            "ticked": ticked,
            "name": str(name),
            "only_watches": bool(only_watches),
            "was_left": bool(was_left),
            "saved_s": float(saved_s),
        } if bots >= 0 and math.isfinite(saved_s) and _is_flat(settings) and _is_flat(ticked):
            return KeptTable(
                sitters=tuple(map(_sitter, sitters)),
                bots=bots,
                settings=settings,
                deck=_deck(deck),
                ticked=ticked,
                name=name,
                only_watches=only_watches,
                was_left=was_left,
                saved_s=saved_s,
            )
    raise ValueError


def _sitter(row: object) -> Sitter:
    match row:
        case {
            "name": str(name),
            "team": str(team),
            "files": list(files),
            "typed": list(typed),
            "came_up": list(came_up),
        } if all(map(_is_tag, typed + came_up)):
            return Sitter(name, team, tuple(map(_source, files)), tuple(typed), tuple(came_up))
    raise ValueError


def _deck(row: object) -> Source | None:
    if row is None:
        return None
    return _source(row)


def _source(row: object) -> Source:
    match row:
        case {"path": str(path), "choices": choices} if _is_flat(choices):
            return Source(path, choices)
    raise ValueError


def _is_tag(value: object) -> bool:
    return isinstance(value, str) and _TAG.fullmatch(value) is not None


def _is_flat(value: object) -> TypeGuard[dict[str, int | str]]:
    return isinstance(value, dict) and all(isinstance(each, int | str) for each in value.values())
