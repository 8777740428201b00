"""Printing that can't hold up the game.

Ctrl-S, or a click in a Windows console, blocks a write for as long as the player likes, and
heartbeats must go on meanwhile. So the face only queues its writes, and each is then made in a
thread, in order.
"""

import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import partial

import trio

from lanplay.ui.output import check_output

_MOST_WAITING = 10_000

Job = Callable[[], object]


class Printer:
    """A queue of writes. If very much is waiting, the oldest is dropped.

    Output that is lost, as on a full disk, raises LanplayError: nobody can play without it.
    """

    def __init__(self) -> None:
        self._waiting: deque[Job] = deque(maxlen=_MOST_WAITING)
        self._wake_up = trio.Event()
        self._is_closing = False

    def defer(self, job: Job) -> None:
        self._waiting.append(job)
        self._wake_up.set()

    def deferring(self, write: Callable[[str], object]) -> Callable[[str], None]:
        """A stand-in for `write`, which queues the call and returns at once."""

        def write_later(text: str) -> None:
            self.defer(partial(write, text))

        return write_later

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Ends only when all has been printed, such as the game's ending, even after a signal."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._work)
            try:
                yield
            finally:
                self._is_closing = True
                self._wake_up.set()

    async def _work(self) -> None:
        with trio.CancelScope(shield=True):
            while self._waiting or not self._is_closing:
                if self._waiting:
                    job = self._waiting.popleft()
                    await trio.to_thread.run_sync(_run_and_check, job)
                else:
                    await self._wake_up.wait()
                    self._wake_up = trio.Event()


def _run_and_check(job: Job) -> None:
    job()
    check_output()
