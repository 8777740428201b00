"""Whatever the game does while a card is being typed, no key of that card is a pick."""

from dataclasses import replace

import pytest

from lanplay.session.commands import TypeCard
from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.screen.controller import Controller
from lanplay.ui.screen.page import Ui
from tests.ui.stage import LAPTOP, text_of
from tests.ui.test_shared_keyboard import family
from tests.ui.views import BLUE, PICTURE, QUOTE, Script, lobby


def moments():
    """Each view follows the one before it."""
    game = Script("one-of-us", cards=2, target=1)
    return [
        lobby(),
        game.deal(PICTURE).view(),
        game.view(done=["Ann"]),
        game.answer(3, 3, 1, 3).view(),
        game.deal(QUOTE).view(),
        game.answer(2, 2, 1, 2).ending(),
        Script("one-of-us").deal(PICTURE).view(),
    ]


def screen():
    posted = []
    return Controller(Ui(posted.append, print, Taste()), print), posted


@pytest.mark.parametrize("at", range(6))
def test_on_the_screen(at):
    """No time passes, so the first key falls in a countdown, or just after a new card."""
    controller, posted = screen()
    for view in moments()[: at + 1]:
        controller.show(view)
    for key in "+2 ":
        controller.key(key)
    controller.show(moments()[at + 1])
    for key in (*"or 3 yaks", "enter"):
        controller.key(key)
    assert posted == [TypeCard("2 or 3 yaks")]


def test_a_trait_on_the_screen_while_the_table_waits():
    controller, posted = screen()
    game = Script("orangino").deal(BLUE)
    controller.show(game.view(done=["Bob", "Cleo", "Dev"]))
    for key in (*"+Calm", "enter", *"1 in 4", "enter"):
        controller.key(key)
    assert "The table is waiting for you." in "".join(map(text_of, controller.draw(LAPTOP)))
    controller.show(game.answer(2, 2, 3, 4).ending())
    controller.key("enter")
    assert posted == [TypeCard("Calm", "1 in 4", "orange")]


def test_a_spectator_is_given_no_box():
    controller, _ = screen()
    view = Script("one-of-us").deal(PICTURE).view()
    controller.show(replace(view, play=replace(view.play, role="watching", question=None)))
    controller.key("+")
    assert not controller.takes_text


@pytest.mark.parametrize("at", range(6))
async def test_in_plain_mode(at):
    posted, said = [], []
    plain = PlainFace(Taste(), said.append)
    plain.show(moments()[at])
    plain.type("card 1", posted.append)
    plain.type("card", posted.append)
    plain.show(moments()[at + 1])
    plain.type("2", posted.append)
    assert posted == [TypeCard("1"), TypeCard("2")]


async def test_between_two_turns_at_a_shared_keyboard(tmp_path):
    ada, posted = family(tmp_path, opponent=True), []
    plain = PlainFace(Taste(), [].append)
    plain.show(ada.view)
    plain.type("1", ada.post)
    plain.show(ada.view)
    plain.type("card 3", posted.append)
    controller, typed = screen()
    controller.show(ada.view)
    for key in ("+", "3", "enter"):
        controller.key(key)
    assert posted == typed == [TypeCard("3")]
