"""Where a player's CPU time goes in a reveal, at the table where it matters most."""

import json
from bisect import bisect
from contextlib import ExitStack
from statistics import mean

from tools.benchmark import profiled
from tools.benchmark.bench import Bench
from tools.benchmark.lan import lan
from tools.benchmark.process import wait
from tools.benchmark.report import Report, figure
from tools.benchmark.reveal import ONE_WAY_MS
from tools.benchmark.table import USUAL_PLAYERS, game_flags, seat_lanplay

_HEADER = ("A player's CPU in a reveal", "Time", "Share")


def measure(bench: Bench, report: Report) -> None:
    homes = [bench.new_home() for _ in range(USUAL_PLAYERS)]
    with ExitStack() as stack:
        hosts = stack.enter_context(lan(USUAL_PLAYERS, ONE_WAY_MS))
        flags = game_flags(bench, USUAL_PLAYERS, bench.rounds + 1)
        table = seat_lanplay(stack, bench, hosts, flags, homes, profiled.__name__)
        for _ in range(bench.rounds):
            table.play()
        for player in table.players:
            player.send(do="leave")
        wait(table.players, lambda: all(p.ended for p in table.players), "everyone to leave")
    edges_s = [usage.at_s for each in table.rounds for usage in (each.before_reveal, each.after)]
    times_ms = dict.fromkeys(profiled.LAYERS, 0.0)
    for home in homes:
        for layer, at_s, cpu_ns in json.loads((home / profiled.SPANS_FILE).read_text()):
            if bisect(edges_s, at_s) % 2:
                times_ms[layer] += cpu_ns / 1e6 / len(homes) / bench.rounds
    whole_ms = mean(each.reveal_cpu_ms for each in table.rounds)
    times_ms[profiled.LINKS] += whole_ms - sum(times_ms.values())
    for layer, time_ms in times_ms.items():
        report.row(_HEADER, layer, figure(time_ms, "ms"), f"{time_ms / whole_ms:.0%}")
    report.notes.append(
        f"The profile is of {USUAL_PLAYERS} players, {ONE_WAY_MS} ms apart, in a run of its own: "
        "its timers cost CPU too. Whatever is in no other layer counts as links."
    )
