"""Seats a table of either side, and plays cards at it with one driver."""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tools.benchmark import BenchmarkError
from tools.benchmark.bench import Bench
from tools.benchmark.lan import Host
from tools.benchmark.process import JsonProcess, rest, wait

USUAL_CARDS, USUAL_DECK, USUAL_PLAYERS = 15, 220, 7
# Before and after a reveal, so that it shares the cores with no other work of the table's.
QUIET_S = 0.025
_COLOURS = 7
_FLOOR_PORT = 25000


@dataclass(frozen=True)
class Usage:
    """Since the table was seated. CPU time is a player's mean; bytes are the whole table's."""

    at_s: float
    cpu_ms: float
    server_cpu_ms: float
    wire_bytes: int


@dataclass(frozen=True)
class Round:
    reveal_ms: float
    before_deal: Usage
    before_reveal: Usage
    after: Usage

    @property
    def reveal_cpu_ms(self) -> float:
        return self.after.cpu_ms - self.before_reveal.cpu_ms

    @property
    def card_cpu_ms(self) -> float:
        return self.after.cpu_ms - self.before_deal.cpu_ms


class Table:
    def __init__(
        self, host: Host, players: list[JsonProcess], server: JsonProcess | None = None
    ) -> None:
        self.players, self.server = players, server
        self.rounds: list[Round] = []
        self._host = host

    def deal(self) -> None:
        """Until everyone is asked for a pick."""
        self.wait_for("ask")
        for player in self.players:
            if player.latest("ask")["kind"] == "next":
                answer(player)
        self.wait_for("ask")

    def play(self) -> None:
        """One card. Players take turns to pick last."""
        players, number = self.players, len(self.rounds)
        before_deal = self._usage()
        self.deal()
        last = players[number % len(players)]
        for player in players:
            if player is not last:
                answer(player, number)
        self.wait_until_missing([last.name])
        rest(players, QUIET_S)
        ask, before_reveal = last.take("ask"), self._usage()
        pick = ask["options"][number % len(ask["options"])]
        picked_s = last.send(do="answer", id=ask["id"], value=pick)
        wait(players, lambda: all(p.has_unread(b'"result"') for p in players), "the result")
        rest(players, QUIET_S)
        after, results = self._usage(), [player.take("result") for player in players]
        if any(result["picks"] != {p.name: pick for p in players} for result in results):
            raise BenchmarkError(f"A wrong result for card {number + 1}: {results}")
        reveal_ms = 1000 * (max(result["at_s"] for result in results) - picked_s)
        self.rounds.append(Round(reveal_ms, before_deal, before_reveal, after))

    def wait_for(self, kind: str) -> None:
        wait(self.players, lambda: all(p.latest(kind) for p in self.players), f"`{kind}`")

    def wait_until_missing(self, names: list[str]) -> None:
        def agreed() -> bool:
            return all(player.latest("waiting").get("for") == names for player in self.players)

        wait(self.players, agreed, f"everyone but {names}")

    def _usage(self) -> Usage:
        cpu_ms = sum(player.cpu_ms() for player in self.players) / len(self.players)
        server_ms = self.server.cpu_ms() if self.server else 0.0
        return Usage(time.perf_counter(), cpu_ms, server_ms, self._host.sent_bytes())


def answer(player: JsonProcess, number: int = 0) -> None:
    """All who are given one number agree, so that no game goes into overtime."""
    ask = player.take("ask")
    player.send(do="answer", id=ask["id"], value=ask["options"][number % len(ask["options"])])


def names_of(players: int) -> list[str]:
    return [f"Player{seat + 1:02}" for seat in range(players)]


def game_flags(bench: Bench, players: int, cards: int, deck_cards: int = 0) -> list[object]:
    """One of Us has seven colours. A larger table plays the Orangino with the same waves."""
    turns = -(-cards // players)
    deck = bench.deck(deck_cards or max(USUAL_DECK, turns * players), traits=players > _COLOURS)
    flags: list[object] = ["--players", players, "--deck", deck]
    if players > _COLOURS:
        return [*flags, "--variant", "no-markers", "--turns", turns]
    return [*flags, "--cards", cards]


def seat_lanplay(
    stack: ExitStack,
    bench: Bench,
    hosts: Sequence[Host],
    flags: Sequence[object],
    homes: Sequence[Path] = (),
    module: str = "lanplay",
) -> Table:
    seats = zip(
        hosts, homes or [bench.new_home() for _ in hosts], names_of(len(hosts)), strict=True
    )
    players = [stack.enter_context(bench.player(*seat, flags, module)) for seat in seats]
    return Table(hosts[0], players)


def seat_floor(stack: ExitStack, bench: Bench, hosts: Sequence[Host]) -> Table:
    names = names_of(len(hosts))
    addresses = (f"{host.address}:{_FLOOR_PORT + seat}" for seat, host in enumerate(hosts))
    table = [word for pair in zip(names, addresses, strict=True) for word in pair]
    players = []
    for seat, host in enumerate(hosts):
        argv = [sys.executable, "-m", "tools.benchmark.bare", seat, bench.new_home(), *table]
        players.append(stack.enter_context(JsonProcess(names[seat], host.command(argv), bench.env)))
    return Table(hosts[0], players)


def seat_baseline(stack: ExitStack, bench: Bench, hosts: Sequence[Host], own: Host) -> Table:
    """`own` is the server's host."""
    server, address = bench.baseline_server(own)
    stack.enter_context(server)
    names, players = names_of(len(hosts)), []
    for seat, host in enumerate(hosts):
        players.append(stack.enter_context(bench.baseline_client(host, address, seat, names)))
        # The first client makes the match, and two at once would each make their own.
        if seat == 0:
            players[0].take("lobby")
    return Table(hosts[0], players, server)
