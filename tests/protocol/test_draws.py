"""Draws are uniform. Every sample is seeded, so none of these tests can fail by chance."""

from collections import Counter
from random import Random

import pytest

from lanplay_protocol import crypto
from lanplay_protocol.crypto import uniform
from lanplay_protocol.genesis import as_pool
from lanplay_protocol.messages import Kind, Message
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW, Task
from tools.vectors.table import Table

KEYS = (b"a" * 32, b"b" * 32, b"c" * 32)
GENESIS = Table().genesis


def is_even(counts: Counter, outcomes) -> bool:
    """Pearson's chi-squared test at p = 0.001, by Wilson and Hilferty's approximation."""
    expected, freedom = counts.total() / len(outcomes), len(outcomes) - 1
    statistic = sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)
    critical = freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3
    return counts.keys() == set(outcomes) and statistic < critical


def draw(openings, cards):
    sealed = dict.fromkeys(KEYS, bytes(32))
    current = Round(b"", b"", Task(DRAW, frozenset(KEYS)), phase=Kind.REVEAL, commitments=sealed)
    wave = tuple(
        Message(b"", b"", Kind.REVEAL, b"", key, (b"", 1), b"", (b"", 0), opening=opening)
        for key, opening in zip(KEYS, openings, strict=True)
    )
    return current.after(wave, as_pool(cards), GENESIS)


def test_the_test_notices_the_bias_of_one_byte_modulo_n():
    assert not is_even(Counter(byte % 155 for byte in Random(0).randbytes(15_500)), range(155))


@pytest.mark.parametrize("below", [2, 3, 7, 155, 257])
def test_uniform_is_even(below):
    counts = Counter(uniform("card", n.to_bytes(32), below) for n in range(20_000))
    assert is_even(counts, range(below))


def test_uniform_is_even_where_a_quarter_of_all_values_are_thrown_away():
    third = 2**254
    counts = Counter(uniform("card", n.to_bytes(32), 3 * third) // third for n in range(3000))
    assert is_even(counts, range(3))


def test_uniform_throws_away_exactly_the_uneven_top(monkeypatch):
    first_uneven = 2**256 - 2**256 % 10
    values = [2**256 - 1, first_uneven, first_uneven - 1, 0]
    monkeypatch.setattr(crypto, "digest", lambda _, __, n: values[int.from_bytes(n)].to_bytes(32))
    assert uniform("card", b"", 10) == 9


@pytest.mark.parametrize("honest", range(len(KEYS)))
def test_one_honest_player_is_enough(honest):
    chance, cards = Random(honest), [0, 3, 8, 9, 64, 200, 201]
    counts = Counter(
        draw([chance.randbytes(32) if n == honest else bytes(32) for n in range(3)], cards).place
        for _ in range(2000)
    )
    assert is_even(counts, cards)


def test_the_lot_is_independent_of_the_card():
    seeds = (n.to_bytes(32) for n in range(4000))
    counts = Counter(4 * uniform("card", seed, 4) + uniform("lot", seed, 4) for seed in seeds)
    assert is_even(counts, range(16))


def test_bytes_after_the_secret_change_nothing():
    secrets, cards = [bytes([n]) * 32 for n in range(3)], range(1000)
    assert draw(secrets, cards) == draw([secret + b"steer" for secret in secrets], cards)
