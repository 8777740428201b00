"""Traces that break simpler designs. M is dishonest."""

import pytest

from lanplay_protocol.crypto import commitment
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import Kind, sign_wish
from lanplay_protocol.proofs import Offence
from lanplay_protocol.script import DRAW, Drawn, Spoiled, Swapped
from tests.protocol.hands import regroup, seated, spread, wave


def test_committing_to_one_player_only_gets_no_opening_from_them():
    a, b, m = seated(3, "pick")
    wave(a, b, to=[a, b, m])
    a.hear(m.sign())

    sent_by_a = [a.sign()]
    a.hear(m.sign())
    sent_by_a.append(a.sign())

    assert [message.opening for message in sent_by_a if message] == [None]
    assert sent_by_a[0].kind is Kind.LOCK
    assert b.sign() is None


def test_two_halves_cannot_each_skip_the_other():
    a, b, c, d = seated(4, "pick")
    for half in ((a, b), (c, d)):
        with pytest.raises(ProtocolError, match="no majority"):
            regroup(1, *half)
        # Nor by leaving the other half's seats out.
        regroup(2, *half, seats=half)
        assert [hand.head.height for hand in half] == [1, 1]


def test_a_regroup_makes_nothing_final():
    a, b, c = seated(3, "pick")
    wave(a, b, c, to=[b])
    lost = b.head
    b.hear(a.regroup(1, [a, b]))
    b.regroup(1, [a, b])
    assert b.head.parent is lost
    assert b.sign().kind is Kind.SETTLE

    regroup(2, a, c)
    wave(a, c)
    b.catch_up(a)

    assert b.head.hash == a.head.hash
    assert lost not in b.chain.line
    assert not any(hand.chain.proofs for hand in (a, b, c))


def test_regrouping_again_from_an_old_head_is_proof():
    a, b, m = seated(3, "pick")
    old = m.head
    regroup(1, a, m)
    wave(a, m)
    wave(a, m)
    spread([b.regroup(2, [b, m]), m.regroup(2, [b, m], head=old)], [b])
    assert b.head.parent.hash == old.hash

    a.catch_up(b)

    assert {key: proof.offence for key, proof in a.chain.proofs.items()} == {
        m.key: Offence.OLD_HEAD
    }
    assert a.chain.halted


def test_assent_to_one_and_change_to_another_stops_the_game():
    a, b, m = seated(3, "pick")
    wave(a, b, m)
    wave(a, b, to=[a, b, m])
    a.hear(m.forge(Kind.LOCK, False, False, None))
    b.hear(m.forge(Kind.LOCK, True, False, None))
    assert a.sign().opening is not None
    assert (a.head.rank, b.head.expects) == (b.head.rank, Kind.COMMIT)

    a.catch_up(b)
    b.catch_up(a)
    tie = a.head.rank
    regroup(1, a, b)

    assert a.head.rank == b.head.rank == tie
    for hand in (a, b):
        assert hand.chain.proofs[m.key].offence is Offence.TWO_MESSAGES
        assert hand.chain.halted


def test_a_player_who_has_revealed_passes_when_the_round_is_wound_back():
    a, b, m = seated(3, "pick")
    wave(a, b, m)
    wave(a, b, m, to=[a])
    assert a.sign().opening is not None
    regroup(1, b, m, head=b.head.parent)
    wave(b, m)
    a.catch_up(b)
    regroup(2, a, b, m)
    wave(a, b, m)

    again = a.sign()

    assert (again.kind, again.commitment) == (Kind.COMMIT, None)


def test_getting_a_dissenter_skipped_does_not_hide_their_opening():
    focus, dissenter, other = seated(3, "pick")
    wave(focus, dissenter, other)
    wave(focus, dissenter, other)
    wave(dissenter, to=[focus, other])
    spread([other.regroup(1, [focus, other])], [focus])
    roster = other.chain.heard(other.signer.mark)[other.key].roster
    silent = focus.signer.regroup(focus.head, roster, roster.epoch(1), [])
    assert silent.message.carried == ()
    spread([silent.message], [focus, other])
    wave(focus, other)
    wave(focus, other)

    assert other.outcomes[0].picks[dissenter.key] == b"\2"


def test_the_last_to_reveal_in_a_draw_cannot_choose_among_subsets():
    a, b, m = seated(3, DRAW)
    pool = a.head.play.pool
    wave(a, b, m)
    wave(a, b, m)
    # M alone has seen B's bytes, and leaves them out.
    b.sign()
    regroup(1, a, m)
    wave(a, m)
    wave(a, m)

    assert a.outcomes == (Spoiled((b.key,)),)
    assert a.head.play.pool == pool
    for _ in range(3):
        wave(a, m)
    assert isinstance(a.outcomes[1], Drawn)


def test_a_hint_to_swap_cannot_be_taken_back():
    a, b, m = seated(3, "pick", "pick")
    hint = sign_wish(m.identity, m.head.game, m.head.play.deal)
    passes = [a.sign(hint), b.sign(hint)]
    assert [message.commitment for message in passes] == [None, None]

    spread([*passes, m.sign()], [a, b])

    assert a.outcomes == b.outcomes == (Swapped(m.key),)


def test_a_copied_commitment_cannot_be_opened():
    a, b, m = seated(3, "pick")
    theirs = wave(a, b, to=[a, b, m])[0]
    spread([m.forge(Kind.COMMIT, theirs.task, theirs.commitment, None)], [a, b, m])
    spread([a.sign(), b.sign(), m.forge(Kind.LOCK, False, False, None)], [a, b, m])
    opening = wave(a, b, to=[a, b, m])[0].opening

    spread([m.forge(Kind.REVEAL, opening)], [a, b])

    assert a.outcomes == ()
    regroup(1, a, b)
    wave(a, b)
    wave(a, b)
    assert a.outcomes[0].picks == {a.key: b"\1", b.key: b"\2", m.key: None}


def test_a_commitment_from_another_card_cannot_be_opened():
    a, b, m = seated(3, "pick", "pick")
    old_commit = wave(a, b, m)[2]
    wave(a, b, m)
    old_opening = wave(a, b, m)[2].opening
    a.choose(1)
    b.choose(1)
    replayed = m.forge(Kind.COMMIT, old_commit.task, old_commit.commitment, None)
    spread([a.sign(), b.sign(), replayed], [a, b, m])
    spread([a.sign(), b.sign(), m.forge(Kind.LOCK, False, False, None)], [a, b, m])

    spread([a.sign(), b.sign(), m.forge(Kind.REVEAL, old_opening)], [a])

    assert len(a.outcomes) == 1


def test_no_commitment_can_be_guessed_from_an_earlier_one():
    a, b, m = seated(3, "pick", "pick")
    wave(a, b, m)
    wave(a, b, m)
    secret = wave(a, b, m)[0].opening[:32]
    a.choose(1)

    sealed = a.sign().commitment

    game, deal = a.head.game, a.head.play.deal
    assert sealed not in {commitment(game, deal, a.key, secret + bytes([n])) for n in (1, 2, 3)}


def test_old_and_new_seats_cannot_each_go_on_alone():
    a, b, c, *new = seated(3, "pick", latecomers=2)
    everyone = [a, b, c, *new]
    regroup(1, *everyone, seats=everyone, to=[b, *new])
    assert b.head.roster.keys == {hand.key for hand in everyone}

    regroup(2, b, *new)
    regroup(3, a, c)

    assert a.head.roster.present == {a.key, c.key}
    assert b.head.roster.present == {hand.key for hand in everyone}
