"""`python -m tools.simulator --games 5000` or `--weeks 100`. `--seed N` replays one."""

import argparse
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache, partial

from lanplay.record import audit
from lanplay_protocol import crypto, messages
from tools.simulator.scenario import play
from tools.simulator.weeks import play_week

_BATCH = 50


def share_verifications(assign: Callable[[object, str, object], None] = setattr) -> None:
    """Every laptop parses and verifies the same bytes, so one real call answers for all.

    A test gives `monkeypatch.setattr`, so that the sharing ends with it.
    """
    for function in (crypto.is_signed, messages.parse_message, audit.audit):
        shared = lru_cache(2048 if function is not audit.audit else 8)(function)
        for name, module in list(sys.modules.items()):
            ours = name.startswith(("lanplay", "tools.simulator"))
            if ours and vars(module).get(function.__name__) is function:
                assign(module, function.__name__, shared)


def run_one(is_week: bool, seed: int) -> Counter[str]:
    return (play_week(seed) if is_week else play(seed).world).counts


def run_batch(is_week: bool, seeds: range) -> tuple[Counter[str], list[str]]:
    counts: Counter[str] = Counter()
    failures = []
    for seed in seeds:
        try:
            counts += run_one(is_week, seed)
        except Exception as error:
            failures.append(f"--seed {seed}: {traceback.format_exception_only(error)[-1].strip()}")
    return counts, failures


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.simulator", description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--weeks", type=int, help="play weeks of evenings instead")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument(
        "--seed", type=int, help="replay this game alone, or with --weeks this week"
    )
    parser.add_argument("--jobs", type=int, help="processes; default: one for each core")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    is_week = arguments.weeks is not None
    runs, failed = arguments.weeks if is_week else arguments.games, 0
    if arguments.seed is not None:
        runs, counts = 1, +run_one(is_week, arguments.seed)
    else:
        seeds = range(arguments.first, arguments.first + runs)
        batches = [seeds[at : at + _BATCH] for at in range(0, len(seeds), _BATCH)]
        with ProcessPoolExecutor(arguments.jobs, initializer=share_verifications) as pool:
            for fired, failures in pool.map(partial(run_batch, is_week), batches):
                counts += fired
                failed += len(failures)
                for failure in failures:
                    print(failure, flush=True)
    for what, times in sorted(counts.items()):
        print(f"{times:>10,}  {what}")
    print(f"{runs:,} {'weeks' if is_week else 'games'}, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
