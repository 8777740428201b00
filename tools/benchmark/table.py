"""Seats a table of either side, and plays cards at it with one driver."""

from collections.abc import Sequence
from contextlib import ExitStack
from statistics import mean

from tools.benchmark import BenchmarkError
from tools.benchmark.bench import Bench
from tools.benchmark.lan import Host
from tools.benchmark.process import JsonProcess, rest, wait

USUAL_CARDS = 15
USUAL_DECK = 220
USUAL_PLAYERS = 7
# Before and after a reveal, so that it shares the cores with no other work of the table's.
QUIET_S = 0.025


class Table:
    """The processes of one game, with a figure for each card that it has played."""

    def __init__(self, players: list[JsonProcess], server: JsonProcess | None = None) -> None:
        self.players = players
        self.server = server
        self.reveals_ms: list[float] = []
        # A player's mean, after each card.
        self.memory_mib: list[float] = []

    def deal(self) -> None:
        """Until everyone is asked for a pick."""
        self.wait_for("ask")
        for player in self.players:
            if player.latest("ask")["kind"] == "next":
                answer(player)
        self.wait_for("ask")

    def play(self) -> None:
        """One card. Players take turns to pick last."""
        players = self.players
        number = len(self.reveals_ms)
        self.deal()
        last = players[number % len(players)]
        for player in players:
            if player is not last:
                answer(player, number)
        self.wait_until_missing([last.name])
        rest(players, QUIET_S)
        ask = last.take("ask")
        pick = ask["options"][number % len(ask["options"])]
        picked_s = last.send(do="answer", id=ask["id"], value=pick)
        wait(players, lambda: all(p.has_unread(b'"result"') for p in players), "the result")
        rest(players, QUIET_S)
        results = [player.take("result") for player in players]
        if any(result["picks"] != {p.name: pick for p in players} for result in results):
            raise BenchmarkError(f"A wrong result for card {number + 1}: {results}")
        self.reveals_ms.append(1000 * (max(result["at_s"] for result in results) - picked_s))
        self.memory_mib.append(mean(player.memory_mib() for player in players))

    def wait_for(self, kind: str) -> None:
        wait(self.players, lambda: all(p.latest(kind) for p in self.players), f"`{kind}`")

    def wait_until_missing(self, names: list[str]) -> None:
        def agreed() -> bool:
            return all(player.latest("waiting").get("for") == names for player in self.players)

        wait(self.players, agreed, f"everyone but {names}")


def answer(player: JsonProcess, number: int = 0) -> None:
    """All who are given one number agree, so that no game goes into overtime."""
    ask = player.take("ask")
    player.send(do="answer", id=ask["id"], value=ask["options"][number % len(ask["options"])])


def names_of(players: int) -> list[str]:
    return [f"Player{seat + 1:02}" for seat in range(players)]


def game_flags(bench: Bench, players: int, cards: int) -> list[object]:
    return ["--players", players, "--deck", bench.deck(max(USUAL_DECK, cards)), "--cards", cards]


def seat_lanplay(
    stack: ExitStack,
    bench: Bench,
    hosts: Sequence[Host],
    flags: Sequence[object],
    module: str = "lanplay",
) -> Table:
    seats = zip(hosts, names_of(len(hosts)), strict=True)
    players = (bench.player(host, bench.new_home(), name, flags, module) for host, name in seats)
    return Table(list(map(stack.enter_context, players)))


def seat_baseline(stack: ExitStack, bench: Bench, hosts: Sequence[Host], own: Host) -> Table:
    """`own` is the server's host."""
    server, address = bench.baseline_server(own)
    stack.enter_context(server)
    names = names_of(len(hosts))
    players = []
    for seat, host in enumerate(hosts):
        players.append(stack.enter_context(bench.baseline_client(host, address, seat, names)))
        # The first client makes the match, and two at once would each make their own.
        if seat == 0:
            players[0].take("lobby")
    return Table(players, server)
