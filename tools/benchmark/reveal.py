"""The time of a reveal on loopback and across a slow network, and what it costs each player."""

import sys
from contextlib import ExitStack
from statistics import mean, median

from tools.benchmark.bench import Bench
from tools.benchmark.lan import Host, lan, loopback
from tools.benchmark.process import JsonProcess
from tools.benchmark.report import Report, figure, percentile
from tools.benchmark.table import Round, Table, game_flags, seat_baseline, seat_floor, seat_lanplay

ONE_WAY_MS = 10
_WARM_UP_ROUNDS = 10
_ROUNDS_IN_A_TURN = 10
_LOOPBACK_REACH = {3: 3, 7: 8}
_DELAYED_REACH = {3: 2, 7: 2}
_TIMES = ("Reveal", "Players", "Network", "Fastest", "Median", "99th percentile")
_COSTS = (
    *("For each player", "Players", "CPU, reveal", "CPU, whole card"),
    *("Server's CPU, reveal", "On the wire, reveal"),
)


def on_loopback(bench: Bench, report: Report) -> None:
    cpu_ms = {}
    for size in bench.players:
        with ExitStack() as stack:
            ours, theirs = stack.enter_context(loopback()), stack.enter_context(loopback())
            tables = _seat(stack, bench, [ours] * size, [theirs] * (size + 1))
            sides = _play_in_turns(bench, tables)
        _report_times(report, sides, size, "loopback", _LOOPBACK_REACH)
        _report_costs(report, sides, size)
        cpu_ms[size] = mean(each.reveal_cpu_ms for each in sides["lanplay"])
    small, *larger = sorted(cpu_ms)
    for large in larger:
        measure = f"A player's CPU for a reveal, {small} and {large} players"
        report.against_itself(measure, "ms", cpu_ms[small], cpu_ms[large], large / small)
    report.notes.append(
        "A reveal runs from just before the last pick is written to a player's stdin until the "
        "last `result` is read from a stdout. One driver times both sides, in turns of "
        f"{_ROUNDS_IN_A_TURN} rounds, while the other side idles: {bench.rounds} rounds after "
        f"{_warm_up_rounds(bench)} to warm up. boardgame.io runs without TLS, signatures or a "
        "disk, and draws no card. The floor only signs, flushes, sends and verifies three waves. "
        "Up to 7 play One of Us; more play Orangino with no markers. "
        "Bytes on the wire include headers, acknowledgements, heartbeats and the server's share."
    )


def with_delay(bench: Bench, report: Report) -> None:
    for size in (size for size in bench.players if size in _DELAYED_REACH):
        with ExitStack() as stack:
            hosts = stack.enter_context(lan(size + 1, ONE_WAY_MS))
            tables = _seat(stack, bench, hosts[:size], hosts)
            probe = _start_probe(stack, bench, hosts[0], hosts[1])
            sides = _play_in_turns(bench, tables)
            probe.write(b"\n")
            trips_ms = probe.take("trips")["ms"]
        _report_times(report, sides, size, f"{ONE_WAY_MS} ms one way", _DELAYED_REACH)
        report.notes.append(
            f"The real round trip between two of {size} laptops, probed throughout their rounds: "
            f"median {figure(median(trips_ms), 'ms')}, 99th percentile "
            f"{figure(percentile(trips_ms, 99), 'ms')}. The server has a laptop of its own, and "
            "the delaying switch shares the cores."
        )


def _seat(stack: ExitStack, bench: Bench, ours: list[Host], theirs: list[Host]) -> dict[str, Table]:
    """The last of `theirs` is for the server."""
    # One card more than is played, so that the game's ending is in no figure.
    flags = game_flags(bench, len(ours), _warm_up_rounds(bench) + bench.rounds + 1)
    tables = {"lanplay": seat_lanplay(stack, bench, ours, flags)}
    tables["lanplay"].deal()
    if bench.has_baseline:
        tables["floor"] = seat_floor(stack, bench, ours)
        tables["floor"].deal()
        tables["boardgame.io"] = seat_baseline(stack, bench, theirs[:-1], theirs[-1])
        tables["boardgame.io"].deal()
    return tables


def _warm_up_rounds(bench: Bench) -> int:
    return min(_WARM_UP_ROUNDS, bench.rounds)


def _play_in_turns(bench: Bench, tables: dict[str, Table]) -> dict[str, list[Round]]:
    total = _warm_up_rounds(bench) + bench.rounds
    for played in range(0, total, _ROUNDS_IN_A_TURN):
        for table in tables.values():
            for _ in range(min(_ROUNDS_IN_A_TURN, total - played)):
                table.play()
    return {side: table.rounds[-bench.rounds :] for side, table in tables.items()}


def _start_probe(stack: ExitStack, bench: Bench, near: Host, far: Host) -> JsonProcess:
    def start(host: Host, role: str) -> JsonProcess:
        argv = host.command([sys.executable, "-m", "tools.benchmark.echo", role, far.address])
        process = stack.enter_context(JsonProcess(role, argv, bench.env))
        process.take("ready")
        return process

    start(far, "echo")
    return start(near, "probe")


def _report_times(
    report: Report, sides: dict[str, list[Round]], size: int, network: str, reach: dict[int, int]
) -> None:
    times_ms = {side: [each.reveal_ms for each in rounds] for side, rounds in sides.items()}
    medians = {side: median(times) for side, times in times_ms.items()}
    if size in reach:
        measure, theirs = f"Reveal, {size} players, {network}, median", medians.get("boardgame.io")
        report.against_baseline(measure, "ms", medians["lanplay"], theirs, reach[size])
    for side, times in times_ms.items():
        spread = min(times), medians[side], percentile(times, 99)
        report.row(_TIMES, side, str(size), network, *(figure(ms, "ms") for ms in spread))


def _report_costs(report: Report, sides: dict[str, list[Round]], size: int) -> None:
    for side, rounds in sides.items():
        server_ms = mean(r.after.server_cpu_ms - r.before_reveal.server_cpu_ms for r in rounds)
        wire_bytes = mean(r.after.wire_bytes - r.before_reveal.wire_bytes for r in rounds)
        report.row(
            _COSTS,
            side,
            str(size),
            figure(mean(each.reveal_cpu_ms for each in rounds), "ms"),
            figure(mean(each.card_cpu_ms for each in rounds), "ms"),
            figure(server_ms or None, "ms"),
            figure(wire_bytes / size, "B"),
        )
