"""One laptop, one vote, however many seats it holds."""

from functools import partial

import pytest

from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.i18n.sentences import sentence
from lanplay.session.commands import End
from lanplay.ui.wording.audit import story
from lanplay.ui.wording.ending import describe_ending
from lanplay_protocol.frames import Frame
from lanplay_protocol.messages import Kind, sign_message
from lanplay_protocol.proofs import Offence, prove
from tests.session.table import messages_in, names, notes, picks, results
from tests.session.test_edges import caveats, scheme
from tools.simulator import schemes
from tools.simulator.world import SILENCE_S

ONE_CARD = {"cards": 1, "target": 1}
COINS = {"game": "orangino", "variant": "coins", "turns": 3}


def skipped(node):
    return [person.name for person in node.view.play.people if person.skipped]


def close_lid(table, node):
    table.world.cut([node], [other for other in table.world.nodes if other is not node])
    table.wait(SILENCE_S + 3)


def admit(node, answer=True):
    node.do("answer", answer, node.view.play.admit.id)
    node.world.run(1)


def test_a_modified_laptop_with_two_bots_cannot_skip_ada_after_a_peek(table):
    ada, mal = table.start_laptops({"Ada": (), "Mal": ()}, bots={"Mal": 2}, **ONE_CARD)
    scheme(schemes.PEEK, ada, mal)
    frames = table.record(mal)
    table.answer_all(ada, mal)
    table.wait(2)
    assert any(m.opening and m.author == ada.key for f in frames for m in messages_in(f))
    assert not skipped(ada)
    report = table.finish(ada, mal)
    assert (len(results(ada)[0].picks), report.caveats) == (4, ())


def test_most_laptops_can_drop_a_pick_that_they_saw_but_their_own_stand(table):
    ada, *cheats = table.start_laptops({"Ada": (), "Mal": ("Gus",), "Max": ()}, **ONE_CARD)
    scheme(schemes.PEEK, ada, *cheats)
    table.answer_all(ada, *cheats)
    table.until(lambda: results(ada))
    assert picks(results(ada)[0]) == dict.fromkeys(("Gus", "Mal", "Max"), "Ada")
    assert results(ada)[0].passed == ()
    assert "The sealed pick of Ada was left out." in notes(ada)
    report = table.finish(ada, *cheats)
    assert caveats(report) == [("pick-dropped", 1, ["Ada", "Gus", "Mal", "Max"])]
    commits = [at for at in report.line if at.wave and at.wave[0].task.startswith(b"\x94\xa4pick")]
    assert len(commits) == 1


def test_a_victim_who_was_removed_while_out_of_reach_still_gets_the_proof(table):
    ada, *cheats = table.start(**ONE_CARD)
    scheme(schemes.PEEK, ada, *cheats, persists_s=60, objects=True)
    frames = table.record(cheats[0])

    def cut_off_once_she_has_opened():
        if any(m.opening and m.author == ada.key for f in frames[-3:] for m in messages_in(f)):
            table.world.cut([ada], cheats)
            frames.clear()

    ada.after_step.append(cut_off_once_she_has_opened)
    for cheat in cheats:
        cheat.tamper = partial(_not_to, ada, cheat.tamper)
    table.answer(ada, *cheats)
    for cheat in cheats:
        cheat.before_flush = None
        cheat.do("remove", "Ada")
    table.until(lambda: "Ada" not in names(cheats[0]))
    table.wait(SILENCE_S + 1)
    assert not ada.owner.active.match.proofs
    for cheat in cheats:
        cheat.tamper = None
    table.world.heal()
    table.until(lambda: ada.owner.active.match.proofs)


def _not_to(victim, tamper, key, frame):
    """Keeps their regroups from the victim."""
    is_regroup = any(message.roster for message in messages_in(frame))
    return None if is_regroup and key == victim.key else tamper(key, frame)


def test_a_coalition_that_objects_after_a_peek_is_caught_by_its_victim(table):
    ada, *cheats = table.start(**ONE_CARD)
    scheme(schemes.PEEK, ada, *cheats, objects=True)
    table.answer(ada, *cheats)
    table.until(lambda: ada.view.play.trouble)
    assert ada.view.play.trouble.kind == "caught"
    ada.do("end")
    table.until(lambda: ada.view.ending)
    assert set(ada.view.ending.cheats.values()) == {Offence.TWO_MESSAGES}


def test_a_laptop_with_most_seats_removes_nobody(table):
    ada, bo, cy = table.start_laptops({"Ada": ("Gus", "Hal"), "Bo": (), "Cy": ()})
    ada.do("remove", "Bo")
    table.wait(5)
    assert [(p.name, p.votes) for p in bo.view.play.people if p.votes] == [("Bo", 1)]
    assert bo.view.play.votes_needed == 2
    cy.do("remove", "Bo")
    table.until(lambda: "Bo" not in names(cy))


