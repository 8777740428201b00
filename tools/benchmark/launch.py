"""From starting the program to sitting at a table that is already there."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tools.benchmark.bench import Bench
from tools.benchmark.lan import Host, lan
from tools.benchmark.process import JsonProcess, Process, rest, wait
from tools.benchmark.report import Report
from tools.benchmark.screen import REDRAW_S
from tools.benchmark.table import names_of, seat_lanplay

# mDNS repeats no answer within a second, which a real newcomer would rarely run into.
_PAUSE_S = 1.1
_NAMES = names_of(3)


class WaitingTable:
    """Two players in a lobby, and a third laptop that comes and goes."""

    def __init__(
        self, stack: ExitStack, bench: Bench, home: Path, flags: Sequence[object] = ()
    ) -> None:
        self._bench = bench
        self._home = home
        self._flags = flags
        self.hosts = stack.enter_context(lan(len(_NAMES)))
        self._seated = seat_lanplay(stack, bench, self.hosts[:-1], flags).players
        # The first visit makes the key and fills the caches.
        self.visit()

    def visit(self) -> tuple[float, float]:
        """Milliseconds until the first output, and until all three list all three."""
        self._await_vacancy()
        with self._bench.player(self.hosts[-1], self._home, _NAMES[-1], self._flags) as newcomer:
            seated_s = _await_lobby([*self._seated, newcomer])
            newcomer.send(do="leave")
            wait([newcomer], lambda: newcomer.ended, "the newcomer to leave")
        started_s = newcomer.started_s
        return 1000 * (newcomer.first_output_s - started_s), 1000 * (seated_s - started_s)

    def visit_full_screen(self) -> float:
        """Milliseconds until the screen names one of the others."""
        self._await_vacancy()
        flags = [*self._flags, "--lang", "en"]
        with self._bench.screen(self.hosts[-1], self._home, _NAMES[-1], flags) as newcomer:
            _await_lobby(self._seated, newcomer)
            rest([newcomer], REDRAW_S)
            return 1000 * (newcomer.await_text(_NAMES[0]) - newcomer.started_s)

    def _await_vacancy(self) -> None:
        wait(self._seated, lambda: _all_list(self._seated, _NAMES[:-1]), "a lobby of two")
        rest(self._seated, _PAUSE_S)


def launches(bench: Bench) -> int:
    return bench.share(15, least=2)


def measure(bench: Bench, report: Report) -> None:
    json_mode = []
    full_screen = []
    theirs = []
    with ExitStack() as stack:
        table = WaitingTable(stack, bench, bench.new_home())
        for _ in range(launches(bench)):
            json_mode.append(table.visit())
            full_screen.append(table.visit_full_screen())
            if bench.has_baseline:
                theirs.append(_launch_baseline(bench, table.hosts))
    seated_ms = [seated for _, seated in json_mode]
    both_ms = [server_ms + client_ms for server_ms, client_ms in theirs]
    for face, times_ms, goal in (
        ("JSON mode", seated_ms, 1.25),
        ("full screen", full_screen, 1.5),
    ):
        measure = f"Launch to seated, {face}"
        report.against_baseline(measure, "ms", median(times_ms), _median(both_ms), goal)


def _launch_baseline(bench: Bench, hosts: list[Host]) -> tuple[float, float]:
    """Milliseconds for the server, and for the client."""
    server, address = bench.baseline_server(hosts[0])
    listening_s = time.perf_counter()
    with server, bench.baseline_client(hosts[-1], address, 0, _NAMES) as client:
        seated_s = client.take("lobby")["at_s"]
    return 1000 * (listening_s - server.started_s), 1000 * (seated_s - client.started_s)


def _await_lobby(players: list[JsonProcess], *also_read: Process) -> float:
    wait([*players, *also_read], lambda: _all_list(players, _NAMES), "a lobby of three")
    return float(max(player.latest("lobby")["at_s"] for player in players))


def _all_list(players: list[JsonProcess], names: list[str]) -> bool:
    return all(sorted(player.latest("lobby").get("players", ())) == names for player in players)


def _median(values: list[float]) -> float | None:
    if not values:
        return None
    return median(values)
