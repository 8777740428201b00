"""Makes the README's pictures again: python -m tools.screenshots

The real client plays on an emulated terminal with real pixels, against laptops on a simulated
network.
"""

from collections.abc import Sequence
from pathlib import Path

import trio
from PIL import Image

from lanplay.session.commands import ChangeSettings, Ready
from lanplay.session.view import PlayView
from lanplay.ui.frontend import Taste
from lanplay.ui.screen.pacing import COUNT_FROM, COUNT_STEP_S
from tools.emulator import KITTY, Party, Terminal, open_terminal
from tools.photograph import photograph, sheet
from tools.simulator.machine import Node

FOLDER = Path(__file__).parent.parent / "docs" / "images"
NAMES = ("Ann", "Bob", "Cleo", "Dev", "Emil")
MAX_GIF_BYTES = 400_000
_TELEVISION = (200, 55)
_MOST_SEEDS = 30
# What each player picks, by its number.
_WHOM = (3, 3, 5, 3, 1)
_HOW_WELL = (3, 3, 1, 3, 3)


class Studio:
    """A scripted game on an emulated terminal, to be photographed."""

    def __init__(self, terminal: Terminal, seed: int = 1, is_watching: bool = False) -> None:
        names = list(NAMES)
        if is_watching:
            names.insert(0, "TV")
        self.terminal = terminal
        self.party = Party(terminal, names, seed, is_watching)
        self.frames: list[tuple[Image.Image, float]] = []

    def snap(self, seconds: float) -> Image.Image:
        image = photograph(self.terminal.cells, self.terminal.pictures)
        self.frames.append((image, seconds))
        return image

    async def film(self, seconds: float) -> Image.Image:
        await self.refresh()
        return self.snap(seconds)

    async def refresh(self, wait_s: float = 10.0) -> None:
        await self.terminal.put(self.party.go_on(movers=()), wait_s)

    @property
    def play(self) -> PlayView:
        if self.party.own.view.play is None:
            raise SystemExit("The game didn't start.")
        return self.party.own.view.play

    async def start(self, **settings: object) -> Image.Image:
        await self.terminal.run(self.party.post)
        self.party.post(ChangeSettings(settings))
        self.party.go_on(movers=())
        self.party.go_on()
        lobby = await self.film(2.5)
        await self.terminal.answer_as(KITTY)
        await self.terminal.press("enter")
        await self.refresh()
        return lobby

    def majority_with_the_focus(self) -> tuple[int, ...]:
        """Ratings in which whoever is drawn for the focus takes the majority's side."""
        shift = NAMES.index(self.play.standing.focus or "")
        return _HOW_WELL[-shift:] + _HOW_WELL[:-shift]

    async def round(self, numbers: tuple[int, ...]) -> tuple[Image.Image, Image.Image]:
        """Gives the card as it is dealt, and its reveal."""
        own_number, first_number, *later_numbers = numbers
        first, *later = self.party.others
        _seal(first, first_number)
        card = await self.film(2.2)
        await self.terminal.press(str(own_number))
        await self.film(1.2)
        for node, number in zip(later, later_numbers, strict=True):
            _seal(node, number)
        await self.refresh(wait_s=0.01)
        for _ in range(COUNT_FROM):
            self.snap(COUNT_STEP_S)
            await self.terminal.wait(COUNT_STEP_S)
        return card, await self.film(4.0)


def _seal(node: Node, number: int) -> None:
    play = node.view.play
    if play and play.question:
        node.do("answer", play.question.options[number - 1].value, play.question.id)


async def record() -> None:
    first, screens = await _one_of_us()
    async with open_terminal(taste=Taste("dark")) as terminal:
        second = Studio(terminal)
        await second.start(game="orangino")
        _, scale = await second.round(second.majority_with_the_focus())
    FOLDER.mkdir(exist_ok=True)
    _save_sheet([*screens, scale], FOLDER / "screens.png")
    _lobby, card, _sealed, *reveal = second.frames
    _save_gif([*first.frames, card, *reveal], FOLDER / "game.gif")
    _save_sheet(await _on_a_television(), FOLDER / "television.png")


async def _one_of_us() -> tuple[Studio, list[Image.Image]]:
    """The first game that begins with a picture: its lobby, that card and its reveal."""
    for seed in range(1, _MOST_SEEDS):
        async with open_terminal(taste=Taste("dark")) as terminal:
            studio = Studio(terminal, seed)
            lobby = await studio.start(game="one-of-us")
            if studio.play.card and studio.play.card.kind == "picture":
                return studio, [lobby, *await studio.round(_WHOM)]
    raise SystemExit("No game began with a picture.")


async def _on_a_television() -> list[Image.Image]:
    """Orangino's lobby and a reveal."""
    async with open_terminal(_TELEVISION, Taste("dark")) as terminal:
        studio = Studio(terminal, is_watching=True)
        party = studio.party
        party.others[0].post(ChangeSettings({"game": "orangino"}))
        party.go_on(movers=())
        for node in party.others[:-2]:
            node.post(Ready(True))
        await studio.refresh(wait_s=1.0)
        lobby = studio.snap(0)
        party.go_on(movers=party.others[-2:])
        await studio.refresh()
        for node, number in zip(party.others, studio.majority_with_the_focus(), strict=True):
            _seal(node, number)
        return [lobby, await studio.film(0)]


def _save_sheet(images: Sequence[Image.Image], path: Path) -> None:
    sheet(images).quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)


def _save_gif(frames: list[tuple[Image.Image, float]], path: Path) -> None:
    # One palette for all, so that only what changes is stored and nothing shimmers.
    palette = sheet([image for image, _ in frames]).quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames
    )
    durations_ms = [round(seconds * 1000) for _, seconds in frames]
    first.save(path, save_all=True, append_images=rest, duration=durations_ms, loop=0)
    if path.stat().st_size > MAX_GIF_BYTES:
        raise SystemExit(f"{path} is over {MAX_GIF_BYTES} bytes.")


if __name__ == "__main__":
    trio.run(record)
    print(f"Wrote game.gif, screens.png and television.png in {FOLDER}")
