"""The draw at a table whose players have added cards of their own.

Think of the game's first `span` draws as slots. The added cards claim as many slots as they can,
each player's in turn, and every draw takes one of the remaining slots at random. So in a game
of that length the added cards all come up, and nobody can tell when. If there are too many, every
player gets as many in.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from lanplay_protocol.crypto import digest, uniform


@dataclass(frozen=True)
class Share:
    """How many cards one player added."""

    key: bytes
    cards: int


@dataclass(frozen=True)
class Mix:
    """The added cards are the last ones of the first pool, share after share."""

    span: int = 0
    shares: tuple[Share, ...] = ()

    @property
    def added(self) -> int:
        return sum(share.cards for share in self.shares)

    def candidates(self, first_pool: Sequence[int], pool: Sequence[int], seed: bytes) -> list[int]:
        """The cards among which this draw chooses. Both pools are in ascending order."""
        slots_left = self.span - (len(first_pool) - len(pool))
        if slots_left <= 0 or not self.shares:
            return list(pool)
        first_added = len(first_pool) - self.added
        undrawn = set(pool)
        claims = []
        start = first_added
        for share in self.shares:
            own = [card for card in first_pool[start : start + share.cards] if card in undrawn]
            # Between players who have had as many, the lot decides.
            lot = digest("share", seed, share.key)
            claims += [(had, lot, own) for had in range(share.cards - len(own), share.cards)]
            start += share.cards
        claims.sort(key=lambda claim: claim[:2])
        slot = uniform("slot", seed, slots_left)
        if slot < len(claims):
            return claims[slot][2]
        return [card for card in pool if card < first_pool[first_added]] or list(pool)


NO_MIX = Mix()
