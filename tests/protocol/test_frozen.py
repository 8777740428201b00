from dataclasses import field
from functools import cached_property
from pathlib import Path

import pytest
from mypy import api

import lanplay_protocol
from lanplay_protocol.frozen import frozen, replace


@frozen
class Seat:
    name: str
    pick: int = field(default=0, repr=False)

    @cached_property
    def shout(self):
        return self.name.upper()


@frozen
class Twin:
    name: str
    pick: int = 0


def test_values_are_equal_by_class_and_fields():
    assert Seat("Ann", 1) == Seat("Ann", 1)
    assert len({Seat("Ann", 1), Seat("Ann", 1), Seat("Ann", 2), Twin("Ann", 1)}) == 3
    assert Seat("Ann", 1) != ("Ann", 1)


def test_a_hidden_field_stays_out_of_the_description():
    assert repr(Seat("Ann", 7)) == "Seat(name='Ann')"


def test_replacing_keeps_the_other_fields_and_forgets_what_was_cached():
    seat = Seat("Ann", 7)
    assert seat.shout == "ANN"
    other = replace(seat, name="Bo")
    assert (other, other.shout, seat.name) == (Seat("Bo", 7), "BO", "Ann")
    with pytest.raises(TypeError):
        replace(seat, nickname="Bo")


def test_mypy_refuses_an_assignment_and_a_wrong_replacement(tmp_path, monkeypatch):
    program = """
from lanplay_protocol.frozen import frozen, replace
@frozen
class Seat:
    name: str
Seat("Ann").name = "Bo"
replace(Seat("Ann"), name=7)
"""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MYPYPATH", str(Path(lanplay_protocol.__file__).parents[1]))
    report, _, _ = api.run(["-c", program])
    assert [line.split(":")[1] for line in report.splitlines() if "error:" in line] == ["6", "7"]
    assert "read-only" in report
