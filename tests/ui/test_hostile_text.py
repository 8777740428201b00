"""Names and cards come from other people. They stay text, and stay in their place."""

from types import SimpleNamespace

import pytest

from lanplay.decks.cards import Card
from lanplay.record.caveats import Caveat, CaveatKind
from lanplay.ui.export import as_html
from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from tests.ui.views import Script, lobby
from tools.emulator import open_terminal

NAMES = ("\x1b]0;owned\x07\x1b[2J", "a\u202eb\u2066c", "<b>x</b> {0} %s", "two\nlines\u2028\x9b3m")
FORBIDDEN = ("\x1b]", "\x07", "\u202e", "\u2066", "\u2028", "\x9b")


def views(game):
    card = Card("c", "trait" if game == "orangino" else "text", *NAMES[:2], "red")
    script = Script(game, NAMES, cards=1, turns=1).deal(card)
    return [lobby(game, NAMES), script.view(), script.answer(3, 3, 3, 3).view(), script.ending()]


@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
async def test_on_the_screen(game):
    async with open_terminal() as terminal:
        for view in views(game):
            await terminal.put(view)
            await terminal.press("enter")
            assert "<b>x</b>" in terminal.text
            assert terminal.text.splitlines()[-1].endswith("q leave")
        assert not any(code in terminal.written for code in FORBIDDEN)


@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
def test_in_plain_mode(game):
    said = []
    face = PlainFace(Taste(), said.append)
    for view in views(game):
        face.show(view)
        face.type("status", said.append)
    face.refuse(NAMES[0])
    story = "\n".join(said)
    assert "<b>x</b> {0} %s" in story and "two\nlines" not in story
    assert not any(code in story for code in FORBIDDEN)


@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
def test_in_the_export(game):
    play = views(game)[-1].ending.play
    dealer = SimpleNamespace(
        game=play.game,
        settings=play.settings,
        log=play.log,
        standing=play.standing,
        left_out=3,
        players=dict(enumerate(play.people)),
    )
    facts = {"outcome": play.standing.outcome}
    caveats = [Caveat(CaveatKind.PASS, 1, (play.people[0].name,))] * 3
    report = {
        "verdict": "fair",
        "fingerprint": "",
        "summary": facts.copy,
        "caveats": caveats,
    }
    page = as_html(SimpleNamespace(dealer=dealer, **report))
    assert "&lt;b&gt;x" in page and "<b>" not in page
    assert not any(code in page for code in FORBIDDEN)
