"""What a seat is launched with, and the part of that which each of its lobbies starts from."""

from dataclasses import dataclass, field

from lanplay.decks.cards import Card, Deck
from lanplay.games.base import Settings
from lanplay_protocol.roster import Seat


@dataclass(frozen=True)
class Wishes:
    """The table and the game that a seat asks for as it enters a lobby."""

    # None: join the only table that there is.
    table: str | None = None
    # Be ready as soon as there are this many players.
    players: int | None = None
    requested: Settings = field(default_factory=dict)
    deck: Deck | None = None


@dataclass(frozen=True)
class LaunchConfig:
    """Who a seat is, and what it asks for. Its `LocalSeat` holds the only copy."""

    name: str
    team: str = ""
    bot: bool = False
    watching: bool = False
    # These four are the `wishes`.
    table: str | None = None
    players: int | None = None
    requested: Settings = field(default_factory=dict)
    deck: Deck | None = None
    added: tuple[Card, ...] = field(default=(), repr=False)
    # Stop after one game, with no rematch.
    once: bool = False
    # For a guest or a bot: the game for which its owner took a new key. It may need one too.
    owners_lost_game: bytes | None = None
    # The names of those who play on this laptop too.
    guests: tuple[str, ...] = ()
    # For a guest or a bot: the laptop's owner, wherever they go.
    follows: bytes | None = None

    @property
    def wishes(self) -> Wishes:
        return Wishes(self.table, self.players, self.requested, self.deck)

    def seat(self, key: bytes) -> Seat:
        return Seat(key, self.name, self.team, self.bot, self.follows)
