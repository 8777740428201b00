import re
from collections import Counter

import pytest

from lanplay.decks.builtin import BUILTIN_DECKS, NOT_FOR_CHILDREN, builtin_deck
from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.decks.translated import builtin_cards
from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.text import likeness

TEXTS = [card for card in builtin_deck("one-of-us").cards if card.kind == "text"]
TRAITS = builtin_deck("orangino").cards


def test_the_texts_are_quotes_habits_and_situations():
    assert Counter(card.sort for card in TEXTS) == {"quote": 74, "habit": 53, "situation": 44}


def test_220_traits_are_spread_over_the_seven_colours():
    counts = Counter(card.colour for card in TRAITS)
    assert counts.total() == 220
    assert counts.keys() == set(TRAIT_COLOURS)
    assert min(counts.values()) >= 30


def test_each_definition_is_one_short_sentence_of_its_own():
    for card in TRAITS:
        assert re.fullmatch(r"[A-Z][^.]{10,117}\.", card.detail), card.text
    assert len({card.detail for card in TRAITS}) == len(TRAITS)


@pytest.mark.parametrize("cards", [TEXTS, TRAITS], ids=["texts", "traits"])
def test_no_card_comes_twice(cards):
    assert len({card.id for card in cards}) == len(cards)
    assert len({likeness(card.text) for card in cards}) == len(cards)
    assert all(card.id.startswith(f"{card.kind}-") for card in cards)


@pytest.mark.parametrize("name", BUILTIN_DECKS)
def test_built_in_decks_pass_the_checks_for_a_peers_deck(name):
    assert unpack_deck(pack_deck(builtin_deck(name))) == builtin_deck(name)


def test_the_cards_that_do_not_suit_children_exist():
    assert "picture-cocktail" in NOT_FOR_CHILDREN
    assert builtin_cards().keys() >= NOT_FOR_CHILDREN
