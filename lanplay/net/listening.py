"""The listening port, and a bounded waiting room for connections that have proved nothing yet."""

import errno
import socket
import sys
from collections import Counter
from dataclasses import dataclass, field

import trio

from lanplay.net import limits
from lanplay.net.addresses import Reach
from lanplay.net.channel import Channel, close_socket
from lanplay.net.handshake import Greeter
from lanplay.net.interfaces import SocketAddress, family_of, socket_address
from lanplay.net.pacing import Budget, log

_BACKLOG = 512
_ACCEPT_RETRY_S = 0.05


def candidate_ports(wanted: int, key: bytes) -> tuple[int, ...]:
    """The first fallback comes from the key, so that friends find it again after a restart."""
    spare = limits.DEFAULT_PORT + 1 + int.from_bytes(key[:2]) % 4096
    # The system picks a port that is free for IPv4, which may still be taken for IPv6.
    return (wanted, spare, 0, 0) if wanted else (0, 0)


def listen_on_first_free(ports: tuple[int, ...], reach: Reach) -> list[socket.socket]:
    for port in ports[:-1]:
        try:
            return listen(port, reach)
        except OSError as error:
            log("can't listen on port %d: %s", port, error)
    return listen(ports[-1], reach)


def listen(port: int, reach: Reach) -> list[socket.socket]:
    """One socket for each IP version in use, all on one port. Raises OSError."""
    if reach.only is not None:
        address = socket_address(reach.only, port, reach.locals[0].scope)
        return [_listening_socket(family_of(reach.only), address)]
    v4 = _listening_socket(socket.AF_INET, ("0.0.0.0", port))
    try:
        return [v4, _listening_socket(socket.AF_INET6, ("::", v4.getsockname()[1]))]
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            v4.close()
            raise
        return [v4]  # This system has no IPv6.


def _listening_socket(family: socket.AddressFamily, address: SocketAddress) -> socket.socket:
    sock = socket.socket(family, socket.SOCK_STREAM)
    try:
        # It lets a restart take its port back. On Windows it would let us steal one in use.
        if sys.platform != "win32":
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        sock.bind(address)
        sock.listen(_BACKLOG)
        sock.setblocking(False)
    except OSError:
        sock.close()
        raise
    return sock


@dataclass(eq=False)
class _Caller:
    channel: Channel
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    introduced: bool = False

    def introduce(self) -> None:
        self.introduced = True


class Reception:
    def __init__(self, greeter: Greeter) -> None:
        self._greeter = greeter
        self._waiting: list[_Caller] = []
        self._budget = Budget(limits.ACCEPTS_PER_S, limits.ACCEPTS_PER_S)

    async def serve(self, listening: socket.socket) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                await trio.lowlevel.wait_readable(listening)
                if channel := _accept(listening):
                    self._make_room()
                    self._waiting.append(caller := _Caller(channel))
                    nursery.start_soon(self._receive, caller)
                    await trio.sleep(self._budget.spend(1, trio.current_time()))
                else:
                    await trio.sleep(_ACCEPT_RETRY_S)

    def _make_room(self) -> None:
        """From the most crowded address, drop the oldest caller that has said nothing."""
        if len(self._waiting) < limits.MAX_HALF_OPEN:
            return
        crowd = Counter(caller.channel.remote_ip for caller in self._waiting)
        dropped = max(self._waiting, key=lambda c: (crowd[c.channel.remote_ip], not c.introduced))
        log("too many half-open connections: dropped one from %s", dropped.channel.remote_ip)
        self._waiting.remove(dropped)
        dropped.scope.cancel()

    async def _receive(self, caller: _Caller) -> None:
        with caller.scope:
            await self._greeter.greet(caller.channel, introduced=caller.introduce)
        if caller in self._waiting:
            self._waiting.remove(caller)


def _accept(listening: socket.socket) -> Channel | None:
    """None if the caller has already gone, or we are out of file descriptors."""
    sock = None
    try:
        sock, address = listening.accept()
        return Channel(sock, address[0])
    except (OSError, TypeError) as error:  # macOS gives no address for a reset connection.
        log("can't accept a connection: %s", error)
        if sock is not None:
            close_socket(sock)
        return None
