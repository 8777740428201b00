"""A ready mark holds only for the game and the company that the player saw when they gave it.

That is what makes it consent: nobody who arrives later can get the player's cards by it.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from lanplay.games.base import Settings
from lanplay_protocol.plan import Offer
from lanplay_protocol.roster import Seat


@dataclass(frozen=True)
class Member:
    """Someone in the lobby, as they describe themselves."""

    seat: Seat
    only_watches: bool


@dataclass(frozen=True)
class Terms:
    """What a player says yes to by being ready."""

    settings: Settings
    # An edition's hash, or the key of the player whose own deck it is.
    deck: bytes
    # Of a built-in deck's cards.
    pool: int
    # Of each player who has cards of their own for this game.
    offers: Mapping[bytes, Offer]
    company: frozenset[Member]

    def still_hold(self, now: "Terms", voted_out: Set[bytes]) -> bool:
        """Whether a ready mark that was given for these terms is good for the new ones.

        It is if nothing has changed, except that the pool may have grown, and that those who were
        voted out may have gone, with their guests, bots and cards.
        """
        if now.settings != self.settings or now.deck != self.deck:
            return False
        has_lost_a_card = self.pool & ~now.pool != 0
        has_a_newcomer = not now.company <= self.company
        if has_lost_a_card or has_a_newcomer:
            return False
        gone = [member.seat for member in self.company - now.company]
        if not all(seat.key in voted_out or seat.owner in voted_out for seat in gone):
            return False
        gone_keys = {seat.key for seat in gone}
        staying = {key: offer for key, offer in self.offers.items() if key not in gone_keys}
        return now.offers == staying
