from dataclasses import replace

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.translated import builtin_cards, translated
from lanplay.i18n.language import codes
from lanplay.text import likeness
from tests.i18n.pseudo import speaking

pytestmark = pytest.mark.parametrize("code", codes()[1:])


def test_every_card_but_a_song_is_translated_and_keeps_what_the_rules_go_by(code):
    with speaking(code):
        for card in builtin_cards().values():
            shown = translated(card)
            assert (shown == card) == (card.detail == "song")
            assert (shown.id, shown.kind, shown.colour) == (card.id, card.kind, card.colour)


@pytest.mark.parametrize("deck", ["one-of-us", "orangino"])
def test_no_two_cards_read_the_same(code, deck):
    cards = builtin_deck(deck).cards
    with speaking(code):
        assert len({likeness(translated(card).text) for card in cards}) == len(cards)


@pytest.mark.parametrize("change", [{"text": "Ours"}, {"detail": "Ours"}, {"id": "own-1"}])
def test_a_card_that_only_borrows_from_a_built_in_one_stays_as_it_is(code, change):
    card = replace(builtin_cards()["trait-warm"], **change)
    with speaking(code):
        assert translated(card) == card
