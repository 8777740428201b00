"""Keys, the mouse, time and terminals of every sort, on the full screen."""

from dataclasses import replace

import pytest
import trio
from prompt_toolkit.output import ColorDepth

from lanplay.net.advice import alone_advice
from lanplay.record.table_news import TableSays
from lanplay.session.commands import Answer, ChangeSettings, Leave, Ready, Rename
from lanplay.session.view import Notice
from lanplay.ui.frontend import Taste
from lanplay.ui.screen import pacing
from lanplay.ui.screen.terminal import open_screen
from tests.ui.scenes import DROPPED, GROUPS
from tests.ui.views import BLUE, CROWD, PICTURE, QUOTE, TRAIT, Script, lobby
from tools.emulator import open_terminal


@pytest.fixture
def game():
    return Script("one-of-us").deal(PICTURE)


async def test_a_lonely_lobby_gives_advice_even_beside_problems():
    view = replace(lobby(names=CROWD[:1], lonely=True), problems=("A long story. " * 9,) * 2)
    async with open_terminal() as terminal:
        await terminal.put(view)
        assert all(line in terminal.text for line in alone_advice())


async def test_a_warning_stays_through_time_keys_and_pages_until_it_is_dismissed(game):
    notices = (Notice(1, DROPPED, is_warning=True),)
    async with open_terminal() as terminal:
        await terminal.put(replace(game.view(), notices=notices), wait_s=600)
        await terminal.press("1", "enter", "escape")
        assert "may have seen it" in " ".join(terminal.text.split())
        await terminal.put(replace(game.answer(2, 2, 2, 1).ending(), notices=notices), wait_s=600)
        await terminal.press("enter")
        assert "Game over" in terminal.text and "Press z to dismiss" in terminal.text
        await terminal.press("z")
        assert "Your pick had been opened" not in terminal.text


async def test_a_note_that_repeats_is_shown_once(game):
    note = TableSays.SKIPPED(who="Bob")
    async with open_terminal() as terminal:
        await terminal.put(game.view(notes=(note, note)))
        assert terminal.text.count("Bob was skipped.") == 1


async def test_a_large_terminal_ends_with_the_pictures(game):
    async with open_terminal((120, 36)) as terminal:
        await terminal.put(game.answer(2, 2, 2, 1).ending())
        await terminal.press("enter")
        assert "Game over" in terminal.text
        assert any(cell.bg != "default" for row in terminal.cells for cell in row)


async def test_the_name_is_asked_for_and_checked():
    names = []

    async def ask():
        names.append(await terminal.ask_name())

    async with open_terminal() as terminal, trio.open_nursery() as nursery:
        nursery.start_soon(ask)
        await terminal.settle()
        await terminal.wait(0)
        await terminal.press("enter")
        assert "What should the others call you?" in terminal.text
        await terminal.press("Zoëx", "backspace", "\x1b[200~ K\x1b[201~", "enter")
    assert names == ["Zoë K"]


async def test_keys_meant_for_the_screen_before_are_ignored(game):
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("2")
        await terminal.put(game.view(), wait_s=0.1)
        await terminal.press("3", "s")
        await terminal.click("swap")
        await terminal.wait(1)
        await terminal.press("\x1b[200~1\x1b[201~", "9", "4")
        assert [command.value for command in terminal.commands] == ["Dev"]


async def test_the_countdown_hides_the_picks_and_the_score_and_takes_no_keys(game):
    async with open_terminal() as terminal:
        await terminal.put(game.view(done=["Ann"]))
        await terminal.put(game.answer(3, 3, 3, 1).view(), wait_s=0.01)
        counts = set()
        for _ in range(pacing.COUNT_FROM):
            assert "Every pick is in" in terminal.text and "Points 0 of" in terminal.text
            counts.add(terminal.text)
            await terminal.press("enter")
            await terminal.wait(pacing.COUNT_STEP_S)
        assert len(counts) == pacing.COUNT_FROM and terminal.commands == []
        assert "3 of 4 picked Cleo" in terminal.text


async def test_with_no_motion_the_reveal_comes_at_once(game):
    async with open_terminal(taste=Taste(motion=False)) as terminal:
        await terminal.put(game.view())
        await terminal.put(game.answer(3, 3, 3, 1).view(), wait_s=0)
        assert "3 of 4 picked Cleo" in terminal.text


async def test_a_hasty_second_card_leaves_the_reveal_up():
    game = Script("orangino").deal(BLUE, "Bob")
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        await terminal.put(game.answer(4, 2, 2, 1).view(), wait_s=2)
        await terminal.put(game.answer(2).view(), wait_s=1)
        await terminal.put(game.answer(1).deal(TRAIT).view())
        await terminal.press("1")
        assert "1 of 3 matched" in terminal.text and terminal.commands == []
        await terminal.press("enter")
        assert "Patient" in terminal.text


async def test_a_spectator_reaches_the_recap_without_a_key(game):
    view = game.answer(1, 1, 1, 1).ending()
    watched = replace(view.ending, play=replace(view.ending.play, role="watching"))
    async with open_terminal() as terminal:
        await terminal.put(replace(view, ending=watched), wait_s=1)
        assert "4 of 4 picked Ann" in terminal.text and terminal.controller.wakes_in_s()
        await terminal.wait(20)
        assert "Game over" in terminal.text


