"""Each way in which a laptop or the Wi-Fi can fail, in virtual time."""

import pytest

from lanplay.record.audit import audit
from lanplay.storage.journal import JournalError
from lanplay_protocol.messages import Kind
from tests.session.table import Table, messages_in, names, picks, results


def skip(table, name, *voters, do="skip"):
    for voter in voters:
        voter.do(do, name)
    table.wait(1)


def admit(table, *voters, yes=True):
    table.until(lambda: all(voter.view.play.admit for voter in voters))
    for voter in voters:
        voter.do("answer", yes, voter.view.play.admit.id)
    table.wait(1)


@pytest.mark.slow
def test_a_silent_laptop_is_named_within_five_seconds_and_no_timer_skips_it(table):
    a, b, c, d = table.start(4)
    table.world.cut([d], [a, b, c])
    table.answer(a, b, c)
    table.until(lambda: all(n.view.play.offline == ("Di",) for n in (a, b, c)), within_s=4.9)
    table.wait(120)
    skip(table, "Di", a, b)
    assert a.view.play.waiting == ("Di",)
    skip(table, "Di", c)
    assert picks(results(a)[0]) == {"Ada": "Ada", "Bo": "Ada", "Cy": "Ada"}

    table.world.heal()
    table.until(lambda: d.view.play.role == "playing" and results(d), within_s=3)
    assert table.finish(a, b, c, d).verdict == "fair"


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before", "during", "after"])
@pytest.mark.parametrize("write", range(1, 9))
def test_a_crash_at_any_write_costs_no_seat_and_signs_nothing_twice(write, when):
    table, signed = Table(), {}
    a, b, c = table.start(cards=3, target=1)
    table.world.taps.append(
        lambda sender, to, frame: [
            signed.setdefault((m.author, m.rank), set()).add(m.hash) for m in messages_in(frame)
        ]
    )
    c.disk.doom, c.restarts = (c.disk.writes + write, when), True
    for _ in range(100):
        if all(node.view.ending for node in (a, b, c)):
            break
        asked = [(n, n.view.play) for n in (c, a, b)]
        table.answer(
            *(n for n, play in asked if play and play.question and not play.question.answered)
        )
    report = table.finish(a, b, c)

    assert table.world.counts[f"fault: crash {when} a write"] == 1
    assert all(len(bodies) == 1 for bodies in signed.values())
    assert report.verdict == "fair"
    assert [len(result.picks) for result in results(a)] == [3, 3, 3]


def test_when_every_laptop_restarts_each_has_its_seat_pick_and_score_in_three_seconds(table):
    nodes = a, b, c = table.start()
    table.answer(*nodes)
    table.answer(*nodes)
    table.answer(a, b, value="Bo")
    table.answer(a, value="Cy")
    for node in nodes:
        node.stop()
    for node in nodes:
        node.start()
    table.until(lambda: c.view.play.waiting == ("Cy",), within_s=3)

    assert a.view.play.question.own[0].value == "Cy"
    assert a.view.play.standing.scores == {"table": 1}
    table.answer(c, value="Cy")
    assert picks(results(b)[1]) == {"Ada": "Cy", "Bo": "Bo", "Cy": "Cy"}


def test_a_tail_that_was_sent_and_then_lost_is_not_signed_again(table):
    a, b, c = table.start(cards=1, target=1)
    (journal,) = c.disk.games.values()
    table.wait(1)
    kept = len(journal)
    table.answer(c, value="Bo")
    c.stop()
    del journal[kept:]
    c.disk.torn = True
    c.start()
    assert "cut short" in c.view.notices[-1].text
    table.wait(0.5)
    table.answer(c, value="Cy")
    assert table.finish(a, b, c).verdict == "fair"
    assert picks(results(a)[0])["Cy"] == "Cy"


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["missing", "unreadable"])
def test_without_its_journal_a_laptop_comes_back_only_as_a_latecomer(table, damage):
    a, b, c, d = table.start(4, cards=3, target=1)
    table.answer(d)
    d.stop()
    old_key = d.key
    if damage == "missing":
        d.disk.games.clear()
    else:
        d.disk.read = lambda game: (_ for _ in ()).throw(JournalError("it is damaged"))
    d.start()
    if damage == "missing":
        # Only the table says that this key has played, and it could be lying.
        table.wait(5)
        assert d.key == old_key and "ask to join that table again" in d.view.notices[-1].text
        d.do("join")
    admit(table, a, b, c)
    assert d.key != old_key
    skip(table, "Di", a, b, c, do="remove")
    assert names(a) == ["Ada", "Bo", "Cy", "Di (2)"]
    assert table.finish(a, b, c, d).verdict == "fair"


