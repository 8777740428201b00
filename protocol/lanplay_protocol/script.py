"""What the protocol needs from a game, and what it tells it. It knows no rules.

A game appears here as a `Script`. The protocol asks it for the next `Task`, runs that as a sealed
round, and hands back the `Outcome`. It also tells the script of each change of roster, and of any
`Incident` that an audit should mention. Players are keys, picks are bytes and cards are numbers:
what they mean is the script's affair.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from lanplay_protocol.codec import pack
from lanplay_protocol.roster import Roster, Seat

DRAW = "draw"


@dataclass(frozen=True)
class Task:
    """What one sealed round is to ask, and of whom."""

    what: str
    asked: frozenset[bytes]
    # A pick is `size` bytes, each one of `choices`.
    choices: bytes = b""
    size: int = 0
    # Opens last, in a wave of their own.
    late: bytes | None = None
    swappers: frozenset[bytes] = frozenset()
    # False for a draw that goes ahead without asking the people.
    waits: bool = True

    @cached_property
    def packed(self) -> bytes:
        """Every commit repeats this, so a transcript can be checked without knowing the game."""
        return pack(self.what, self.choices, self.size, self.late)

    def allows(self, pick: bytes) -> bool:
        # Only a byte that is no choice can be left over.
        return len(pick) == self.size and not pick.strip(self.choices)


@dataclass(frozen=True)
class Drawn:
    """A draw's card, by its place in the deck, and the seed for any other chance."""

    place: int
    seed: bytes
    time_up: bool


@dataclass(frozen=True)
class Spoiled:
    """A draw that lacks these players' openings. It runs again."""

    missing: tuple[bytes, ...]


@dataclass(frozen=True)
class Picked:
    """The opened picks of all who sealed one."""

    # None for a pick that was withheld or out of range.
    picks: Mapping[bytes, bytes | None]
    out_of_range: tuple[bytes, ...]
    time_up: bool
    deal: bytes = b""
    # Who sealed a pick that a regroup then left out. They aren't among the `picks`.
    left_out: frozenset[bytes] = frozenset()


@dataclass(frozen=True)
class Swapped:
    """A wish ended the round, with nothing opened."""

    by: bytes


@dataclass(frozen=True)
class Voided:
    """A fork dropped the open round, or the card of a paused game."""


Outcome = Drawn | Spoiled | Picked | Swapped | Voided


@dataclass(frozen=True)
class Dropped:
    """A regroup undoes commitments whose openings may have been sent."""

    what: str
    deal: bytes
    owners: frozenset[bytes]
    # Who signed the regroup.
    stayers: frozenset[bytes]


@dataclass(frozen=True)
class Idle:
    """A regroup changes nobody's seat or presence."""


# It changes nothing in the rules, but the audit must tell of it.
Incident = Dropped | Idle


class Script(Protocol):
    """A game's state. It never changes: each step gives a new one."""

    @property
    def task(self) -> Task | None:
        """The next round, or None while the game is paused or over."""

    @property
    def over(self) -> bool: ...

    @property
    def time_limit_s(self) -> int | None: ...

    @property
    def focus(self) -> bytes | None:
        """The player whose card it is: the rules put it aside if they go."""

    def has_room(self, roster: Roster, seat: Seat) -> bool: ...

    def regrouped(self, roster: Roster, locked: bool) -> Self:
        """With `locked`, the open round still has to end as it was asked."""

    def after(self, outcome: Outcome) -> Self: ...

    def noted(self, incident: Incident) -> Self:
        """Called before the regroup that causes it is applied."""