@pytest.mark.parametrize(("first", "second"), [("q", "y"), ("c-c", "c-c")])
async def test_leaving_asks_first(game, first, second):
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        await terminal.press(first, "n", first)
        assert "Leave the table?" in terminal.text and terminal.commands == []
        await terminal.press(second)
        assert terminal.commands == [Leave()]


@pytest.mark.parametrize("bell", [False, True])
async def test_the_bell_rings_once_when_all_wait_for_you(game, bell):
    async with open_terminal(taste=Taste(bell=bell)) as terminal:
        await terminal.put(game.view(done=["Bob", "Cleo"]))
        assert "\a" not in terminal.written
        for _ in range(2):
            await terminal.put(game.view(done=["Bob", "Cleo", "Dev"]))
        assert terminal.written.count("\a") == bell


async def test_the_mouse_works_the_lobby_beside_wide_names():
    async with open_terminal() as terminal:
        await terminal.put(lobby(names=CROWD[:4]))
        for target in ("classic", "ready", "more", "Preferences", "Countdown"):
            await terminal.click(target)
        sent = [ChangeSettings({"variant": "we-are-one"}), Ready(True)]
        assert terminal.commands == sent and terminal.remembered == {"motion": False}
        frames = terminal.frames
        await terminal.press("\x1b[<35;10;10M")
        assert terminal.frames == frames, "a move of the pointer redrew the screen"


async def test_a_small_window_says_so_and_takes_no_blind_pick(game):
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        before = terminal.text
        for size in ((1, 1), (60, 20)):
            await terminal.resize(*size)
        await terminal.press("1")
        assert "too small: 60 by 20" in terminal.text and terminal.commands == []
        # What prompt_toolkit makes of a Windows console of 80 columns.
        await terminal.resize(79, 24)
        assert "Whom does this card suit best?" in terminal.text
        await terminal.resize(80, 24)
        assert terminal.text == before


async def test_a_picture_keeps_its_caption_at_every_height(game):
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        for rows in range(29, 34):
            await terminal.resize(100, rows)
            assert "A picture" in terminal.text


def colours_on(terminal):
    return {colour for row in terminal.cells for cell in row for colour in (cell.fg, cell.bg)}


async def test_no_color_describes_the_picture(game, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with open_terminal() as terminal:
        await terminal.put(game.answer(3, 3, 3, 1).view())
        assert colours_on(terminal) == {"default"}
        assert "What it shows, in words." in terminal.text and "A point!" in terminal.text


async def test_sixteen_colours_still_show_the_picture(game):
    async with open_terminal(depth=ColorDepth.DEPTH_4_BIT) as terminal:
        await terminal.put(game.view())
        assert "▀" in terminal.text and "8;5;" not in terminal.written


async def test_each_theme_has_colours_of_its_own():
    seen = set()
    for theme in (None, "dark", "light"):
        async with open_terminal(taste=Taste(theme)) as terminal:
            await terminal.put(Script("one-of-us").deal(QUOTE).view())
            seen.add(frozenset(colours_on(terminal)))
    assert len(seen) == 3


@pytest.mark.slow
async def test_without_utf8_every_mark_has_a_stand_in():
    async with open_terminal(encoding="ascii") as terminal:
        for name, view, *_ in (scene for group in GROUPS.values() for scene in group()):
            if "teams" not in name and "sixteen" not in name:
                await terminal.put(view)
                await terminal.press("enter")
        assert terminal.written.isascii() and "??" not in terminal.written


async def test_declining_overtime_leads_straight_to_the_recap():
    game = Script("one-of-us", cards=1).deal(PICTURE).answer(1, 2, 3, 4)
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        await terminal.put(game.answer(2, 2, 2, 2).view(question=None, ask=None))
        await terminal.put(game.ending())
        assert "Game over" in terminal.text


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        (["left", "left", "X", "delete"], "AXn"),
        (["\x01", "Mary "], "Mary Ann"),
        (["\x15", "Bea"], "Bea"),
        ([" Lee", "\x17", "Li"], "Ann Li"),
        (["backspace", "\x1b[200~a\x1b[201~"], "Ana"),
    ],
)
async def test_a_text_field_has_the_usual_editing_keys(keys, name):
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("n", *keys)
        assert name in terminal.text
        await terminal.press("enter")
        assert terminal.commands == [Rename(name)]


async def test_a_keypad_in_application_mode_picks_and_does_not_swap(game):
    async with open_terminal() as terminal:
        await terminal.put(view := game.view())
        await terminal.press("\x1bOs")
        assert terminal.commands == [Answer(view.play.question.id, "Cleo")]


async def test_an_unshifted_azerty_number_gets_a_hint_that_does_not_tell_which(game):
    async with open_terminal() as terminal:
        await terminal.put(game.view())
        screens = set()
        for key in '&é"':
            await terminal.press(key)
            screens.add(terminal.text)
        assert len(screens) == 1 and "hold Shift" in terminal.text
        assert terminal.commands == []


def test_a_screen_that_cannot_open_says_why_in_the_log(monkeypatch, caplog):
    def no_console():
        raise OSError("no console here")

    monkeypatch.setattr("lanplay.ui.screen.terminal.create_input", no_console)
    assert open_screen(Taste(), print) is None
    assert "no console here" in caplog.text
