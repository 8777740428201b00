"""What a game leaves to the next one."""

import pytest

from lanplay.decks.readers.typed import typed_card
from lanplay.errors import LanplayError
from lanplay.session.commands import AddCards
from tests.session.table import results


def test_a_game_that_is_given_up_leaves_its_settings_to_the_lobby(table):
    ada = table.launch("Ada", guests=("Bo", "Cy"))
    ada.do("set", {"family": True})
    table.wait()
    ada.do("ready")
    table.until(lambda: ada.view.play)
    ada.do("end")
    table.until(lambda: ada.view.lobby)
    assert ada.view.lobby.settings["family"] == "on"


def test_a_card_that_is_typed_in_a_game_waits_unsent_for_the_rematch(table):
    tv = table.launch("TV", watching=True)
    ada, bo, cy = table.start(3, cards=2, target=1)
    frames = table.record(bo)
    card = AddCards((typed_card("Hums in lifts"),), is_typed=True)
    ada.post(card)
    with pytest.raises(LanplayError, match="A spectator has no say"):
        tv.post(card)
    with pytest.raises(LanplayError, match="Give just the text"):
        ada.post(AddCards((typed_card("Calm", "Is so."),), is_typed=True))
    assert not ada.view.play.question.answered
    table.finish(ada, bo, cy)
    table.wait(1)
    assert bo.view.lobby.added == {"Ada": 1} and not any(b"Hums" in frame for frame in frames)
    for node in (ada, bo, cy):
        node.do("ready")
    table.until(lambda: all(node.view.play for node in (ada, bo, cy)))
    table.finish(ada, bo, cy)
    assert "Hums in lifts" in [result.card.text for result in results(bo)]
