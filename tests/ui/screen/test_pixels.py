"""Real pixels: asking the terminal, and putting pictures on it and taking them away."""

import random
import re
from dataclasses import replace

import pytest
import trio
from PIL import Image
from prompt_toolkit.output import ColorDepth, DummyOutput

from lanplay.decks.cards import Card, Photo
from lanplay.ui.frontend import Taste
from lanplay.ui.screen.abilities import colour_depth
from lanplay.ui.screen.cells import Picture
from lanplay.ui.screen.pixels import sixel
from lanplay.ui.screen.pixels.encoding import commands
from lanplay.ui.screen.pixels.inquiry import Graphics, Protocol
from tests.ui.views import PICTURE, QUOTE, Script, lobby
from tools.emulator import KITTY, SIXEL, open_terminal

ORANGE = (216, 136, 1)
PHOTO = Card("own-7", "picture", "", photo=Photo(80, 60, bytes(ORANGE) * 80 * 60))
ASKS = "\x1b[c"
SIXELS = "\x1bP"


def dealt(card=PICTURE, **changes):
    return Script("one-of-us").deal(card).view(**changes)


def places(terminal):
    return [picture[1:] for picture in terminal.pictures]


def decoded(sixels):
    """The size that it states, and the colour of each pixel that it inks, in percent."""
    width, height, body = re.fullmatch(r'\x1bP0;1q"1;1;(\d+);(\d+)(.*)\x1b\\', sixels).groups()
    palette, pixels = {}, {}
    x = top = 0
    for token in re.finditer(r"#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?([?-~])|([$-])", body):
        number, levels, repeats, ink, move = token.groups()
        if levels:
            palette[number] = tuple(map(int, levels.split(";")))
        elif number:
            colour = palette[number]
        elif move:
            x, top = 0, top + 6 * (move == "-")
        else:
            columns = range(x, x + int(repeats or 1))
            rows = [top + bit for bit in range(6) if (ord(ink) - 63) >> bit & 1]
            pixels.update({(column, row): colour for column in columns for row in rows})
            x = columns.stop
    return (int(width), int(height)), pixels


@pytest.mark.parametrize("size", [(1, 1), (7, 6), (40, 13), (3, 20)])
def test_sixels_hold_every_pixel_and_no_other(size):
    dice = random.Random(str(size))
    width, height = size
    # With runs, rows that repeat, and the numbers of a line feed and a zero byte.
    rows = [dice.choices((0, 10, 255), (6, 1, 1), k=width) for _ in range(3)]
    numbers = [dice.choice(rows) for _ in range(height)]
    image = Image.frombytes("P", size, b"".join(map(bytes, numbers)))
    image.putpalette([level for number in range(256) for level in (number, 255 - number, 51)])
    percents = {0: (0, 100, 20), 10: (4, 96, 20), 255: (100, 0, 20)}
    wanted = {(x, y): percents[n] for y, row in enumerate(numbers) for x, n in enumerate(row)}
    assert decoded(sixel.encode(image)) == (size, wanted)


def test_a_wide_picture_comes_in_tiles_that_xterm_takes_and_stays_in_its_rows():
    graphics = Graphics(Protocol.SIXEL, (9, 19), 16)
    parts = commands(Picture(PHOTO, (1200, 900)), range(1, 2), graphics, 1)
    tiles = [(part.row, part.column, decoded(part.text)[0]) for part in parts]
    assert tiles == [(0, 0, (990, 18)), (0, 110, (210, 18))]


def test_no_band_of_a_tall_picture_crosses_xterms_limit():
    graphics = Graphics(Protocol.SIXEL, (12, 25), 256)
    parts = commands(Picture(PHOTO, (12, 1200)), range(48), graphics, 1)
    assert [(part.row, decoded(part.text)[0][1]) for part in parts] == [(0, 975), (39, 225)]


def test_a_photo_on_a_television_takes_few_more_bytes_than_on_a_laptop():
    noise = Card("own-8", "picture", "", photo=Photo(80, 8, random.Random(1).randbytes(80 * 8 * 3)))
    graphics = Graphics(Protocol.SIXEL, (10, 20), 256)

    def chars(size):
        return sum(
            len(part.text) for part in commands(Picture(noise, size), range(10), graphics, 1)
        )

    assert chars((1900, 190)) < 2 * chars((640, 64))


async def test_a_picture_is_sent_once_and_goes_with_its_page():
    async with open_terminal() as terminal:
        await terminal.put(dealt())
        assert "▀" in terminal.text
        await terminal.answer_as(KITTY)
        assert places(terminal) == [(2, 1, 32, 16)] and "▀" not in terminal.text
        await terminal.put(dealt(done=["Ann"]))
        assert terminal.written.count("a=T") == 1

        await terminal.press("?")
        assert places(terminal) == []
        await terminal.press("escape")
        await terminal.press("\x0c")
        assert places(terminal) == [(2, 1, 32, 16)]
        await terminal.resize(110, 34)
        assert places(terminal) == [(3, 1, 48, 24)]
        await terminal.resize(60, 20)
        assert places(terminal) == []
        await terminal.resize(80, 24)
        await terminal.put(dealt(QUOTE))
        assert places(terminal) == []
        await terminal.put(dealt(PHOTO))
        [photo] = terminal.pictures
        assert photo[3:] == (32, 12) and photo.image.getpixel((5, 5))[:3] == ORANGE
    assert places(terminal) == [] and terminal.commands == []


