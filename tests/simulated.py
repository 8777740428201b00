"""The simulated games of the suite. Each seed is played by one test only."""

from tools.simulator.cast import VARIANTS
from tools.simulator.scenario import play

# tests/record/test_agreement.py plays these, and then gives their transcripts to both verifiers.
VERIFIED_SEEDS = range(3 * len(VARIANTS))
# These are played in two processes, which must agree.
REPLAYED_SEEDS = range(VERIFIED_SEEDS.stop, VERIFIED_SEEDS.stop + 12)
OTHER_SEEDS = range(REPLAYED_SEEDS.stop, 160)


def play_to_a_verdict(seed):
    """Fails if a promise is broken, or if no transcript was judged."""
    try:
        scenario = play(seed)
    except Exception as error:
        error.add_note(f"Replay it with: python -m tools.simulator --seed {seed}")
        raise
    counts = scenario.world.counts
    assert any(times for what, times in counts.items() if what.startswith("verdict"))
    return scenario
