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
    cache_sizes = ((crypto.is_signed, 2048), (messages.parse_message, 2048), (audit.audit, 8))
    for function, size in cache_sizes:
        shared = lru_cache(size)(function)
        for name, module in list(sys.modules.items()):
            ours = name.startswith(("lanplay", "tools.simulator"))
            if ours and vars(module).get(function.__name__) is function:
                assign(module, function.__name__, shared)


def run_one(is_week: bool, seed: int) -> Counter[str]:
    """Counts what happened in that week or game. What never happened is left out."""
    if is_week:
        world = play_week(seed)
    else:
        world = play(seed).world
    return +world.counts


def run_batch(is_week: bool, seeds: range) -> tuple[Counter[str], list[str]]:
    counts: Counter[str] = Counter()
    failures = []
    for seed in seeds:
        try:
            counts += run_one(is_week, seed)
        except Exception as error:
            failures.append(f"--seed {seed}: {traceback.format_exception_only(error)[-1].strip()}")
    return counts, failures


def run_in_parallel(is_week: bool, seeds: range, jobs: int | None) -> tuple[Counter[str], int]:
    """Prints each failure as it comes. Returns the counts, and how many seeds failed."""
    counts: Counter[str] = Counter()
    failed = 0
    batches = [seeds[at : at + _BATCH] for at in range(0, len(seeds), _BATCH)]
    with ProcessPoolExecutor(jobs, initializer=share_verifications) as pool:
        for batch_counts, failures in pool.map(partial(run_batch, is_week), batches):
            counts += batch_counts
            failed += len(failures)
            for failure in failures:
                print(failure, flush=True)
    return counts, failed


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.simulator", description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--weeks", type=int, help="play weeks of evenings instead")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument(
        "--seed", type=int, help="replay this game alone, or with --weeks this week"
    )
    parser.add_argument("--jobs", type=int, help="processes; default: one for each core")
    return parser.parse_args()


def main() -> int:
    arguments = _parse_arguments()
    is_week = arguments.weeks is not None
    if is_week:
        unit = "weeks"
        runs = arguments.weeks
    else:
        unit = "games"
        runs = arguments.games
    if arguments.seed is None:
        seeds = range(arguments.first, arguments.first + runs)
        counts, failed = run_in_parallel(is_week, seeds, arguments.jobs)
    else:
        # A failure is left to raise, so that it shows its traceback.
        counts = run_one(is_week, arguments.seed)
        runs = 1
        failed = 0
    for what, times in sorted(counts.items()):
        print(f"{times:>10,}  {what}")
    print(f"{runs:,} {unit}, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
