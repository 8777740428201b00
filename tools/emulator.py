"""The real full-screen face on an emulated terminal, with a clock that moves only when told.

What the face writes goes to pyte, which keeps the cells as a terminal would. The face runs on its
own thread, so each method that gives it input also waits until it has settled. A test can then
read the screen at once, and never sleeps. `Party` supplies views from a whole simulated game.
"""

import asyncio
import contextlib
import io
import uuid
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from random import Random

import pyte
import trio
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from lanplay.errors import LanplayError
from lanplay.session.bot import Bot
from lanplay.session.commands import Command, Ready
from lanplay.session.config import LaunchConfig
from lanplay.session.view import View
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.screen.page import do_nothing
from lanplay.ui.screen.terminal import ScreenFace
from tools.pixel_layer import PixelLayer, Placed
from tools.simulator.machine import Node
from tools.simulator.world import World

KEYS = {
    "enter": "\r",
    "escape": "\x1b",
    "backspace": "\x7f",
    "c-c": "\x03",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "pagedown": "\x1b[6~",
    "delete": "\x1b[3~",
}
# What two terminals answer, both with cells of 9 by 18 pixels.
KITTY = "\x1b_Gi=1;OK\x1b\\\x1b[6;18;9t\x1b[?62;c"
SIXEL = "\x1b[6;18;9t\x1b[?1;0;1024S\x1b[?63;1;2;4;6;9;15;16;22;28c"
_SETTLING_TURNS = 10_000
# The face has settled when its event loop has turned this often with nothing to draw.
_IDLE_TURNS = 4


class _Wire(io.StringIO):
    """Collects what the face writes."""

    encoding = "utf-8"


class _Keys(DummyInput):
    """A keyboard whose keys are handled by the time that `send` returns, on every system.

    prompt_toolkit's own pipe can't tell, on Windows, whether its keys have been read.
    """

    def __init__(self) -> None:
        self._pressed: list[KeyPress] = []
        self._parser = Vt100Parser(self._pressed.append)
        self._ready: Callable[[], None] = lambda: None

    def send(self, *reads: str) -> None:
        """Call it on prompt_toolkit's thread."""
        for text in reads:
            self._parser.feed(text)
            self._ready()

    @property
    def closed(self) -> bool:
        return False

    @contextlib.contextmanager
    def attach(self, input_ready_callback: Callable[[], None]) -> Iterator[None]:
        self._ready = input_ready_callback
        yield

    def read_keys(self) -> list[KeyPress]:
        pressed = self._pressed.copy()
        self._pressed.clear()
        return pressed

    def flush_keys(self) -> list[KeyPress]:
        self._parser.flush()
        return self.read_keys()

    def typeahead_hash(self) -> str:
        return f"emulator-{uuid.uuid4()}"


