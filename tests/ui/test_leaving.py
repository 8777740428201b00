"""Before anyone leaves, both terminal faces say what will come of it."""

from dataclasses import replace

import pytest

from lanplay.session.commands import KeepForLater, Leave
from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.screen.controller import Controller
from lanplay.ui.screen.page import Ui
from tests.session.room import Room
from tests.ui.stage import shoot
from tests.ui.test_shared_keyboard import family


def asked(view):
    """What each face says to a q."""
    said = []
    plain = PlainFace(Taste(), said.append)
    plain.show(view)
    plain.type("q", print)
    return " ".join(shoot(view, "q").text.replace("│", "").split()), said[-1]


@pytest.fixture
def by_itself(tmp_path):
    return replace(family(tmp_path).view, can_keep_the_game=True)


async def test_a_table_on_one_laptop_is_told_that_the_game_would_end(by_itself):
    for text in asked(by_itself):
        assert "ends the game for good" in text and "later" in text
        assert "others play on" not in text
    for text in asked(replace(by_itself, can_keep_the_game=False)):
        assert "ends the game for good" in text and "later" not in text


async def test_with_another_laptop_the_guests_who_would_go_too_are_named(tmp_path):
    for text in asked(replace(family(tmp_path, opponent=True).view, can_keep_the_game=True)):
        assert "Bo and Cy leave too. The others play on" in text and "later" not in text


def test_a_lobby_on_one_laptop_promises_nobody_who_stays(tmp_path):
    text = shoot(Room(tmp_path).launch("Ada", guests=("Bo",)).view, "q").text
    assert "No other laptop" in text and "stay at the table" not in text


@pytest.mark.parametrize(
    ("keys", "posted"),
    [
        (("q", "enter"), [KeepForLater()]),
        (("c-c", "c-c"), [KeepForLater()]),
        (("q", "y"), [Leave()]),
        (("q", "n"), []),
    ],
)
def test_only_a_yes_ends_it_on_the_screen(by_itself, keys, posted):
    commands = []
    controller = Controller(Ui(commands.append, print, Taste()), print)
    controller.show(by_itself)
    for key in keys:
        controller.ui.now_s += 1
        controller.key(key)
    assert commands == posted


@pytest.mark.parametrize(
    ("lines", "posted"),
    [(("q", "later"), [KeepForLater()]), (("later",), [KeepForLater()]), (("q", "y"), [Leave()])],
)
async def test_only_a_yes_ends_it_in_plain_mode(by_itself, lines, posted):
    commands = []
    plain = PlainFace(Taste(), [].append)
    plain.show(by_itself)
    for line in lines:
        plain.type(line, commands.append)
    assert commands == posted
