"""A whole deck that this player has brought, to play with in the place of the built-in one."""

from collections.abc import Iterable

from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import pack_deck
from lanplay.games import game_of, settle
from lanplay.games.base import Settings
from lanplay.record.pool import chosen_cards, suits
from lanplay.session.table_cards.photo_edits import PhotoEdits
from lanplay_protocol.genesis import as_pool, blob_hash

# These name single cards, so for an own deck they would give some of it away.
NAMING_SETTINGS = ("only", "ban")


def without_names(settings: Settings) -> Settings:
    """The settings, with no card ticked or banned.

    If the table could name a card of an own deck, the number of cards left would confirm the guess.
    """
    return settle({**settings, **dict.fromkeys(NAMING_SETTINGS, "")})


class OwnDeck:
    """Neither its name nor its hash leaves this laptop, and nor do the cards that are ticked."""

    def __init__(self, deck: Deck, edits: PhotoEdits) -> None:
        self.deck = deck
        self._edits = edits
        # Only to remember which of its cards have been seen.
        self.digest = blob_hash(pack_deck(deck))
        # Our own values for the `NAMING_SETTINGS`.
        self.choices: Settings = {}

    def settings_with_choices(self, settings: Settings) -> Settings:
        return settle({**without_names(settings), **self.choices})

    def pool(self, settings: Settings) -> int | None:
        """The cards that the settings and its owner allow. None if it is for another game."""
        game = game_of(settings)
        if not suits(game, self.deck):
            return None
        chosen = chosen_cards(game, self.settings_with_choices(settings), self.deck)
        cards = self.deck.cards
        return as_pool(place for place in chosen if not self._edits.is_left_out(cards[place]))

    def pool_of(self, cards: Iterable[Card]) -> int:
        """The pool of those of the cards that are in this deck."""
        wanted = set(cards)
        as_dealt = map(self._edits.captioned, self.deck.cards)
        return as_pool(place for place, card in enumerate(as_dealt) if card in wanted)
