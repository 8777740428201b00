"""A game belongs to the time at which this laptop last took part in it."""

import time

import pytest

from lanplay.storage.archive import Archive
from tests.session.room import Room

DAY_S = 24 * 3600


@pytest.fixture
def days_on(monkeypatch):
    """Sets the wall clock to so many days after the first of March."""
    first_s = time.mktime((2026, 3, 1, 20, 0, 0, 0, 0, -1))
    return lambda days: monkeypatch.setattr(time, "time", lambda: first_s + days * DAY_S)


@pytest.fixture
def table(tmp_path, days_on):
    days_on(0)
    room = Room(tmp_path)
    config = {"players": 4, "requested": {"cards": 2, "target": 1}}
    computers = [room.launch(name, **config) for name in ("Ada", "Bo", "Cy", "Di")]
    assert all(computer.view.play for computer in computers)
    return room, computers


def day_of(computer):
    (when,) = Archive(computer.folder).times().values()
    assert [report.verdict for report in computer.reports] == ["fair"]
    return when.played.day


@pytest.mark.parametrize("how", ["closed", "killed", "asleep"])
def test_a_missed_ending_belongs_to_the_day_of_the_game(table, days_on, how):
    room, (*others, di) = table
    di.answer_all()
    laptop = di.laptop
    if how == "closed":
        di.close()
    di.laptop = None
    room.wait(1)
    for other in others:
        other.do("skip", "Di")
    room.finish()
    days_on(3)
    if how == "asleep":
        di.laptop = laptop
    else:
        di.launch()
    room.wait(5)
    assert day_of(di) == 1


def test_a_game_that_goes_on_days_later_belongs_to_the_day_that_it_ends(table, days_on):
    room, computers = table
    for computer in computers:
        computer.close()
    days_on(3)
    for computer in computers:
        computer.launch()
    room.finish()
    assert [day_of(computer) for computer in computers] == [4] * 4
