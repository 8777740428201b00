"""What happens between games: missed endings, dead games, rematches and slow decks."""

from dataclasses import replace

import pytest

from lanplay.errors import LanplayError
from lanplay.record.audit import audit
from lanplay_protocol.frames import Frame
from tests.session.table import names, results


def without_di(table, vote="skip"):
    """Di is killed in a game that the rest finish. They go home too."""
    *rest, di = table.start(4, cards=2, target=1)
    di.stop()
    for node in rest:
        node.do(vote, "Di")
    table.wait(1)
    report = table.finish(*rest)
    for node in rest:
        node.stop()
        # Later games have pushed this one's journal out.
        node.disk.games.clear()
    return rest, di, report


def start(table, *nodes, seconds=3):
    for node in nodes:
        node.start()
    table.wait(seconds)


@pytest.mark.slow
@pytest.mark.parametrize("di_is_first", [True, False])
def test_a_missed_ending_is_given_days_later_and_nobody_is_drawn_into_that_game(table, di_is_first):
    rest, di, report = without_di(table)
    keys, stored = [node.key for node in rest], [dict(node.transcripts) for node in rest]
    for nodes in ([di], rest) if di_is_first else (rest, [di]):
        start(table, *nodes, seconds=5)
    assert (di.view.ending.verdict, di.view.ending.fingerprint) == ("fair", report.fingerprint)
    assert names(di) == names(rest[0]) == ["Ada", "Bo", "Cy", "Di"]
    assert [node.key for node in rest] == keys
    assert [node.transcripts for node in rest] == stored
    assert not any(node.view.ending or node.view.lobby.tables for node in rest)


def test_a_laptop_that_never_met_them_can_bring_the_ending(table):
    (ada, *_), di, report = without_di(table)
    friend = table.launch("Ed", table="kitchen")
    friend.transcripts.update(ada.transcripts)
    start(table, di)
    assert di.view.ending.fingerprint == report.fingerprint
    assert (di.view.lobby.table, names(di)) == ("kitchen", ["Di", "Ed"])


def test_an_ending_in_ones_own_data_folder_needs_nobody(table):
    (ada, *_), di, report = without_di(table)
    di.transcripts.update(ada.transcripts)
    start(table, di)
    assert di.view.ending.fingerprint == report.fingerprint


def test_someone_who_was_removed_gets_no_later_pick(table):
    rest, di, report = without_di(table, "remove")
    start(table, di, *rest, seconds=5)
    assert di.key not in di.owner.active.match.head.roster.keys
    assert results(di) == [] and len(results_of(report)) == 2
    assert [other.players for other in di.view.tables] == [("Ada", "Bo", "Cy")]


def results_of(report):
    return [entry for entry in report.dealer.log if hasattr(entry, "picks")]


def test_a_stranger_who_claims_the_game_gets_none_of_it(table):
    (ada, *_), _, report = without_di(table)
    stranger = table.launch("Eve")
    announce = stranger.owner.mesh.announce
    claim = {"game": report.line[0].hash, "started": True, "ever_seated": frozenset([stranger.key])}
    stranger.owner.mesh.announce = lambda honest: announce(replace(honest, **claim))
    heard = table.record(stranger)
    start(table, ada, seconds=10)
    assert ada.owner.mesh.presence(stranger.key).started
    assert {frame[1] for frame in heard} <= {Frame.PRESENCE, Frame.CENSUS}


@pytest.mark.slow
@pytest.mark.parametrize("once", [False, True])
def test_if_nobody_holds_the_ending_one_command_leads_to_the_table(table, once):
    rest, di, _ = without_di(table)
    di.config = replace(di.config, once=once)
    for node in rest:
        node.transcripts.clear()
    keys = [node.key for node in rest]
    start(table, di, *rest, seconds=5)
    trouble = di.view.play.trouble
    assert "moved on" in trouble.text and [node.key for node in rest] == keys
    di.do("join", trouble.tables[0].id)
    table.wait(3)
    assert names(di) == ["Ada", "Bo", "Cy", "Di"] and di.view.ending is None
    assert audit(*di.transcripts.values()).verdict == "unfinished"


def test_strangers_do_not_knock_at_a_game_that_is_going_nowhere(table):
    _, di, _ = without_di(table)
    start(table, di)
    ed, flo = table.launch("Ed", table="kitchen"), table.launch("Flo")
    table.wait(3)
    assert names(flo) == ["Ed", "Flo"]
    assert [other.stalled for other in ed.view.tables] == [True]
    assert ed.view.lobby.knocking is flo.view.lobby.knocking is None


def test_a_game_that_can_go_on_has_no_way_out_by_join(table):
    ada, *_ = table.start()
    table.launch("Ed", table="kitchen")
    table.wait(3)
    with pytest.raises(LanplayError, match="under way"):
        ada.do("join", "kitchen")


@pytest.mark.slow
def test_a_rematch_can_start_without_someone_who_then_asks_to_join(table):
    *four, ed = nodes = table.start(5, cards=2, target=1)
    table.finish(*nodes)
    table.wait(1)
    for node in four:
        node.do("ready")
    table.wait()
    assert [person.name for person in four[0].view.lobby.stragglers] == ["Ed"]
    for node in four[:3]:
        assert node.view.lobby
        node.do("start")
        table.wait()
    table.wait(1)
    assert names(four[3]) == ["Ada", "Bo", "Cy", "Di"] and four[3].view.play
    assert "start without you" in ed.view.notices[-1].text and ed.view.ending
    assert ed.view.lobby.knocking is None and four[0].view.play.admit is None
    ed.do("join", ed.view.lobby.left_behind.id)
    table.wait(1)
    for node in four[:3]:
        node.do("answer", True, node.view.play.admit.id)
    table.wait(2)
    assert table.finish(*nodes).summary()["players"][-1] == "Ed"


def test_there_is_no_starting_without_someone_whom_the_game_needs(table):
    nodes = [table.launch(name) for name in ("Ada", "Bo", "Cy")]
    table.wait(1)
    for node in nodes[:2]:
        node.do("ready")
    table.wait()
    with pytest.raises(LanplayError, match="enough for a game"):
        nodes[0].do("start")