@pytest.mark.slow
def test_a_full_disk_is_explained_and_the_others_play_on(table):
    a, b, c, d = table.start(4)
    heard = table.record(a)
    d.disk.full = True
    table.answer(a, b, c, d)
    table.wait(1)
    assert "no space left" in d.view.play.trouble.text
    assert set(results(a)[0].picks) == {"Ada", "Bo", "Cy"}
    assert not any(m.author == d.key for frame in heard for m in messages_in(frame))
    d.disk.full = False
    table.until(lambda: d.view.play.role == "playing", within_s=4)
    assert table.finish(a, b, c, d).verdict == "fair"


def test_stepping_out_buys_no_second_draw_without_a_vote(table):
    a, b, c, m = table.start(4)
    table.answer(a, b, c, m)
    m.tamper = lambda key, frame: None if any(x.opening for x in messages_in(frame)) else frame
    table.answer(a, b, c, m)
    m.disk.full = True
    m.owner.active.journal.note_progress()
    table.wait(10)
    assert m.owner.active.match.stance.away
    assert (a.view.play.waiting, a.view.play.standing.card) == (("Di",), None)


def test_a_pick_that_is_locked_and_never_opened_is_shown_as_withheld(table):
    a, b, c, m = table.start(4)
    m.tamper = lambda key, frame: None if any(x.opening for x in messages_in(frame)) else frame
    table.answer(a, b, value="Ada")
    table.answer(c, m, value="Bo")
    m.stop()
    skip(table, "Di", a, b, c)
    assert picks(results(a)[0]) == {"Ada": "Ada", "Bo": "Ada", "Cy": "Bo", "Di": None}
    assert results(a)[0].scored is False


@pytest.mark.slow
@pytest.mark.parametrize("leavers", [1, 2])
def test_players_leave_with_no_vote_even_the_first_and_even_together(table, leavers):
    nodes = table.start(4, game="orangino", turns=2)
    for node in nodes[:leavers]:
        node.do("leave")
    table.wait(2)
    assert not any(node.owner for node in nodes[:leavers])
    assert names(nodes[-1]) == [node.name for node in nodes[leavers:]]
    report = table.finish(*nodes[leavers:])
    assert (report.verdict, report.forks) == ("fair", 0)
    assert audit(*nodes[0].transcripts.values()).verdict == "unfinished"


def test_with_too_few_the_game_pauses_keeps_its_score_and_takes_a_latecomer(table):
    a, b, c = table.start(cards=3, target=1)
    table.answer(a, b, c)
    a.do("leave")
    table.wait(2)
    play = b.view.play
    assert (play.trouble.kind, play.trouble.offers) == ("paused", ("bot", "end"))
    assert play.standing.scores == {"table": 1}
    late = table.launch("Di")
    admit(table, b, c)
    assert table.finish(b, c, late).dealer.standing.scores == {"table": 3}


def test_a_leaver_can_ask_to_come_back_as_themselves(table):
    a, b, c, d = table.start(4, cards=3, target=1)
    d.do("leave")
    table.wait(2)
    d.start()
    admit(table, a, b)
    assert names(a) == ["Ada", "Bo", "Cy", "Di"]
    assert table.finish(a, b, c, d).verdict == "fair"


def test_an_idle_player_is_skipped_by_vote_and_comes_back_when_they_say_so(table):
    a, b, c, d = table.start(4)
    table.answer(a, b, c)
    table.wait(5)
    skip(table, "Di", a, b, c)
    table.answer(a, b, c)
    table.wait(10)
    assert (d.view.play.role, len(results(d))) == ("skipped", 1)
    table.answer(d)
    table.wait(1)
    table.answer(a, b, c, d)
    assert len(results(a)[1].picks) == 4


def test_a_player_who_keeps_stalling_can_be_removed_for_good(table):
    a, b, c, d = table.start(4, cards=2, target=1)
    skip(table, "Di", a, b, c, do="remove")
    table.wait(5)
    assert d.view.play.trouble.kind == "shut-out"
    assert table.finish(a, b, c).verdict == "fair"


