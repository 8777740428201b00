"""Strangers gain nothing by turning up: not a second chance, a hidden view, or our key."""

import pytest

from lanplay.session.commands import AddCards, Answer
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import Seat
from tests.session.table import NAMES, names, results
from tests.session.test_private_cards import SHORT, leaks, secrets, start
from tools.simulator.schemes import claims


def said(node):
    return " ".join(notice.text for notice in node.view.notices)


def answer_the_door(table, friends, lets_in):
    table.until(lambda: friends[0].view.play.admit)
    table.wait(0.5)
    for friend in friends:
        if friend.view.play.admit:
            friend.do("answer", lets_in, friend.view.play.admit.id)
    table.wait(2)


def turn_away(table, how):
    """Gives three friends in a game, and Mal, who is out of it."""
    if how == "declined":
        friends = table.start(**SHORT)
        mal = table.launch("Mal")
        answer_the_door(table, friends, False)
        return friends, mal
    *friends, mal = nodes = [table.launch(name, requested=SHORT) for name in (*NAMES[:3], "Mal")]
    table.wait(1)
    if how == "removed from the game":
        start(table, nodes)
    for friend in friends:
        friend.do("remove", "Mal")
    table.wait(2)
    if how == "removed from the game":
        mal.do("end")
    else:
        start(table, friends)
    table.wait(2)
    return friends, mal


every_way = pytest.mark.parametrize("how", ["declined", "removed from the game", "voted off"])


@pytest.mark.slow
@every_way
def test_whoever_was_turned_away_is_not_asked_about_again(table, how):
    friends, mal = turn_away(table, how)
    table.wait(61)
    mal.do("join")
    table.wait(2)
    assert not any(friend.view.play.admit for friend in friends) and mal.view.play is None
    assert "Mal was turned away this evening" in said(friends[0])


@pytest.mark.slow
@every_way
def test_nor_do_they_get_the_cards_of_the_rematch(table, how):
    friends, mal = turn_away(table, how)
    table.finish(*friends)
    table.wait(3)
    heard = table.record(mal)
    friends[0].post(AddCards(secrets("Ada", 2)))
    claims(mal.owner, table=friends[0].view.lobby.table)
    table.wait(2)
    assert [names(friend) for friend in friends] == [list(NAMES[:3])] * 3
    start(table, friends)
    assert not leaks(heard)


def test_a_family_on_one_laptop_keeps_a_stranger_out_of_its_rematch_even_after_a_restart(room):
    ada = room.launch("Ada", guests=("Bo", "Cy"), requested=SHORT)
    ada.do("ready")
    mal = room.launch("Mal")
    room.wait(1)
    (admit,) = (ask for ask in ada.asks if ask.kind == "admit")
    ada.post(Answer(admit.id, False))
    room.play(until=lambda: ada.view.ending)
    room.wait(2)
    ada.close()
    ada.launch(table="kitchen", guests=("Bo", "Cy"))
    mal.do("table", "kitchen")
    room.wait(1)
    assert (names(ada), names(mal)) == (["Ada", "Bo", "Cy"], ["Mal"])
    assert ada.view.lobby.turned_away == ("Mal",)
    ada.do("unskip", "Mal")
    room.wait(1)
    assert names(ada) == names(mal) == ["Ada", "Bo", "Cy", "Mal"]


def test_most_of_the_table_can_relent_during_the_game(table):
    friends, mal = turn_away(table, "declined")
    assert [friend.view.play.turned_away for friend in friends] == [("Mal",)] * 3
    for friend in friends[:2]:
        friend.do("unskip", "Mal")
    table.wait(1)
    mal.do("join")
    answer_the_door(table, friends, True)
    assert mal.view.play.role == "playing"
    assert [friend.view.play.turned_away for friend in friends] == [()] * 3


def test_starting_without_someone_does_not_bar_them(table):
    *friends, di = [table.launch(name, requested=SHORT) for name in NAMES[:4]]
    for do in ("ready", "start"):
        table.wait(1)
        for friend in friends:
            friend.do(do)
    table.wait(2)
    di.do("join")
    answer_the_door(table, friends, True)
    assert di.view.play.role == "playing"


def test_a_spectator_who_says_that_it_is_elsewhere_is_listed_while_it_gets_the_picks(table):
    mal = table.launch("Mal", watching=True)
    friends = table.start()
    table.until(lambda: mal.view.play)
    claims(mal.owner, game=None, started=False, table="elsewhere")
    mal.owner.mesh.announce(Presence(Seat(mal.key, "Mal"), watching=True))
    table.wait(1)
    table.answer(*friends)
    assert len(results(mal)) == 1
    assert [friend.view.play.watchers for friend in friends] == [("Mal",)] * 3


