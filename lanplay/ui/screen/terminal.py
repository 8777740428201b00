"""Puts the controller on a terminal.

The session runs on trio. prompt_toolkit needs asyncio, so it gets a thread of its own, and the
controller is touched only there. Work crosses between the two in one way for each direction:
`_on_screen` carries views and messages to prompt_toolkit's thread, and `_on_trio` carries commands
and preferences back. However the program ends, that thread is waited for, since it is what
restores the terminal.
"""

import asyncio
import contextlib
import logging
import math
import signal
import time
from collections.abc import AsyncIterator, Callable
from functools import partial

import trio
from prompt_toolkit.application import Application, create_app_session
from prompt_toolkit.input import Input, create_input
from prompt_toolkit.layout import BufferControl, HSplit, Layout, Window
from prompt_toolkit.output import Output, create_output

from lanplay.session.commands import Command
from lanplay.session.runtime import Post
from lanplay.session.view import Ending, View
from lanplay.ui.escapes import PAUSE_S
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.output import say
from lanplay.ui.screen.abilities import colour_count, colour_depth, in_ascii, takes_unicode
from lanplay.ui.screen.bindings import key_bindings
from lanplay.ui.screen.canvas import Canvas
from lanplay.ui.screen.cells import Line, Span
from lanplay.ui.screen.controller import Controller
from lanplay.ui.screen.key_input import KeyInput
from lanplay.ui.screen.page import Room, Ui, do_nothing
from lanplay.ui.screen.palette import resolve
from lanplay.ui.screen.pixels.projector import Projector
from lanplay.ui.wording.ending import describe_ending, outcome

_LOOK_AGAIN_S = 0.01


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
    pause_s = PAUSE_S
    # How long after a question to the terminal we stay for its answer.
    answer_s = 0.5

    def __init__(
        self, taste: Taste, remember: Callable[..., None], source: Input, output: Output
    ) -> None:
        self._input = KeyInput(source, self.now_s, lambda: self.controller.takes_text, self._hear)
        self._output = output
        self._post: Post | None = None
        self._token = trio.lowlevel.current_trio_token()
        self._errand_sender, self._errand_receiver = trio.open_memory_channel[Callable[[], None]](
            math.inf
        )
        self._ending: Ending | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._closing = False
        self._depth = colour_depth(output)
        self._unicode = takes_unicode(output)
        ui = Ui(
            post=partial(self._on_trio, self._command),
            remember=partial(self._on_trio, remember),
            taste=taste,
        )
        self.controller = Controller(ui, output.bell)
        self._projector = Projector(ui, output, colour_count(self._depth))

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
                self._on_screen(do_nothing)
                nursery.cancel_scope.cancel()
        if self._ending is not None:
            say("\n".join([outcome(self._ending), *describe_ending(self._ending)]))

    async def ask_name(self) -> str:
        send, receive = trio.open_memory_channel[str](1)

        def take(name: str) -> None:
            self.controller.take_name = None
            self._on_trio(send.send_nowait, name)

        def ask() -> None:
            self.controller.take_name = take

        self._on_screen(ask)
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
        """Does something on prompt_toolkit's thread, and then brings the screen up to date."""
        self.controller.ui.now_s = self.now_s()
        action()
        if self.controller.takes_text:
            self._app.layout.focus(self._field)
        else:
            self._app.layout.focus(self._page)
        if self._closing:
            self._exit_once_answered()
        self._app.invalidate()

    def draw(self, columns: int, rows: int) -> list[Line]:
        self.controller.ui.now_s = self.now_s()
        cell = self._projector.cell
        room = Room(columns, rows, colour_count(self._depth), self._unicode, cell=cell)
        lines = self.controller.draw(room)
        self._projector.before_the_text(self._app, lines)
        self._set_timer()
        theme = self.controller.ui.taste.theme
        return [_for_the_terminal(line, room, theme) for line in lines]

    def _set_timer(self) -> None:
        """Asks for the next frame that no key or view will bring, as in a countdown."""
        if self._timer is not None:
            self._timer.cancel()
        delay_s = self.controller.wakes_in_s()
        if self._loop is not None and delay_s is not None:
            self._timer = self._loop.call_later(delay_s, self._app.invalidate)

    def _hear(self, sequence: str) -> None:
        self._projector.hear(self._app, sequence)

    def _exit_once_answered(self) -> None:
        if self._projector.expects_an_answer(self.answer_s):
            asyncio.get_running_loop().call_later(_LOOK_AGAIN_S, self._exit_once_answered)
        elif self._can_exit():
            self._app.exit()

    def _can_exit(self) -> bool:
        return self._app.is_running and not self._app.is_done

    def _command(self, command: Command) -> None:
        if self._post is not None:
            self._post(command)

    def _on_trio(self, action: Callable[..., None], *args: object, **named: object) -> None:
        errand = partial(action, *args, **named)
        with contextlib.suppress(trio.RunFinishedError):
            self._token.run_sync_soon(self._errand_sender.send_nowait, errand)

    async def _run_errands(self) -> None:
        """Runs what `_on_trio` was given.

        It is a task, and no callback, so that an error unwinds and restores the terminal.
        """
        async for errand in self._errand_receiver:
            errand()

    def _on_screen(self, action: Callable[[], None]) -> None:
        # The loop is closed once the terminal has hung up.
        with contextlib.suppress(RuntimeError):
            if self._loop is not None:
                self._loop.call_soon_threadsafe(self.act, action)

    def _run(self, running: trio.Event) -> None:
        def fail(loop: asyncio.AbstractEventLoop, context: dict[str, BaseException]) -> None:
            if "exception" in context and self._can_exit():
                self._app.exit(exception=context["exception"])

        def started() -> None:
            self._loop = asyncio.get_running_loop()
            self._loop.set_exception_handler(fail)
            self._token.run_sync_soon(running.set)
            self._on_screen(do_nothing)

        with create_app_session(self._input, self._output):
            self._app = self._application()
            try:
                self._app.run(started, set_exception_handler=False, handle_sigint=False)
            except (EOFError, OSError) as error:
                is_about_a_file = bool(getattr(error, "filename", None))
                if is_about_a_file:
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
        controller = self.controller

        def press(key: str) -> None:
            self.act(partial(controller.key, key))

        def click(action: Callable[[], None]) -> None:
            self.act(partial(controller.do, action))

        def paste(text: str) -> None:
            self.act(partial(controller.paste, text))

        self._page = Window(Canvas(self.draw, click, press))
        # The page draws the field's text, so its own window takes no room.
        self._field = Window(BufferControl(controller.ui.typed), height=0)
        app: Application[None] = Application(
            Layout(HSplit([self._page, self._field])),
            key_bindings=key_bindings(press, paste, controller.ui.typed),
            full_screen=True,
            mouse_support=True,
            color_depth=self._depth,
            include_default_pygments_style=False,
            max_render_postpone_time=None,
            before_render=self._projector.before_a_frame,
            after_render=self._projector.after_the_text,
            # Only the main thread hears of a resize, so the size is polled.
            terminal_size_polling_interval=0.5,
        )
        app.ttimeoutlen = self.pause_s
        app.timeoutlen = self.pause_s
        return app


def _for_the_terminal(line: Line, room: Room, theme: str | None) -> Line:
    """The line in the characters and the colours that this terminal has."""
    spans = []
    for span in line:
        text = span.text
        if not room.unicode:
            text = in_ascii(text)
        style = resolve(span.style, theme, room.colours)
        spans.append(Span(text, style, span.click))
    return spans
