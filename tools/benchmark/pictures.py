"""How soon a new picture is on the screen, and a key press beside it, on each kind of terminal."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from PIL import Image

from tools.benchmark.bench import Bench
from tools.benchmark.lan import loopback
from tools.benchmark.process import rest
from tools.benchmark.report import Report
from tools.benchmark.screen import (
    BLOCKS,
    KEY_PRESS_GOAL_MS,
    KITTY,
    NEW_PICTURE_GOAL_MS,
    READING_S,
    REDRAW_S,
    SIXEL,
    Model,
    ScreenProcess,
)
from tools.benchmark.table import Table, answer, seat_lanplay

_PLAYERS = 3
_CARDS = 7
_PHOTO_SIZE = (320, 240)


class _Times(NamedTuple):
    """Medians, in milliseconds."""

    picture: float
    press: float


def measure(bench: Bench, report: Report) -> None:
    cards = bench.share(_CARDS, least=2)
    decks = {"drawings": ["--kinds", "pictures"], "photos": ["--deck", str(_photos(bench))]}
    cases = {}
    for model in (BLOCKS, SIXEL, KITTY):
        for sort, flags in decks.items():
            cases[f"{sort}, {model.name}"] = _play(bench, model, flags, cards)
    picture_ms = max(times.picture for times in cases.values())
    press_ms = max(times.press for times in cases.values())
    report.against_limit("A new picture, slowest case", "ms", picture_ms, NEW_PICTURE_GOAL_MS)
    report.against_limit("Key press beside it, slowest case", "ms", press_ms, KEY_PRESS_GOAL_MS)
    for case, times in cases.items():
        report.aside(f"A new picture: {case}", "ms", times.picture, None)
        report.aside(f"Key press: {case}", "ms", times.press, None)


def _photos(bench: Bench) -> Path:
    """Patches of colour under fine grain, which is as hard to draw as a busy photo."""
    folder = bench.folder / "photos"
    folder.mkdir()
    dice = Random(1)

    def noise(width: int, height: int) -> Image.Image:
        image = Image.frombytes("RGB", (width, height), dice.randbytes(3 * width * height))
        return image.resize(_PHOTO_SIZE, Image.Resampling.BICUBIC)

    for number in range(2 * _CARDS):
        Image.blend(noise(8, 6), noise(160, 120), 0.15).save(folder / f"IMG_{number:04}.png")
    return folder


def _play(bench: Bench, model: Model, deck: Sequence[str], cards: int) -> _Times:
    """The first card isn't timed, since no key brings it."""
    flags = ["--players", _PLAYERS, "--cards", cards + 2, "--no-motion"]
    pictures_ms = []
    presses_ms = []
    with ExitStack() as stack:
        host = stack.enter_context(loopback())
        home = bench.new_home()
        screen = stack.enter_context(bench.screen(host, home, "Screen", [*flags, *deck], model))
        table = seat_lanplay(stack, bench, [host] * (_PLAYERS - 1), [*flags, *deck])
        table.wait_for("ask")
        for _ in range(cards):
            presses_ms.append(_pick(table, screen))
            pictures_ms.append(_next_card(table, screen))
    return _Times(median(pictures_ms), median(presses_ms))


def _pick(table: Table, screen: ScreenProcess) -> float:
    everyone = [*table.players, screen]
    screen.await_screen("Press a number", table.players)
    rest(everyone, READING_S)
    screen.text()
    pressed_s = screen.write(b"1")
    rest(everyone, REDRAW_S)
    sealed_s = screen.await_text("Sealed")
    table.wait_for("ask")
    for player in table.players:
        answer(player)
    return 1000 * (sealed_s - pressed_s)


def _next_card(table: Table, screen: ScreenProcess) -> float:
    """The screen's player is the last to go on, so this includes the table's drawing of a card."""
    everyone = [*table.players, screen]
    screen.await_screen("Talk it over", table.players)
    table.wait_for("ask")
    for player in table.players:
        answer(player)
    rest(everyone, READING_S)
    screen.text()
    pressed_s = screen.write(b"\r")
    return 1000 * (screen.await_picture(table.players) - pressed_s)
