"""Checks round.pml with Spin: `python protocol/model/check.py`. See docs/model.md."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

MODEL = Path(__file__).with_name("round.pml")
MEMORY_MIB = 2048
MAX_DEPTH = 10_000
TIMEOUT_S = 1800

# The events in the model that break each promise.
EVENTS = {
    "P1": "PICK_SEEN_EARLY",
    "P3": "FINALS_DIFFER",
    "P8": "FRAMED",
    "P1 P3 P8": "PICK_SEEN_EARLY|FINALS_DIFFER|FINAL_LOST|FRAMED",
}


class SpinError(Exception):
    """The search gave no answer that can be trusted."""


@dataclass(frozen=True)
class Case:
    # A key of EVENTS, or the name of one event.
    watch: str
    off: tuple[str, ...] = ()
    regroups: int = 2
    redo_epochs: tuple[int, ...] = ()
    expects_trace: bool = False

    @property
    def is_large(self) -> bool:
        return self.regroups > 1 and not self.expects_trace

    def source(self) -> str:
        # Not as -D options: Spin hands those to a shell, which would take "|" for a pipe.
        return (
            f"#define WATCH {EVENTS.get(self.watch, self.watch)}\n"
            f"#define OFF {'|'.join(self.off) or 0}\n"
            f"#define REGROUPS {self.regroups}\n"
            f"#define REDO_EPOCHS {sum(1 << epoch for epoch in self.redo_epochs)}\n"
        ) + MODEL.read_text()


@dataclass(frozen=True)
class Result:
    has_trace: bool
    states: int
    memory_mib: float
    trace: str = ""


def holds(*off: str, regroups: int = 2, redo_epochs: tuple[int, ...] = ()) -> Case:
    return Case("P1 P3 P8", off, regroups, redo_epochs)


def finds(watch: str, *off: str, regroups: int = 2, redo_epochs: tuple[int, ...] = ()) -> Case:
    return Case(watch, off, regroups, redo_epochs, expects_trace=True)


QUICK = (
    holds(),
    holds(regroups=1, redo_epochs=(0, 1)),
    finds("P1", "LOCK_WAVE", regroups=1),
    finds("P1", "REVEAL_ONCE"),
    finds("P3", "MAJORITY"),
    finds("P3", "OLD_HEAD_PROOF"),
    finds("P8", "WRITE_BEFORE_SEND", regroups=1),
    finds("P8", "WAVES_ON_DISK", regroups=1),
    # The rule on equal heads matters only once the two that cover it are gone too.
    holds("EQUAL_HEADS", regroups=1, redo_epochs=(0,)),
    finds("P1", "EQUAL_HEADS", "REVEAL_ONCE", "HALT_ON_PROOF", regroups=1, redo_epochs=(0,)),
    finds("BOTH_PICKS_COUNT", regroups=1),
    finds("REVEAL_AFTER_REGROUP", regroups=1),
    finds("PROOF_HELD"),
)
STANDARD = (
    holds(redo_epochs=(0,)),
    *QUICK[1:],
    finds("REVEAL_AFTER_REDO", regroups=1, redo_epochs=(0,)),
    finds("HEAD_LOST"),
    finds("FINAL_LOST", "OLD_HEAD_PROOF"),
    holds("HALT_ON_PROOF"),
    holds("EQUAL_HEADS"),
    holds("EQUAL_HEADS", "REVEAL_ONCE", regroups=1, redo_epochs=(0,)),
    holds("EQUAL_HEADS", "HALT_ON_PROOF", regroups=1, redo_epochs=(0,)),
    holds("REVEAL_ONCE", "HALT_ON_PROOF", regroups=1, redo_epochs=(0,)),
)
DEEP = (holds(redo_epochs=(0, 1, 2)),)


def missing_tools() -> list[str]:
    return [tool for tool in ("spin", "gcc") if shutil.which(tool) is None]


def read_result(report: str) -> Result:
    """Spin says "errors: 0" even when it ran out of memory or depth."""
    errors = re.search(r"errors: (\d+)", report)
    states = re.search(r"(\S+) states, stored", report)
    memory = re.search(r"(\S+)\s+total actual memory usage", report)
    if not (errors and states and memory):
        raise SpinError(f"the search gave no figures:\n{report}")
    has_trace = errors[1] != "0"
    if has_trace and not re.search(r"assertion violated +!\(", report):
        raise SpinError(f"the model itself is at fault:\n{report}")
    if not has_trace and re.search("Search not completed|depth too small|MEMLIM", report):
        raise SpinError(f"the search was cut short:\n{report}")
    return Result(has_trace, int(float(states[1])), float(memory[1]))


def search(case: Case, with_trace: bool = False) -> Result:
    with tempfile.TemporaryDirectory(prefix="lanplay-model-") as folder:
        Path(folder, MODEL.name).write_text(case.source())
        _run(folder, "spin", "-a", MODEL.name)
        # A small search takes less time than optimising it would.
        optimise = "-O2" if case.is_large else "-O0"
        # There is one process, so partial-order reduction has nothing to remove.
        options = "-w", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", f"-DMEMLIM={MEMORY_MIB}"
        _run(folder, "gcc", optimise, *options, "-o", "pan", "pan.c")
        hash_bits = 23 if case.is_large else 20
        result = read_result(_run(folder, "./pan", "-n", f"-m{MAX_DEPTH}", f"-w{hash_bits}"))
        if not (with_trace and result.has_trace):
            return result
        lines = _run(folder, "spin", "-t", "-T", "-B", MODEL.name).splitlines()
        trace = "\n".join(f"    {line}" for line in lines if line.startswith(("A ", "B ")))
        return replace(result, trace=trace)


def _run(folder: str, *command: str) -> str:
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, timeout=TIMEOUT_S, check=False
        )
    except subprocess.TimeoutExpired:
        raise SpinError(f"{command[0]} took more than {TIMEOUT_S} s") from None
    if done.returncode != 0:
        raise SpinError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description="Check the protocol's model with Spin.")
    bound = parser.add_mutually_exclusive_group()
    bound.add_argument("--quick", action="store_true", help="the smaller bound that the tests use")
    bound.add_argument("--deep", action="store_true", help="one larger search, of some minutes")
    parser.add_argument("--traces", action="store_true", help="print each trace that is found")
    arguments = parser.parse_args()
    if missing := missing_tools():
        print(f"Install {' and '.join(missing)} first.", file=sys.stderr)
        return 2
    cases = QUICK if arguments.quick else DEEP if arguments.deep else STANDARD
    row = "{:<21}{:<41}{:>8}  {:<8}{:<7}{:>10}{:>6}{:>7}  {}"
    titles = "Watching", "Taken out", "Regroups", "Redo in", "Result", "States", "MiB", "s", ""
    print(row.format(*titles))
    surprises = 0
    for case in cases:
        started = time.monotonic()
        try:
            result = search(case, arguments.traces)
        except SpinError as error:
            print(f"{case}: {error}", file=sys.stderr)
            return 2
        is_expected = result.has_trace == case.expects_trace
        surprises += not is_expected
        cells = (
            case.watch,
            ", ".join(case.off) or "-",
            case.regroups,
            ",".join(map(str, case.redo_epochs)) or "-",
            "trace" if result.has_trace else "holds",
            f"{result.states:,}",
            f"{result.memory_mib:.0f}",
            f"{time.monotonic() - started:.1f}",
            "ok" if is_expected else "UNEXPECTED",
        )
        print(row.format(*cells), flush=True)
        if result.trace:
            print(result.trace)
    print(f"{len(cases) - surprises} of {len(cases)} as expected.")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
