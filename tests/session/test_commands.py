"""A command is checked when it is made, and the desk decides whose it is."""

import re
from pathlib import Path

import pytest

import lanplay
from lanplay.errors import LanplayError
from lanplay.session import commands


@pytest.mark.parametrize(
    "make", [commands.Rename, commands.AddGuest, commands.JoinTeam, commands.SitAt]
)
def test_a_name_is_tidied_or_refused(make):
    assert make("  Ada \t L ") == make("Ada L")
    with pytest.raises(LanplayError, match="1 to 32 characters"):
        make("x" * 33)


def test_settings_are_checked_and_a_variant_brings_its_game():
    assert commands.ChangeSettings({"variant": "duo"}).settings["game"] == "orangino"
    with pytest.raises(LanplayError, match="whole number"):
        commands.ChangeSettings({"cards": 0})


@pytest.mark.parametrize(
    "command", [commands.Answer(1, "Secret"), commands.Point("Secret"), commands.TypeCard("Secret")]
)
def test_no_pick_or_card_can_reach_a_log(command):
    assert "Secret" not in repr(command)


@pytest.mark.parametrize(
    ("make", "still_asked"),
    [(commands.GoOn, []), (lambda ask: commands.Answer(ask, True), ["Ada", "Hal"])],
)
def test_going_on_is_for_the_whole_laptop_and_an_answer_for_one_seat(table, make, still_asked):
    ada, bo = table.start_laptops({"Ada": ("Gus", "Hal"), "Bo": ()})
    table.answer_all(ada, bo)
    ada.post(make(ada.view.seats[1].play.question.id))
    assert [s.name for s in ada.view.seats if not s.play.question.answered] == still_asked


def test_a_command_goes_to_the_seat_that_it_names(table):
    ada = table.launch("Ada", guests=("Gus",))
    ada.post(commands.Rename("Gustav", seat="gus"))
    assert [seat.name for seat in ada.view.seats] == ["Ada", "Gustav"]
    with pytest.raises(LanplayError, match="Nobody on this laptop"):
        ada.post(commands.Rename("Eve", seat="Bo"))


def test_nothing_reaches_through_a_match():
    paths = Path(lanplay.__file__).parent.rglob("*.py")
    through = re.compile(r"\bmatch\.\w+\.\w+")
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    assert list(filter(through.search, lines)) == []
