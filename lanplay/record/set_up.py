"""Whether an honest lobby could have agreed on a genesis.

The protocol checks a genesis's form, but knows no rules. So a table could sign settings that no
game has, or a pool with cards that its settings leave out. Before a game starts, and again in its
audit, the dealer works out what the lobby should have, and compares. Each `check_` raises
UnsoundGame.

A game has the cards of the table's deck, and after those the cards that the players *brought*. In a
stored game of version 2, the brought cards are at the end of the deck itself. The *plain deck* is
the deck without them. It is None if a player's own deck takes the place of the built-in one.
"""

from collections.abc import Iterable, Mapping

from lanplay.decks.cards import Card, Deck
from lanplay.games import CHOICES, settle
from lanplay.games.base import Game, Table
from lanplay.record.pool import cards_of, chosen_cards, is_for, suits, without_added
from lanplay.record.reasons import Reason, UnsoundGame
from lanplay_protocol.genesis import Genesis, as_pool


def plain_deck_of(genesis: Genesis, deck: Deck | None) -> Deck | None:
    if deck is None or genesis.is_current:
        return deck
    return without_added(deck, genesis.mix.shares)


def by_place(genesis: Genesis, deck: Deck | None, private: Mapping[bytes, Card]) -> dict[int, Card]:
    """The table's own cards by their places, given those that are known by their hashes."""
    places = enumerate(genesis.private.hashes, start=len(cards_of(deck)))
    return {place: private[digest] for place, digest in places if digest in private}


def allowed_pool(genesis: Genesis, game: Game, plain_deck: Deck | None) -> int:
    """The largest pool that the settings permit."""
    pool = _brought_pool(genesis, plain_deck)
    if plain_deck is not None:
        pool |= as_pool(chosen_cards(game, genesis.settings, plain_deck))
    return pool


def check_settings(genesis: Genesis, game: Game, deck: Deck | None, own: Iterable[Card]) -> None:
    """They must be complete and valid, and for a game that takes such cards."""
    are_settled = settle(genesis.settings) == genesis.settings
    own_cards_suit = all(is_for(game, card) for card in own)
    deck_suits = deck is None or suits(game, deck)
    if not (are_settled and own_cards_suit and deck_suits):
        raise UnsoundGame(Reason.UNKNOWN_SETTINGS)


def check_playable(genesis: Genesis, game: Game, table: Table, allowed: int) -> None:
    """The game must work for these players and this pool, which must be within `allowed`."""
    advice = game.advise(genesis.settings, table.seated, table.cards_left)
    is_blocked = advice is not None and advice.blocks
    forbidden_cards = genesis.pool & ~allowed
    if is_blocked or forbidden_cards:
        raise UnsoundGame(Reason.UNPLAYABLE)
    leaves_cards_out = any(name in genesis.settings for name in CHOICES)
    if genesis.version == 1 and leaves_cards_out:
        raise UnsoundGame(Reason.SETTINGS_TOO_NEW)


def check_brought_cards(genesis: Genesis, game: Game, plain_deck: Deck | None) -> None:
    """All must be in the pool, and the added ones be spread over exactly the game's length."""
    span = 0
    if genesis.mix.shares:
        span = game.length(genesis.settings, len(genesis.roster.seats))
    missing_cards = _brought_pool(genesis, plain_deck) & ~genesis.pool
    is_all_added = plain_deck is not None and not plain_deck.cards
    if missing_cards or genesis.mix.span != span or is_all_added:
        raise UnsoundGame(Reason.ADDED_NOT_DUE)


def _brought_pool(genesis: Genesis, plain_deck: Deck | None) -> int:
    if genesis.is_current:
        count = len(genesis.private.hashes)
    else:
        count = genesis.mix.added
    first = len(cards_of(plain_deck))
    return as_pool(range(first, first + count))
