"""A new edition of a built-in deck changes nothing about the earlier ones."""

from dataclasses import replace

import pytest

from lanplay.decks.builtin import BUILTIN_DECKS, NOT_FOR_CHILDREN, borrows_a_name, editions_of
from lanplay.decks.editions import carried_forward
from lanplay.decks.translated import builtin_cards
from lanplay.decks.wire import pack_deck
from lanplay_protocol.genesis import as_pool, blob_hash, cards_in

EDITIONS = {
    (name, number): deck
    for name in BUILTIN_DECKS
    for number, deck in enumerate(editions_of(name), start=1)
}
# The places of the cards that the family filter leaves out. Add a row; never change one.
LEFT_OUT = {
    ("one-of-us", 1): "10 25 49 109 133 134 138",
    ("one-of-us", 2): "10 25 49 109 176 177 178 228 229 230 231 274 275",
    ("orangino", 1): "46 59 93 95 140 141 157 158 182 190 193 194 197 200 207 208 212 219",
}
FIRST, *_, NEWEST = editions_of("one-of-us")
FIRST_HASH, NEWEST_HASH = (blob_hash(pack_deck(deck)) for deck in (FIRST, NEWEST))

each_edition = pytest.mark.parametrize("edition", EDITIONS, ids=str)


def pool_of(deck, *ids):
    return as_pool(place for place, card in enumerate(deck.cards) if card.id in ids)


@each_edition
def test_its_labels_stay_as_its_games_were_played(edition):
    cards = EDITIONS[edition].cards
    places = [str(place) for place, card in enumerate(cards) if card.id in NOT_FOR_CHILDREN]
    assert places == LEFT_OUT[edition].split()


@each_edition
def test_an_id_means_the_same_card_in_all(edition):
    assert all(builtin_cards()[card.id] == card for card in EDITIONS[edition].cards)


@each_edition
def test_it_borrows_no_name_but_a_part_of_it_does(edition):
    deck = EDITIONS[edition]
    assert not borrows_a_name(deck)
    assert borrows_a_name(replace(deck, cards=deck.cards[:-1]))


def test_what_was_seen_moves_to_the_newest_edition_less_the_retired_cards():
    seen = {
        FIRST_HASH: pool_of(FIRST, "picture-cocktail", "text-keys", "text-my-way"),
        NEWEST_HASH: pool_of(NEWEST, "text-goose"),
        b"our own deck": 5,
    }
    expected = pool_of(NEWEST, "picture-cocktail", "text-keys", "text-goose")
    assert len(list(cards_in(expected))) == 3
    assert carried_forward(seen) == {NEWEST_HASH: expected, b"our own deck": 5}


def test_places_beyond_the_old_deck_name_no_new_card():
    assert carried_forward({FIRST_HASH: 1 << len(FIRST.cards)}) == {NEWEST_HASH: 0}