@pytest.mark.slow
def test_in_a_split_the_majority_plays_on_and_the_rest_say_why_they_wait(table):
    a, b, c, d, e = table.start(5)
    table.world.cut([a, b, c], [d, e])
    table.wait(5)
    assert "too few of you are here" in d.view.play.trouble.text
    for name in ("Ada", "Bo", "Cy"):
        skip(table, name, d, e)
    for name in ("Di", "Ed"):
        skip(table, name, a, b, c)
    table.answer(a, b, c)
    assert (len(results(a)), len(results(d))) == (1, 0)
    table.world.heal()
    table.until(lambda: all(n.view.play.role == "playing" and results(n) for n in (d, e)), 3)
    assert table.finish(a, b, c, d, e).verdict == "fair"


def test_with_no_majority_for_good_people_can_fork_or_end(table):
    a, b, c, d = table.start(4, game="orangino", turns=1)
    table.world.cut([a, b], [c, d])
    table.wait(60)
    assert a.view.play.trouble.offers == ("fork", "end")
    a.do("fork")
    table.wait(5)
    assert b.view.play.trouble.forkers == ("Ada",)
    b.do("fork")
    table.wait(1)
    table.world.heal()
    table.wait(5)
    assert c.view.play.trouble.kind == "shut-out"
    report = table.finish(a, b)
    assert (report.verdict, report.forks, a.view.ending.forked) == ("fair", 1, True)
    c.do("end")
    table.wait(2)
    assert (c.view.ending.verdict, c.view.ending.finished) == ("unfinished", False)


@pytest.mark.slow
def test_a_line_of_laptops_plays_by_relay_with_no_timeout_and_a_full_mesh_relays_nothing():
    for in_a_line in (False, True):
        table = Table()
        nodes = table.start(5)
        for at, node in enumerate(nodes if in_a_line else ()):
            table.world.cut([node], nodes[at + 2 :])
        table.wait(10)
        relayed = []
        table.world.taps.append(
            lambda sender, to, frame, out=relayed: out.extend(
                m for m in messages_in(frame) if m.author != sender.key
            )
        )
        table.answer(*nodes)
        assert [len(results(node)) for node in nodes] == [1] * 5
        assert {m.kind for m in relayed} == (
            {Kind.COMMIT, Kind.LOCK, Kind.REVEAL} if in_a_line else set()
        )


def test_a_latecomer_sees_the_game_and_is_seated_between_cards_or_declined(table):
    a, b, c = table.start(cards=2, target=1)
    stranger = table.launch("Eve")
    admit(table, a, b, yes=False)
    assert "without you" in stranger.view.notices[-1].text
    assert stranger.view.lobby.tables[0].players == ("Ada", "Bo", "Cy")
    late = table.launch("Di")
    admit(table, a, b)
    assert late.view.play.question is None
    table.finish(a, b, c, late)
    assert [len(result.picks) for result in results(late)] == [3, 4]
    assert stranger.view.play is None


def test_a_resumed_laptop_that_finds_nobody_says_so_and_offers_a_new_table(table):
    nodes = a, _, _ = table.start()
    for node in nodes:
        node.stop()
    a.start()
    table.wait(3)
    assert (a.view.play.trouble.kind, "end" in a.view.play.trouble.offers) == ("alone", True)
    a.do("end")
    table.wait()
    assert a.view.lobby
    assert audit(*a.transcripts.values()).verdict == "unfinished"


def test_someone_who_missed_the_end_gets_it_from_the_next_lobby(table):
    a, b, c, d = table.start(4, cards=1, target=1)
    d.stop()
    skip(table, "Di", a, b, c)
    report = table.finish(a, b, c)
    d.start()
    table.wait(2)
    assert d.view.ending.fingerprint == report.fingerprint


def test_a_time_limit_finishes_the_lap_whatever_one_clock_says(table):
    nodes = table.start(3, game="orangino", variant="no-markers", minutes=1)
    nodes[0].owner.active.match.add_play_time(10**9)
    for _ in range(8):
        table.answer(*nodes)
    table.wait(61)
    table.finish(*nodes)
    assert len(results(nodes[1])) == 6
