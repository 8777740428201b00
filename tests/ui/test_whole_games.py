"""Whole games by keys alone, among real laptops on a simulated network."""

import pytest

from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from tools.emulator import Party, open_terminal

NAMES = ("Ann", "Bob", "Cleo")
MOST_STEPS = 120
FEWER = ["left"] * 2


def key_for(screen):
    """As a guest would: by what the last line offers."""
    footer = screen.splitlines()[-1]
    if " pick" in footer:
        return "1"
    if "y yes" in footer and "Sealed" not in screen:
        return "y"
    return "enter" if "Enter" in footer and "not ready" not in footer else "x"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("title", "players", "keys"),
    [
        ("One of Us", 3, ["down", "down", *FEWER * 6]),
        ("One of Us: we-are-one", 3, ["down", "right"]),
        ("Orangino", 3, ["right", "down", "down", *FEWER]),
        ("Orangino: reasons", 3, ["right", "down", "right", "down", *FEWER]),
        ("Orangino: no-markers", 3, ["right", "down", "right", "right", "down", *FEWER]),
        ("Orangino: duo", 2, ["f", "down", "down", *FEWER * 4]),
    ],
)
async def test_full_screen(title, players, keys):
    async with open_terminal() as terminal:
        party = Party(terminal, NAMES[:players])
        await terminal.run(party.post)
        for key in keys:
            await terminal.put(party.go_on(movers=()))
            await terminal.press(key)
        for _ in range(MOST_STEPS):
            await terminal.put(party.go_on())
            if "Game over" in terminal.text:
                break
            await terminal.press(key_for(terminal.text))
        assert terminal.text.split("  ")[0].strip() == title
        assert "Audit: fair" in terminal.text
        await terminal.press("a")
        assert party.others[0].view.ending.fingerprint in terminal.text
        await terminal.press("enter", "enter")
        await terminal.put(party.go_on(movers=()))
        assert f"{players} players on" in terminal.text and "Leaving out" in terminal.text


def line_for(heard):
    for words, line in (("both numbers", "1 2"), ("a number", "1"), ("y or n", "y")):
        if f"Type {words}" in heard:
            return line
    return "" if "ress Enter" in heard else None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "lines"),
    [
        (3, ["cards 3"]),
        (3, ["variant we are one"]),
        (3, ["game orangino", "turns 1"]),
        (3, ["game orangino", "variant reasons", "turns 1"]),
        (3, ["game orangino", "variant no-markers", "turns 1"]),
        (2, ["fix", "cards 2"]),
    ],
)
async def test_plain(players, lines):
    said = []
    face = PlainFace(Taste(), said.append)
    party = Party(face, NAMES[:players])
    for line in lines:
        face.show(party.go_on(movers=()))
        face.type(line, party.post)
    face.show(party.go_on(movers=()))
    face.type("", party.post)
    for _ in range(MOST_STEPS):
        already = len(said)
        face.show(party.go_on())
        heard = "\n".join(said[already:])
        if "Audit:" in heard:
            break
        if "Check words" not in heard and "Ready:" not in heard and line_for(heard) is not None:
            face.type(line_for(heard), party.post)
    story = "\n".join(said)
    assert "Audit: fair" in story and "No talking yet" in story
    assert all(line.isprintable() for line in story.splitlines())
