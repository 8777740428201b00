"""The two decks that come with the game."""

import json
from functools import cache
from pathlib import Path

from lanplay.decks.cards import Card, Deck
from lanplay.text import likeness

_DATA = Path(__file__).with_name("data")
_FILES = {"one-of-us": ("pictures.json", "texts.json"), "orangino": ("traits.json",)}
BUILTIN_DECKS = tuple(_FILES)

# The ids of the built-in cards that don't suit children, by reason. They are model-labelled, from a
# reading of all 364 cards with a child of about eight in mind. No card is indecent, so these are
# unfair or meaningless to ask. They are kept outside the decks, whose hashes must not change.
# untranslated: the reasons are for whoever edits the list
_NOT_FOR_CHILDREN = {
    "drink, nightlife and gambling": (
        "picture-cocktail",
        "trait-party-animal",
        "trait-poker-faced",
    ),
    "romance and couples": (
        "picture-high-heel",
        "text-smooth-operator",
        "text-oops-i-did-it-again",
        "text-should-i-stay-or-should-i-go",
        "trait-romantic",
        "trait-jealous",
        "trait-blanket-thief",
        "trait-hit-with-the-in-laws",
        "trait-full-of-pet-names",
    ),
    "a grown-up's life": (
        "text-spreadsheet",
        "trait-workaholic",
        "trait-caffeine-powered",
        "trait-good-with-children",
        "trait-strict",
        "trait-embarrassing-relative",
    ),
    "hurtful for a child to be rated on": (
        "picture-black-sheep",
        "trait-self-critical",
        "trait-thin-skinned",
        "trait-pushover",
        "trait-clingy",
        "trait-vain",
        "trait-hungry-for-praise",
    ),
}
NOT_FOR_CHILDREN = frozenset(card_id for ids in _NOT_FOR_CHILDREN.values() for card_id in ids)


@cache
def builtin_deck(name: str) -> Deck:
    cards = []
    for file in _FILES[name]:
        records = json.loads((_DATA / file).read_bytes())
        cards += [Card(**record) for record in records]
    return Deck(name, tuple(cards))


def borrows_a_name(deck: Deck) -> bool:
    """Whether it is called like a built-in deck, without being the one that we ship."""
    name = likeness(deck.name)
    return name in BUILTIN_DECKS and deck != builtin_deck(name)
