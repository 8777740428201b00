import os
import subprocess
import sys
from collections import Counter

import pytest

from tools.simulator.scenario import play
from tools.simulator.weeks import EVENINGS, play_week


@pytest.mark.parametrize("first", range(0, 160, 16))
def test_simulated_games_keep_every_promise(first):
    for seed in range(first, first + 16):
        try:
            counts = play(seed).world.counts
        except Exception as error:
            error.add_note(f"Replay it with: python -m tools.simulator --seed {seed}")
            raise
        assert any(times for what, times in counts.items() if what.startswith("verdict"))


def test_one_seed_replays_the_same_game_in_any_process():
    code = (
        "from hashlib import sha256; from tools.simulator.scenario import play\n"
        "for seed in range(12):\n"
        "    world = play(seed).world\n"
        "    saved = b''.join(t for node in world.nodes for t in node.transcripts.values())\n"
        "    print(sha256(saved).hexdigest(), sorted(world.counts.items()), world.now_s)"
    )
    runs = [
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in ("1", "2")
    ]
    assert runs[0] == runs[1]


@pytest.mark.parametrize("first", range(0, 16, 4))
def test_simulated_weeks_lose_nothing_and_seat_everyone(first):
    counts = sum((play_week(seed).counts for seed in range(first, first + 4)), Counter())
    assert counts["tables that everyone reached"] >= 4 * EVENINGS
    assert counts["stored games that were checked again"] > 0
