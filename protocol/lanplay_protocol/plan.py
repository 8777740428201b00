"""What players offer of their own cards, and the plan that they consent to before any travels.

In a lobby, a seat says only how many cards it has: its `Offer`. From all the offers follows each
seat's `Quota`, which is as many as this game could draw from it. The *plan* is the game so far: who
plays, who watches, the settings, the built-in cards and those quotas. Being ready means naming the
plan's id, and no private card leaves a laptop until every player names the same one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lanplay_protocol.codec import Fields, pack
from lanplay_protocol.crypto import digest

MAX_OFFERED = 10_000
# Beyond twice a game's length, for swaps, overtime and latecomers.
_DECK_RESERVE = 20


@dataclass(frozen=True)
class Offer:
    """A seat's own cards that suit the lobby's settings, in figures alone."""

    # Rises whenever its cards change, so that a ready mark doesn't outlast them.
    serial: int = 0
    added: int = 0
    # Of its whole deck. None if it has none for this game.
    deck: int | None = None
    # How many of those it has seen in earlier games.
    seen: int = 0
    has_photos: bool = False

    def fields(self) -> tuple[object, ...]:
        return self.serial, self.added, self.deck, self.seen, self.has_photos

    @staticmethod
    def read(fields: Fields) -> "Offer":
        serial = fields.number()
        added = fields.number(MAX_OFFERED)
        deck = fields.number_or_nil(MAX_OFFERED)
        return Offer(serial, added, deck, fields.number(deck or 0), fields.flag())


@dataclass(frozen=True)
class Quota:
    """How many cards one seat's parcel holds: first those of its deck, and then added ones."""

    deck: int = 0
    added: int = 0

    @property
    def cards(self) -> int:
        return self.deck + self.added


def deck_quota(offered: int, length: int) -> int:
    """`length` is how many cards the game is planned to have."""
    return min(offered, 2 * length + _DECK_RESERVE)


def added_quotas(offered: Mapping[bytes, int], length: int) -> dict[bytes, int]:
    """Added cards take the game's draws in turn (`mix.py`), so none beyond these could come up."""
    most = 0
    while most < max(offered.values(), default=0):
        if sum(min(cards, most) for cards in offered.values()) >= length:
            break
        most += 1
    return {key: min(cards, most) for key, cards in offered.items()}


def plan_id(draft: bytes, quotas: Mapping[bytes, Quota], spectators: Iterable[bytes]) -> bytes:
    """`draft` is the id of the genesis as it would be with no private card."""
    rows = [(key, quota.deck, quota.added) for key, quota in sorted(quotas.items())]
    return digest("plan", pack(draft, rows, sorted(spectators)))