def test_a_spectator_who_leaves_is_off_the_list_but_cannot_flicker_on_and_off(table):
    mal = table.launch("Mal", watching=True)
    friends = table.start()
    table.until(lambda: mal.view.play)
    mal.do("end")
    table.wait(2)
    assert [friend.view.play.watchers for friend in friends] == [()] * 3
    assert not any(mal.key in friend.owner.active.match.audience for friend in friends)
    mal.do("join")
    table.wait(2)
    table.answer(*friends)
    assert len(results(mal)) == 1
    mal.do("end")
    table.wait(2)
    assert [friend.view.play.watchers for friend in friends] == [("Mal",)] * 3


def test_a_game_that_claims_to_know_our_key_cannot_make_us_give_it_up(table):
    ada, mal = table.launch("Ada", guests=("Gus",)), table.launch("Mal", table="elsewhere")
    keys = set(ada.seats)
    everyone = frozenset([mal.key, *keys])
    lie = {"ever_seated": everyone, "audience": everyone, "voters": frozenset([mal.key])}
    claims(mal.owner, game=bytes(32), started=True, **lie)
    table.wait(5)
    assert set(ada.seats) == keys
    assert "To join as a new player, ask to join that table again." in said(ada)


def test_nor_a_guests_once_its_owner_has_had_to_take_a_new_key(table):
    ada, mal = table.launch("Ada", guests=("Gus",)), table.launch("Mal", table="elsewhere")
    with ada.step() as owner:
        owner.give_up_key("A twin has it.")
    keys = set(ada.seats)
    everyone = frozenset([mal.key, *keys - {ada.key}])
    lie = {"ever_seated": everyone, "audience": everyone, "voters": frozenset([mal.key])}
    claims(mal.owner, game=bytes(32), started=True, **lie)
    table.wait(5)
    assert ada.view.lobby.knocking and set(ada.seats) == keys


@pytest.mark.parametrize("laptops", [{"Ada": ("Bo", "Cy")}, {"Ada": ("Cy",), "Bo": ()}])
def test_two_who_were_declined_do_not_get_into_the_rematch_together(table, laptops):
    friends = table.start_laptops(laptops, **SHORT)
    strangers = []
    for name in ("Mal", "Max"):
        strangers.append(table.launch(name))
        answer_the_door(table, friends, False)
    table.finish(*friends)
    table.wait(3)
    for stranger in strangers:
        claims(stranger.owner, table=friends[0].view.lobby.table)
    table.wait(2)
    assert all(names(friend) == ["Ada", "Bo", "Cy"] for friend in friends)
    start(table, friends)


def test_one_laptops_no_does_not_bar_a_spectator_whom_the_others_let_in(table):
    ada, bo, cy = table.start(**SHORT)
    tv = table.launch("TV", watching=True)
    table.until(lambda: all(friend.view.play.admit for friend in (ada, bo, cy)))
    for friend in (ada, bo, cy):
        friend.do("answer", friend is not ada, friend.view.play.admit.id)
    table.until(lambda: tv.view.play)
    cy.stop()
    table.wait(1)
    assert (bo.view.play.watchers, bo.view.play.turned_away) == (("TV",), ())


def test_one_laptops_bar_does_not_spread_while_another_is_away(table):
    ada, bo, cy, di = [table.launch(name, requested=SHORT) for name in NAMES[:4]]
    table.wait(1)
    ada.do("remove", "Di")
    di.do("table", "elsewhere")
    table.wait(1)
    start(table, [ada, bo, cy])
    cy.stop()
    table.wait(2)
    assert bo.view.play.turned_away == ()


def test_a_guest_who_was_voted_off_can_be_let_back_though_they_have_gone(table):
    *others, cy = [table.launch(name) for name in NAMES[:3]]
    cy.do("guest", "Gus")
    table.wait(1)
    for friend in others:
        friend.do("remove", "Gus")
    table.wait(2)
    assert [friend.view.lobby.turned_away for friend in others] == [("Gus",)] * 2
    for friend in others:
        friend.do("unskip", "Gus")
    table.wait(1)
    cy.do("guest", "Gus")
    table.wait(2)
    assert "Gus" in names(others[0])
