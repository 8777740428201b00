"""Listens for browsers, and keeps them from crowding out each other or the table.

A game's heartbeats share the thread and the Wi-Fi with these downloads. So the disk is read in
other threads, requests are taken at a bounded rate, and the downloads together have only a few
bytes on the way. Left alone, TCP fills whatever queue the access point has, and every heartbeat
would wait behind that, or be dropped.
"""

import socket
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus

import h11
import trio

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.net.addresses import IP, Endpoint, Reach, check_port, parse_interface, parse_ip, url_of
from lanplay.net.interfaces import scan_without_blocking
from lanplay.net.limits import SCAN_S
from lanplay.net.listening import listen_on_first_free, port_of
from lanplay.net.pacing import Budget, log
from lanplay.net.status import interface_problem, port_problem
from lanplay.net.web import limits, site
from lanplay.net.web.content import Content
from lanplay.net.web.exchange import FAILURES, Exchange


@dataclass(eq=False)
class _Caller:
    """One connection, and the way to end it."""

    ip: IP
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    is_downloading: bool = False


class Server:
    """Use it from the trio thread. `changed` is called when what it tells of may have changed."""

    def __init__(
        self, content: Content, interface: str | None, port: int | None, changed: Callable[[], None]
    ) -> None:
        check_port(port)
        # How many downloads have come to the end of their file.
        self.downloaded = 0
        self._content = content
        self._only = parse_interface(interface)
        self._asked_port = port
        self._changed = changed
        self._port = 0
        self._reach = Reach(())
        self._callers: list[_Caller] = []
        self._requests = Budget(limits.REQUESTS_PER_S, limits.REQUEST_BURST)
        self._listening = trio.CancelScope()

    @property
    def url(self) -> str | None:
        """None once it has stopped listening, or if no browser could reach it."""
        if self._listening.cancel_called:
            return None
        return self._reach.url(self._port)

    @property
    def downloading(self) -> int:
        return sum(caller.is_downloading for caller in self._callers)

    @property
    def problems(self) -> tuple[str, ...]:
        found = [interface_problem(self._reach), port_problem(self._asked_port, self._port)]
        if self._reach.locals and self._reach.url(self._port) is None:
            found.append(
                tr("A browser can open none of this laptop's addresses. Connect to the Wi-Fi.")
            )
        return tuple(filter(None, found))

    async def listen(self) -> list[trio.SocketListener]:
        """Raises LanplayError."""
        self._reach = await scan_without_blocking(self._only)
        if not self._reach.locals:
            raise LanplayError(interface_problem(self._reach))
        ports: tuple[int, ...] = limits.PORTS
        if self._asked_port is not None:
            ports = (self._asked_port, *ports)
        try:
            listeners = await listen_on_first_free(ports, self._reach)
        except OSError as error:
            raise LanplayError(
                tr(
                    "lanplay can't take connections ({cause}). Run: lanplay doctor",
                    cause=cause(error),
                )
            ) from None
        self._port = port_of(listeners[0])
        log("serving packages on port %d", self._port)
        return listeners

    async def serve(self, listeners: list[trio.SocketListener]) -> None:
        """Until cancelled, or until the last download after `wind_down`. Closes the listeners."""
        async with trio.open_nursery() as callers:
            with self._listening:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._follow_addresses)
                    await trio.serve_listeners(self._receive, listeners, handler_nursery=callers)

    def wind_down(self) -> None:
        """Stops listening, but lets the downloads that are under way finish."""
        self._listening.cancel()
        for caller in self._callers:
            if not caller.is_downloading:
                caller.scope.cancel()
        self._changed()

    async def _follow_addresses(self) -> None:
        while True:
            await trio.sleep(SCAN_S)
            self._reach = await scan_without_blocking(self._only)
            self._changed()

    async def _receive(self, stream: trio.SocketStream) -> None:
        """A handler for `trio.serve_listeners`, which closes the stream when it returns."""
        try:
            ip = parse_ip(stream.socket.getpeername()[0])
            if self._welcomes(ip):
                await self._attend(_Caller(ip), stream)
        except FAILURES as error:
            log("a browser's connection failed: %s", type(error).__name__)

    def _welcomes(self, ip: IP) -> bool:
        """With IPv6, the whole internet may be able to reach this port."""
        is_nearby = ip.is_loopback or self._reach.believes(ip)
        return is_nearby and not self._listening.cancel_called

    async def _attend(self, caller: _Caller, stream: trio.SocketStream) -> None:
        self._make_room()
        self._callers.append(caller)
        try:
            with caller.scope:
                exchange = Exchange(stream)
                await self._answer(caller, exchange, stream)
                await exchange.take_leave()
        finally:
            if caller in self._callers:
                self._callers.remove(caller)
            if caller.is_downloading:
                self._changed()

    def _make_room(self) -> None:
        """From the most crowded address, drops the oldest caller that isn't downloading."""
        if len(self._callers) < limits.MAX_CONNECTIONS:
            return
        idle = [caller for caller in self._callers if not caller.is_downloading]
        crowd = Counter(caller.ip for caller in idle)
        dropped = max(idle, key=lambda caller: crowd[caller.ip])
        self._callers.remove(dropped)
        dropped.scope.cancel()

    async def _answer(self, caller: _Caller, exchange: Exchange, stream: trio.SocketStream) -> None:
        host, port, *_ = stream.socket.getsockname()
        url = url_of(Endpoint(parse_ip(host), port))
        pace = partial(self._share_the_link, stream)
        try:
            environ = await exchange.receive()
        except h11.RemoteProtocolError as error:
            await exchange.send(site.not_understood(error.error_status_hint, url), True, pace)
            return
        while not self._requests.allows(trio.current_time()):
            await trio.sleep(limits.REQUEST_WAIT_S)

        with await trio.to_thread.run_sync(site.respond, environ, self._content, url) as response:
            if not site.is_download(environ, response):
                is_head = environ["REQUEST_METHOD"] == "HEAD"
                is_cached = response.status_code == HTTPStatus.NOT_MODIFIED
                await exchange.send(response, not (is_head or is_cached), pace)
            elif self._has_room_for(caller):
                caller.is_downloading = True
                self._changed()
                await exchange.send(response, True, pace)
                if site.reaches_the_end(response):
                    self.downloaded += 1
            else:
                await exchange.send(site.too_busy(environ), True, pace)

    def _has_room_for(self, caller: _Caller) -> bool:
        ips = [each.ip for each in self._callers if each.is_downloading]
        has_its_share = ips.count(caller.ip) >= limits.MAX_DOWNLOADS_PER_ADDRESS
        return len(ips) < limits.MAX_DOWNLOADS and not has_its_share

    def _share_the_link(self, stream: trio.SocketStream) -> None:
        """TCP has no more on the way than the socket's buffer holds."""
        share = limits.IN_FLIGHT_BYTES // max(self.downloading, 1)
        size = max(share, limits.LEAST_IN_FLIGHT_BYTES)
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, size)
