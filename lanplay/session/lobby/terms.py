"""A ready mark holds only for the game and the company that the player saw when they gave it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from lanplay.games.base import Settings
from lanplay_protocol.roster import Seat


@dataclass(frozen=True)
class Terms:
    """What a player says yes to by being ready."""

    settings: Settings
    deck: bytes
    # Of the deck's own cards.
    pool: int
    # The hash of what each player adds.
    additions: Mapping[bytes, bytes]
    # Each seat, and whether it only watches.
    company: frozenset[tuple[Seat, bool]]

    def allow(self, now: "Terms", removed: Set[bytes]) -> bool:
        """More cards are no surprise, nor is the going of those who were voted out."""
        went = {seat for seat, _ in self.company - now.company}
        gone = {seat.key for seat in went}
        were_voted_out = all(seat.key in removed or seat.owner in removed for seat in went)
        staying = {key: cards for key, cards in self.additions.items() if key not in gone}
        same_game = (self.settings, self.deck, staying) == (now.settings, now.deck, now.additions)
        same_company = now.company <= self.company and were_voted_out
        return same_game and same_company and not self.pool & ~now.pool
