"""Looking through one's own photos, in each of the three faces."""

import json
from dataclasses import replace

from prompt_toolkit.output import ColorDepth

from lanplay.decks.cards import Card, Photo
from lanplay.session.commands import CaptionPhoto, LeaveOutPhoto
from lanplay.session.view import OwnPhoto
from lanplay.ui.frontend import Taste
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.face import PlainFace
from tests.ui.views import Script, lobby
from tools.emulator import open_terminal


def card(colour, text=""):
    photo = Photo.from_indices(32, 24, bytes(32 * 24), bytes.fromhex(colour))
    return Card("added-7", "picture", text, photo=photo)


PIER = OwnPhoto(card("d88801", "Pier"), "Pier.jpg")
UNNAMED = OwnPhoto(card("0188d8"), "IMG_4821.jpg")
BOTH = lobby(own_cards=2, own_photos=(PIER, UNNAMED))
ONE_LEFT_OUT = lobby(own_cards=2, own_photos=(PIER, replace(UNNAMED, is_left_out=True)))


def shows(terminal, colour):
    return any(cell.bg == colour for row in terminal.cells for cell in row)


async def test_the_screen_leafs_through_them():
    async with open_terminal(depth=ColorDepth.DEPTH_24_BIT) as terminal:
        await terminal.put(BOTH)
        await terminal.press("l")
        assert shows(terminal, "d88801") and "1 of 2" in terminal.text
        await terminal.press("right", "right", "x")
        assert shows(terminal, "0188d8") and not shows(terminal, "d88801")
        assert "IMG_4821.jpg" in terminal.text and "No caption." in terminal.text
        await terminal.put(ONE_LEFT_OUT)
        assert "Left out of the game." in terminal.text
        await terminal.press("x", "enter", "Six boats")
        assert shows(terminal, "0188d8")
        await terminal.press("enter")
        assert "2 of 2" in terminal.text
        await terminal.press("left", "enter", " at dusk", "escape")
        assert "1 of 2" in terminal.text
        assert terminal.commands == [
            LeaveOutPhoto(2),
            LeaveOutPhoto(2, is_left_out=False),
            CaptionPhoto(2, "Six boats"),
        ]


async def test_a_caption_that_is_too_long_stays_in_its_field():
    async with open_terminal() as terminal:
        await terminal.put(BOTH)
        await terminal.press("e", "l", "enter", f"\x1b[200~{'x' * 300}\x1b[201~", "enter")
        assert "over 300 characters" in terminal.text and "Type a caption" in terminal.text
        assert terminal.commands == []


def test_plain_mode_lists_them_and_goes_by_number():
    said, sent = [], []
    face = PlainFace(Taste(), said.append)
    face.show(BOTH)
    assert "omit NUMBER" in said[-1]
    lines = [
        "photos",
        "caption 2 Six boats",
        "caption 1",
        "omit 2",
        "include 2",
        "omit 3",
        "omit 1 2",
    ]
    for line in lines:
        face.type(line, sent.append)
    assert "1. Pier.jpg: The caption is “Pier”." in "\n".join(said)
    assert sent == [
        CaptionPhoto(2, "Six boats"),
        CaptionPhoto(1, ""),
        LeaveOutPhoto(2),
        LeaveOutPhoto(2, is_left_out=False),
    ]
    face.show(ONE_LEFT_OUT)
    assert said[-1] == "2. IMG_4821.jpg: No caption. Left out of the game."


def test_plain_mode_takes_a_photos_number_in_the_digits_of_any_script():
    sent = []
    face = PlainFace(Taste(), [].append)
    face.show(BOTH)
    face.type("omit \N{FULLWIDTH DIGIT TWO}", sent.append)
    face.type("caption \N{ARABIC-INDIC DIGIT ONE} Pier \N{FULLWIDTH DIGIT TWO}", sent.append)
    assert sent == [LeaveOutPhoto(2), CaptionPhoto(1, "Pier \N{FULLWIDTH DIGIT TWO}")]


def test_plain_mode_calls_a_photo_with_no_caption_by_its_number():
    said = []
    PlainFace(Taste(), said.append).show(Script("one-of-us").deal(UNNAMED.card).view())
    assert "Photo 7" in "\n".join(said)


def test_a_script_is_told_of_them_only_once_there_are_any():
    lines = []
    face = JsonFace(lambda text: lines.extend(text.splitlines()) or True)
    for view in (lobby(), ONE_LEFT_OUT, ONE_LEFT_OUT, lobby()):
        face.show(view)
    first, last = [event for event in map(json.loads, lines) if event["event"] == "photos"]
    assert first["photos"] == [
        {"number": 1, "file": "Pier.jpg", "caption": "Pier", "omitted": False},
        {"number": 2, "file": "IMG_4821.jpg", "caption": "", "omitted": True},
    ]
    assert last["photos"] == []
