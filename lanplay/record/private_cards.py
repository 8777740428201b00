"""Between a `Card` and the protocol's `PrivateCard`, whose content is a deck of that one card."""

from collections.abc import Iterable

from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.record.dealer import Dealer
from lanplay.record.reasons import Reason, UnsoundGame
from lanplay_protocol.genesis import Genesis, blob_hash
from lanplay_protocol.private import PrivateCard

# The same for all, since the name of a file or a folder may be private too.
_DECK_NAME = "card"


def content_of(card: Card) -> bytes:
    return pack_deck(Deck(_DECK_NAME, (card,)))


def card_in(private: PrivateCard) -> Card:
    """Raises LanplayError."""
    deck = unpack_deck(private.content)
    if deck.name != _DECK_NAME or len(deck.cards) != 1:
        raise LanplayError(tr("the deck is not a valid deck"))
    return deck.cards[0]


def dealer_for(genesis: Genesis, deck: bytes, private: Iterable[PrivateCard]) -> Dealer:
    """From a game's bytes. Raises UnsoundGame, or LanplayError for cards that can't be used."""
    if blob_hash(deck) != genesis.deck:
        raise UnsoundGame(Reason.OTHER_DECK)
    public = None
    if genesis.private.deck_owner is None:
        public = unpack_deck(deck)
    return Dealer.start(genesis, public, {card.hash: card_in(card) for card in private})
