"""The time of a reveal: on loopback, across a slow network, and with a slow disk."""

from contextlib import ExitStack
from statistics import median

from tools.benchmark.bench import Bench
from tools.benchmark.lan import Host, lan, loopback
from tools.benchmark.report import Report
from tools.benchmark.slow_disk import FLUSH_MS
from tools.benchmark.table import Table, game_flags, seat_baseline, seat_lanplay

ONE_WAY_MS = 10
_WARM_UP_ROUNDS = 10
_ROUNDS_IN_A_TURN = 10
_LOOPBACK_GOALS = {3: 5, 7: 10}
_DELAYED_GOAL = 2.3
# The resident set grows in steps, so two stretches of a linear game differ by about this much.
_STEADY_GROWTH = 1.5


def on_loopback(bench: Bench, report: Report) -> None:
    for size in bench.players:
        with ExitStack() as stack:
            ours = stack.enter_context(loopback())
            theirs = stack.enter_context(loopback())
            tables = _seat(stack, bench, [ours] * size, [theirs] * (size + 1))
            medians = _play_in_turns(bench, tables)
        measure = f"Reveal, {size} players, loopback"
        report.against_baseline(measure, "ms", *medians, _LOOPBACK_GOALS[size])
        _report_growth(report, size, tables[0].memory_mib[-bench.rounds - 1 :])


def with_delay(bench: Bench, report: Report) -> None:
    for size in bench.players:
        with ExitStack() as stack:
            hosts = stack.enter_context(lan(size + 1, ONE_WAY_MS))
            medians = _play_in_turns(bench, _seat(stack, bench, hosts[:size], hosts))
        measure = f"Reveal, {size} players, {ONE_WAY_MS} ms apart"
        report.against_baseline(measure, "ms", *medians, _DELAYED_GOAL)


def with_slow_disk(bench: Bench, report: Report) -> None:
    size = min(bench.players)
    with ExitStack() as stack:
        hosts = [stack.enter_context(loopback())] * size
        table = seat_lanplay(stack, bench, hosts, _flags(bench, size), "tools.benchmark.slow_disk")
        ours, _ = _play_in_turns(bench, [table])
    report.aside(f"Reveal, {size} players, {FLUSH_MS} ms for each flush", "ms", ours, None)


def _flags(bench: Bench, players: int) -> list[object]:
    # One card more than is played, so that the game's ending is in no figure.
    return game_flags(bench, players, _all_rounds(bench) + 1)


def _all_rounds(bench: Bench) -> int:
    return min(_WARM_UP_ROUNDS, bench.rounds) + bench.rounds


def _seat(stack: ExitStack, bench: Bench, ours: list[Host], theirs: list[Host]) -> list[Table]:
    """Ours, and then the baseline's, whose server takes the last of `theirs`."""
    tables = [seat_lanplay(stack, bench, ours, _flags(bench, len(ours)))]
    tables[0].deal()
    if bench.has_baseline:
        tables.append(seat_baseline(stack, bench, theirs[:-1], theirs[-1]))
        tables[1].deal()
    return tables


def _play_in_turns(bench: Bench, tables: list[Table]) -> tuple[float, float | None]:
    """The median reveal of each. Short turns give both sides the same moods of the machine."""
    total = _all_rounds(bench)
    for played in range(0, total, _ROUNDS_IN_A_TURN):
        for table in tables:
            for _ in range(min(_ROUNDS_IN_A_TURN, total - played)):
                table.play()
    ours, *theirs = (median(table.reveals_ms[-bench.rounds :]) for table in tables)
    return ours, next(iter(theirs), None)


def _report_growth(report: Report, size: int, memory_mib: list[float]) -> None:
    half = (len(memory_mib) - 1) // 2
    first = memory_mib[0]
    middle = memory_mib[half]
    last = memory_mib[2 * half]
    if middle > first:
        early = 1024 * (middle - first) / half
        late = 1024 * (last - middle) / half
        measure = f"Memory for each card, {size} players: first and second half"
        report.against_itself(measure, "KiB", early, late, _STEADY_GROWTH)
