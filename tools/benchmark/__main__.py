"""Runs the benchmark, and prints its figures as Markdown. Exits 1 if a part couldn't be run."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import platformdirs

from tools.benchmark import BenchmarkError, evening, launch, machine, photo_start, pictures, reveal
from tools.benchmark.bench import FULL_ROUNDS, Bench
from tools.benchmark.report import Report

PARTS = {
    "reveal": reveal.on_loopback,
    "delay": reveal.with_delay,
    "disk": reveal.with_slow_disk,
    "launch": launch.measure,
    "evening": evening.measure,
    "pictures": pictures.measure,
    "start": photo_start.measure,
}
_MOST_ROUNDS = 900
_ABOUT_PARTS = """\
parts:
  reveal    a reveal on loopback: its time, and the memory for each card
  delay     a reveal with 10 ms between laptops (needs /dev/net/tun)
  disk      a reveal with a disk that takes 20 ms to flush
  launch    launch to seated
  evening   memory, CPU while people talk, and key press to redraw
  pictures  a new picture and a key press, for drawings and photos on each kind of terminal
  start     the last "ready" to the first card, with everyone's photos on slow links
"""


def main(argv: list[str] | None = None) -> int:
    arguments = _parse(argv)
    started_s = time.perf_counter()
    load_before = machine.load()
    report = Report()
    failed = False
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="run-", dir=arguments.folder) as folder:
        bench = Bench(Path(folder).resolve(), arguments.rounds, arguments.players)
        if not arguments.no_baseline:
            bench.install_baseline(arguments.folder.resolve())
        bench.warm_bytecode()
        for part in arguments.only:
            print(f"{time.perf_counter() - started_s:4.0f} s: {part}", file=sys.stderr)
            try:
                PARTS[part](bench, report)
            except (BenchmarkError, OSError) as error:
                print(error, file=sys.stderr)
                report.notes.append(f"**`{part}` failed:** {str(error).splitlines()[0]}")
                failed = True
        report.notes += [machine.disk(bench.folder), machine.hardware(bench)]
    report.notes.append(
        f"Load average: {load_before} before the run, and {machine.load()} at its end, "
        f"{time.perf_counter() - started_s:.0f} s later."
    )
    print(report.markdown())
    return int(failed)


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tools.benchmark",
        description="Times lanplay beside boardgame.io, in network namespaces of its own.",
        epilog=_ABOUT_PARTS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART")
    add("--rounds", type=int, default=FULL_ROUNDS, help="fewer shorten the other parts too")
    add(
        "--players",
        nargs="+",
        type=int,
        choices=(3, 7),
        default=[3, 7],
        metavar="N",
        help="table sizes for a reveal",
    )
    add("--no-baseline", action="store_true", help="lanplay alone, with no need of node")
    cache = platformdirs.user_cache_path("lanplay-benchmark")
    add("--folder", type=Path, default=cache, help="for journals and node_modules, on a real disk")
    arguments = parser.parse_args(argv)
    if not 1 <= arguments.rounds <= _MOST_ROUNDS:
        parser.error(f"--rounds takes a number from 1 to {_MOST_ROUNDS}")
    if sys.platform != "linux":
        parser.error("network namespaces need Linux")
    return arguments


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as refusal:
        sys.exit(str(refusal))
