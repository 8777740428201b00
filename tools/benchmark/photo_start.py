"""From the last "ready" to the first card, when three players have each added 200 photos."""

from contextlib import ExitStack
from pathlib import Path
from random import Random

from PIL import Image

from tools.benchmark.bench import Bench
from tools.benchmark.lan import lan
from tools.benchmark.process import wait
from tools.benchmark.report import Report
from tools.benchmark.table import names_of

_PLAYERS = 3
_PHOTOS = 200
_MBIT_PER_S = 20
_GOAL_S = 5
_SIDE = 320


def measure(bench: Bench, report: Report) -> None:
    names = names_of(_PLAYERS)
    count = bench.share(_PHOTOS, least=10)
    with ExitStack() as stack:
        hosts = stack.enter_context(lan(_PLAYERS))
        players = []
        for host, name in zip(hosts, names, strict=True):
            host.limit_rate(_MBIT_PER_S)
            flags = ["--add-deck", _photos(bench, name, count)]
            players.append(stack.enter_context(bench.player(host, bench.new_home(), name, flags)))

        def all_are_counted() -> bool:
            counts = dict.fromkeys(names, count)
            return all(player.latest("lobby").get("added") == counts for player in players)

        wait(players, all_are_counted, "everyone's photos to be counted")
        ready_s = max(player.send(do="ready") for player in players)
        wait(players, lambda: all(player.latest("ask") for player in players), "the first card")
        dealt_s = max(player.latest("ask")["at_s"] for player in players)
    measure = f"Last ready to first card: {_PLAYERS} × {count} photos, {_MBIT_PER_S} Mbit/s"
    report.against_limit(measure, "s", dealt_s - ready_s, _GOAL_S)


def _photos(bench: Bench, owner: str, count: int) -> Path:
    """Grey noise, which takes nearly the most bytes that a photo may."""
    folder = bench.folder / f"photos of {owner}"
    folder.mkdir()
    dice = Random(owner)
    for number in range(count):
        noise = Image.frombytes("L", (_SIDE, _SIDE), dice.randbytes(_SIDE * _SIDE))
        noise.save(folder / f"IMG_{number:04}.bmp")
    return folder
