"""Typed lines for plain mode, with the echo and the type-ahead under our control.

A pick is secret, so it must not appear on the screen as it is typed, and keys typed for an earlier
question must not answer the next. On Linux and macOS the terminal edits each line, and we only
switch its echo and flush its queue. On Windows we read single keys, and edit the line ourselves.
"""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import trio

from lanplay.ui.escapes import Splitter, without_sequences
from lanplay.ui.key_codes import is_text, key_of
from lanplay.ui.output import is_terminal
from lanplay.ui.stdin import MAX_LINE_BYTES, STDIN, read_lines

if TYPE_CHECKING:
    from prompt_toolkit.input import Input

# Ctrl-D, after which a terminal can still be read.
END_OF_INPUT = "\x04"
_POLL_S = 0.02
# Enough for the paths of a few hundred dropped photos.
_MAX_LINE_CHARS = 60_000
# The place of the flags that include ECHO, in what `termios.tcgetattr` gives.
_LOCAL_MODES = 3
_BACKSPACES = ("\b", "\x7f")

Write = Callable[[str], object]


class LineEditor:
    """A Windows console keeps the echo that a read began with, so there we edit lines ourselves."""

    def __init__(self, write: Write) -> None:
        self.echoes = True
        self.line = ""
        self._write = write
        self._splitter = Splitter()

    def poll(self, console: "Input", take: Callable[[str], None]) -> None:
        now_s = time.monotonic()
        presses = console.read_keys()
        is_a_pause = not presses
        if is_a_pause:
            presses = console.flush_keys()
        # A Windows console's mouse events are the only ones whose data isn't what was typed.
        text = "".join(press.data for press in presses if press.key != "<windows-mouse-event>")
        for piece in self._splitter.feed(text.replace("\r\n", "\r"), now_s):
            self._edit(key_of(piece), take)
        if is_a_pause:
            # Esc means nothing here, but mustn't take the next key with it.
            self._splitter.pause(now_s)

    def _edit(self, key: str, take: Callable[[str], None]) -> None:
        is_typed = is_text(key) or key == "\t"
        if key in ("\r", "\n"):
            line = self.line
            self.line = ""
            self._echo("\n")
            take(line)
        elif key in _BACKSPACES and self.line:
            self.line = self.line[:-1]
            self._echo("\b \b")
        elif is_typed and len(self.line) < _MAX_LINE_CHARS:
            self.line += key
            self._echo(key)

    def _echo(self, text: str) -> None:
        if self.echoes:
            self._write(text)


class Keyboard:
    """Reads lines, and keeps the terminal from showing them while they may be picks."""

    def __init__(
        self, defer: Callable[[Write], Write], is_a_card: Callable[[str], bool] = lambda text: False
    ) -> None:
        """`defer` wraps a write so that it can't block.

        `is_a_card` tells whether a half-typed line is a card. `forget` keeps such a line, since the
        rest of it could otherwise be taken for a pick.
        """
        self._is_a_card = is_a_card
        # The start of the next line, if it has been taken out of the terminal's queue.
        self._begun = b""
        self.is_terminal = is_terminal(sys.stdin)
        self._editor = LineEditor(defer(lambda text: print(text, end="", flush=True)))

    async def read(self, take: Callable[[str], None]) -> None:
        """Returns at the end of a pipe or a file, or when the terminal has hung up."""
        if sys.platform == "win32" and self.is_terminal:
            await self._read_keys(take)
        else:
            await self._read_lines(take)

    async def _read_keys(self, take: Callable[[str], None]) -> None:
        from prompt_toolkit.input import create_input

        console = create_input()
        while True:
            self._editor.poll(console, take)
            await trio.sleep(_POLL_S)

    async def _read_lines(self, take: Callable[[str], None]) -> None:
        # A pipe names no encoding. Git Bash sends UTF-8, whatever Python expects on Windows.
        encoding = "utf-8-sig"
        if self.is_terminal:
            encoding = sys.stdin.encoding

        def take_bytes(line: bytes | None) -> None:
            begun = self._begun
            self._begun = b""
            if line is not None:
                take(without_sequences((begun + line).decode(encoding, "replace")))

        while True:
            await read_lines(take_bytes)
            # After Ctrl-D a terminal is still there. One that has hung up is not.
            was_ctrl_d = self.is_terminal and is_terminal(sys.stdin)
            if not was_ctrl_d:
                return
            take(END_OF_INPUT)
            await trio.sleep(_POLL_S)

    def echo(self, on: bool) -> None:
        if on == self._editor.echoes:
            return
        self._editor.echoes = on
        # A half-typed pick must not be shown once the echo is back.
        self.forget()
        self._set_echo()

    async def keep_echo(self) -> None:
        """Sets the echo again after each Ctrl-Z and `fg`, since the shell switches it on."""
        if sys.platform != "win32":
            with trio.open_signal_receiver(signal.SIGCONT) as signals:
                async for _ in signals:
                    self._set_echo()

    def _set_echo(self) -> None:
        if sys.platform != "win32" and self.is_terminal:
            import termios

            with contextlib.suppress(termios.error):
                modes = termios.tcgetattr(STDIN)
                if self._editor.echoes:
                    modes[_LOCAL_MODES] |= termios.ECHO
                else:
                    modes[_LOCAL_MODES] &= ~termios.ECHO
                # Any other moment than now waits for the output, which Ctrl-S may have stopped.
                termios.tcsetattr(STDIN, termios.TCSANOW, modes)

    def has_half_a_line(self) -> bool:
        """Whether some text waits for its Enter, as the last line of a paste mostly does."""
        self._take_in_the_half_line()
        return bool(self._begun or self._editor.line)

    def forget(self) -> None:
        """Drops keys that were typed for whatever came before."""
        self._take_in_the_half_line()
        _, _, last_line = self._begun.rpartition(b"\n")
        self._begun = b""
        if last_line and self._is_a_card(last_line.decode(sys.stdin.encoding, "replace")):
            self._begun = last_line
        if self._editor.line and not self._is_a_card(self._editor.line):
            self._editor.line = ""

    def _take_in_the_half_line(self) -> None:
        """Moves the text that has had no Enter yet from the terminal's queue to `_begun`."""
        if sys.platform != "win32" and self.is_terminal:
            import select
            import termios

            with contextlib.suppress(termios.error, OSError):
                # The terminal gives up such text only while it isn't editing lines.
                modes = termios.tcgetattr(STDIN)
                unedited = modes.copy()
                unedited[_LOCAL_MODES] &= ~termios.ICANON
                termios.tcsetattr(STDIN, termios.TCSANOW, unedited)
                try:
                    readable, _, _ = select.select([STDIN], [], [], 0)
                    if readable:
                        self._begun += os.read(STDIN, MAX_LINE_BYTES)
                finally:
                    termios.tcsetattr(STDIN, termios.TCSANOW, modes)
