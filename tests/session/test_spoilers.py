"""One stranger or modified client tries to hold up a table."""

import pytest

from lanplay.storage.journal import JournalError
from lanplay_protocol.codec import pack
from lanplay_protocol.frames import Frame
from lanplay_protocol.match import Match
from lanplay_protocol.messages import Kind, sign_message
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import Roster, Seat, epoch_number
from tests.session.table import NAMES, names, results
from tools.simulator.schemes import claims


def never_signs(monkeypatch, node):
    move = Match._move
    monkeypatch.setattr(Match, "_move", lambda m, now: None if m.key == node.key else move(m, now))


def vote(table, do, name, voters):
    for voter in voters:
        voter.do(do, name)
    table.wait(2)


@pytest.mark.slow
def test_someone_who_says_ready_and_never_signs_is_named_and_can_be_removed(table, monkeypatch):
    *friends, mal = nodes = [table.launch(name) for name in (*NAMES[:3], "Mal")]
    never_signs(monkeypatch, mal)
    table.wait(1)
    for node in nodes:
        node.do("ready")
    table.wait(10)
    assert [p.name for p in friends[0].view.lobby.people if not p.done] == ["Mal"]
    vote(table, "remove", "Mal", friends)
    assert table.finish(*friends).verdict == "fair"


def test_a_latecomer_who_never_signs_is_named_and_can_be_sent_away(table, monkeypatch):
    friends = table.start()
    never_signs(monkeypatch, table.launch("Mal"))
    table.until(lambda: all(friend.view.play.admit for friend in friends))
    for friend in friends:
        friend.do("answer", True, friend.view.play.admit.id)
    table.wait(3)
    assert friends[0].view.play.waiting == ("Mal",)
    vote(table, "skip", "Mal", friends[:2])
    assert table.finish(*friends).summary()["players"] == list(NAMES[:3])


def test_a_spectator_can_be_sent_away(table):
    watcher = table.launch("Mal", watching=True)
    friends = table.start()
    table.until(lambda: watcher.view.play and watcher.view.play.card)
    assert [friend.view.play.watchers for friend in friends] == [("Mal",)] * 3
    vote(table, "remove", "Mal", friends[:2])
    table.answer(*friends)
    table.wait(5)
    assert (len(results(friends[0])), results(watcher)) == (1, [])


def test_someone_who_keeps_regrouping_is_named(table):
    *friends, mal = table.start(4)
    signer = mal.owner.active.match._signer
    honest = signer.next

    def regroup_instead(head, wish, time_up):
        if head.expects is not Kind.LOCK or signer.mark > head.rank:
            return honest(head, wish, time_up)
        return signer.regroup(
            head, head.roster, head.roster.epoch(epoch_number(head.rank[0]) + 1), []
        )

    signer.next, table.world.weather.delay_s = regroup_instead, 0.05
    table.answer(*friends, mal)
    table.wait(8)
    assert [friend.view.play.waiting for friend in friends] == [("Di",)] * 3
    vote(table, "remove", "Di", friends)
    assert len(results(friends[0])) == 1


def test_earlier_regroups_do_not_hide_who_is_missing_now(table):
    a, b, c = table.start()
    match = a.owner.active.match
    match._regrouper.pace.allows(match.head, match.head.roster, False, 0.0)
    for _ in range(9):
        match._regrouper.pace.blame(match.head, [b.key])
    assert match._regrouper.pace.restless(match.head) == {b.key}
    table.answer(a, b)
    table.wait(2)
    assert a.view.play.waiting == (c.name,)


def test_a_private_fork_is_not_kept_by_anyone_else(table):
    a, _, mal = table.start()
    match = mal.owner.active.match
    head, alone = match.head, Roster.of((Seat(mal.key, "Cy"),), frozenset([mal.key]), True)
    fork = match._signer.regroup(head, alone, alone.epoch(5), []).message
    table.world.carry(mal, mal.key, a.key, Frame.WAVES.of(head.game, [[fork.raw]]))
    table.world.carry(mal, mal.key, a.key, Frame.MESSAGES.of(head.game, [fork.raw]))
    table.wait()
    assert a.owner.active.match._chain.position(head.then((fork,)).hash) is None


def test_junk_wishes_do_not_pile_up(table):
    a, _, mal = table.start()
    table.answer(a)
    head = a.owner.active.match.head
    for n in range(100):
        place = head.game, (head.rank[0], 50 + n), head.hash
        lock = sign_message(mal.owner.identity, Kind.LOCK, *place, False, False, bytes([n]) * 96)
        table.world.carry(mal, mal.key, a.key, Frame.MESSAGES.of(head.game, [lock.raw]))
    table.wait()
    assert len(a.owner.active.match._wishes) <= 1


def test_a_strangers_huge_settings_are_not_taken_over(table):
    friends = [table.launch(name) for name in NAMES[:3]]
    for name in ("minutes", "order", "only"):
        mal = table.launch("Mal", requested={name: "😀" * 8000})
        table.wait(1)
        mal.stop()
        table.wait(1)
    assert names(friends[0]) == list(NAMES[:3])
    assert len(pack(*friends[0].owner.mesh.presence(friends[0].key).fields())) < 1000


def test_friends_who_are_outvoted_by_many_keys_stay_together(table):
    friends = [table.launch(name) for name in NAMES[:3]]
    table.wait(1)
    for _ in range(4):
        claims(table.launch("Mal").owner, removes=frozenset(friend.key for friend in friends))
    table.wait(3)
    assert [names(friend) for friend in friends] == [list(NAMES[:3])] * 3


def test_a_stranger_cannot_turn_a_latecomer_away_or_make_them_change_keys(table):
    friends = table.start()
    late, mal = table.launch("Di"), table.launch("Mal", table="elsewhere")
    both, game = frozenset([late.key, mal.key]), friends[0].view.play.id
    lie = Presence(
        Seat(mal.key, "Mal"),
        game=game,
        started=True,
        ever_seated=both,
        audience=both,
        declined=both,
    )
    claims(mal.owner, **vars(lie))
    table.wait(1)
    late.do("join", game.hex()[:12])
    table.wait(3)
    assert friends[0].view.play.admit.player == "Di"
    assert not late.view.notices


def test_a_disk_that_can_neither_be_written_nor_read_leaves_a_laptop_watching(table):
    *others, unlucky = table.start(4)

    def fail(game):
        raise JournalError("it can't be read")

    unlucky.disk.full, unlucky.disk.read = True, fail
    table.answer(*others, unlucky)
    unlucky.disk.full = False
    table.wait(10)
    assert unlucky.view.play.trouble.kind == "disk"
    assert len(results(unlucky)) == len(results(others[0])) == 1


def test_votes_that_leave_no_majority_do_not_freeze_a_table(table):
    ada, bo, cy = nodes = table.start()
    for voter in (ada, cy):
        voter.do("skip", "Bo")
    for voter in (ada, bo):
        voter.do("skip", "Cy")
    table.wait(2)
    table.answer(*nodes)
    table.until(lambda: results(ada))
