"""Guests and bots have full seats, and come and go with their laptop."""

from dataclasses import replace

import pytest

from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.games.base import Result
from lanplay.session.commands import Answer
from lanplay.ui.wording.lobby import head_count, sharing

SHORT = {"cards": 3, "target": 1}
VARIANTS = [(name, variant) for name, game in GAMES.items() for variant in game.variants]


def names(computer):
    view = computer.view
    return sorted(person.name for person in (view.play or view.lobby).people)


def results(computer):
    play = computer.view.play or computer.view.ending.play
    return [entry for entry in play.log if isinstance(entry, Result)]


def start(room):
    room.wait(1)
    for computer in room.computers:
        computer.do("ready")
    room.wait(1)
    assert all(computer.view.play for computer in room.computers)


@pytest.mark.slow
@pytest.mark.parametrize("laptops", [1, 2])
@pytest.mark.parametrize(("game", "variant"), VARIANTS)
def test_every_game_is_played_with_guests_through_a_restart(room, game, variant, laptops):
    requested = {"game": game, "variant": variant, "cards": 3, "target": 1, "turns": 1}
    guests = ("Bo",) if variant == "duo" else ("Bo", "Cy")
    if variant == "duo" and laptops == 2:
        ada = room.launch("Ada", requested=requested, guests=guests)
        room.launch("TV", watching=True)
        ada.do("ready")
    else:
        ada = room.launch("Ada", requested=requested, guests=guests)
        if laptops == 2:
            room.launch("Di", guests=("Ed",))
        start(room)
    room.wait(2)
    everyone, keys = names(ada), set(ada.laptop.seats)
    sealed = ada.asks[-1]
    value = [sealed.options[1].value] * len(sealed.texts)
    ada.post(Answer(sealed.id, tuple(value) if len(value) > 1 else value[0]))
    ada.close()
    ada.launch()
    assert set(ada.laptop.seats) == keys
    assert sum(ask.kind == sealed.kind for ask in ada.asks) == len(guests)
    report = room.finish()
    assert (sorted(report.summary()["players"]), report.caveats) == (everyone, ())
    assert results(ada)[0].picks[guests[-1]][0] == sealed.options[1]
    assert len(ada.reports) == 1


def test_every_lobby_shows_who_shares_and_counts_the_laptops(room):
    ada, cy = room.launch("Ada", guests=("Bo",)), room.launch("Cy")
    assert sharing(cy.view.lobby) == ["On Ada's laptop: Bo."]
    assert head_count(cy.view.lobby) == "3 players on 2 laptops"
    ada.do("bot")
    room.launch("Di")
    assert head_count(ada.view.lobby) == "5 players on 3 laptops"


def test_a_stranger_cannot_pose_as_someones_guest(room):
    ada, eve = room.launch("Ada"), room.launch("Eve")
    mesh = eve.laptop.owner.mesh
    announce, host = mesh.announce, ada.laptop.owner.key
    mesh.announce = lambda honest: announce(replace(honest, seat=replace(honest.seat, owner=host)))
    room.wait(1)
    assert ada.laptop.owner.mesh.presence(mesh.key).seat.owner == host
    assert sharing(ada.view.lobby) == []


def test_a_guest_arrives_late_leaves_alone_comes_back_and_stays_for_the_rematch(room):
    ada = room.launch("Ada", guests=("Bo",), requested={"cards": 8, "target": 1})
    cy = room.launch("Cy")
    start(room)
    ada.do("guest", "Di")
    room.wait(1)
    assert names(cy) == ["Ada", "Bo", "Cy"]
    cy.post(Answer(cy.view.play.admit.id, True))
    assert names(cy) == ["Ada", "Bo", "Cy", "Di"]
    room.play(until=lambda: results(cy))
    ada.do("leave", seat="Bo")
    room.wait(3)
    assert names(cy) == ["Ada", "Cy", "Di"] and not ada.view.done
    ada.do("guest", "Bo")
    assert room.finish().summary()["players"] == ["Ada", "Bo", "Cy", "Di"]
    assert "Bo" in results(cy)[-1].picks
    start(room)
    assert names(cy) == ["Ada", "Bo", "Cy", "Di"]


@pytest.mark.slow
def test_a_laptop_that_comes_late_asks_for_all_of_its_people(room):
    ada = room.launch("Ada", guests=("Bo", "Cy"), requested={"cards": 8, "target": 1})
    start(room)
    room.launch("Di", guests=("Ed", "Flo"))
    assert len(room.finish().summary()["players"]) == len(results(ada)[-1].picks) == 6


def test_guests_follow_their_laptop_to_the_only_table(room):
    ada = room.launch("Ada", table="kitchen")
    room.launch("Bo", guests=("Cy",))
    room.wait(1)
    assert names(ada) == ["Ada", "Bo", "Cy"]


