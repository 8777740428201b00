"""A choice between tables is the players' own, and a spectator's follows theirs."""

import pytest

from tests.session.table import NAMES, names, results


def arrive(table, *late):
    nodes = []
    for name in late:
        nodes.append(table.launch(name))
        table.wait(1.5)
    return nodes


def told(node):
    return " ".join(notice.text for notice in node.view.notices)


def admit(table, *players):
    table.until(lambda: all(node.view.play.admit for node in players))
    for node in players:
        node.do("answer", True, node.view.play.admit.id)
    table.wait(1)


def test_three_who_come_late_are_asked_which_they_want(table):
    players = table.start(3)
    di, ed = arrive(table, "Di", "Ed")
    assert di.view.lobby.knocking and not di.view.lobby.could_join
    (flo,) = arrive(table, "Flo")
    for node in (di, ed, flo):
        assert node.view.lobby.could_join.players == NAMES[:3] and not node.view.lobby.knocking
    assert told(di).count("on hold") == 1 and not told(flo)

    flo.do("ready")
    di.do("join")
    admit(table, *players[:2])
    assert di.view.play and ed.view.lobby.knocking
    assert not (flo.view.lobby.knocking or flo.view.lobby.could_join)


def test_so_is_someone_whose_request_another_table_has_cut_short(table):
    table.start(3)
    (di,) = arrive(table, "Di")
    table.launch("Ed", table="kitchen")
    table.wait(1)
    assert di.view.lobby.could_join.players == NAMES[:3] and "another table now" in told(di)


def split_lobby(table):
    tv = table.launch("TV", watching=True)
    nodes = [table.launch(name) for name in NAMES[:6]]
    table.wait(4)
    for node in nodes[3:]:
        node.do("table", "kitchen")
    table.wait(1)
    return tv, nodes[:3], nodes[3:]


@pytest.mark.slow
def test_a_television_stays_with_its_table_and_one_command_takes_it_to_the_other(table):
    tv, sofa, kitchen = split_lobby(table)
    for node in (*kitchen, *sofa):
        node.do("ready")
        table.wait(0.5)
    table.until(lambda: tv.view.play)
    assert names(tv) == list(NAMES[:3])

    tv.do("join", tv.view.next_table.id)
    admit(table, *kitchen[:2])
    assert names(tv) == list(NAMES[3:6]) and tv.view.next_table.players == NAMES[:3]
    tv.do("join", tv.view.next_table.id)
    table.until(lambda: tv.view.play and names(tv) == list(NAMES[:3]))
    table.answer(*sofa)
    assert results(tv) == results(sofa[0]) != []


def test_a_television_whose_lobby_empties_follows_and_can_switch(table):
    tv, sofa, _ = split_lobby(table)
    for node in sofa:
        node.do("table", "garden")
    table.wait(1)
    first = names(tv)
    tv.do("join", tv.view.next_table.id)
    table.wait(1)
    assert sorted([first, names(tv)]) == [list(NAMES[:3]), list(NAMES[3:6])]
    tv.do("table")
    table.wait(3)
    assert names(tv) == []


def test_a_television_follows_players_who_give_up_their_game(table):
    tv = table.launch("TV", watching=True)
    players = table.start(3)
    table.until(lambda: tv.view.play)
    for node in players:
        node.do("end")
    table.wait(2)
    for node in players:
        node.do("table", "garden")
    table.until(lambda: tv.view.lobby and names(tv) == list(NAMES[:3]))


def test_a_television_that_missed_the_end_of_a_game_still_shows_it(table):
    tv = table.launch("TV", watching=True)
    players = table.start(3, cards=2, target=1)
    table.until(lambda: tv.view.play)
    table.world.cut([tv], players)
    table.wait(4)
    table.finish(*players)
    table.world.heal()
    table.until(lambda: tv.view.ending)
    assert tv.view.ending.finished


def test_a_restarted_laptop_finds_its_table_and_changes_nothing_that_was_chosen_there(table):
    table.launch("Bo", table="kitchen", requested={"cards": 9})
    table.launch("Cy", table="garden")
    ada = table.launch("Ada")
    ada.owner.lobby.gathering.prefer("Kitchen")
    ada.owner.lobby.suggest({"cards": 12, "family": "on"})
    table.wait(2)
    settings = ada.view.lobby.settings
    assert (names(ada), settings["cards"], settings["family"]) == (["Ada", "Bo"], 9, "on")
