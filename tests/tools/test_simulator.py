import os
import subprocess
import sys
from collections import Counter

import pytest

from lanplay.session.seat.local_seat import LocalSeat
from tests.simulated import OTHER_SEEDS, REPLAYED_SEEDS, play_to_a_verdict
from tools.simulator.__main__ import share_verifications
from tools.simulator.scenario import play
from tools.simulator.weeks import EVENINGS, play_week

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def shared_verifications(monkeypatch):
    share_verifications(monkeypatch.setattr)


@pytest.mark.parametrize("seed", OTHER_SEEDS)
def test_a_simulated_game_keeps_every_promise(seed):
    play_to_a_verdict(seed)


def test_one_seed_replays_the_same_game_in_any_process():
    code = (
        "from hashlib import sha256; from tests.simulated import play_to_a_verdict\n"
        "from tools.simulator.__main__ import share_verifications; share_verifications()\n"
        f"for seed in {REPLAYED_SEEDS}:\n"
        "    world = play_to_a_verdict(seed).world\n"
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


def test_a_frame_that_calls_for_no_flush_leaves_nothing_to_do(monkeypatch):
    """The real client puts such a flush off until its next tick. The simulator never does."""
    receive = LocalSeat.receive
    waited = Counter()

    def receive_and_check(seat, sender, payload):
        seat.flush()
        if receive(seat, sender, payload):
            return True
        before = seat.active and seat.active.match.head
        with monkeypatch.context() as patch:
            patch.setattr(seat, "_send", lambda *_: pytest.fail("it had something to send"))
            seat.flush()
        assert before is (seat.active and seat.active.match.head)
        waited["frames"] += 1
        return False

    monkeypatch.setattr(LocalSeat, "receive", receive_and_check)
    for seed in range(4):
        play(seed)
    assert waited["frames"] > 0
