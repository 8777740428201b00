"""Guests that can't be read back are never lost without a word."""

import json

import pytest

from lanplay.storage.home import Home
from lanplay.storage.seats import Companion, LastingSeats

GUESTS = [Companion("Ada", bytes(32)), Companion("Bo", bytes([1]) * 32)]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [("", "", GUESTS), ("]", ",]", []), ('"Ada"', "null", GUESTS[1:])],
)
def test_a_notice_tells_of_lost_guests(old, new, kept):
    home = Home()
    seats, file = LastingSeats(home, None), home.path / "companions.json"
    assert seats.companions() == [] and home.notices == []
    seats.keep(GUESTS)
    file.write_text(file.read_text().replace(old, new))
    assert seats.companions() == kept
    assert any("companions.json is damaged" in text for text in home.notices) == (kept != GUESTS)


def test_a_seed_that_is_given_up_is_set_aside(home):
    seats, renewed = LastingSeats(Home(), None), Companion("Bo", bytes([2]) * 32)
    for companions in (GUESTS, [GUESTS[0], renewed], [renewed]):
        seats.keep(companions)
    stored = json.loads((home / "companions.json").read_bytes())
    assert stored["old_seeds"] == [GUESTS[1].seed.hex(), GUESTS[0].seed.hex()]
    assert seats.companions() == [renewed]