async def test_text_is_where_it_would_be_without_pixels():
    def words(terminal):
        return [line[34:] for line in terminal.text.splitlines()]

    game = Script("one-of-us").deal(PICTURE)
    async with open_terminal() as usual, open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.answer_as(SIXEL)
        for view in (game.view(), game.view(done=["Bob"]), game.answer(1, 1, 1, 2).view()):
            await usual.put(view)
            await terminal.put(view)
            assert words(terminal) == words(usual)
        assert terminal.written.count(SIXELS) == 1


async def test_a_long_message_is_not_covered_by_the_picture():
    async with open_terminal() as terminal:
        await terminal.put(dealt())
        await terminal.answer_as(KITTY)
        terminal.refuse("A long story. " * 40)
        await terminal.settle()
        lines = terminal.text.splitlines()
        covered = [line for top, _, _, rows in places(terminal) for line in lines[top : top + rows]]
        assert covered and not any(line[:33].strip() for line in covered)


async def test_another_size_of_font_gets_another_picture():
    async with open_terminal() as terminal:
        await terminal.put(dealt())
        await terminal.answer_as(SIXEL)
        await terminal.resize(81, 24)
        await terminal.send(SIXEL.replace("18;9t", "12;6t"))
        assert re.findall(r'q"1;1;(\d+);', terminal.written)[::2] == ["288", "192"]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c",
        # tmux, seen through ssh.
        "\x1b[6;18;9t\x1b[?1;2;4c",
        "\x1b_Gi=1;ENOTSUPPORTED:no\x1b\\\x1b[?62;c",
        # Sixels, but no size of a cell, a mad one, or too few colours.
        "\x1b[?62;4c",
        "\x1b[6;9999;9999t\x1b[?62;4c",
        "\x1b[6;18;9t\x1b[?1;0;4S\x1b[?62;4c",
    ],
)
async def test_any_other_terminal_keeps_its_half_blocks(answer):
    async with open_terminal() as terminal:
        await terminal.put(dealt())
        before = terminal.text
        await terminal.answer_as(answer)
        await terminal.wait(1)
        assert terminal.text == before and "▀" in before and "AAAA" not in before
        assert SIXELS not in terminal.written and terminal.commands == []


@pytest.mark.parametrize("variable", ["TMUX=/tmp/x", "TERM=screen", "TERM=linux", "NO_COLOR=1"])
async def test_some_terminals_are_not_even_asked(monkeypatch, variable):
    monkeypatch.setenv(*variable.split("="))
    async with open_terminal() as terminal:
        await terminal.put(dealt())
        await terminal.answer_as(KITTY)
        assert ASKS not in terminal.written and places(terminal) == []


async def test_the_preference_turns_pixels_and_the_question_off_and_on():
    async with open_terminal(taste=Taste(pixels=False)) as terminal:
        await terminal.put(dealt())
        assert ASKS not in terminal.written
        await terminal.press("?", "o", "p", "escape")
        await terminal.answer_as(KITTY)
        assert len(places(terminal)) == 1 and terminal.remembered == {"pixels": True}
        await terminal.press("?", "o", "p", "escape")
        assert places(terminal) == [] and "▀" in terminal.text


async def test_the_screen_is_kept_until_the_answer_is_in():
    async def answer_late(terminal):
        await trio.sleep(0.05)
        assert "\x1b[?1049l" not in terminal.written
        terminal.send_soon("\x1b[?62c")

    async with trio.open_nursery() as nursery, open_terminal() as terminal:
        terminal.answer_s = 600
        await terminal.put(lobby())
        nursery.start_soon(answer_late, terminal)
    assert "\x1b[?1049l" in terminal.written


async def test_a_television_shows_real_pixels_too():
    view = dealt(role="watching", question=None)
    async with open_terminal((200, 55)) as terminal:
        await terminal.put(view)
        await terminal.answer_as(KITTY)
        [drawing] = terminal.pictures
        assert drawing.image.size == (96 * 9, 48 * 18)


async def test_a_photo_with_no_caption_takes_the_room():
    tall = replace(PHOTO, photo=Photo(60, 80, PHOTO.photo.rgb))
    async with open_terminal() as terminal:
        await terminal.put(dealt(replace(tall, text="Our trip")))
        await terminal.answer_as(KITTY)
        assert terminal.pictures[0].rows == 16 and "Our trip" in terminal.text
        await terminal.put(dealt(tall))
        assert terminal.pictures[0].rows == 17 and "Photo" not in terminal.text


@pytest.mark.parametrize(
    ("variables", "is_true"),
    [
        ("TERM=xterm-256color", False),
        ("TERM=xterm-kitty", True),
        ("TERM=xterm-direct", True),
        ("TERM_PROGRAM=Apple_Terminal TERM_PROGRAM_VERSION=455.1", False),
        ("TERM_PROGRAM=Apple_Terminal TERM_PROGRAM_VERSION=464", True),
        ("TERM_PROGRAM=Apple_Terminal TERM_PROGRAM_VERSION=", False),
        ("LC_TERMINAL=iTerm2", True),
        ("WT_SESSION=1", True),
        ("TERM_PROGRAM=iTerm.app STY=1.pts", False),
        ("TERM=xterm-kitty NO_COLOR=1", False),
    ],
)
def test_true_colour_is_used_where_it_is_known_to_work(monkeypatch, variables, is_true):
    for variable in variables.split():
        monkeypatch.setenv(*variable.split("="))
    assert (colour_depth(DummyOutput()) is ColorDepth.DEPTH_24_BIT) == is_true
