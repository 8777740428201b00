"""Printing that can't hold up the game."""

import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import partial

import trio

from lanplay.ui.output import check_output

_MOST_WAITING = 10_000


class Printer:
    """Runs each write in a thread, in order.

    Ctrl-S, or a click in a Windows console, blocks a write for as long as the player likes, and
    heartbeats must go on meanwhile. If very much is waiting, the oldest is dropped. Output that is
    lost, as on a full disk, raises LanplayError: nobody can play without it.
    """

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], object]] = deque(maxlen=_MOST_WAITING)
        self._news, self._closing = trio.Event(), False

    def deferring(self, write: Callable[[str], object]) -> Callable[[str], None]:
        def defer(text: str) -> None:
            self._waiting.append(partial(write, text))
            self._news.set()

        return defer

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Ends only when all has been printed, such as the game's ending, even after a signal."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._work)
            try:
                yield
            finally:
                self._closing = True
                self._news.set()

    async def _work(self) -> None:
        with trio.CancelScope(shield=True):
            while self._waiting or not self._closing:
                if self._waiting:
                    await trio.to_thread.run_sync(_print, self._waiting.popleft())
                else:
                    await self._news.wait()
                    self._news = trio.Event()


def _print(write: Callable[[], object]) -> None:
    write()
    check_output()
