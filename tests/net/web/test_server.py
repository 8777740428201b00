"""The web server over loopback: what it serves, what it refuses, and its limits."""

import contextlib
import http.client
import io
import socket
from ipaddress import ip_address, ip_interface
from random import Random
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import trio

from lanplay.errors import LanplayError
from lanplay.i18n.language import spoken
from lanplay.net.addresses import Local, Reach
from lanplay.net.web import limits
from lanplay.net.web import server as server_module
from lanplay.net.web.content import Content
from lanplay.net.web.server import Server

# More than the buffers of a loopback connection hold.
LARGE = Random(1).randbytes(4 << 20)
PATIENCE_S = 60


def page(visit):
    return f"{spoken().code} {visit.url}"


@pytest.fixture
def content(tmp_path):
    (tmp_path / "large.zip").write_bytes(LARGE)
    (tmp_path / "small.zip").write_bytes(b"0123456789")
    (tmp_path / "key").write_bytes(b"secret")
    return Content(page, {name: tmp_path / name for name in ("large.zip", "small.zip")})


@contextlib.asynccontextmanager
async def serving(content, port=0):
    server = Server(content, "127.0.0.1", port, lambda: None)
    listeners = await server.listen()
    server.ended = trio.Event()

    async def serve():
        await server.serve(listeners)
        server.ended.set()

    server.port = urlsplit(server.url).port
    with trio.fail_after(PATIENCE_S):
        async with trio.open_nursery() as nursery, contextlib.AsyncExitStack() as server.streams:
            nursery.start_soon(serve)
            yield server
            nursery.cancel_scope.cancel()


async def call(server, sent=b""):
    stream = await trio.open_tcp_stream("127.0.0.1", server.port)
    server.streams.callback(stream.socket.close)
    await stream.send_all(sent)
    return stream


def request(path, method="GET", **headers):
    lines = [f"{method} {path} HTTP/1.1", "Host: <elsewhere>"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode()


async def rest_of(stream):
    received = bytearray()
    with contextlib.suppress(trio.BrokenResourceError):
        async for chunk in stream:
            received += chunk
    await stream.aclose()
    return bytes(received)


async def response_on(stream):
    head, _, body = (await rest_of(stream)).partition(b"\r\n\r\n")
    first, _, fields = head.partition(b"\r\n")
    headers = http.client.parse_headers(io.BytesIO(fields))
    return SimpleNamespace(status=int(first.split()[1]), headers=headers, body=body)


async def fetch(server, path, method="GET", **headers):
    return await response_on(await call(server, request(path, method, **headers)))


async def until(condition):
    while not condition():
        await trio.sleep(0.005)


async def stalled_download(server):
    before = server.downloading
    stream = await call(server, request("/large.zip"))
    await until(lambda: server.downloading > before)
    return stream


@pytest.mark.parametrize(
    ("path", "accepted", "code"),
    [
        ("/", "fi, de-CH;q=0.5, sv;q=0.8", "sv"),
        ("/", "de;q=0, ja", "en"),
        ("/", ";;q=,", "en"),
        ("/?lang=fr", "de", "fr"),
        ("/?lang=../x", "de", "de"),
    ],
)
async def test_the_page_is_in_the_guests_language_and_the_hosts_stays(
    content, path, accepted, code
):
    async with serving(content) as server:
        response = await fetch(server, path, Accept_Language=accepted)
        assert response.body.decode() == f"{code} http://127.0.0.1:{server.port}"
        assert spoken().code == "en"


async def test_a_download_is_resumed_unless_the_file_has_changed(content):
    async with serving(content) as server:
        head = await fetch(server, "/small.zip", "HEAD")
        assert (head.headers["Content-Length"], head.body) == ("10", b"")
        tag = head.headers["ETag"]
        start = await fetch(server, "/small.zip", Range="bytes=0-3")
        assert (start.status, start.body, server.downloaded) == (206, b"0123", 0)
        rest = await fetch(server, "/small.zip", Range="bytes=4-", If_Range=tag)
        assert (rest.headers["Content-Range"], rest.body) == ("bytes 4-9/10", b"456789")
        assert server.downloaded == 1
        cached = await fetch(server, "/small.zip", If_None_Match=tag)
        assert (cached.status, cached.body) == (304, b"")
        beyond = await fetch(server, "/small.zip", Range="bytes=10-")
        assert (beyond.status, beyond.headers["Content-Range"]) == (416, "bytes */10")
        assert (await fetch(server, "/large.zip", Range="bytes=70001-")).body == LARGE[70001:]

        content.files["small.zip"].write_bytes(b"another package")
        anew = await fetch(server, "/small.zip", Range="bytes=4-", If_Range=tag)
        assert (anew.status, anew.body) == (200, b"another package")


@pytest.mark.parametrize("part", [{}, {"Range": "bytes=4-", "If_Range": '"other"'}])
async def test_a_refusal_does_not_carry_the_file_past_the_limits(content, part):
    async with serving(content) as server:
        refused = await fetch(server, "/large.zip", If_Match='"other"', **part)
        assert (refused.status, refused.body[-11:]) == (412, b"the start.\n")


async def test_nothing_but_those_files_is_served(content, tmp_path):
    paths = ["/key", "/../key", "/%2e%2e/key", "/small.zip/../key", "/..\\key", "/%00", "/%ff", "*"]
    async with serving(content) as server:
        for path in (*paths, "/" + (tmp_path / "key").as_posix().replace(" ", "%20")):
            response = await fetch(server, path)
            assert response.status == 404
            assert f"Open {server.url} in a browser" in response.body.decode()
        for method in ("PUT", "DELETE", "POST", "CONNECT"):
            assert (await fetch(server, "/small.zip", method)).status == 405
        content.files["small.zip"].unlink()
        assert (await fetch(server, "/small.zip")).status == 404


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"\x16\x03\x01 a browser tries HTTPS", 400),
        (request("/", Cookie="x" * 3 * limits.MAX_REQUEST_BYTES), 431),
        (request("/small.zip", Range="bytes=" + "9" * 5000 + "-"), 416),
        (request("/?lang=%ff&%=", User_Agent="ÿ"), 200),
    ],
    ids=range(4),
)
async def test_an_odd_request_gets_an_answer_and_the_server_goes_on(content, sent, status):
    async with serving(content) as server:
        assert (await response_on(await call(server, sent))).status == status
        assert (await fetch(server, "/")).status == 200


