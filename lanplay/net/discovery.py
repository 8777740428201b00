"""Runs mDNS in a thread with its own asyncio loop, and brings what it hears to trio."""

import contextlib
import errno
import math
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import trio

from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.net import limits
from lanplay.net.addresses import Local, Reach
from lanplay.net.adverts import Advert
from lanplay.net.pacing import Bell, log

if TYPE_CHECKING:
    import asyncio

    from lanplay.net.mdns import Station

_RETRY_S = 1.0
_PARTIAL_RETRY_S = 60.0
_STOP_S = 1.0


class Plan(NamedTuple):
    """Where to run mDNS, and which port to advertise."""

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
        self._failure: Exception | None = None
        self._key = key
        self._found = found
        self._changed = changed
        self._plan: Plan | None = None
        self._seeking = True
        self._stopping = self._flooded = False
        self._wake_thread: Callable[[], object] = lambda: None
        self._news = Bell()
        self._inbox: dict[str, Advert] = {}
        self._inbox_lock = threading.Lock()

    @property
    def problem(self) -> str | None:
        failure = self._failure  # Read once, since the thread may change it.
        return _describe(failure) if failure else None

    def steer(self, plan: Plan | None, *, seeking: bool) -> None:
        """While `seeking` someone, we ask more often."""
        if (plan, seeking) != (self._plan, self._seeking):
            self._plan, self._seeking = plan, seeking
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
            self._report(error)
        finally:
            self._tell_trio(stopped.set)

    async def _serve(self) -> None:
        import asyncio

        loop, self._woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake_thread = lambda: loop.call_soon_threadsafe(self._woken.set)
        while not self._stopping:
            plan, self._flooded = self._plan, False
            stations, complete = await self._open(plan) if plan else ([], True)
            try:
                await self._keep_asking(plan, stations, complete)
            finally:
                await asyncio.gather(*(station.close() for station in stations))

    async def _keep_asking(
        self, plan: Plan | None, stations: list["Station"], complete: bool
    ) -> None:
        """Returns when the stations must be opened anew, which also empties their caches."""
        import asyncio

        from lanplay.net.mdns import Browser

        browsers = [station for station in stations if isinstance(station, Browser)]
        opened_s = asked_s = time.monotonic()
        # Whatever failed to open is tried again, but not so often as to disturb the rest.
        retry_s = math.inf if complete else _PARTIAL_RETRY_S if stations else _RETRY_S
        while not self._stopping and self._plan == plan:
            open_for_s = time.monotonic() - opened_s
            if open_for_s >= (_RETRY_S if self._flooded else retry_s):
                return
            gap_s = limits.SEEKING_ASK_S if self._seeking else limits.SETTLED_ASK_S
            if time.monotonic() - asked_s >= gap_s:
                asked_s = time.monotonic()
                await asyncio.gather(*(browser.ask() for browser in browsers))
            due_s = min(asked_s + gap_s, opened_s + (_RETRY_S if self._flooded else retry_s))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), due_s - time.monotonic())
            self._woken.clear()

    async def _open(self, plan: Plan) -> tuple[list["Station"], bool]:
        """The stations that could be opened, and whether that is all of them."""
        from lanplay.net import mdns

        stations, usable = list[mdns.Station](), list[Local]()
        errors: dict[int, Exception] = {}
        for locals_ in plan.reach.adapters():
            service = mdns.service_for(self._key, plan.port, locals_) if self._key else None
            for via in mdns.best_of_each_version(locals_):
                with _noting_failure(errors, via):
                    mdns.check_can_join(via)
                    if service is not None:
                        stations.append(mdns.Station([via], self._note_flood))
                        await stations[-1].advertise(service)
                    usable.append(via)
        for vias in mdns.browsing_groups(usable):
            with _noting_failure(errors, vias[0]):
                stations.append(mdns.Browser(vias, self._note_flood, self._post))
        # Few networks carry only IPv6, so its failure alone is not worth a player's attention.
        error = errors.get(4) or (None if stations else errors.get(6))
        self._report(error)
        return stations, not errors

    def _note_flood(self) -> None:
        self._flooded = True
        self._woken.set()

    def _post(self, advert: Advert) -> None:
        with self._inbox_lock:
            if len(self._inbox) < limits.MAX_PEERS:
                self._inbox[advert.instance] = advert
        self._tell_trio(self._news.ring)

    def _report(self, failure: Exception | None) -> None:
        if repr(failure) != repr(self._failure):
            self._failure = failure
            self._tell_trio(self._news.ring)

    def _tell_trio(self, call: Callable[[], None]) -> None:
        with contextlib.suppress(trio.RunFinishedError):
            self._trio.run_sync_soon(call, idempotent=True)


@contextlib.contextmanager
def _noting_failure(errors: dict[int, Exception], via: Local) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zeroconf has several types of its own.
        log("no mDNS from %s: %r", via.ip, error)
        if not via.virtual:
            errors.setdefault(via.ip.version, error)


def _log_loop_error(_loop: "asyncio.AbstractEventLoop", context: dict[str, object]) -> None:
    log("in zeroconf: %.200r", context.get("exception") or context["message"])


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
        return tr(
            "Another program holds port 5353, so friends may not be found by themselves. "
            "Join by address instead."
        )
    return tr(
        "Multicast DNS failed ({cause}), so friends may not be found by themselves. "
        "Join by address instead.",
        cause=cause(error) if isinstance(error, OSError) else str(error),
    )
