"""Each face tells of the last table, and takes it with one key, word or command."""

import json
from dataclasses import replace

from lanplay.session.commands import Ready, SameAsLastTime
from lanplay.session.view import LastTime
from lanplay.ui.frontend import Taste
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.face import PlainFace
from tests.ui.test_card_at_any_time import screen
from tests.ui.views import lobby

ALONE = lobby(names=("Ann",))
OFFER = LastTime(ALONE.lobby.game, ALONE.lobby.settings, ("Bob", "Cleo"), 1, ("Holidays",))
OFFERED = replace(ALONE, last_time=OFFER)


def test_two_keys_work_even_before_the_screen_shows_the_guests():
    controller, posted = screen()
    controller.show(OFFERED)
    controller.key("s")
    controller.key("enter")
    assert posted == [SameAsLastTime(), Ready()]


async def test_plain_mode_says_what_would_come_back():
    said, posted = [], []
    plain = PlainFace(Taste(), said.append)
    plain.show(OFFERED)
    plain.type("same", posted.append)
    assert "with Bob, Cleo and 1 bot. Your cards: Holidays. Type same" in said[0]
    assert posted == [SameAsLastTime()]


def test_a_script_is_told_once():
    written = []
    face = JsonFace(written.append)
    face.show(OFFERED)
    face.show(OFFERED)
    events = map(json.loads, "\n".join(written).splitlines())
    (told,) = (event for event in events if event["event"] == "last-time")
    assert (told["guests"], told["bots"], told["files"]) == (["Bob", "Cleo"], 1, ["Holidays"])
