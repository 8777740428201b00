"""What a player alone is shown of their own cards: how each file was read, and which must wait."""

from dataclasses import dataclass, field

from lanplay.decks.cards import Card
from lanplay.decks.choices import Choice
from lanplay.games import GAMES
from lanplay.games.base import Game, Settings


@dataclass(frozen=True)
class Preview:
    """A file that was added in this lobby, or made its deck. Its cards are in already."""

    # It stays the same when the file is read again. A later file has a higher one.
    id: int
    source: str
    name: str
    game_id: str
    count: int
    photos: int
    # The first few that aren't photos.
    cards: tuple[Card, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    choices: tuple[Choice, ...] = field(repr=False)

    @property
    def game(self) -> Game:
        return GAMES[self.game_id]


@dataclass(frozen=True)
class OtherGame:
    """The game for which this player has added cards, while the table is set for another."""

    game_id: str
    cards: int

    @property
    def game(self) -> Game:
        return GAMES[self.game_id]

    @property
    def settings(self) -> Settings:
        """What would set the table for it."""
        return {"game": self.game_id}
