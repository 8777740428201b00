"""Makes the README's pictures again: python -m tools.screenshots

The real client plays on an emulated terminal, against laptops on a simulated network.
"""

from pathlib import Path

import trio
from PIL import Image

from lanplay.session.commands import ChangeSettings
from lanplay.session.view import PlayView
from lanplay.ui.frontend import Taste
from lanplay.ui.screen.pacing import COUNT_FROM, COUNT_STEP_S
from tools.emulator import Party, Terminal, open_terminal
from tools.photograph import photograph, sheet
from tools.simulator.machine import Node

FOLDER = Path(__file__).parent.parent / "docs" / "images"
NAMES = ("Ann", "Bob", "Cleo", "Dev", "Emil")
MAX_GIF_BYTES = 400_000
# With it, the first card of One of Us is a picture.
_SEED = 3
# What each player picks, by its number.
_WHOM = (3, 3, 5, 3, 1)
_HOW_WELL = (3, 3, 1, 3, 3)


class Studio:
    """A scripted game on an emulated terminal, to be photographed."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal, self.party = terminal, Party(terminal, NAMES, _SEED)
        self.frames: list[tuple[Image.Image, float]] = []

    async def film(self, seconds: float) -> Image.Image:
        await self.refresh()
        self.frames.append((photograph(self.terminal.cells), seconds))
        return self.frames[-1][0]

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
        await self.terminal.press("enter")
        await self.refresh()
        return lobby

    async def round(self, numbers: tuple[int, ...]) -> tuple[Image.Image, Image.Image]:
        """Gives the card as it is dealt, and its reveal."""
        first, *rest = zip(self.party.others, numbers[1:], strict=True)
        _seal(*first)
        card = await self.film(2.2)
        await self.terminal.press(str(numbers[0]))
        await self.film(1.2)
        for node, number in rest:
            _seal(node, number)
        await self.refresh(wait_s=0.01)
        for _ in range(COUNT_FROM):
            self.frames.append((photograph(self.terminal.cells), COUNT_STEP_S))
            await self.terminal.wait(COUNT_STEP_S)
        return card, await self.film(4.0)


def _seal(node: Node, number: int) -> None:
    play = node.view.play
    if play and play.question:
        node.do("answer", play.question.options[number - 1].value, play.question.id)


async def record() -> None:
    async with open_terminal(taste=Taste("dark")) as terminal:
        first = Studio(terminal)
        lobby = await first.start(game="one-of-us")
        if first.play.card is None or first.play.card.kind != "picture":
            raise SystemExit(f"The first card is no picture. Try another seed in {__file__}.")
        card, reveal = await first.round(_WHOM)
    async with open_terminal(taste=Taste("dark")) as terminal:
        second = Studio(terminal)
        await second.start(game="orangino")
        seats = [node.name for node in second.party.world.nodes]
        # Whoever is drawn for the focus takes the majority's side.
        shift = seats.index(second.play.standing.focus or "")
        _, scale = await second.round(_HOW_WELL[-shift:] + _HOW_WELL[:-shift])
    FOLDER.mkdir(exist_ok=True)
    screens = sheet([lobby, card, reveal, scale])
    screens.quantize(256, dither=Image.Dither.NONE).save(FOLDER / "screens.png", optimize=True)
    _save_gif([*first.frames, second.frames[1], *second.frames[3:]], FOLDER / "game.gif")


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
    print(f"Wrote game.gif and screens.png in {FOLDER}")
