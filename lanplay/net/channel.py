"""One TCP connection, and TLS on top of it.

It drives a plain non-blocking socket, so that neither a write nor a read needs a task.
"""

import contextlib
import errno
import os
import socket
import ssl
import sys

import trio

from lanplay.net.addresses import Endpoint, Reach, parse_ip
from lanplay.net.errors import BadFrame, ConnectionLost
from lanplay.net.interfaces import family_of, socket_address
from lanplay.net.limits import CONNECT_S, KIB
from lanplay.net.wire import Preamble, split_preamble

_READ_BYTES = 32 * KIB
_TLS_RECORD_BYTES = 16 * KIB
_MAX_HANDSHAKE_BYTES = 32 * KIB
_LINUX_TCP_THIN_LINEAR_TIMEOUTS = 16


class Channel:
    def __init__(self, sock: socket.socket, host: str) -> None:
        self.remote_ip = parse_ip(host)
        self.local_ip = parse_ip(sock.getsockname()[0])
        self.socket = sock
        self.unsent = b""
        self._incoming = ssl.MemoryBIO()
        self._outgoing = ssl.MemoryBIO()
        self._tls: ssl.SSLObject
        self._read_ahead = b""
        sock.setblocking(False)
        with contextlib.suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if sys.platform == "linux":
                # Repeat a lost packet at a steady pace, where TCP would double each wait.
                sock.setsockopt(socket.IPPROTO_TCP, _LINUX_TCP_THIN_LINEAR_TIMEOUTS, 1)

    async def read_preamble(self) -> Preamble:
        data = b""
        while (found := split_preamble(data)) is None:
            data += await self._receive()
        preamble, rest = found
        self._incoming.write(rest)
        return preamble

    async def secure(self, context: ssl.SSLContext, pin: bytes, *, server_side: bool) -> None:
        """Returns once the peer has shown that it holds the key of the certificate `pin`."""
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=server_side)
        received_bytes = 0
        while not self._advance_handshake():
            await self.drain()
            received_bytes += self._incoming.write(await self._receive())
            if received_bytes > _MAX_HANDSHAKE_BYTES:
                raise BadFrame("an oversized TLS handshake")
        if self._tls.getpeercert(binary_form=True) != pin:
            raise BadFrame("one certificate in the preamble and another in TLS")
        await self.drain()

    def _advance_handshake(self) -> bool:
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            return False
        except ssl.SSLError as error:
            raise ConnectionLost(f"TLS failed: {error.reason}") from None
        finally:
            self.write_clear(self._outgoing.read())
        return True

    def write(self, plaintext: bytes) -> None:
        """Sends what the socket takes at once. The rest waits in `unsent` for `drain`."""
        try:
            self._tls.write(plaintext)
        except ssl.SSLError:
            return  # The reader meets the same failure.
        self.write_clear(self._outgoing.read())

    def write_clear(self, data: bytes) -> None:
        data = self.unsent + data
        try:
            self.unsent = data[self.socket.send(data) :] if data else b""
        except BlockingIOError:
            self.unsent = data
        except OSError as error:
            # macOS runs out of buffers for a moment. Anything else the reader finds out
            # too, once it has delivered the last frames of a peer that has gone.
            self.unsent = data if error.errno == errno.ENOBUFS else b""

    async def drain(self) -> None:
        while self.unsent:
            await trio.lowlevel.wait_writable(self.socket)
            self.write_clear(b"")

    def read_now(self) -> bytes:
        """Plaintext, which is empty until a whole TLS record has come."""
        if self._read_ahead:
            plaintext, self._read_ahead = self._read_ahead, b""
            return plaintext
        incoming = self._incoming
        if not (incoming.pending or incoming.write(self._receive_now())):
            return b""
        plaintext = b""
        try:
            while incoming.pending and (record := self._tls.read(_TLS_RECORD_BYTES)):
                plaintext += record
            if not plaintext:
                raise ConnectionLost("closed by the peer")
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError as error:
            raise ConnectionLost(f"TLS failed: {error.reason}") from None
        return plaintext

    async def read_exactly(self, count: int) -> bytes:
        data = self.read_now()
        while len(data) < count:
            await trio.lowlevel.wait_readable(self.socket)
            data += self.read_now()
        self._read_ahead = data[count:]
        return data[:count]

    async def _receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self.socket)
            if data := self._receive_now():
                return data

    def _receive_now(self) -> bytes:
        try:
            data = self.socket.recv(_READ_BYTES)
        except BlockingIOError:
            return b""
        except OSError as error:
            raise ConnectionLost(str(error)) from None
        if not data:
            raise ConnectionLost("closed by the peer")
        return data

    def close(self) -> None:
        # Closing over unread bytes sends a reset, which can destroy our own last frames.
        with contextlib.suppress(OSError):
            self.socket.recv(_READ_BYTES)
        close_socket(self.socket)


def close_socket(sock: socket.socket) -> None:
    if sock.fileno() != -1:
        trio.lowlevel.notify_closing(sock)
        with contextlib.suppress(OSError):
            sock.close()


async def connect(endpoint: Endpoint, scope: int, reach: Reach) -> Channel:
    """The only place that dials. Raises OSError."""
    if not reach.allows(endpoint.ip) or not reach.locals:
        raise OSError(errno.ENETUNREACH, f"out of reach from the interface {reach.only}")
    sock = socket.socket(family_of(endpoint.ip), socket.SOCK_STREAM)
    try:
        sock.setblocking(False)
        if reach.only is not None:
            sock.bind(socket_address(reach.only, 0, reach.locals[0].scope))
        with contextlib.suppress(BlockingIOError):
            sock.connect(socket_address(endpoint.ip, endpoint.port, scope))
        with trio.move_on_after(CONNECT_S) as waiting:
            await trio.lowlevel.wait_writable(sock)
        if waiting.cancelled_caught:
            raise TimeoutError(errno.ETIMEDOUT, "no answer")
        if code := sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            raise OSError(code, os.strerror(code))
        return Channel(sock, str(endpoint.ip))
    except BaseException:
        close_socket(sock)
        raise
