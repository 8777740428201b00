"""A usual game at a table of seven: key presses, then memory and the CPU while people talk."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import median

from tools.benchmark import BenchmarkError
from tools.benchmark.bench import Bench
from tools.benchmark.lan import loopback
from tools.benchmark.process import Process, rest
from tools.benchmark.report import Report
from tools.benchmark.screen import KEY_PRESS_GOAL_MS, READING_S, REDRAW_S, ScreenProcess
from tools.benchmark.table import (
    USUAL_CARDS,
    USUAL_PLAYERS,
    Table,
    answer,
    seat_baseline,
    seat_lanplay,
)

_SETTLE_S = 2.0
_PICTURE = "▀"
_MOST_CARDS = 60


def measure(bench: Bench, report: Report) -> None:
    cards = bench.share(USUAL_CARDS, least=2)
    idle_s = bench.share(10, least=4)
    with ExitStack() as stack:
        host = stack.enter_context(loopback())
        flags = ["--players", USUAL_PLAYERS, "--cards", _MOST_CARDS + 1, "--no-motion"]
        table = seat_lanplay(stack, bench, [host] * (USUAL_PLAYERS - 1), flags)
        screen = stack.enter_context(bench.screen(host, bench.new_home(), "Screen", flags))
        presses_ms = _play(table, screen, cards)
        *json_percent, screen_percent = _idle_percent([*table.players, screen], idle_s)
        json_mib = median(player.memory_mib() for player in table.players)
        screen_mib = screen.memory_mib()
    client_mib = server_mib = client_percent = None
    if bench.has_baseline:
        with ExitStack() as stack:
            host = stack.enter_context(loopback())
            table = seat_baseline(stack, bench, [host] * USUAL_PLAYERS, host)
            for _ in range(cards):
                table.play()
            client_percent = median(_idle_percent(table.players, idle_s))
            client_mib = median(player.memory_mib() for player in table.players)
            if table.server:
                server_mib = table.server.memory_mib()
    report.against_baseline("Memory of one player, JSON", "MiB", json_mib, client_mib, 1)
    report.against_baseline("Memory of one player, full screen", "MiB", screen_mib, client_mib, 1.2)
    talk = "CPU while people talk"
    report.against_limit(f"{talk}, JSON", "%", median(json_percent), 1, client_percent)
    report.against_limit(f"{talk}, full screen", "%", screen_percent, 1)
    report.against_limit("Key press to redraw, median", "ms", median(presses_ms), KEY_PRESS_GOAL_MS)
    report.aside("Key press to redraw, slowest", "ms", max(presses_ms), None)
    report.aside("Memory of the server", "MiB", None, server_mib)


def _play(table: Table, screen: ScreenProcess, cards: int) -> list[float]:
    """Ends with a result on the screen. Gives the time of each press beside a picture."""
    everyone = [*table.players, screen]
    presses_ms = []
    for number in range(_MOST_CARDS):
        if number:
            rest(everyone, READING_S)
            screen.write(b"\r")
        table.deal()
        rest(everyone, READING_S)
        has_picture = _PICTURE in screen.text()
        pressed_s = screen.write(b"1")
        rest(everyone, REDRAW_S)
        sealed_s = screen.await_text("Sealed")
        if has_picture:
            presses_ms.append(1000 * (sealed_s - pressed_s))
        for player in table.players:
            answer(player)
        for player in table.players:
            player.take("result")
        if number + 1 >= cards and presses_ms:
            return presses_ms
    raise BenchmarkError(f"No picture in {_MOST_CARDS} cards:\n{screen.text()}")


def _idle_percent(players: Sequence[Process], seconds: float) -> list[float]:
    rest(players, _SETTLE_S)
    started_s = time.perf_counter()
    before_ms = [player.cpu_ms() for player in players]
    rest(players, seconds)
    elapsed_ms = 1000 * (time.perf_counter() - started_s)
    return [100 * (p.cpu_ms() - ms) / elapsed_ms for p, ms in zip(players, before_ms, strict=True)]
