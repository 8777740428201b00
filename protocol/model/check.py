"""Checks the two models with Spin: `python protocol/model/check.py`. See docs/model.md."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

MEMORY_MIB = 2048
MAX_DEPTH = 100_000
TIMEOUT_S = 1800
# How the lines that the models print begin. The rest of a replay is Spin's own.
TRACE_LINES = ("A ", "B ", "Both chains:", "Victim's chain:", "Rival chain:")

# The events in the model that break each promise.
EVENTS = {
    "P1": "PICK_SEEN_EARLY",
    "P3": "FINALS_DIFFER",
    "P8": "FRAMED",
    "P10": "RESEALED",
    "P1 P3 P8": "PICK_SEEN_EARLY|FINALS_DIFFER|FINAL_LOST|FRAMED",
}


class SpinError(Exception):
    """The search gave no answer that can be trusted."""


@dataclass(frozen=True)
class Round:
    """The bounds of round.pml: two honest players and a cheat."""

    file: ClassVar[str] = "round.pml"
    regroups: int = 2
    redo_epochs: tuple[int, ...] = ()

    @property
    def is_large(self) -> bool:
        return self.regroups > 1

    def macros(self) -> dict[str, int]:
        redo_bits = sum(1 << epoch for epoch in self.redo_epochs)
        return {"REGROUPS": self.regroups, "REDO_EPOCHS": redo_bits}

    def __str__(self) -> str:
        if not self.redo_epochs:
            return "no redo"
        return "redo in " + ",".join(map(str, self.redo_epochs))


@dataclass(frozen=True)
class Coalition:
    """The bounds of sealed.pml: `size` of the laptops collude, and one of them has extra seats."""

    file: ClassVar[str] = "sealed.pml"
    size: int
    laptops: int
    extra_seats: int = 1
    # None for no limit.
    regroups: int | None = None
    voters_change: bool = False

    @property
    def seats(self) -> int:
        return self.laptops + self.extra_seats

    @property
    def is_large(self) -> bool:
        return self.seats > 3 or self.voters_change

    def macros(self) -> dict[str, int]:
        return {
            "COALITION": self.size,
            "LAPTOPS": self.laptops,
            "EXTRA_SEATS": self.extra_seats,
            "REGROUPS": self.regroups or 0,
            "VOTERS_CHANGE": int(self.voters_change),
        }

    def __str__(self) -> str:
        table = f"{self.size} of {self.laptops}, {self.seats} seats"
        return f"{table}, any voters" if self.voters_change else table


@dataclass(frozen=True)
class Case:
    # A key of EVENTS, or the name of one event.
    watch: str
    bounds: Round | Coalition
    off: tuple[str, ...]
    expects_trace: bool

    @property
    def is_large(self) -> bool:
        return self.bounds.is_large and not self.expects_trace

    def source(self) -> str:
        # Not as -D options: Spin hands those to a shell, which would take "|" for a pipe.
        macros = {
            "WATCH": EVENTS.get(self.watch, self.watch),
            "OFF": "|".join(self.off) or 0,
            **self.bounds.macros(),
        }
        header = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        return header + Path(__file__).with_name(self.bounds.file).read_text()


@dataclass(frozen=True)
class Result:
    has_trace: bool
    states: int
    memory_mib: float
    trace: str = ""


def holds(bounds: Round | Coalition, *off: str) -> Case:
    """Expects no breach of any promise that the model covers."""
    promises = "P1 P3 P8" if isinstance(bounds, Round) else "P10"
    return Case(promises, bounds, off, expects_trace=False)


def finds(watch: str, bounds: Round | Coalition, *off: str) -> Case:
    return Case(watch, bounds, off, expects_trace=True)


ONE_REGROUP = Round(regroups=1)
TWO_REGROUPS = Round(regroups=2)
ONE_REDO = Round(regroups=1, redo_epochs=(0,))
TWO_OF_THREE = Coalition(2, laptops=3)
# A limit on regroups keeps a trace short enough to read.
BRIEF_ATTACK = Coalition(2, laptops=3, regroups=2)
CHANGING_VOTERS = Coalition(2, laptops=3, extra_seats=0, regroups=3, voters_change=True)

QUICK = (
    holds(TWO_REGROUPS),
    holds(Round(regroups=1, redo_epochs=(0, 1))),
    finds("P1", ONE_REGROUP, "LOCK_WAVE"),
    finds("P1", TWO_REGROUPS, "REVEAL_ONCE"),
    finds("P1", TWO_REGROUPS, "STAYERS_NAME_IT"),
    finds("P3", TWO_REGROUPS, "MAJORITY"),
    finds("P3", TWO_REGROUPS, "OLD_HEAD_PROOF"),
    finds("P8", ONE_REGROUP, "WRITE_BEFORE_SEND"),
    finds("P8", ONE_REGROUP, "WAVES_ON_DISK"),
    # The rule on equal heads matters only once the two that cover it are gone too.
    holds(ONE_REDO, "EQUAL_HEADS"),
    finds("P1", ONE_REDO, "EQUAL_HEADS", "REVEAL_ONCE", "HALT_ON_PROOF"),
    finds("BOTH_PICKS_COUNT", ONE_REGROUP),
    finds("REVEAL_AFTER_REGROUP", ONE_REGROUP),
    finds("REGROUP_AS_LOCK", ONE_REGROUP),
    finds("PROOF_HELD", TWO_REGROUPS),
    holds(Coalition(1, laptops=3, extra_seats=0)),
    holds(TWO_OF_THREE),
    finds("P10", BRIEF_ATTACK, "REGROUP_LOCKS"),
    finds("P10", BRIEF_ATTACK, "ONE_VOTING_SEAT"),
    finds("P10", BRIEF_ATTACK, "OBJECTION_PROOF"),
    finds("RESEALED_WITH_PROOF", BRIEF_ATTACK),
    finds("VICTIM_LEFT_OUT", BRIEF_ATTACK),
)
STANDARD = (
    holds(Round(regroups=2, redo_epochs=(0,))),
    *QUICK[1:],
    finds("REVEAL_AFTER_REDO", ONE_REDO),
    finds("OBJECTION_HEEDED", ONE_REDO),
    finds("BACK_BUT_NOT_DUE", TWO_REGROUPS),
    finds("HEAD_LOST", TWO_REGROUPS),
    finds("FINAL_LOST", TWO_REGROUPS, "OLD_HEAD_PROOF"),
    holds(TWO_REGROUPS, "HALT_ON_PROOF"),
    holds(TWO_REGROUPS, "EQUAL_HEADS"),
    holds(ONE_REDO, "EQUAL_HEADS", "REVEAL_ONCE"),
    holds(ONE_REDO, "EQUAL_HEADS", "HALT_ON_PROOF"),
    holds(ONE_REDO, "REVEAL_ONCE", "HALT_ON_PROOF"),
    holds(Coalition(1, laptops=2, extra_seats=2)),
    holds(Coalition(1, laptops=3)),
    *(holds(Coalition(size, laptops=4, extra_seats=0)) for size in (1, 2, 3)),
    holds(CHANGING_VOTERS),
    holds(Coalition(2, laptops=3, regroups=2, voters_change=True)),
    # Only P1 needs this rule.
    holds(TWO_OF_THREE, "STAYERS_NAME_IT"),
    finds("P10", BRIEF_ATTACK, "OBJECTOR_WAS_THERE"),
    finds("P10", BRIEF_ATTACK, "OLD_HEAD_PROOF"),
    finds("P10", CHANGING_VOTERS, "JOINT_MAJORITY"),
    finds("OPENED_AFTER_SETTLE", BRIEF_ATTACK),
    finds("DEAD_COMMIT_WAVE", BRIEF_ATTACK),
)
DEEP = (
    holds(Round(regroups=2, redo_epochs=(0, 1, 2))),
    holds(Coalition(3, laptops=4)),
    holds(Coalition(4, laptops=5, extra_seats=0)),
)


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
    model = case.bounds.file
    with tempfile.TemporaryDirectory(prefix="lanplay-model-") as folder:
        Path(folder, model).write_text(case.source())
        _run(folder, "spin", "-a", model)
        # There is one process, so partial-order reduction has nothing to remove.
        options = "-w", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", f"-DMEMLIM={MEMORY_MIB}"
        _run(folder, *_compiler_for(case), *options, "-o", "pan", "pan.c")
        hash_bits = 23 if case.is_large else 20
        result = read_result(_run(folder, "./pan", "-n", f"-m{MAX_DEPTH}", f"-w{hash_bits}"))
        if not (with_trace and result.has_trace):
            return result
        lines = _run(folder, "spin", "-t", "-T", "-B", model).splitlines()
        trace = "\n".join(f"    {line}" for line in lines if line.startswith(TRACE_LINES))
        return replace(result, trace=trace)


def _compiler_for(case: Case) -> tuple[str, ...]:
    """Most searches take less time than gcc needs to compile them, even unoptimised."""
    if case.is_large:
        return "gcc", "-O2"
    if shutil.which("tcc"):
        return ("tcc",)
    return "gcc", "-O0"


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
    bound.add_argument("--deep", action="store_true", help="larger searches, of some minutes")
    parser.add_argument("--traces", action="store_true", help="print each trace that is found")
    arguments = parser.parse_args()
    if missing := missing_tools():
        print(f"Install {' and '.join(missing)} first.", file=sys.stderr)
        return 2
    cases: tuple[Case, ...] = STANDARD
    if arguments.quick:
        cases = QUICK
    elif arguments.deep:
        cases = DEEP
    row = "{:<21}{:<41}{:>8}  {:<29}{:<7}{:>10}{:>6}{:>7}  {}"
    titles = "Watching", "Taken out", "Regroups", "Bounds", "Result", "States", "MiB", "s", ""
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
            case.bounds.regroups or "any",
            str(case.bounds),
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
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main())
