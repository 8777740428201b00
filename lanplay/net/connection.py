"""One TCP connection as a trio stream, first in the clear and then inside TLS."""

import contextlib
import errno
import socket
import ssl
import sys

import trio

from lanplay.i18n.sentences import tr
from lanplay.net.addresses import Endpoint, Reach, parse_ip
from lanplay.net.errors import BadFrame, ConnectionLost
from lanplay.net.interfaces import family_of, socket_address
from lanplay.net.limits import CONNECT_S, MAX_SEGMENT_BYTES
from lanplay.net.wire import Preamble, preamble_length, split_preamble

_LINUX_TCP_THIN_LINEAR_TIMEOUTS = 16
_STREAM_FAILED = (trio.BrokenResourceError, trio.ClosedResourceError)


class Connection:
    """Sends and receives bytes. Any failure of the socket or of TLS is a ConnectionLost.

    Whoever holds it must close it.
    """

    def __init__(self, tcp: trio.SocketStream) -> None:
        """Raises OSError if the peer has already gone."""
        self.remote_ip = parse_ip(tcp.socket.getpeername()[0])
        self.local_ip = parse_ip(tcp.socket.getsockname()[0])
        self.closed = trio.Event()
        self._tcp = tcp
        self._stream: trio.abc.Stream = tcp
        if sys.platform == "linux":
            # Repeat a lost packet at a steady pace, where TCP would double each wait.
            with contextlib.suppress(OSError):
                tcp.setsockopt(socket.IPPROTO_TCP, _LINUX_TCP_THIN_LINEAR_TIMEOUTS, 1)

    async def send(self, data: bytes) -> None:
        try:
            await self._stream.send_all(data)
        except _STREAM_FAILED as error:
            raise ConnectionLost(str(error.__cause__ or error)) from None

    async def receive(self, most: int | None = None) -> bytes:
        """At least one byte."""
        try:
            data = await self._stream.receive_some(most)
        except _STREAM_FAILED as error:
            raise ConnectionLost(str(error.__cause__ or error)) from None
        if not data:
            raise ConnectionLost("closed by the peer")
        return bytes(data)

    async def receive_exactly(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            data += await self.receive(count - len(data))
        return data

    async def receive_preamble(self) -> Preamble:
        """Reads no byte beyond it, since those belong to TLS."""
        data = b""
        while (found := split_preamble(data)) is None:
            data += await self.receive(preamble_length(data) - len(data))
        return found[0]

    async def secure(self, context: ssl.SSLContext, pin: bytes, *, server_side: bool) -> None:
        """Returns once the peer has shown that it holds the key of the certificate `pin`."""
        # As in HTTPS, a link ends with no close_notify: frames carry their own lengths.
        tls = trio.SSLStream(self._tcp, context, server_side=server_side, https_compatible=True)
        self._stream = tls
        try:
            await tls.do_handshake()
        except _STREAM_FAILED as error:
            raise ConnectionLost(f"TLS failed: {error.__cause__}") from None
        if tls.getpeercert(binary_form=True) != pin:
            raise BadFrame("one certificate in the preamble and another in TLS")

    def close(self) -> None:
        self._tcp.socket.close()
        self.closed.set()


def keep_segments_small(sock: trio.socket.SocketType) -> None:
    """Some networks lose full-size packets silently. The limit binds both ends of a connection.

    Between two laptops that can't set it, the lobby and the doctor name such a loss instead.
    """
    if sys.platform == "linux":
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, MAX_SEGMENT_BYTES)


async def connect(
    endpoint: Endpoint, scope: int, reach: Reach, patience_s: float = CONNECT_S
) -> Connection:
    """The only place that dials. Raises the system's own OSError, which the doctor explains."""
    if not reach.allows(endpoint.ip) or not reach.locals:
        why = tr("out of reach from the interface {interface}", interface=str(reach.only))
        raise OSError(errno.ENETUNREACH, why)
    with contextlib.ExitStack() as unless_connected:
        sock = unless_connected.enter_context(trio.socket.socket(family_of(endpoint.ip)))
        keep_segments_small(sock)
        if reach.only is not None:
            await sock.bind(socket_address(reach.only, 0, reach.locals[0].scope))
        with trio.move_on_after(patience_s):
            await sock.connect(socket_address(endpoint.ip, endpoint.port, scope))
            connection = Connection(trio.SocketStream(sock))
            unless_connected.pop_all()
            return connection
        raise TimeoutError(errno.ETIMEDOUT, tr("no answer"))
