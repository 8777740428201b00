"""What a modified client can try without signing a contradiction: it fails, or it is told."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.i18n.sentences import sentence, sentences
from lanplay.ui.export import as_html
from lanplay.ui.wording.audit import story
from lanplay.ui.wording.ending import describe_ending
from lanplay.ui.wording.game import describe_picks
from lanplay_protocol.frames import Frame
from lanplay_protocol.messages import Kind
from lanplay_protocol.pace import FREE_REPEATS
from protocol.verify import verify
from tests.session.table import messages_in, notes, picks, results
from tools.simulator import schemes
from tools.simulator.cheats import Crook
from tools.simulator.schemes import Plot, Schemer

ONE_CARD = {"cards": 1, "target": 1}


def scheme(trick, victim, *cheats, times=1, persists_s=3.0, objects=False):
    """The first of the cheats plays it, and the rest go along."""
    plot = Plot([victim], objects=objects)
    for node in cheats:
        crook = Crook([trick] if node is cheats[0] else [], times, Random(1), node.world.counts)
        crook.eagerness = 1
        Schemer(node, crook, plot).persists_s = persists_s


def caveats(report):
    return [(c["kind"], c["card"], c["players"]) for c in report.summary()["caveats"]]


def test_bots_do_not_help_to_drop_a_pick_that_was_peeked_at(table):
    ada, mal, *_ = table.start_with_bots(["Ada", "Mal"], 2, **ONE_CARD)
    scheme(schemes.PEEK, ada, mal)
    table.answer(ada, value="Mal")
    table.answer(mal, value="Ada")
    assert table.world.counts[f"cheat: {schemes.PEEK}"] == 1
    table.until(lambda: results(ada))
    assert picks(results(ada)[0]).items() >= {"Ada": "Mal", "Mal": "Ada"}.items()
    assert table.finish(ada, mal).caveats == ()


def test_a_vote_to_skip_oneself_buys_no_other_draw(table):
    ada, mal, _ = table.start_with_bots(["Ada", "Mal"], 1, cards=2, target=1)
    with pytest.raises(LanplayError, match="yourself"):
        mal.do("skip", "Mal")
    table.answer(ada, mal)
    scheme(schemes.SKIP_ITSELF, ada, mal, times=139)
    table.answer(ada, mal)
    table.wait(2)
    assert ada.view.play.waiting == ("Mal",)
    assert not any(person.votes for person in ada.view.play.people)
    assert table.finish(ada, mal).caveats == ()


def test_a_vote_against_oneself_does_not_complete_a_majority(table):
    ada, bo, mal = table.start()
    scheme(schemes.SKIP_ITSELF, ada, mal)
    for _ in range(2):
        table.answer(ada, bo, mal)
    bo.do("skip", "Cy")
    table.wait(2)
    assert ada.view.play.waiting == ("Cy",) and notes(ada) == []


def test_two_laptops_can_peek_but_the_victim_and_every_report_are_told(table):
    ada, *cheats = table.start(game="orangino", variant="no-markers", turns=1)
    scheme(schemes.PEEK, ada, *cheats)
    frames = table.record(cheats[0])
    table.answer(ada, *cheats)
    table.until(lambda: "Ada was skipped." in notes(ada))
    assert any(m.opening and m.author == ada.key for f in frames for m in messages_in(f))
    assert "Your pick had been opened" in ada.view.notices[-1].text
    assert ada.view.notices[-1].is_warning
    assert not any(node.view.notices for node in cheats)
    table.until(lambda: ada.view.play.question)
    report = table.finish(ada, *cheats)
    assert (report.verdict, caveats(report)[0]) == (
        "fair",
        ("pick-dropped", 1, ["Ada", "Bo", "Cy"]),
    )
    assert verify(next(iter(ada.transcripts.values())))["caveats"][0]["kind"] == "pick-dropped"
    for told in (describe_ending(ada.view.ending), story(report), [as_html(report)]):
        text = " ".join(" ".join(told).split())
        assert "pick of Ada was dropped" in text and "accuses nobody" in text
        assert "Nobody could" not in text


def test_two_laptops_can_choose_a_card_but_each_redraw_is_told_and_not_laid_on_the_victim(table):
    ada, *cheats = table.start(cards=6, target=1)
    scheme(schemes.FORESEE, ada, *cheats, times=3, persists_s=1.0)
    for _ in range(60):
        table.answer(*(n for n in (ada, *cheats) if n.view.play and n.view.play.question))
        table.wait(0.5)
    report = table.finish(ada, *cheats)
    assert Counter(c.subjects for c in report.caveats if c.kind == "redraw") == {("Ada",): 3}
    told = describe_ending(ada.view.ending)[0]
    assert "The table went on without Ada in 3 of 3 caveats." in told
    assert "stands out" not in told


def test_a_pass_in_orangino_for_two_is_named(table):
    ada, mal = nodes = table.start(2, game="orangino", variant="coins", turns=1)
    focus, panel = nodes if ada.view.play.standing.focus == "Ada" else (mal, ada)
    scheme(schemes.PASS, focus, panel)
    table.answer(focus)
    table.wait(1)
    assert notes(focus) == [f"{panel.name} passed.", "That card was dropped."]
    assert caveats(table.finish(*nodes)) == [("pass", 1, [panel.name, focus.name])]


def test_a_pass_in_one_of_us_is_named_at_the_reveal(table):
    *friends, mal = table.start(4, **ONE_CARD)
    scheme(schemes.PASS, friends[0], mal)
    table.answer(*friends)
    table.wait(1)
    assert describe_picks(results(friends[0])[0])[-1] == "Di passed."
    assert caveats(table.finish(*friends, mal)) == [("pass", 1, ["Di"])]
    assert "Nobody could" not in describe_ending(friends[0].view.ending)[0]


@pytest.mark.slow
@pytest.mark.parametrize("tells_all", [True, False])
def test_endless_regroups_name_their_author_and_cannot_fill_the_transcript(table, tells_all):
    *friends, mal = table.start(4, **ONE_CARD)
    scheme(schemes.REGROUP, friends[0], mal, persists_s=600)

    def tell_one(key, frame):
        is_regroup = any(message.kind is Kind.REGROUP for message in messages_in(frame))
        return None if is_regroup and key != friends[0].key else frame

    mal.tamper = None if tells_all else tell_one
    table.answer(*friends, mal)
    table.wait(1)
    assert friends[0].owner.active.match.head.height < 30
    for _ in range(30):
        table.wait(10)
        assert [friend.view.play.waiting for friend in friends] == [("Di",)] * 3
    for friend in friends:
        friend.do("remove", "Di")
    table.until(lambda: results(friends[0]), within_s=1)
    idle = table.finish(*friends).caveats[0]
    assert idle.kind == "idle-regroups" and FREE_REPEATS <= idle.times <= 15


def test_the_focus_player_cannot_step_out_for_another_card_without_a_vote(table):
    nodes = table.start(game="orangino", variant="no-markers", turns=1)
    play = nodes[0].view.play
    focus = next(node for node in nodes if node.name == play.standing.focus)
    panel = [node for node in nodes if node is not focus]
    scheme(schemes.STEP_OUT, panel[0], focus)
    table.wait(2)
    assert focus.owner.active.match.stance.away
    assert (panel[0].view.play.card, notes(panel[0])) == (play.card, [])
    for node in panel:
        node.do("skip", focus.name)
    table.wait(5)
    assert caveats(table.finish(*nodes)) == [("card-dropped", 1, [focus.name])]


def test_someone_who_was_removed_is_said_to_be_removed(table):
    *friends, leaver, removed = table.start(5, **ONE_CARD)
    leaver.do("leave")
    table.wait(2)
    for friend in friends:
        friend.do("remove", "Ed")
    table.wait(3)
    assert notes(removed) == notes(friends[0]) == ["Di left.", "Ed was removed by a vote."]
    assert "voted to remove you" in removed.view.play.trouble.text
    # The votes are in no transcript, so the audit doesn't choose between the two.
    told = [entry for entry in table.finish(*friends).dealer.log if not isinstance(entry, Result)]
    assert sentences(told[:2]) == ["Di was removed, or left.", "Ed was removed, or left."]


def test_a_yes_to_a_spectator_does_not_seat_them(table):
    friends = table.start()
    mal = table.launch("Mal", watching=True)
    table.until(lambda: all(friend.view.play.admit for friend in friends))
    asked = [friend.view.play.admit.id for friend in friends]
    schemes.claims(mal.owner, watching=False)
    table.wait(1)
    for friend, ask in zip(friends, asked, strict=True):
        friend.do("answer", True, ask)
    table.wait(1)
    assert "Mal asks to join" in sentence(friends[0].view.play.admit.texts[0])


@pytest.mark.slow
@pytest.mark.parametrize("request_", ["away", "left"])
def test_a_request_shown_to_one_laptop_and_taken_back_does_not_frame_it(table, request_):
    ada, bo, cy, mal = table.start(4, **ONE_CARD)
    table.answer(ada, bo, cy)
    match = mal.owner.active.match
    for _ in range(200):
        for stance in (replace(match.stance, **{request_: True}), match.stance):
            note = Frame.STANCE.of(match.genesis.id, match._stances.post(stance).raw)
            with ada.step() as seat:
                seat.receive(mal.key, note)
        table.wait(0.26)
        assert ada.view.play.waiting == ("Di",)
        assert bo.view.play.waiting in (("Di",), ("Ada", "Di"))
    for friend in (ada, bo, cy):
        friend.do("skip" if request_ == "away" else "remove", "Di")
    table.until(lambda: mal.key not in bo.owner.active.match.head.roster.present, within_s=1)


def test_a_player_whose_opening_a_majority_leaves_out_is_told(table):
    ada, *cheats = table.start(**ONE_CARD)
    for cheat in cheats:
        signer = cheat.owner.active.match._signer
        signer._opening = lambda current: None
        signer.cannot_open = lambda current: False
        signer.regroup = partial(lambda honest, *args: honest(*args[:3], ()), signer.regroup)
    table.answer(ada, *cheats)
    for cheat in cheats:
        cheat.do("skip", "Ada")
    table.until(lambda: "Ada was skipped." in notes(cheats[0]))
    table.world.cut([ada], cheats)
    for cheat in cheats:
        del cheat.owner.active.match._signer._opening
    table.until(lambda: results(cheats[0]))
    table.world.heal()
    table.until(lambda: ada.view.notices)
    assert "Your pick had been opened" in ada.view.notices[-1].text


def test_a_leaver_is_told_just_that_they_are_leaving(table):
    ada, *_ = table.start(4)
    ada.do("leave")
    assert (ada.view.play.doing.kind.name, ada.view.play.waiting) == ("LEAVING", ())
