"""A game's words follow the player's language, and its values don't."""

import pytest

from lanplay.games import GAMES, settle
from lanplay.games.base import Player
from lanplay.i18n.sentences import sentence, sentences
from lanplay.ui.json.events import json_pick
from lanplay.ui.wording import game as wording
from lanplay.ui.wording import lobby as lobby_wording
from tests.games.party import Party
from tests.i18n.pseudo import PSEUDO, speaking, untranslated

VARIANTS = [(name, variant) for name, game in GAMES.items() for variant in game.variants]


@pytest.mark.parametrize(("name", "variant"), VARIANTS)
def test_all_that_the_lobby_shows_of_a_game(name, variant):
    game, settings = GAMES[name], settle({"game": name, "variant": variant})
    with speaking(PSEUDO):
        shown = [wording.title(game, settings)]
        if len(game.variants) > 1:
            shown.append(wording.variant_name(game, variant))
        shown += *wording.lesson(game, settings), *sentences(game.rules)
        for dial in game.dials(settings):
            shown += sentence(dial.label), *(wording.dial_value(dial, c) for c in dial.choices[:3])
        for size in (1, 2, 3, 8, 15):
            for pool in (0, 1, 9, 200):
                if advice := game.advise(settings, [Player(str(n)) for n in range(size)], pool):
                    shown += sentence(advice.text), wording.fix_label(advice)
        shown += [lobby_wording.trait_choice(settings)] if "colours" in settings else []
    assert not untranslated(" ".join(shown), game.title)


def test_a_name_stays_a_name_even_if_it_is_a_word_of_ours():
    names = ["red", "Yes", "mostly"]
    with speaking(PSEUDO):
        party = Party(names)
        party.deal()
        assert [wording.label_of(option) for option in party.step.options] == names
        assert [json_pick((option,)) for option in party.step.options] == names