def test_the_stances_of_a_modified_laptops_guests_are_no_votes(table):
    mal, bo, _ = table.start_laptops({"Mal": ("Gus", "Hal"), "Bo": (), "Cy": ()})
    scheme(schemes.VOTE_OUT, bo, mal)
    table.wait(5)
    assert all(seat.active.match.stance.ballots for seat in mal.seats.values())
    assert [(p.name, p.votes) for p in bo.view.play.people if p.votes] == [("Bo", 1)]


def test_a_stranger_with_three_guests_has_one_vote_in_the_lobby(table):
    friends = [table.launch(name) for name in ("Ada", "Bo", "Cy")]
    mal = table.launch("Mal", guests=("X", "Y", "Z"))
    table.wait(1)
    for seat in mal.seats.values():
        schemes.claims(seat, removes=frozenset([friends[0].key]))
    table.wait(2)
    assert len(names(friends[0])) == 7
    for friend in friends:
        friend.do("remove", "Mal")
    table.wait(2)
    assert [names(friend) for friend in friends] == [["Ada", "Bo", "Cy"]] * 3
    assert names(mal) == ["Mal", "X", "Y", "Z"]


def test_a_guest_needs_most_laptops_even_while_one_sleeps(table):
    ada, bo, cy = table.start_laptops({"Ada": ("Gus",), "Bo": (), "Cy": ()})
    close_lid(table, bo)
    ada.do("guest", "Hal")
    table.wait(5)
    assert "Hal" not in names(cy)
    asked = sentence(cy.view.play.admit.texts[0])
    assert asked == "Hal, on Ada's laptop, asks to join. Let them in?"
    admit(cy)
    cy.do("skip", "Bo")
    ada.do("skip", "Bo")
    table.until(lambda: "Hal joined, on Ada's laptop." in notes(cy))


@pytest.mark.slow
def test_a_refusal_stands_when_the_next_guest_is_admitted(table):
    ada, bo = table.start_laptops({"Ada": ("Gus",), "Bo": ("Cy",)})
    for name, answer in (("Hal", False), ("Ivy", True)):
        ada.do("guest", name)
        table.until(lambda: bo.view.play.admit)
        admit(bo, answer)
    table.wait(120)
    assert names(bo) == ["Ada", "Bo", "Cy", "Gus", "Ivy"]
    assert "The table voted to play without Hal." in [notice.text for notice in ada.view.notices]


def test_a_latecomer_cannot_sit_down_on_someone_elses_laptop(table):
    friends = table.start()
    mal = table.launch("Mal")
    table.until(lambda: all(friend.view.play.admit for friend in friends))
    schemes.sits_down_as(mal.owner, owner=friends[0].key)
    for friend in friends[:2]:
        admit(friend)
    table.wait(5)
    assert mal.owner.active.match.stance.seat.owner == friends[0].key
    assert "Mal" not in names(friends[0])


def test_a_yes_to_a_bot_does_not_seat_it_as_a_laptop_with_a_vote(table):
    ada, mal = table.start_laptops({"Ada": ("Gus",), "Mal": ()})
    mal.do("bot")
    table.until(lambda: ada.view.play.admit)
    (bot,) = mal.laptop.companions
    schemes.sits_down_as(bot, owner=None, bot=False)
    admit(ada)
    table.wait(5)
    assert bot.active.match.stance.seat.claim == (bot.key, False)
    assert names(ada) == ["Ada", "Gus", "Mal"]


def proof_against(seat, head):
    rank = head.rank[0], 999
    pair = (
        sign_message(seat.identity, Kind.SETTLE, head.game, rank, bytes([n]) * 32) for n in b"12"
    )
    return Frame.PROOF.of(head.genesis.id, prove(*pair).raws())


def test_a_cheats_laptop_is_named_and_left_out_even_if_that_seat_has_gone(table):
    ada, bo, mal = table.start_laptops({"Ada": ("Gus",), "Bo": (), "Mal": ()}, bots={"Mal": 1})
    (bot,) = mal.laptop.companions
    mal.do("remove", "Pixel")
    table.until(lambda: "Pixel" not in names(ada))
    with ada.step() as seat:
        seat.receive(mal.key, proof_against(bot, seat.active.match.head))
    table.until(lambda: bo.view.play.trouble)
    assert "Pixel played on Mal's laptop." in bo.view.play.trouble.text
    for node in (ada, bo):
        node.do("fork")
    table.until(lambda: names(bo) == ["Ada", "Bo", "Gus"] and not bo.view.play.trouble)


