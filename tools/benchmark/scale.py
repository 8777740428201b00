"""A usual game beside one of ten times the size, from a large deck and with a long history."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tools.benchmark import BenchmarkError
from tools.benchmark.bench import Bench
from tools.benchmark.lan import loopback
from tools.benchmark.launch import WaitingTable, launches
from tools.benchmark.process import rest
from tools.benchmark.report import NOISE, Report
from tools.benchmark.table import (
    USUAL_CARDS,
    USUAL_DECK,
    USUAL_PLAYERS,
    Round,
    answer,
    game_flags,
    seat_lanplay,
)

TIMES = 10
HISTORY_GAMES = 1000
_AUDITS = 3
_AWAY_S = 1.1
# Memory has hardly any noise.
_LEVEL_MEMORY = 1.05


@dataclass(frozen=True)
class Game:
    # Its last cards, and the first of a like game that was played in turns with them.
    first: list[Round]
    last: list[Round]
    # After each card.
    memory_mib: list[float]
    rejoin_ms: float
    transcript: Path


def measure(bench: Bench, report: Report) -> None:
    few = bench.share(USUAL_CARDS, least=3)
    many, large_deck = TIMES * few, TIMES * USUAL_DECK
    usual = play_game(bench, [bench.new_home() for _ in range(USUAL_PLAYERS)], few, USUAL_DECK)
    homes = [_home_with_history(bench, usual.transcript) for _ in range(USUAL_PLAYERS)]
    large = play_game(bench, homes, many, large_deck, compared=few)

    first, last = large.first, large.last
    ends, sizes = f"first and last {few} of {many} cards", f"{few} and {many} cards"
    reveal_ms = [median(each.reveal_ms for each in rounds) for rounds in (first, last)]
    cpu_ms = [median(each.card_cpu_ms for each in rounds) for rounds in (first, last)]
    memory_mib = large.memory_mib[few - 1], large.memory_mib[-1]
    audit_ms = audit(bench, usual.transcript), audit(bench, large.transcript)
    launch_ms = _launch_ms(bench, _home_with_history(bench, usual.transcript), large_deck)
    for name, unit, (small, big), most_times in (
        (f"Reveal, {ends}", "ms", reveal_ms, NOISE),
        (f"A player's CPU for a card, {ends}", "ms", cpu_ms, NOISE),
        (f"Memory, early and late in {many} cards", "MiB", memory_mib, _LEVEL_MEMORY),
        ("Launch to seated, usual and with the large deck and history", "ms", launch_ms, NOISE),
        (f"Audit, {sizes}", "ms", audit_ms, TIMES),
        (f"Rejoin, {sizes}", "ms", (usual.rejoin_ms, large.rejoin_ms), TIMES),
    ):
        report.against_itself(name, unit, small, big, most_times)
    report.against_limit(f"Audit, {few} cards, {USUAL_PLAYERS} players", "s", audit_ms[0] / 1000, 1)
    report.notes.append(
        f"The large game has {USUAL_PLAYERS} players, a deck of {large_deck:,} and a history of "
        f"{HISTORY_GAMES:,} games on each laptop. Its last cards are played in turns with the "
        "first of a second such game, since a machine's speed drifts. For a rejoin, one player is "
        "killed before the last card; it runs from their restart until all have that card. Rejoin "
        "and audit include the start of the process."
    )


def play_game(
    bench: Bench, homes: list[Path], cards: int, deck_cards: int, compared: int = 0
) -> Game:
    with ExitStack() as stack:
        host = stack.enter_context(loopback())
        flags = game_flags(bench, len(homes), cards, deck_cards)
        table = seat_lanplay(stack, bench, [host] * len(homes), flags, homes)
        players, memory_mib = table.players, []
        young = None
        for cards_left in range(cards - 1, 0, -1):
            if cards_left == compared:
                hosts = [stack.enter_context(loopback())] * len(homes)
                young = seat_lanplay(stack, bench, hosts, flags)
            if young:
                young.play()
            table.play()
            memory_mib.append(median(player.memory_mib() for player in players))
        first = young.rounds if young else []
        last = table.rounds[len(table.rounds) - len(first) :]

        players[0].kill()
        rest(players, _AWAY_S)
        players[0] = stack.enter_context(bench.player(host, homes[0], players[0].name, ()))
        table.deal()
        rejoin_ms = 1000 * (time.perf_counter() - players[0].started_s)

        for player in players:
            answer(player)
        table.wait_for("over")
        transcript = Path(players[0].take("over")["transcript"])
    return Game(first, last, memory_mib, rejoin_ms, transcript)


def audit(bench: Bench, transcript: Path) -> float:
    """Milliseconds for the whole command."""
    argv = [sys.executable, "-m", "lanplay", "audit", "--json", str(transcript)]
    env, times_ms = bench.env | {"LANPLAY_HOME": str(bench.new_home())}, []
    for _ in range(bench.share(_AUDITS, least=1)):
        started_s = time.perf_counter()
        done = subprocess.run(argv, env=env, stdout=subprocess.PIPE)
        times_ms.append(1000 * (time.perf_counter() - started_s))
        if done.returncode:
            raise BenchmarkError(f"The audit doesn't find the game fair: {done.stdout.decode()}")
    return median(times_ms)


def _home_with_history(bench: Bench, transcript: Path) -> Path:
    """One real game, with its summary, under many names."""
    home = bench.new_home()
    folder = home / transcript.parent.name
    folder.mkdir()
    date = transcript.stem.rpartition("-")[0]
    for file in transcript.parent.glob(f"{transcript.stem}.*"):
        for number in range(HISTORY_GAMES):
            os.link(file, folder / f"{date}-{number:012x}{file.suffix}")
    return home


def _launch_ms(bench: Bench, old_home: Path, deck_cards: int) -> tuple[float, float]:
    with ExitStack() as stack:
        usual = WaitingTable(stack, bench, bench.new_home(), ["--deck", bench.deck(USUAL_DECK)])
        large = WaitingTable(stack, bench, old_home, ["--deck", bench.deck(deck_cards)])
        turns = [(usual.visit()[1], large.visit()[1]) for _ in range(launches(bench))]
    return median(ms for ms, _ in turns), median(ms for _, ms in turns)
