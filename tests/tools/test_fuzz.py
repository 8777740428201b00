"""A quick, seeded run of the fuzz targets. `python -m tools.fuzz` is the long one."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tools.fuzz.bench import GAMES
from tools.fuzz.dice import Dice
from tools.fuzz.peers import Peers, bench_in_game, bench_in_lobby
from tools.fuzz.targets import TARGETS

# These run a whole laptop, or sign a whole game, for each input.
SLOW = ("signed-transcript", "lobby", "game", "json-lines")
# Where, how many bytes to take out, and what to put in.
EDITS = st.lists(st.tuples(st.integers(0, 1 << 14), st.integers(0, 4), st.binary(max_size=4)))


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_reader_returns_or_raises_its_one_error(name):
    seeds = TARGETS[name].seeds()

    @settings(max_examples=20 if name in SLOW else 100, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, len(seeds) - 1), EDITS)
    def check(seed, edits):
        data = bytearray(seeds[seed])
        for at, length, new in edits:
            at %= len(data) + 1
            data[at : at + length] = new
        TARGETS[name].run(bytes(data))

    check()


@pytest.mark.parametrize("game", range(len(GAMES)))
def test_the_fuzzed_laptop_can_be_played_to_its_end(game):
    """Otherwise the targets would pass without ever getting past the first wave."""
    bench = bench_in_game(game)
    for _ in range(3):
        Peers(bench, Dice(bytes(150))).play()
    assert bench.seat.active.match.head.closed


def test_the_fuzzed_lobby_can_lead_into_a_game_of_other_people():
    bench = bench_in_lobby()
    assert len(bench.seat.view().lobby.people) == 3
    Peers(bench, Dice(b""))._invite("Bo")
    assert bench.seat.key not in bench.seat.active.match.head.roster.keys
