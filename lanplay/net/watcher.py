"""Calls back when a socket can be read.

Waking a task for each frame costs more than decrypting it, so on Linux one task serves all sockets.
"""

import select
import socket
import sys
from collections.abc import Callable

import trio

# Takes the time. Gives False once it wants no more calls.
Reader = Callable[[float], bool]

# What comes in while we read is read too, but other tasks must get their turn.
_SWEEPS_PER_TURN = 3


class Watcher:
    """For any system: each socket wakes its own task."""

    async def run(self) -> None:
        """Must be running for as long as anyone watches."""

    async def watch(self, sock: socket.socket, read: Reader) -> None:
        """Until `read` gives False."""
        while True:
            await trio.lowlevel.wait_readable(sock)
            if not read(trio.current_time()):
                return


if sys.platform == "linux":

    class SharedWatcher(Watcher):
        def __init__(self) -> None:
            self._epoll = select.epoll()
            self._readers: dict[int, tuple[Reader, trio.Event]] = {}

        async def run(self) -> None:
            with self._epoll as epoll:
                while True:
                    await trio.lowlevel.wait_readable(epoll.fileno())
                    for _ in range(_SWEEPS_PER_TURN):
                        if not (ready := epoll.poll(0, len(self._readers) + 1)):
                            break
                        now = trio.current_time()
                        for number, _ in ready:
                            if not self._readers[number][0](now):
                                self._release(number)

        async def watch(self, sock: socket.socket, read: Reader) -> None:
            await trio.lowlevel.checkpoint_if_cancelled()
            number, released = sock.fileno(), trio.Event()
            self._epoll.register(number, select.EPOLLIN)
            self._readers[number] = read, released
            try:
                await released.wait()
            finally:
                if not released.is_set():
                    self._release(number)

        def _release(self, number: int) -> None:
            self._readers.pop(number)[1].set()
            if not self._epoll.closed:
                self._epoll.unregister(number)

else:
    SharedWatcher = Watcher
