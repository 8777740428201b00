"""The keys and journals of everyone who plays on this laptop: kept on the disk, or for one run.

A seat in a game belongs to a key, and its journal says what that key has signed. So the two must
last equally long. `LastingSeats` keeps both in the data folder, and `PassingSeats` keeps neither.
"""

import os
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from lanplay.storage.archive import Transcripts
from lanplay.storage.home import Home
from lanplay.storage.journal import FileJournals, Journals, MemoryJournals
from lanplay.storage.small_file import Entries, Layout, SmallFile, sound_rows

MOST_OLD_SEEDS = 10_000
_SEED_BYTES = 32


@dataclass(frozen=True)
class Companion:
    """A guest or a bot. Their key is kept by name, so that they can return to a game they left."""

    name: str
    seed: bytes
    bot: bool = False
    team: str = ""
    is_here: bool = True


class SeatStore(Protocol):
    """What must outlast the window for a laptop to come back to its game."""

    transcripts: Transcripts

    def seed(self) -> bytes:
        """The owner's key."""

    def new_seed(self) -> bytes: ...

    def journals(self, key: bytes) -> Journals: ...

    def companions(self) -> list[Companion]: ...

    def keep(self, companions: Sequence[Companion]) -> None: ...

    def check(self) -> str | None:
        """Saves whatever is still unsaved. Gives the reason if the seats wouldn't be kept."""


class LastingSeats:
    """In the data folder, whose lock the caller holds."""

    def __init__(
        self, home: Home, transcripts: Transcripts, retired: Set[bytes] = frozenset()
    ) -> None:
        """No seat returns to a `retired` game."""
        self.transcripts = transcripts
        self._home = home
        self._retired = retired
        layout = Layout("companions.json", most_bytes=1024 * 1024, sift=_sift)
        self._file = SmallFile(home.path, layout, home.notify)

    def seed(self) -> bytes:
        return self._home.seed()

    def new_seed(self) -> bytes:
        return self._home.new_seed()

    def journals(self, key: bytes) -> Journals:
        return FileJournals(self._home.path, key, self._retired)

    def companions(self) -> list[Companion]:
        return _companions_in(self._file.read())

    def keep(self, companions: Sequence[Companion]) -> None:
        change = partial(_with_companions, tuple(companions))
        self._home.save_keys(self._file.path.name, partial(self._file.update, change))

    def check(self) -> str | None:
        self._home.save_the_rest()
        return self._home.problem


class PassingSeats:
    """For `demo` and `bot`: the keys die with the process, and so may what they signed."""

    def __init__(self, transcripts: Transcripts) -> None:
        self.transcripts = transcripts
        self._journals: dict[bytes, Journals] = {}

    def seed(self) -> bytes:
        return os.urandom(_SEED_BYTES)

    new_seed = seed

    def journals(self, key: bytes) -> Journals:
        return self._journals.setdefault(key, MemoryJournals())

    def companions(self) -> list[Companion]:
        return []

    def keep(self, companions: Sequence[Companion]) -> None:
        """The laptop's own list is all there is."""

    def check(self) -> str | None:
        return None


def _sift(entries: Entries) -> Entries:
    entries = sound_rows(entries, "companions", _read_companion)
    return sound_rows(entries, "old_seeds", lambda seed: isinstance(seed, str))


def _with_companions(companions: Sequence[Companion], stored: Entries) -> Entries:
    """A seed that is no longer any companion's is set aside, and not overwritten."""
    rows = [_row_of(companion) for companion in companions]
    in_use = {companion.seed for companion in companions}
    given_up = [each.seed.hex() for each in _companions_in(stored) if each.seed not in in_use]
    old_seeds = [*stored.get("old_seeds", ()), *given_up]
    return stored | {"companions": rows, "old_seeds": old_seeds[-MOST_OLD_SEEDS:]}


def _row_of(companion: Companion) -> Entries:
    return {
        "name": companion.name,
        "seed": companion.seed.hex(),
        "bot": companion.bot,
        "team": companion.team,
        "here": companion.is_here,
    }


def _companions_in(entries: Entries) -> list[Companion]:
    return list(filter(None, map(_read_companion, entries.get("companions", ()))))


def _read_companion(row: object) -> Companion | None:
    match row:
        case {"name": str(name), "seed": str(in_hex), "bot": bool(bot), "team": str(team), **rest}:
            try:
                seed = bytes.fromhex(in_hex)
            except ValueError:
                return None
            if len(seed) == _SEED_BYTES:
                return Companion(name, seed, bot, team, is_here=rest.get("here") is True)
    return None
