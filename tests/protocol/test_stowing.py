"""Old positions are packed away, and must still serve whoever catches up or cheats."""

from lanplay_protocol.chain import RECENT_WAVES
from lanplay_protocol.messages import Kind, parse_message
from lanplay_protocol.proofs import Offence
from lanplay_protocol.script import DRAW
from tests.protocol.hands import regroup, seated, spread, wave


def play(waves, *hands):
    for _ in range(waves):
        wave(*hands)


def offences(hand):
    return {key: proof.offence for key, proof in hand.chain.proofs.items()}


def test_a_stowed_position_says_what_it_said_before():
    a, b, c = seated(3, *[DRAW] * 60)
    before = {}
    for number in range(150):
        signed = wave(a, b, c) if number < 40 else wave(a, b) if number > 40 else regroup(1, a, b)
        before[a.head] = a.head.play, [m.raw for m in sorted(signed, key=lambda m: m.author)]

    assert all(position.is_stowed for position in a.chain.line[1 : -RECENT_WAVES - 2])
    for position, (state, raws) in reversed(before.items()):
        assert position.play == state
        assert position.raws == [message.raw for message in position.wave] == raws
    c.catch_up(a)
    assert c.head.hash == a.head.hash


def test_a_late_wave_of_a_long_game_is_folded_again_without_deep_recursion():
    a, b = seated(2, *[DRAW] * 10)
    for number in range(1, 301):
        regroup(number, a, b)
        wave(a, b)
    old, state = a.head, a.head.play
    play(20, a, b)

    assert old.is_stowed
    assert old.play == state


def test_a_copy_of_an_old_message_does_not_make_us_parse_its_whole_wave(monkeypatch):
    hands = seated(7, *[DRAW] * 10)
    copy = wave(*hands)[3]
    play(20, *hands)
    parsed = []
    monkeypatch.setattr(
        "lanplay_protocol.position.parse_message",
        lambda raw: parsed.append(raw) or parse_message(raw),
    )

    assert not hands[0].chain.add(copy)
    assert parsed == [copy.raw]


def test_a_second_message_for_a_stowed_wave_is_proof_and_a_copy_is_not():
    a, b, m = seated(3, *[DRAW] * 10)
    wave(a, b, m)
    second, (*_, first) = m.forge(Kind.LOCK, False, True, None), wave(a, b, m)
    play(20, a, b, m)

    a.hear(first)
    assert offences(a) == {}
    a.hear(second)
    assert offences(a) == {m.key: Offence.TWO_MESSAGES}


def test_regrouping_from_a_stowed_head_is_proof():
    a, b, m = seated(3, *[DRAW] * 10)
    play(5, a, b, m)
    old = m.head
    regroup(1, a, m)
    play(20, a, m)
    spread([b.regroup(2, [b, m]), m.regroup(2, [b, m], head=old)], [b])
    assert a.chain.position(old.hash).is_stowed

    a.catch_up(b)

    assert offences(a) == {m.key: Offence.OLD_HEAD}
