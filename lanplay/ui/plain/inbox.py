"""Typed lines that wait for the face, and the lines of a paste gathered into one.

A terminal doesn't mark a paste here, so a pasted list looks like many lines typed very fast. It is
told from typing by the pause after it.
"""

import contextlib
import signal
from collections.abc import AsyncIterator, Callable

import trio

from lanplay.ui.card_lists import MAX_LISTED_CARDS, lines_of
from lanplay.ui.escapes import PAUSE_S
from lanplay.ui.plain.keyboard import Keyboard
from lanplay.ui.wording.lobby import adding_a_list

# A pasted list may come all at once, with blank lines in it.
_MOST_LINES_WAITING = 4 * MAX_LISTED_CARDS


class Inbox:
    """Gives each line in turn, until the input ends. While it is full, new lines are dropped."""

    def __init__(self, keyboard: Keyboard, write: Callable[[str], None]) -> None:
        self._keyboard = keyboard
        self._write = write
        self._send_line, self._lines = trio.open_memory_channel[str](_MOST_LINES_WAITING)

    def __aiter__(self) -> AsyncIterator[str]:
        return self._lines

    async def listen(self) -> None:
        await self._keyboard.read(self._queue)
        if self._keyboard.is_terminal:
            # A hang-up, whose signal may never come. Unlike leaving, it keeps the seat.
            signal.raise_signal(signal.SIGTERM)
        else:
            self._send_line.close()

    async def with_the_rest_of_a_paste(self, first: str) -> str:
        """This line and those that follow it at once, which are more cards and not commands."""
        lines = [first, *await self._lines_until_a_pause()]
        if self._keyboard.has_half_a_line():
            cards_so_far = len(lines_of("\n".join(lines)))
            self._write(adding_a_list(cards_so_far + 1))
            lines.append(await self._lines.receive())
        return "\n".join(lines)

    def _queue(self, line: str) -> None:
        with contextlib.suppress(trio.WouldBlock):
            self._send_line.send_nowait(line.strip())

    async def _lines_until_a_pause(self) -> list[str]:
        lines: list[str] = []
        while True:
            with trio.move_on_after(PAUSE_S) as pause:
                line = await self._lines.receive()
            if pause.cancelled_caught:
                return lines
            # What is kept of a longer list is enough to refuse it by.
            if line and len(lines) <= MAX_LISTED_CARDS:
                lines.append(line)
