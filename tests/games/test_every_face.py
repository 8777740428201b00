"""Every game, the example and a strange one too, is played to its end through every face.

Each player here goes only by what the face offers, and knows no game.
"""

import json
import re

import pytest

from lanplay.games import GAMES, settle
from lanplay.games.base import Player
from lanplay.record.audit import audit
from lanplay.session.commands import ChangeSettings, Ready
from lanplay.ui.export import as_html
from lanplay.ui.frontend import Taste
from lanplay.ui.json.commands import parse_command
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.wording.audit import story
from tests.games import stars
from tests.games.random_play import EVERY_GAME
from tools.emulator import Party, open_terminal

ALL_GAMES = {**EVERY_GAME, stars.GAME.name: stars.GAME}
NAMES = ("Ann", "Bob", "Cleo")
MOST_STEPS = 80

every_variant = pytest.mark.parametrize(
    ("game", "variant"), [(name, v) for name, game in ALL_GAMES.items() for v in game.variants]
)


@pytest.fixture(autouse=True)
def with_every_game(monkeypatch):
    for name, game in ALL_GAMES.items():
        monkeypatch.setitem(GAMES, name, game)


def start(face, game, variant):
    """A short game, for three if the variant takes three."""
    rules, chosen = ALL_GAMES[game], {"game": game, "variant": variant}
    chosen[rules.dials(settle(chosen))[0].name] = 2
    advice = rules.advise(settle(chosen), list(map(Player, NAMES)), 100)
    party = Party(face, NAMES[:2] if advice else NAMES)
    party.post(ChangeSettings(chosen))
    party.go_on(movers=())
    party.post(Ready())
    party.go_on()
    return party


def assert_is_told_afterwards(party, game):
    (transcript,) = party.own.transcripts.values()
    report = audit(transcript)
    assert (report.verdict, report.caveats, report.dealer.game.name) == ("fair", (), game)
    assert "Card 1:" in "\n".join(story(report)) and "<section>" in as_html(report)


@pytest.mark.slow
@every_variant
async def test_full_screen(game, variant):
    async with open_terminal() as terminal:
        party = start(terminal, game, variant)
        await terminal.run(party.post)
        for _ in range(MOST_STEPS):
            await terminal.put(party.go_on())
            screen, footer = terminal.text, terminal.text.splitlines()[-1]
            if "Game over" in screen:
                break
            if numbers := re.search(r"\d-(\d) pick", footer):
                assert all(name in screen for name in ("Ann", "Bob"))
                await terminal.press(numbers[1])
            else:
                await terminal.press("n" if "y yes" in footer else "enter")
        assert "Audit: fair" in screen
        assert "picked for what" not in screen or game == "one-of-us"
    assert_is_told_afterwards(party, game)


@pytest.mark.slow
@every_variant
async def test_plain_mode(game, variant):
    said = []
    face = PlainFace(Taste(), said.append)
    party = start(face, game, variant)
    lines = {"a number,": "2", "both numbers": "2 1", "a number for each": "2 1 2", "y or n": "n"}
    for _ in range(MOST_STEPS):
        said.clear()
        face.show(party.go_on())
        heard = "\n".join(said)
        if "Audit: fair" in heard:
            break
        typed = [line for words, line in lines.items() if f"Type {words}" in heard]
        for line in typed or ([""] if "ress Enter" in heard else []):
            face.type(line, party.post)
    assert "Audit: fair" in heard
    assert_is_told_afterwards(party, game)


@pytest.mark.slow
@every_variant
async def test_json_mode(game, variant):
    said, events = [], []
    face = JsonFace(lambda text: said.append(text) or True)
    party = start(face, game, variant)
    for _ in range(MOST_STEPS):
        said.clear()
        face.show(view := party.go_on())
        events += (news := [json.loads(line) for text in said for line in text.splitlines()])
        if view.ending:
            break
        for ask in (event for event in news if event["event"] == "ask"):
            last, count = ask["options"][-1], len(view.play.question.texts)
            answer = {
                "do": "answer",
                "id": ask["id"],
                "value": last if count == 1 else [last] * count,
            }
            party.post(parse_command(json.dumps(answer).encode()))
    kinds = [event["event"] for event in events]
    assert "result" in kinds and "over" in kinds and "error" not in kinds
    assert_is_told_afterwards(party, game)
