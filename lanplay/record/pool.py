"""Which cards can be drawn: the game's own choice, what the table leaves out, and what it adds.

The *pool* is the set of cards that a draw chooses from. It starts as the part of the table's deck
that the game's rules want, less what the settings leave out (`chosen_cards`). The table's own
cards are numbered on from the deck's, and are all in the pool.

The lobby builds the pool with these functions, and the dealer checks it with them. Every laptop
must come to the same answer, so nothing here may depend on the laptop or its language.
"""

from collections.abc import Sequence
from dataclasses import replace

from lanplay.decks.builtin import NOT_FOR_CHILDREN, builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.games import CHOICES
from lanplay.games.base import Game, Settings
from lanplay.text import likeness
from lanplay_protocol.mix import Share

# The one kind of card that each value of the setting `kinds` keeps.
_KINDS = {"pictures": "picture", "texts": "text"}


def takes_traits(game: Game) -> bool:
    """Whether its cards are traits. If not, they are texts and pictures."""
    return builtin_deck(game.deck).holds_traits


def suits(game: Game, deck: Deck) -> bool:
    return deck.holds_traits == takes_traits(game)


def is_for(game: Game, card: Card) -> bool:
    is_trait = card.kind == "trait"
    return is_trait == takes_traits(game)


def cards_of(deck: Deck | None) -> Sequence[Card]:
    """The table has no deck if a player's own takes the place of the built-in one."""
    if deck is None:
        return ()
    return deck.cards


def chosen_cards(game: Game, settings: Settings, deck: Deck) -> list[int]:
    """The places in the table's deck of the cards that the game and the settings allow."""
    if settings.keys().isdisjoint(CHOICES):
        return list(game.pool(settings, deck))
    banned_texts = str(settings.get("ban", "")).splitlines()
    banned = {likeness(text) for text in banned_texts}
    chosen = []
    for number in game.pool(settings, deck):
        card = deck.cards[number]
        is_banned = bool(banned) and likeness(card.text) in banned
        if is_wanted(card, settings) and not is_banned:
            chosen.append(number)
    return chosen


def is_wanted(card: Card, settings: Settings) -> bool:
    """Whether a card passes the settings `kinds` and `family`.

    Only these two apply to added cards as well. A choice of colours or of single cards doesn't.
    """
    only_kind = _KINDS.get(str(settings.get("kinds")))
    if only_kind is not None and card.kind != only_kind:
        return False
    is_for_adults = card.id in NOT_FOR_CHILDREN
    return not ("family" in settings and is_for_adults)


def without_added(deck: Deck, shares: Sequence[Share]) -> Deck:
    """For a stored game of version 2, whose deck ends with the cards that the players added."""
    if not shares:
        return deck
    added = sum(share.cards for share in shares)
    kept = max(len(deck.cards) - added, 0)
    return replace(deck, cards=deck.cards[:kept])


def look_of(card: Card) -> object:
    """Equal for cards that would look the same. A trait with another definition is a new card."""
    content = card.photo or likeness(card.text)
    definition = ""
    if card.kind == "trait":
        definition = likeness(card.detail)
    return card.kind, content, definition
