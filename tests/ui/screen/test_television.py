"""A television's lobby, scale and recap, all of which are read from across the room."""

from dataclasses import replace

import pytest

from lanplay.ui.screen import frame
from lanplay.ui.screen.lettering import letters
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.play_body import play_body
from lanplay.ui.screen.slides import SLIDE_S
from tests.ui.scenes import panel_first, with_a_pass
from tests.ui.stage import shoot, text_of, watched_lobby
from tests.ui.views import BLUE, FOUR, PICTURE, QUOTE, SONG, Script, lobby
from tools.emulator import open_terminal

SMALLEST = Room(*frame.SMALLEST_TELEVISION)


def middle_of(screen, words):
    """The column of the middle of these words in large letters, or None if they aren't there."""
    lines = screen.splitlines()
    for size in (2, 1):
        rows = [text_of(row) for row in letters(words, "", size) if text_of(row).strip()]
        for top, line in enumerate(lines):
            for left in range(len(line)):
                below = zip(rows, lines[top:], strict=False)
                if all(each.startswith(row.rstrip(), left) for row, each in below):
                    return left + len(rows[0]) // 2
    return None


def steps_of(view, *names):
    room = frame.room_in(SMALLEST, is_watching=True)
    screen = "\n".join(map(text_of, play_body(view.play, room)))
    # Below the axis, so that no name in the headline counts.
    scale = screen[screen.index("▀" * 15 + "██") :] + "\n" * 6
    return [middle_of(scale, name) * 4 // room.columns + 1 for name in names]


def test_everyone_stands_under_their_number():
    game = Script("orangino").deal(BLUE).answer(2, 2, 4, 1)
    assert steps_of(game.view(), "♦Ann", "Bob", "Cleo", "Dev") == [2, 2, 4, 1]
    assert steps_of(with_a_pass(game, "Dev"), "Cleo", "passed") == [4, 1]


def test_those_who_were_talked_round_point_the_way():
    game = Script("orangino").deal(BLUE).answer(2, 2, 4, 1).answer(1).answer(1, 1)
    assert steps_of(game.view(), "◄Cleo", "►Dev") == [4, 1]


def test_a_sealed_self_image_stands_nowhere():
    assert steps_of(panel_first(), "Bob", "Cleo", "sealed") == [2, 4, 1]
    watched = panel_first().play
    room = frame.room_in(SMALLEST, is_watching=True)
    axis = next(line for line in play_body(watched, room) if "▀" * 15 + "██" in text_of(line))
    assert {span.style for span in axis} == {"dim"}


def test_two_who_rate_each_other_get_a_band_each():
    duo = Script("orangino", FOUR[:2], variant="duo").deal(BLUE).answer(12, 34)
    assert steps_of(duo.view(), "♦Ann", "by Bob", "♦Bob", "by Ann") == [1, 4, 3, 2]


@pytest.mark.parametrize("names", [FOUR, [f"P{number}" for number in range(16)]])
def test_the_lobby_has_everyone_and_the_check_words_in_large_letters(names):
    screen = shoot(watched_lobby(lobby("orangino", names)), window=SMALLEST).text
    assert [each for each in (*names, "bagel", "otter") if not middle_of(screen, each)] == []


def test_a_players_large_window_keeps_the_lobby_with_its_settings():
    assert "◄ classic ►" in shoot(lobby(), window=SMALLEST).text


async def test_the_recap_turns_its_own_slides_and_comes_round_again():
    game = Script("one-of-us", cards=3, target=2)
    game.deal(PICTURE).answer(3, 3, 1, 3).deal(QUOTE).answer(2, 2, 1, 3)
    view = game.deal(SONG).answer(3, 3, 3, 3).ending(finished=False)
    watched = replace(view.ending.play, role="watching")
    view = replace(view, ending=replace(view.ending, play=watched))
    async with open_terminal(frame.SMALLEST_TELEVISION) as terminal:
        await terminal.put(view, wait_s=0)
        assert 0 < terminal.controller.wakes_in_s() < SLIDE_S + 1
        slides = [terminal.text]
        for _ in range(2):
            await terminal.wait(SLIDE_S)
            slides.append(terminal.text)
        first, second, again = slides
        assert middle_of(second, "agreed") and not middle_of(first, "agreed")
        assert again == first
        await terminal.press("left")
        assert terminal.text == second
