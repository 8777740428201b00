"""One HTTP request and its response, on a trio stream. The connection ends after that.

h11 reads and writes the bytes. Werkzeug's side speaks WSGI, so a request is given as an `environ`.
"""

import io
from collections.abc import Callable, Iterator
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment

import h11
import trio
from werkzeug.wrappers import Response

from lanplay.net.web import limits

# What a caller can do to an exchange, or a file that fails or shrinks while it is being sent.
FAILURES = (trio.BrokenResourceError, trio.TooSlowError, h11.ProtocolError, OSError)
_MOST_FAREWELL_READS = 16


class Exchange:
    """Each step is bounded in time, and raises one of `FAILURES`."""

    def __init__(self, stream: trio.SocketStream) -> None:
        self._stream = stream
        self._http = h11.Connection(h11.SERVER, limits.MAX_REQUEST_BYTES)

    async def receive(self) -> WSGIEnvironment:
        """Reads no body. Raises h11.RemoteProtocolError if it is no request, or is too long."""
        with trio.fail_after(limits.REQUEST_S):
            while (event := self._http.next_event()) is h11.NEED_DATA:
                self._http.receive_data(await self._stream.receive_some(limits.MAX_REQUEST_BYTES))
        if not isinstance(event, h11.Request):
            raise trio.BrokenResourceError
        return _as_environ(event)

    async def send(
        self, response: Response, with_body: bool, before_each_chunk: Callable[[], None]
    ) -> None:
        headers = [*response.headers, ("Connection", "close")]
        headers.append(("X-Content-Type-Options", "nosniff"))
        reason = response.status.partition(" ")[2]
        chunks: Iterator[bytes] = response.iter_encoded() if with_body else iter(())
        with trio.fail_after(limits.RESPONSE_S):
            await self._send(
                h11.Response(status_code=response.status_code, headers=headers, reason=reason)
            )
            # The file may be on a slow USB stick, and the heartbeats run on this thread.
            while chunk := await trio.to_thread.run_sync(next, chunks, b""):
                before_each_chunk()
                await self._send(h11.Data(chunk))
            await self._send(h11.EndOfMessage())

    async def take_leave(self) -> None:
        """Closing with something unread would reset the connection, and lose the response."""
        await self._stream.send_eof()
        with trio.move_on_after(limits.FAREWELL_S):
            for _ in range(_MOST_FAREWELL_READS):
                if not await self._stream.receive_some():
                    return

    async def _send(self, event: h11.Event) -> None:
        with trio.fail_after(limits.STALL_S):
            await self._stream.send_all(self._http.send(event) or b"")


def _as_environ(request: h11.Request) -> WSGIEnvironment:
    path, _, query = request.target.decode("latin-1").partition("?")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": request.method.decode("latin-1"),
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "wsgi.input": io.BytesIO(),
    }
    for name, value in request.headers:
        key = name.decode("latin-1").upper().replace("-", "_")
        environ[f"HTTP_{key}"] = value.decode("latin-1")
    return environ
