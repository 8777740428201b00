"""Players' photos on the full screen."""

from dataclasses import replace

import pytest
from prompt_toolkit.output import ColorDepth

from lanplay.decks.cards import Card, Photo
from tests.ui.views import CROWD, Script
from tools.emulator import open_terminal


def card(width=80, height=60):
    # It borrows the id of a built-in picture, which must not be shown in its place.
    photo = Photo(width, height, bytes.fromhex("d88801") * width * height)
    return Card("picture-cat", "picture", "Our trip", photo=photo)


def size_of(terminal, colour):
    rows = [sum(cell.bg == colour for cell in row) for row in terminal.cells]
    return max(rows), sum(map(bool, rows))


@pytest.mark.parametrize(("colorterm", "colour"), [("truecolor", "d88801"), ("", "d78700")])
async def test_a_photo_is_in_true_colour_where_the_terminal_has_it(monkeypatch, colorterm, colour):
    monkeypatch.setenv("COLORTERM", colorterm)
    async with open_terminal() as terminal:
        await terminal.put(Script("one-of-us").deal(card()).view())
        assert size_of(terminal, colour) == (32, 12)
        await terminal.resize(150, 44)
        assert size_of(terminal, colour)[0] > 60


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (110, 32), (200, 60)])
@pytest.mark.parametrize("shape", [(60, 80), (80, 45), (1, 80), (80, 1)])
async def test_a_photo_of_any_shape_leaves_room_for_the_game(size, shape):
    game = Script("one-of-us", CROWD[:4]).deal(card(*shape))
    async with open_terminal(size, depth=ColorDepth.DEPTH_24_BIT) as terminal:
        for view in (game.view(), game.answer(2, 2, 2, 1).view()):
            await terminal.put(view)
            assert min(size_of(terminal, "d88801")) > 0
            assert "Our trip" in terminal.text and CROWD[3][:6] in terminal.text


async def test_a_spectators_large_screen_shows_the_photo():
    view = Script("one-of-us").deal(card()).view()
    async with open_terminal((200, 60), depth=ColorDepth.DEPTH_24_BIT) as terminal:
        await terminal.put(replace(view, play=replace(view.play, role="watching", question=None)))
        assert size_of(terminal, "d88801") == (96, 36)


async def test_without_colours_the_caption_stands_in():
    async with open_terminal(depth=ColorDepth.DEPTH_1_BIT) as terminal:
        await terminal.put(Script("one-of-us").deal(card()).view())
        assert "Our trip" in terminal.text
