"""The neighbour can see the screen, and learns nothing from it."""

from dataclasses import replace

import pytest

from lanplay.games.base import YES_NO
from lanplay.session.commands import Answer
from tests.ui.views import BLUE, FOUR, QUOTE, Script
from tools.emulator import open_terminal


def pick():
    return Script("one-of-us").deal(QUOTE)


def team_pick():
    return Script("one-of-us", teams=["Owls", "Owls", "", ""]).deal(QUOTE)


def rate():
    return Script("orangino").deal(BLUE, "Bob")


def duo():
    return Script("orangino", FOUR[:2], variant="duo").deal(BLUE)


def concede():
    return rate().answer(4, 2, 2, 1).answer(1)


def overtime():
    return Script("one-of-us", cards=1).deal(QUOTE).answer(1, 2, 3, 4)


def sealed(game, command):
    play = game.view(done=["Ann"]).play
    values = command.value if isinstance(command.value, tuple) else [command.value]
    own = tuple(next(o for o in play.ask.options if o.value == value) for value in values)
    return replace(game.view(), play=replace(play, question=replace(play.question, own=own)))


async def watch_over_the_shoulder(game, keys):
    """Every cell with its attributes after each key, and what was sent."""
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        seen = []
        for key in keys:
            await terminal.press(key)
            if terminal.commands and isinstance(terminal.commands[-1], Answer):
                await terminal.put(sealed(game, terminal.commands[-1]), wait_s=0)
            cursor = terminal.screen.cursor
            seen.append((terminal.cells, cursor.x, cursor.y, cursor.hidden))
        assert "Sealed" in terminal.text
        return seen, [command.value for command in terminal.commands]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "one", "other"),
    [
        (pick, "1", "4"),
        (pick, "11", "23"),
        (team_pick, "p11", "p23"),
        (rate, "1", "4"),
        (duo, "11", "42"),
        (concede, "y", "n"),
        (overtime, "y", "n"),
    ],
)
async def test_two_different_picks_leave_the_same_screen(game, one, other):
    first_seen, first_sent = await watch_over_the_shoulder(game(), one)
    second_seen, second_sent = await watch_over_the_shoulder(game(), other)
    assert first_sent[-1] != second_sent[-1]
    assert first_seen == second_seen


async def test_a_pick_is_shown_on_request_and_only_for_a_moment():
    game = pick()
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        await terminal.press("3")
        await terminal.put(sealed(game, terminal.commands[0]))
        before = terminal.cells
        await terminal.press("v")
        assert "Your pick: Cleo" in terminal.text
        await terminal.wait(3)
        assert terminal.cells == before
        assert terminal.controller.wakes_in_s() is None


@pytest.mark.parametrize(
    ("game", "targets"),
    [(pick, ["Cleo", "1-4"]), (rate, ["mostly"]), (concede, ["y yes"]), (overtime, ["n no"])],
)
async def test_the_mouse_gives_no_secret_answer(game, targets):
    async with open_terminal() as terminal:
        await terminal.put(game().view())
        for target in targets:
            await terminal.click(target)
        assert terminal.commands == []


async def test_the_mouse_gives_an_open_answer():
    async with open_terminal() as terminal:
        await terminal.put(Script("orangino").deal(BLUE).answer(2, 2, 3, 4).view())
        await terminal.click("y yes")
        assert [command.value for command in terminal.commands] == [YES_NO[0].value]
