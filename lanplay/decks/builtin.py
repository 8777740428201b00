"""The two decks that come with the game, in every edition that has been released.

A transcript holds its deck, and the audit asks whether that is one that we shipped. So a released
edition never changes, down to the order of its cards, and a change is a new edition. An id always
means the same card: to reword one, retire it and add another. CONTRIBUTING.md has the steps.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lanplay.decks.cards import Card, Deck
from lanplay.text import likeness

_DATA = Path(__file__).with_name("data")


@dataclass(frozen=True)
class _Edition:
    """How it differs from the one before: the files that it appends, and the ids that it drops."""

    adds: tuple[str, ...]
    retires: tuple[str, ...] = ()


# They can't be translated, and few children know them.
_SONGS = (
    "text-dancing-queen",
    "text-dont-stop-me-now",
    "text-my-way",
    "text-born-to-be-wild",
    "text-i-will-survive",
    "text-dont-worry-be-happy",
    "text-oops-i-did-it-again",
    "text-should-i-stay-or-should-i-go",
    "text-eye-of-the-tiger",
    "text-lean-on-me",
    "text-money-money-money",
    "text-smooth-operator",
    "text-here-comes-the-sun",
    "text-under-pressure",
    "text-the-sound-of-silence",
    "text-forever-young",
    "text-i-still-havent-found-what-im-looking-for",
)
# The oldest first.
_EDITIONS = {
    "one-of-us": (
        _Edition(adds=("pictures.json", "texts-1.json")),
        _Edition(adds=("texts-2.json",), retires=_SONGS),
    ),
    "orangino": (_Edition(adds=("traits.json",)),),
}
BUILTIN_DECKS = tuple(_EDITIONS)

# The ids of the built-in cards that don't suit children, by reason. They are model-labelled, from a
# reading of every card with a child of about eight in mind. No card is indecent, so these are
# unfair or meaningless to ask. The audit works out a game's pool from this list, so a released card
# keeps its label, even once it is retired.
# untranslated: the reasons are for whoever edits the list
_NOT_FOR_CHILDREN = {
    "drink, nightlife and gambling": (
        "picture-cocktail",
        "text-one-drink",
        "text-wine",
        "trait-party-animal",
        "trait-poker-faced",
    ),
    "romance and couples": (
        "picture-high-heel",
        "text-smooth-operator",
        "text-oops-i-did-it-again",
        "text-should-i-stay-or-should-i-go",
        "text-first-date",
        "text-matchmaker",
        "trait-romantic",
        "trait-jealous",
        "trait-blanket-thief",
        "trait-hit-with-the-in-laws",
        "trait-full-of-pet-names",
    ),
    "a grown-up's life": (
        "text-spreadsheet",
        "text-emigrate",
        "text-house-prices",
        "text-parking",
        "text-splits-bill",
        "text-two-laptops",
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
def editions_of(name: str) -> tuple[Deck, ...]:
    """The oldest first."""
    decks = []
    cards: list[Card] = []
    for edition in _EDITIONS[name]:
        cards = [card for card in cards if card.id not in edition.retires]
        for file in edition.adds:
            records = json.loads((_DATA / file).read_bytes())
            cards += [Card(**record) for record in records]
        decks.append(Deck(name, tuple(cards)))
    return tuple(decks)


def builtin_deck(name: str) -> Deck:
    """The newest edition, which is the one that is played."""
    return editions_of(name)[-1]


def borrows_a_name(deck: Deck) -> bool:
    """Whether it is called like a built-in deck, without being any edition of it."""
    name = likeness(deck.name)
    return name in BUILTIN_DECKS and deck not in editions_of(name)
