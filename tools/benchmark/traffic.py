"""What each player sends and flushes for a reveal, counted in a run that isn't timed."""

import json
from collections import Counter
from contextlib import ExitStack

from tools.benchmark import counted
from tools.benchmark.bench import Bench
from tools.benchmark.lan import loopback
from tools.benchmark.process import rest
from tools.benchmark.report import Report, figure
from tools.benchmark.table import game_flags, seat_lanplay

# Relays are in order while links still form.
_SETTLE_S = 1.0
_COUNTS = ("frames", "messages", "bytes", "relayed", "flushes")
_HEADER = (
    *("Sent by each player", "Players", "Frames", "Signed messages"),
    *("Payload bytes", "Relayed frames", "Disk flushes"),
)


def measure(bench: Bench, report: Report) -> None:
    cards, relayed = bench.share(10, least=2), 0
    for size in bench.players:
        reveal, card = _count(bench, size, cards)
        for span, counts in (("A reveal", reveal), ("A whole card", card)):
            means = (figure(counts[name] / size / cards) for name in _COUNTS)
            report.row(_HEADER, span, str(size), *means)
        relayed += card["relayed"]
    report.against_limit("Frames relayed in a healthy mesh", "", relayed, 0)
    report.notes.append(f"Frames are counted over {cards} cards, in a run of their own.")


def _count(bench: Bench, size: int, cards: int) -> tuple[Counter[str], Counter[str]]:
    homes = [bench.new_home() for _ in range(size)]
    with ExitStack() as stack:
        hosts, flags = [stack.enter_context(loopback())] * size, game_flags(bench, size, cards + 2)
        table = seat_lanplay(stack, bench, hosts, flags, homes, counted.__name__)
        table.play()
        rest(table.players, _SETTLE_S)
        for _ in range(cards):
            table.play()
    rounds = table.rounds[1:]
    reveal, card = Counter[str](), Counter[str]()
    for home in homes:
        # The last line may have been cut short.
        for line in (home / counted.TALLY_FILE).read_text().split("\n")[:-1]:
            at_s, counts = json.loads(line)
            if rounds[0].before_deal.at_s <= at_s <= rounds[-1].after.at_s:
                card.update(counts)
            if any(each.before_reveal.at_s <= at_s <= each.after.at_s for each in rounds):
                reveal.update(counts)
    return reveal, card