async def test_a_date_that_overflows_gets_an_answer_and_the_server_goes_on(content):
    sent = request("/small.zip", If_Modified_Since="Mon, 1 Jan 99999999999 0:0:0 GMT")
    async with serving(content) as server:
        # Some versions of Python and Werkzeug raise an error on it, and others ignore it.
        assert (await response_on(await call(server, sent))).status in (200, 500)
        assert (await fetch(server, "/")).status == 200


async def test_idle_callers_keep_out_neither_a_guest_nor_a_download(content):
    async with serving(content) as server:
        download = await stalled_download(server)
        oldest = await call(server)
        for _ in range(limits.MAX_CONNECTIONS):
            await call(server)
        assert (await fetch(server, "/")).status == 200
        assert await rest_of(oldest) == b""
        assert (await response_on(download)).body == LARGE


@pytest.mark.parametrize("limit", ["MAX_DOWNLOADS", "MAX_DOWNLOADS_PER_ADDRESS"])
async def test_a_download_beyond_the_limit_is_told_to_come_back(content, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    async with serving(content) as server:
        download = await stalled_download(server)
        refused = await fetch(server, "/small.zip")
        assert (refused.status, b"Try again" in refused.body) == (503, True)
        assert (await fetch(server, "/")).status == 200
        await download.aclose()
        await until(lambda: not server.downloading)
        assert (await fetch(server, "/small.zip")).status == 200


async def test_the_downloads_share_one_small_send_buffer(content, monkeypatch):
    sizes = {}
    set_option = trio.SocketStream.setsockopt

    def record(stream, level, option, value):
        set_option(stream, level, option, value)
        if (level, option) == (socket.SOL_SOCKET, socket.SO_SNDBUF):
            sizes.setdefault(stream, value)

    monkeypatch.setattr(trio.SocketStream, "setsockopt", record)
    async with serving(content) as server:
        for count in (1, 2):
            await stalled_download(server)
            await until(lambda count=count: len(sizes) == count)
    assert list(sizes.values()) == [limits.IN_FLIGHT_BYTES, limits.IN_FLIGHT_BYTES // 2]


async def test_a_caller_who_never_finishes_asking_is_dropped(content, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_S", 0.05)
    async with serving(content) as server:
        assert await rest_of(await call(server, b"GET / HT")) == b""


@pytest.mark.parametrize("limit", ["STALL_S", "RESPONSE_S"])
async def test_a_download_that_takes_too_long_is_dropped(content, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0.1)
    async with serving(content) as server:
        seen = []
        server._changed = lambda: seen.append(server.downloading)
        download = await call(server, request("/large.zip"))
        await until(lambda: 1 in seen and not server.downloading)
        assert len(await rest_of(download)) < len(LARGE)
        assert server.downloaded == 0


async def test_winding_down_serves_nothing_new_but_finishes_a_download(content):
    async with serving(content) as server:
        idle = await call(server)
        download = await stalled_download(server)
        server.wind_down()
        assert server.url is None
        assert await rest_of(idle) == b""
        assert (await response_on(download)).body == LARGE
        await server.ended.wait()
        await (await trio.open_tcp_listeners(server.port, host="127.0.0.1"))[0].aclose()


async def test_a_busy_port_is_named_and_another_taken(content, monkeypatch):
    monkeypatch.setattr(limits, "PORTS", (0,))
    async with serving(content) as first, serving(content, first.port) as second:
        assert f"Port {first.port} is busy" in second.problems[0]
        assert (await fetch(second, "/")).status == 200


async def test_an_interface_that_this_laptop_lacks_is_refused(content, monkeypatch):
    async def scan(only):
        return Reach((), only)

    monkeypatch.setattr(server_module, "scan_without_blocking", scan)
    with pytest.raises(LanplayError, match="doesn't have the address"):
        await Server(content, "10.9.9.9", 0, lambda: None).listen()


@pytest.mark.parametrize(
    ("ip", "is_welcome"), [("2600:1::9", True), ("192.168.1.9", True), ("2600:2::9", False)]
)
async def test_a_caller_from_the_internet_is_not_served(content, ip, is_welcome):
    server = Server(content, None, 0, lambda: None)
    server._reach = Reach((Local(ip_interface("2600:1::5/64"), "en0", 4),))
    assert server._welcomes(ip_address(ip)) == is_welcome
