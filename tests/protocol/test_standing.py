"""Sealed picks stand. A is honest; the others have let A alone see a complete lock, and open."""

import pytest

from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import Kind, sign_wish
from lanplay_protocol.proofs import Offence
from lanplay_protocol.script import DRAW, Swapped
from tests.protocol.hands import regroup, seated, spread, wave


def peeked_at(players, **table):
    a, *others = hands = seated(players, "pick", **table)
    wave(*hands)
    wave(*hands, to=[a])
    assert a.sign().opening is not None
    return a, others


def offences(hand):
    return {cheat: proof.offence for cheat, proof in hand.chain.proofs.items()}


@pytest.mark.parametrize("players", [3, 4, 7])
def test_those_who_skip_a_player_after_a_peek_must_open_what_they_had_sealed(players):
    a, others = peeked_at(players)
    sealed = {hand.key: hand.signer.choice.pick for hand in others}
    regroup(1, *others)
    wave(*others)

    task = others[0].head.play.round.task.packed
    with pytest.raises(ProtocolError, match="doesn't follow"):
        others[0].head.check(others[0].forge(Kind.COMMIT, task, bytes(32), None))
    wave(*others)

    (outcome,) = others[0].outcomes
    assert (outcome.picks, outcome.left_out) == (sealed, {a.key})


def test_nobody_opens_before_the_regroup_is_settled():
    a, b, c = seated(3, "pick")
    wave(a, b, c)
    regroup(1, b, c)
    assert (b.sign().kind, b.sign()) == (Kind.SETTLE, None)


def test_a_player_who_never_held_the_commit_wave_is_not_locked_into_it():
    """Or M could complete her regroup twice, and choose its commitment after her opening."""
    a, b, m = seated(3, "pick")
    wave(a, b, m, to=[b, m])
    regroup(1, a, m, to=[m])
    assert m.head.roster.present == {a.key, m.key}
    assert m.head.play.round.phase is Kind.COMMIT


def test_one_signer_who_names_an_older_head_to_reopen_the_round_gives_the_victim_a_proof():
    a, (b, m) = peeked_at(3)
    spread([b.regroup(1, [b, m]), m.regroup(1, [b, m], head=m.head.parent)], [b, m])
    assert b.head.play.round.phase is Kind.COMMIT
    a.catch_up(b)
    assert offences(a) == {m.key: Offence.OLD_HEAD}


def test_a_second_regroup_neither_brings_the_pick_back_nor_reopens_the_round():
    a, (b, m) = peeked_at(3)
    regroup(1, b, m)
    a.catch_up(b)
    regroup(2, a, b, m)
    wave(a, b, m)
    wave(a, b, m)
    assert b.outcomes[0].picks.keys() == {b.key, m.key}


def test_a_laptops_picks_are_left_out_together():
    _, (b, c, m, bot, guest) = peeked_at(6, owners={4: 3, 5: 3})
    regroup(1, b, c, m, guest)
    assert b.head.play.round.commitments.keys() == {b.key, c.key}
    assert {m.key, bot.key, guest.key} < b.head.play.round.left_out


def test_naming_an_older_head_to_pick_again_gives_the_victim_a_proof():
    a, others = peeked_at(3)
    regroup(1, *others, head=others[0].head.parent)
    a.catch_up(others[0])
    assert offences(a) == dict.fromkeys((hand.key for hand in others), Offence.OLD_HEAD)


def test_a_fork_from_an_older_head_is_a_proof_though_the_victim_does_not_follow_it():
    a, (_, m) = peeked_at(3)
    fork = m.regroup(1, [m], head=m.head.parent, seats=[m], fork=True)
    assert a.chain.add_wave((fork,)) is None
    assert offences(a) == {m.key: Offence.OLD_HEAD}


def test_objecting_after_assenting_gives_the_victim_a_proof():
    a, (b, m) = peeked_at(3)
    m.signer._objection = m.forge(Kind.LOCK, True, False, None)
    regroup(1, b, m)
    assert b.head.play.round.phase is Kind.COMMIT
    a.catch_up(b)
    assert offences(a) == {m.key: Offence.TWO_MESSAGES}


def test_an_objection_by_someone_who_was_not_in_the_commit_wave_counts_for_nothing():
    a, b, m, newcomer = seated(3, "pick", latecomers=1)
    wave(a, b, m, to=[a, b, m, newcomer])
    newcomer.signer._objection = newcomer.forge(Kind.LOCK, True, False, None)
    regroup(1, b, m, newcomer, seats=[a, b, m, newcomer])
    assert b.head.play.round.locked


def test_an_honest_change_of_pick_outlasts_the_skip_of_someone_who_had_sealed():
    a, b, gone = seated(3, "pick")
    wave(a, b, gone)
    a.choose(3)
    wave(a, b)
    regroup(1, a, b)
    for _ in ("settle", "commit", "lock", "reveal"):
        wave(a, b)
    assert a.outcomes[0].picks == {a.key: b"\3", b.key: b"\2"}
    assert not a.chain.proofs


def test_an_honest_wish_outlasts_it_too():
    a, b, gone = seated(3, "pick")
    wave(a, b, gone)
    wish = sign_wish(a.identity, a.head.game, a.head.play.deal)
    spread([a.sign(wish), b.sign()], [a, b])
    regroup(1, a, b)
    wave(a, b)
    spread([a.sign(wish), b.sign(wish)], [a, b])
    assert a.outcomes == (Swapped(a.key),)


def test_a_change_that_no_lock_asked_for_is_noted_as_overruled():
    a, b, gone = seated(3, "pick")
    wave(a, b, gone)
    deal = a.head.play.deal
    a.choose(3)
    regroup(1, a, b)
    wave(a, b)
    wave(a, b)
    assert (a.outcomes[0].picks[a.key], a.signer.overruled) == (b"\1", deal)


def test_a_draw_goes_back_to_its_commit():
    a, b, c = seated(3, DRAW)
    wave(a, b, c)
    regroup(1, b, c)
    assert b.head.play.round.phase is Kind.COMMIT


def test_a_laptop_cannot_back_two_majorities_with_two_of_its_seats():
    a, b, m, guest = seated(4, "pick", owners={3: 2})
    regroup(1, a, m)
    with pytest.raises(ProtocolError, match="no majority"):
        b.head.then(tuple(sorted(regroup(2, b, guest), key=lambda message: message.author)))
    assert (a.head.height, b.head.height) == (2, 1)
