"""Puts the controller on a terminal. prompt_toolkit runs on asyncio, in a thread of its own."""

import asyncio
import contextlib
import logging
import math
import os
import signal
import time
from collections.abc import AsyncIterator, Callable
from functools import partial

import trio
from prompt_toolkit.application import Application, create_app_session
from prompt_toolkit.filters import has_focus
from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, HSplit, Layout, Window
from prompt_toolkit.output import ColorDepth, Output, create_output

from lanplay.session.commands import Command
from lanplay.session.runtime import Post
from lanplay.session.view import Ending, View
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.output import in_c_locale, nearest_ascii, say
from lanplay.ui.screen.canvas import Canvas
from lanplay.ui.screen.cells import Line, Span, width
from lanplay.ui.screen.controller import Controller
from lanplay.ui.screen.page import Room, Ui
from lanplay.ui.screen.palette import resolve
from lanplay.ui.stdin import SurrogatePairs
from lanplay.ui.wording.ending import describe_ending, outcome

_NAMED_KEYS = ("enter", "up", "down", "pageup", "pagedown", "c-c")
# These belong to the text field while there is one, with all of prompt_toolkit's editing keys.
_EDITING_KEYS = ("left", "right")
# A keypad that another program left in application mode sends Esc, O and one of these.
_KEYPAD = {"M": "enter", **dict(zip("pqrstuvwxy", "0123456789", strict=True))}
# How long Esc may still turn out to begin a longer key.
_ESCAPE_S = 0.05
_FEW_COLOURS = ("linux", "ansi", "vt100", "vt220", "xterm-color", "xterm-16color", "eterm-color")
_COLOURS = {ColorDepth.DEPTH_1_BIT: 0, ColorDepth.DEPTH_4_BIT: 16, ColorDepth.DEPTH_24_BIT: 1 << 24}


def open_screen(taste: Taste, remember: Callable[..., None]) -> "ScreenFace | None":
    try:
        return ScreenFace(taste, remember, create_input(), create_output())
    except Exception:
        # Git Bash, for one, is a terminal with no console behind it.
        logging.getLogger("lanplay.ui").exception("no full screen, so plain mode")
        return None