def test_a_laptop_that_was_voted_off_cannot_stop_the_game_with_a_proof(table):
    *friends, mal = table.start(4, **ONE_CARD)
    for friend in friends:
        friend.do("remove", mal.name)
    table.until(lambda: mal.name not in names(friends[0]))
    with friends[0].step() as seat:
        seat.receive(mal.key, proof_against(mal.owner, seat.active.match.head))
    report = table.finish(*friends)
    assert (report.forks, list(report.cheats)) == (0, [mal.name])


def test_someone_who_is_removed_is_sent_the_settle_and_nothing_later(table):
    *friends, gone = table.start(4)
    close_lid(table, gone)
    for friend in friends:
        friend.do("remove", gone.name)
    table.wait(1)
    table.answer(*friends)
    table.world.heal()
    table.wait(10)
    last_two = [at.wave[0].kind for at in gone.owner.active.match.line[-2:]]
    assert results(friends[0]) and last_two == [Kind.REGROUP, Kind.SETTLE]


def test_a_player_who_is_removed_with_an_opened_pick_is_warned(table):
    ada, *cheats = table.start()
    for cheat in cheats:
        signer = cheat.owner.active.match._signer
        signer._opening = lambda current: None
        signer.cannot_open = lambda current: False
        signer.regroup = partial(_carrying_nothing, signer.regroup)
    table.answer(ada, *cheats)
    for cheat in cheats:
        cheat.do("remove", "Ada")
    table.wait(2)
    assert [n.is_warning for n in ada.view.notices if "had been opened" in n.text] == [True]


def _carrying_nothing(regroup, head, roster, epoch, seen):
    return regroup(head, roster, epoch, ())


def test_a_guest_who_is_left_in_a_game_follows_its_owner_out(table):
    ada, _ = table.start_laptops({"Ada": ("Gus",), "Bo": ()})
    with ada.step() as owner:
        owner.command(End())
    (gus,) = ada.laptop.companions
    table.wait(3)
    assert gus.active and not ada.owner.active
    table.until(lambda: not gus.active)


def test_one_vote_skips_a_whole_family_whose_lid_is_closed(table):
    family, bo, cy = table.start_laptops({"Ada": ("Gus", "Hal"), "Bo": (), "Cy": ()}, **COINS)
    close_lid(table, family)
    for node in (bo, cy):
        node.do("skip", "Gus")
    table.until(lambda: skipped(bo) == ["Ada", "Gus", "Hal"])
    assert not table.finish(bo, cy).forks


@pytest.mark.slow
@pytest.mark.parametrize(
    "laptops", [{"Ada": ("Gus", "Hal", "Ivy")}, {"Ada": ("Gus", "Hal"), "Bo": ()}]
)
def test_guests_play_on_when_their_laptops_owner_walks_off(table, laptops):
    nodes = table.start_laptops(laptops)
    table.wait(3)
    for node in nodes:
        node.do("skip", "Ada")
    table.until(lambda: skipped(nodes[-1]) == ["Ada"])
    assert not any(node.view.play.trouble for node in nodes)
    nodes[0].do("back")
    table.until(lambda: not skipped(nodes[-1]))
    assert table.finish(*nodes).caveats == ()


def test_a_laptop_cannot_vote_all_of_its_people_out(table):
    (ada,) = table.start_laptops({"Ada": ("Gus",)}, bots={"Ada": 1})
    ada.do("skip", "Gus")
    with pytest.raises(LanplayError, match="yourself"):
        ada.do("remove", "Ada")
    ada.do("skip", "Pixel")


def test_when_one_of_two_laptops_leaves_the_other_just_plays_on(table):
    ada, bo = table.start_laptops({"Ada": ("Gus", "Hal"), "Bo": ("Cy",)}, **ONE_CARD)
    troubles = []
    ada.after_step.append(lambda: troubles.append(ada.view.play and ada.view.play.trouble))
    bo.do("leave")
    table.until(lambda: names(ada) == ["Ada", "Gus", "Hal"])
    assert not any(troubles)
    report = table.finish(ada)
    assert (report.forks, report.caveats) == (0, ())


def gone_on_without_bo(table):
    ada, bo = table.start_laptops({"Ada": ("Gus",), "Bo": ("Cy",)}, **COINS)
    while not ada.view.play.standing.scores["Bo"]:
        table.answer_all(ada, bo)
    close_lid(table, bo)
    assert ada.view.play.trouble.without == ("Bo", "Cy")
    ada.do("fork")
    table.until(lambda: names(ada) == ["Ada", "Gus"])
    table.answer_all(ada)
    return ada, bo