def with_bots(room, people, bots):
    ada, *others = [room.launch(name, requested=SHORT) for name in people]
    for _ in range(bots):
        ada.do("bot")
    start(room)
    return ada, others


def test_bots_come_back_with_their_laptop(room):
    ada, _ = with_bots(room, ("Ada", "Bo"), 2)
    room.play(until=lambda: results(ada))
    ada.close()
    room.wait(5)
    ada.launch()
    assert room.finish().summary()["players"] == ["Ada", "Bo", "Pixel", "Widget"]


def test_bots_leave_with_their_laptop(room):
    ada, (bo, _) = with_bots(room, ("Ada", "Bo", "Cy"), 3)
    ada.do("leave")
    room.wait(2)
    assert ada.view.done and names(bo) == ["Bo", "Cy"]
    assert bo.view.play.trouble.kind == "paused"
    bo.do("bot")
    room.finish()


def test_outside_a_game_a_launch_brings_back_nobody(room):
    ada = room.launch("Ada", guests=("Bo",))
    ada.do("bot")
    ada.close()
    assert names(ada.launch()) == ["Ada"]


def test_the_same_flags_at_a_restart_add_nobody_twice(room):
    ada = room.launch("Ada", guests=("Bo", "Cy"))
    start(room)
    ada.close()
    assert len(ada.launch(guests=("bo", "Cy")).laptop.seats) == 3


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"format": 1, "companions": [1, {"name": 2}]}', '{"format": 2, "companions": {}}'],
)
def test_a_damaged_list_of_guests_loses_only_them(room, text):
    ada = room.launch("Ada", guests=("Bo", "Cy"))
    start(room)
    ada.close()
    (ada.folder / "companions.json").write_text(text)
    assert ada.launch().view.play and len(ada.laptop.seats) == 1


def test_a_guest_whom_the_table_votes_off_goes_alone(room):
    ada, *others = room.launch("Ada", guests=("Bo",)), *map(room.launch, ("Cy", "Di", "Ed"))
    for other in others:
        other.do("remove", "Bo")
    room.wait(1)
    assert names(ada) == ["Ada", "Cy", "Di", "Ed"]
    assert ada.view.notices[-1].text == "The table voted to play without Bo."


@pytest.mark.slow
def test_a_table_that_starts_without_a_laptop_leaves_it_its_guests(room):
    ada = room.launch("Ada", guests=("Bo",))
    others = [room.launch(name) for name in ("Cy", "Di", "Ed", "Flo")]
    ada.do("bot")
    for other in others:
        other.do("ready")
    for other in others[:3]:
        other.do("start")
    room.wait(2)
    assert others[0].view.play and names(others[0]) == ["Cy", "Di", "Ed", "Flo"]
    assert names(ada) == ["Ada", "Bo", "Pixel"]
    ada.do("join", ada.view.lobby.left_behind.id)
    assert len(room.finish().summary()["players"]) == 7


@pytest.mark.slow
def test_removing_a_laptops_owner_takes_its_guests_along_and_they_can_ask_together(room):
    ada = room.launch("Ada", guests=("Bo",), requested=SHORT)
    ada.do("bot")
    others = [room.launch(name) for name in ("Cy", "Di", "Ed")]
    start(room)
    for other in others:
        other.do("remove", "Ada")
    room.wait(3)
    assert names(others[0]) == ["Cy", "Di", "Ed"]
    assert "voted to remove you" in ada.view.play.trouble.text
    for other in others:
        other.do("unskip", "Ada")
    ada.do("join", ada.view.tables[0].id)
    room.wait(3)
    room.play(until=lambda: len(names(others[0])) == 6)
    assert room.finish().shared == {"Ada": ["Bo"]}


@pytest.mark.parametrize(
    ("do", "value", "seat", "reason"),
    [
        ("guest", "ADA", None, "has that name already"),
        ("guest", "", None, "1 to 32"),
        ("guest", 7, None, "1 to 32"),
        ("watch", True, None, "Let them leave first"),
        ("leave", None, "Nobody", "Nobody on this laptop"),
        ("leave", None, ["Bo"], "Nobody on this laptop"),
    ],
)
def test_what_cannot_be_done_is_refused(room, do, value, seat, reason):
    ada = room.launch("Ada", guests=("Bo",))
    with pytest.raises(LanplayError, match=reason):
        ada.do(do, value, seat)
    assert names(ada) == ["Ada", "Bo"]


def test_a_guest_whose_name_has_a_joiner_in_it_comes_back_with_the_laptop(room):
    names = ("Bo", "علی\u200cرضا")
    ada = room.launch("Ada", guests=names)
    ada.do("ready")
    room.wait(1)
    ada.close()
    ada.launch()
    room.wait(1)
    assert [seat.name for seat in ada.view.seats] == ["Ada", *names]