class ScreenFace(Frontend):
    """The full-screen face. The controller is touched only on prompt_toolkit's thread."""

    bot_think_s = 1.2

    def __init__(
        self, taste: Taste, remember: Callable[..., None], source: Input, output: Output
    ) -> None:
        self._input, self._output = source, output
        self._post: Post | None = None
        self._token = trio.lowlevel.current_trio_token()
        self._errands, self._due = trio.open_memory_channel[Callable[[], None]](math.inf)
        self._ending: Ending | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._closing = False
        few = os.environ.get("TERM") in _FEW_COLOURS and not os.environ.get("COLORTERM")
        usual = ColorDepth.DEPTH_4_BIT if few else output.get_default_color_depth()
        if os.environ.get("COLORTERM") in ("truecolor", "24bit"):
            usual = ColorDepth.DEPTH_24_BIT
        self._depth = ColorDepth.from_env() or usual
        self._unicode = _takes_unicode(output)
        keep = partial(self._on_trio, remember)
        self.controller = Controller(
            Ui(partial(self._on_trio, self._command), keep, taste), output.bell
        )

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        running = trio.Event()
        async with trio.open_nursery() as nursery:
            # Never abandoned: it is this thread that restores the terminal.
            nursery.start_soon(trio.to_thread.run_sync, self._run, running)
            nursery.start_soon(self._run_errands)
            try:
                await running.wait()
                yield
            finally:
                self._closing = True
                self._on_screen(lambda: None)
                nursery.cancel_scope.cancel()
        if self._ending is not None:
            say("\n".join([outcome(self._ending), *describe_ending(self._ending)]))

    async def ask_name(self) -> str:
        send, receive = trio.open_memory_channel[str](1)

        def take(name: str) -> None:
            self.controller.take_name = None
            self._on_trio(send.send_nowait, name)

        self._on_screen(partial(setattr, self.controller, "take_name", take))
        return await receive.receive()

    async def run(self, post: Post) -> None:
        self._post = post

    def show(self, view: View) -> None:
        self._ending = view.ending
        self._on_screen(partial(self.controller.show, view))

    def refuse(self, message: str) -> None:
        self._on_screen(partial(self.controller.ui.flash, message))

    def now_s(self) -> float:
        return time.monotonic()

    def act(self, action: Callable[[], None]) -> None:
        self.controller.ui.now_s = self.now_s()
        action()
        self._app.layout.focus(self._field if self.controller.takes_text else self._page)
        if self._closing and self._app.is_running and not self._app.is_done:
            self._app.exit()
        self._app.invalidate()

    def draw(self, columns: int, rows: int) -> list[Line]:
        controller, colours = self.controller, _COLOURS.get(self._depth, 256)
        controller.ui.now_s = self.now_s()
        lines = controller.draw(Room(columns, rows, colours, self._unicode))
        if not self._unicode:
            lines = [[span._replace(text=_in_ascii(span.text)) for span in line] for line in lines]
        if self._timer is not None:
            self._timer.cancel()
        if self._loop is not None and (delay_s := controller.wakes_in_s()) is not None:
            self._timer = self._loop.call_later(delay_s, self._app.invalidate)
        theme = controller.ui.taste.theme
        return [
            [Span(text, resolve(style, theme, colours), click) for text, style, click in line]
            for line in lines
        ]

    def _command(self, command: Command) -> None:
        if self._post is not None:
            self._post(command)

    def _on_trio(self, action: Callable[..., None], *args: object, **named: object) -> None:
        with contextlib.suppress(trio.RunFinishedError):
            self._token.run_sync_soon(self._errands.send_nowait, partial(action, *args, **named))

    async def _run_errands(self) -> None:
        """In a task, unlike in a callback, an error unwinds and restores the terminal."""
        async for errand in self._due:
            errand()

    def _on_screen(self, action: Callable[[], None]) -> None:
        # The loop is closed once the terminal has hung up.
        with contextlib.suppress(RuntimeError):
            if self._loop is not None:
                self._loop.call_soon_threadsafe(self.act, action)

    def _run(self, running: trio.Event) -> None:
        def fail(loop: asyncio.AbstractEventLoop, context: dict[str, BaseException]) -> None:
            if "exception" in context and self._app.is_running and not self._app.is_done:
                self._app.exit(exception=context["exception"])

        def started() -> None:
            self._loop = asyncio.get_running_loop()
            self._loop.set_exception_handler(fail)
            self._token.run_sync_soon(running.set)
            self._on_screen(lambda: None)

        with create_app_session(self._input, self._output):
            self._app = self._application()
            try:
                self._app.run(started, set_exception_handler=False, handle_sigint=False)
            except (EOFError, OSError) as error:
                if getattr(error, "filename", None):
                    raise
                # A hang-up that came with no signal: stop in the same way, and keep the seat.
                if not self._closing:
                    signal.raise_signal(signal.SIGTERM)
            finally:
                self._token.run_sync_soon(running.set)
                # prompt_toolkit leaves the screen as it is if the very first frame fails.
                with contextlib.suppress(OSError):
                    self._app.renderer.reset()

    def _application(self) -> Application[None]:
        bindings, controller, joiner = KeyBindings(), self.controller, SurrogatePairs()

        def press(name: str, event: KeyPressEvent) -> None:
            if key := name or joiner.whole(event.data):
                self.act(partial(controller.key, key))

        for name in _NAMED_KEYS:
            bindings.add(name, eager=True)(partial(press, name))
        for name in _EDITING_KEYS:
            bindings.add(name, filter=~has_focus(controller.ui.typed))(partial(press, name))
        for letter, name in _KEYPAD.items():
            bindings.add("escape", "O", letter)(partial(press, name))
        bindings.add("escape")(partial(press, "escape"))
        bindings.add("c-j")(partial(press, "enter"))
        bindings.add(Keys.Any)(partial(press, ""))
        bindings.add(Keys.BracketedPaste)(lambda e: self.act(partial(controller.paste, e.data)))
        bindings.add("c-l")(lambda event: event.app.renderer.clear())
        canvas = Canvas(
            self.draw,
            click=lambda action: self.act(partial(controller.do, action)),
            press=lambda key: self.act(partial(controller.key, key)),
        )
        # The page draws the field's text, so its own window takes no room.
        self._page, self._field = (
            Window(canvas),
            Window(BufferControl(controller.ui.typed), height=0),
        )
        app: Application[None] = Application(
            Layout(HSplit([self._page, self._field])),
            key_bindings=bindings,
            full_screen=True,
            mouse_support=True,
            color_depth=self._depth,
            include_default_pygments_style=False,
            max_render_postpone_time=None,
            # Only the main thread hears of a resize, so the size is polled.
            terminal_size_polling_interval=0.5,
        )
        app.ttimeoutlen = app.timeoutlen = _ESCAPE_S
        return app


def _takes_unicode(output: Output) -> bool:
    # A Windows console reports UTF-8, whatever its code page.
    return output.encoding().lower().startswith("utf") and not in_c_locale()


def _in_ascii(text: str) -> str:
    """Keeps the width, so that columns stay in line."""
    return "".join(c if c.isascii() else nearest_ascii(c) * width([Span(c)]) for c in text)