@pytest.mark.slow
def test_one_of_two_goes_on_and_the_other_joins_later_with_its_scores(table):
    ada, bo = gone_on_without_bo(table)
    scores = dict(ada.view.play.standing.scores)
    table.world.heal()
    table.until(lambda: bo.view.tables)
    assert bo.view.play.trouble.kind == "shut-out"
    bo.do("join", bo.view.tables[0].id)
    for _ in ("Bo", "Cy"):
        table.until(lambda: ada.view.play.admit)
        admit(ada)
    table.until(lambda: names(ada) == names(bo) == ["Ada", "Gus", "Bo", "Cy"])
    assert bo.view.play.standing.scores == scores
    # Its journal must lead back to that branch too.
    bo.stop()
    bo.start()
    report = table.finish(ada, bo)
    assert (report.verdict, report.forks) == ("fair", 1)
    assert report.shared == {"Ada": ["Gus"], "Bo": ["Cy"]}


@pytest.mark.slow
def test_if_both_played_on_they_are_two_games(table):
    ada, bo = gone_on_without_bo(table)
    bo.do("fork")
    table.until(lambda: names(bo) == ["Bo", "Cy"])
    table.world.heal()
    table.wait(5)
    assert (ada.view.play.trouble, bo.view.play.trouble) == (None, None)
    bo.do("end")
    table.until(lambda: bo.view.lobby and bo.view.tables)
    bo.do("join", bo.view.tables[0].id)
    old_key = bo.key
    for _ in range(30):
        table.wait(1)
        if ada.view.play.admit:
            admit(ada)
        if bo.view.notices and bo.key == old_key and not bo.view.lobby.knocking:
            assert "two games" in bo.view.notices[-1].text
            bo.do("join", bo.view.tables[0].id)
    assert names(ada) == names(bo) == ["Ada", "Gus", "Bo (2)", "Cy (2)"]


def test_the_other_of_a_duo_can_come_back_to_a_fork(table):
    ada, bo = table.start(2, game="orangino", variant="duo", cards=2)
    close_lid(table, bo)
    ada.do("fork")
    table.world.heal()
    table.until(lambda: bo.view.tables)
    bo.do("join", bo.view.tables[0].id)
    table.until(lambda: ada.view.play.admit)
    admit(ada)
    assert table.finish(ada, bo).verdict == "fair"


def test_a_focus_player_who_seals_and_is_skipped_is_still_owed_the_turn(table):
    nodes = table.start(game="orangino", variant="no-markers", turns=1)
    card, focus = nodes[0].view.play.card, nodes[0].view.play.standing.focus
    (gone,) = [node for node in nodes if node.name == focus]
    panel = [node for node in nodes if node is not gone]
    table.answer(gone)
    close_lid(table, gone)
    table.answer(*panel)
    for node in panel:
        node.do("skip", focus)
    table.until(lambda: panel[0].view.play.card not in (None, card))
    assert not results(panel[0])
    table.world.heal()
    table.until(lambda: not skipped(panel[0]))
    played = [entry for entry in table.finish(*nodes).dealer.log if isinstance(entry, Result)]
    assert sorted(result.focus for result in played) == ["Ada", "Bo", "Cy"]


def test_a_pairs_picks_are_left_out_together(table):
    ada, bo, *others = table.start(5, teams=("Pair", "Pair"), **ONE_CARD)
    table.answer(ada)
    close_lid(table, ada)
    table.answer(bo, *others)
    for node in others:
        node.do("skip", "Ada")
    table.until(lambda: results(bo))
    assert list(picks(results(bo)[0])) == ["Cy", "Di", "Ed"]
    assert "The sealed picks of Ada and Bo were left out." in notes(bo)


def test_fourteen_laptops_play_as_seven_teams(table):
    teams = [f"T{n}" for n in range(7)]
    nodes = [
        table.launch(f"P{n}", team=teams[n // 2], players=14, requested={"cards": 3})
        for n in range(14)
    ]
    table.until(lambda: all(node.owner.active for node in nodes))
    assert table.finish(*nodes).verdict == "fair"
    assert [sorted(result.picks) for result in results(nodes[0])] == [teams] * 3


def test_the_audit_says_calmly_who_shared_a_laptop(table):
    ada, bo = table.start_laptops({"Ada": ("Gus",), "Bo": ()}, bots={"Bo": 1}, **ONE_CARD)
    report = table.finish(ada, bo)
    assert (report.summary()["shared"], report.caveats) == ({"Ada": ["Gus"]}, ())
    for told in (describe_ending(bo.view.ending), story(report)):
        text = " ".join(told)
        assert "Shared a laptop: Ada and Gus." in text and "Nobody could" not in text
