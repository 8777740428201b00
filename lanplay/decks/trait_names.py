"""From what a player calls traits to what the table's settings call them."""

from collections.abc import Iterable

from lanplay.decks.cards import Card, Deck
from lanplay.decks.translated import builtin_cards, translated
from lanplay.text import likeness, unaccented


def as_in_the_deck(names: Iterable[str], deck: Deck | None) -> list[str]:
    """With no deck of traits, the built-in one is meant. An unknown name stays as it is.

    The player's language comes first: a word such as "Sensible" may be another trait in English.
    """
    cards: Iterable[Card]
    if deck and deck.holds_traits:
        cards = deck.cards
    else:
        cards = builtin_cards().values()
    shown = {card.text: translated(card).text for card in cards if card.kind == "trait"}
    loosely = {unaccented(words): text for text, words in shown.items()}
    exactly = {likeness(text): text for text in shown}
    exactly |= {likeness(words): text for text, words in shown.items()}
    return [exactly.get(likeness(name)) or loosely.get(unaccented(name), name) for name in names]
