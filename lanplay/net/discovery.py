"""Runs mDNS in a thread with its own asyncio loop, and brings what it hears to trio."""

import contextlib
import errno
import itertools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import trio

from lanplay.net import limits
from lanplay.net.addresses import Reach
from lanplay.net.adverts import Advert
from lanplay.net.pacing import Bell, log

if TYPE_CHECKING:
    import asyncio

    from lanplay.net.mdns import Responder

_ASKS_AT_START = 3
_STOP_S = 1.0


class Plan(NamedTuple):
    reach: Reach
    port: int


class Discovery:
    """With no key, it only listens. The two threads share nothing that is changed in place."""

    def __init__(
        self,
        key: bytes | None,
        found: Callable[[list[Advert]], None],
        changed: Callable[[], None],
    ) -> None:
        self.problem: str | None = None
        self._key = key
        self._found = found
        self._changed = changed
        self._plan: Plan | None = None
        self._seeking = True
        self._stopping = False
        self._wake_thread: Callable[[], object] = lambda: None
        self._news = Bell()
        self._inbox: dict[bytes, Advert] = {}
        self._inbox_lock = threading.Lock()

    def steer(self, plan: Plan | None, *, seeking: bool) -> None:
        """While `seeking` someone, we announce ourselves every second."""
        urgent = plan != self._plan or (seeking and not self._seeking)
        self._plan, self._seeking = plan, seeking
        if urgent:
            self._wake()

    async def run(self) -> None:
        self._trio = trio.lowlevel.current_trio_token()
        stopped = trio.Event()
        threading.Thread(target=self._thread, args=(stopped,), name="mdns", daemon=True).start()
        try:
            while True:
                await self._news.wait()
                with self._inbox_lock:
                    adverts, self._inbox = list(self._inbox.values()), {}
                self._found(adverts)
                self._changed()
        finally:
            self._stopping = True
            self._wake()
            with trio.move_on_after(_STOP_S, shield=True):
                await stopped.wait()

    def _wake(self) -> None:
        with contextlib.suppress(RuntimeError):  # The thread's loop has closed.
            self._wake_thread()

    # All that follows runs in the thread, which also bears the cost of the imports.

    def _thread(self, stopped: trio.Event) -> None:
        try:
            import asyncio

            # The default loop on Windows stops reading a UDP socket after some errors.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.get_loop().set_exception_handler(_log_loop_error)
                runner.run(self._serve())
        except Exception as error:  # A traceback would land on the game's screen.
            log("discovery stopped: %r", error)
            self._report(_describe(error))
        finally:
            self._tell_trio(stopped.set)

    async def _serve(self) -> None:
        import asyncio

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake_thread = lambda: loop.call_soon_threadsafe(woken.set)
        while not self._stopping:
            plan = self._plan
            async with contextlib.AsyncExitStack() as cleanup:
                responders, complete = await self._open(plan, cleanup) if plan else ([], True)
                for round_ in itertools.count():
                    if self._stopping or self._plan != plan:
                        break
                    # Whatever failed to open is tried again, but not so often as to disturb.
                    if not complete and round_ > (10 if responders else 0):
                        break
                    starting = round_ < _ASKS_AT_START
                    for responder in responders:
                        responder.announce()
                        if starting:
                            responder.ask()
                    eager = starting or self._seeking
                    wait_s = limits.SEEKING_ANNOUNCE_S if eager else limits.SETTLED_ANNOUNCE_S
                    timer = loop.call_later(wait_s, woken.set)
                    await woken.wait()
                    woken.clear()
                    timer.cancel()

    async def _open(
        self, plan: Plan, cleanup: contextlib.AsyncExitStack
    ) -> tuple[list["Responder"], bool]:
        """The responders that could be opened, and whether that is all of them."""
        from lanplay.net import mdns

        service = mdns.service_for(self._key, plan.port, plan.reach) if self._key else None
        responders, errors = [], []
        for ip_version in sorted({local.ip.version for local in plan.reach.locals}):
            try:
                responder = mdns.Responder(plan.reach, ip_version, service, self._post)
                cleanup.push_async_callback(responder.close)
                await responder.start()
                responders.append(responder)
            except Exception as error:  # zeroconf has several types of its own.
                log("no mDNS over IPv%d: %r", ip_version, error)
                errors.append(error)
        # Few networks carry only IPv6, so its failure alone is not worth a player's attention.
        has_ipv4 = any(responder.ip_version == 4 for responder in responders)
        self._report(_describe(errors[0]) if errors and not has_ipv4 else None)
        return responders, not errors

    def _post(self, advert: Advert) -> None:
        with self._inbox_lock:
            if len(self._inbox) < limits.MAX_PEERS:
                self._inbox[advert.key] = advert
        self._tell_trio(self._news.ring)

    def _report(self, problem: str | None) -> None:
        if problem != self.problem:
            self.problem = problem
            self._tell_trio(self._news.ring)

    def _tell_trio(self, call: Callable[[], None]) -> None:
        with contextlib.suppress(trio.RunFinishedError):
            self._trio.run_sync_soon(call, idempotent=True)


def _log_loop_error(_loop: "asyncio.AbstractEventLoop", context: dict[str, object]) -> None:
    log("in zeroconf: %.200r", context.get("exception") or context["message"])


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
        cause = "Another program holds port 5353"
    else:
        cause = f"Multicast DNS failed ({error})"
    return f"{cause}, so friends may not be found by themselves. Join by address instead."