class Terminal(ScreenFace):
    """The face, with a keyboard to press and a screen to read."""

    # So that each `press` is followed by a pause, with no wait for it.
    pause_s = 0.0
    # It answers no question, unless a test does.
    answer_s = 0.0

    def __init__(
        self, size: tuple[int, int], taste: Taste, depth: ColorDepth, encoding: str
    ) -> None:
        self.commands: list[Command] = []
        self.remembered: dict[str, object] = {}
        self.frames = 0
        self._now_s = 0.0
        self._keys = _Keys()
        self._wire = _Wire()
        # How much of what was written the screen has been given.
        self._fed = 0
        self._wire.encoding = encoding
        self._screen = pyte.Screen(*size)
        self._layer = PixelLayer(self._screen)
        output = Vt100_Output(self._wire, self._size, "xterm-256color", depth, enable_cpr=False)
        super().__init__(taste, self.remembered.update, self._keys, output)

    @property
    def written(self) -> str:
        return self._wire.getvalue()

    @property
    def screen(self) -> pyte.Screen:
        self._catch_up()
        return self._screen

    @property
    def text(self) -> str:
        return "\n".join(_text_of(row).rstrip() for row in self.cells)

    @property
    def cells(self) -> list[list[pyte.screens.Char]]:
        screen = self.screen
        return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]

    @property
    def pictures(self) -> list[Placed]:
        """Those that kitty's protocol has put on the screen."""
        self._catch_up()
        return list(self._layer.placed.values())

    async def answer_as(self, answer: str) -> None:
        """Answers both rounds of the face's questions. It asks once it has a lobby or a game."""
        await self.send(answer)
        await self.send(answer)

    def now_s(self) -> float:
        return self._now_s

    async def put(
        self, view: View, wait_s: float = 10.0, first: Callable[[], None] = do_nothing
    ) -> None:
        """By default, the countdown is over by the time this returns.

        `first` is called on the face's thread, which alone may touch the controller.
        """

        def show_and_wait() -> None:
            first()
            self.show(view)
            self._pass_time(wait_s)

        # Both in one turn of the face's loop, which then draws only the frame that is read.
        self._screen_loop().call_soon_threadsafe(show_and_wait)
        await self.settle()

    async def wait(self, seconds: float) -> None:
        self._pass_time(seconds)
        await self.settle()

    def skip_ahead(self, seconds: float) -> None:
        """As `wait`, but draws no frame. For just before a key, which will draw one."""
        self._now_s += seconds

    async def press(self, *keys: str) -> None:
        for key in keys:
            await self.send(KEYS.get(key, key))

    async def send(self, *reads: str) -> None:
        """Input that comes in several reads, with no pause between them."""
        self.send_soon(*reads)
        await self.settle()

    def send_soon(self, *reads: str) -> None:
        self._screen_loop().call_soon_threadsafe(self._keys.send, *reads)

    async def click(self, text: str) -> None:
        for y, row in enumerate(self.cells, start=1):
            for x in range(len(row)):
                # The second cell of a wide character is empty.
                if row[x].data and _text_of(row[x:]).startswith(text):
                    left_button = f"\x1b[<0;{x + 1};{y}"
                    return await self.press(f"{left_button}M{left_button}m")
        raise LookupError(f"{text!r} is not on the screen:\n{self.text}")

    async def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        await self.wait(0)

    async def settle(self) -> None:
        """Until every key is read, the frame is drawn and the commands have arrived."""
        arrived = trio.Event()

        async def when_idle() -> None:
            idle_turns = 0
            for _ in range(_SETTLING_TURNS):
                await asyncio.sleep(0)
                idle_turns += 1
                if self._app.invalidated:
                    idle_turns = 0
                if idle_turns >= _IDLE_TURNS:
                    break

        settling = asyncio.run_coroutine_threadsafe(when_idle(), self._screen_loop())
        settling.add_done_callback(lambda _: self._on_trio(arrived.set))
        await arrived.wait()
        # A failure there must fail the test, and not leave it waiting.
        settling.result()
        self.frames = self._app.render_counter

    def _pass_time(self, seconds: float) -> None:
        def later() -> None:
            self._now_s += seconds

        self._on_screen(later)

    def _catch_up(self) -> None:
        written = self.written
        self._layer.feed(written[self._fed :])
        self._fed = len(written)

    def _screen_loop(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            raise RuntimeError("the terminal is not open")
        return self._loop

    def _size(self) -> Size:
        return Size(self._screen.lines, self._screen.columns)


def _text_of(cells: Sequence[pyte.screens.Char]) -> str:
    return "".join(cell.data for cell in cells)


@contextlib.asynccontextmanager
async def open_terminal(
    size: tuple[int, int] = (80, 24),
    taste: Taste | None = None,
    depth: ColorDepth = ColorDepth.DEPTH_8_BIT,
    encoding: str = "utf-8",
) -> AsyncIterator[Terminal]:
    terminal = Terminal(size, taste or Taste(), depth, encoding)
    async with terminal.opened():
        await terminal.run(terminal.commands.append)
        await terminal.settle()
        yield terminal


class Party:
    """Real laptops on a simulated network. The first has a face, and the rest play by chance."""

    def __init__(
        self, face: Frontend, names: Sequence[str], seed: int = 1, is_watching: bool = False
    ) -> None:
        self.world = World(seed)
        self._face = face
        self.own = self.world.add(LaunchConfig(names[0], watching=is_watching))
        self.others = [self.world.add(LaunchConfig(name)) for name in names[1:]]
        self._bots = {
            node: Bot(Random(f"{seed} {node.name}"), b"%d" % seed) for node in self.others
        }
        for node in self.world.nodes:
            node.start()
        with self.own.step() as seat:
            seat.addresses = ("192.168.1.7:24816",)
        self.world.run(3.0)

    def post(self, command: Command) -> None:
        _do(self.own, command, self._face.refuse)

    def go_on(self, movers: Sequence[Node] | None = None) -> View:
        """Lets the others, or some of them, do what they can. Gives the first laptop's view."""
        self.world.run(0.3)
        if movers is None:
            movers = self.others
        for node in movers:
            lobby = node.view.lobby
            if lobby and not any(person.you and person.done for person in lobby.people):
                _do(node, Ready(True))
            for command in self._bots[node].react(node.view):
                self.world.after(0, partial(_do, node, command))
        self.world.run(0.3)
        return self.own.view


def _do(node: Node, command: Command, refuse: Callable[[str], object] | None = None) -> None:
    try:
        node.post(command)
    except LanplayError as error:
        if refuse:
            refuse(str(error))
