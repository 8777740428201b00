"""A card is typed, drawn and picked for by keys, and takes the way that `table_cards` describes."""

import contextlib
import re
import sys
from pathlib import Path

import pytest

from lanplay.session import table_cards
from lanplay.session.commands import ChangeSettings
from tests.ui.three_faces import lobby

# Both draws are then sure to be ours, and the first reveal isn't part of the game's ending.
CARDS = ("Yaks on a bus", "Cold soup")
STOPS = re.findall(r"(?m)^    (\S+\.py) +(\S+)", table_cards.__doc__)


@contextlib.contextmanager
def stops_passed():
    """Fills a list with the stops, for as far as they are called one after the other."""
    passed = []

    def on_call(frame, event, argument):
        if len(passed) == len(STOPS):
            return
        file, function = STOPS[len(passed)]
        code = frame.f_code
        if code.co_qualname == function and Path(code.co_filename).match(file):
            passed.append((file, function))

    earlier_tracer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield passed
    finally:
        sys.settrace(earlier_tracer)


def press(faces, *keys):
    for key in keys:
        faces.screen.ui.now_s += 1
        faces.screen.key(key)


@pytest.mark.slow
async def test_an_added_card_passes_every_stop_in_order():
    async with lobby() as ada:
        ada.post(ChangeSettings({"cards": len(CARDS), "target": 1}))
        press(ada, "b", "b")
        await ada.until(lambda: len(ada.view.lobby.people) == 3)
        with stops_passed() as passed:
            for card in CARDS:
                press(ada, "c", *card, "enter")
            await ada.has_added(len(CARDS))
            press(ada, "enter")
            await ada.until(lambda: ada.view.play and ada.view.play.card)
            assert ada.view.play.card.text in CARDS
            press(ada, "1")
            await ada.shows("─►")
    assert len(STOPS) > 20
    assert passed == STOPS
