"""Networks in virtual time, and a client written from docs/links.md."""

import contextlib
import ssl

import trio
import trio.testing
from nacl.signing import SigningKey

from lanplay.net.errors import BadFrame
from lanplay.net.network import Network
from lanplay.net.tls import Credentials

STEP_S = 0.05
# Sorted by key, so that a test can say which side chooses among connections.
SEEDS = sorted((bytes([n]) * 32 for n in range(12)), key=lambda s: bytes(SigningKey(s).verify_key))
KEYS = [bytes(SigningKey(seed).verify_key) for seed in SEEDS]


class Player:
    def __init__(self, number: int, **options) -> None:
        options = {"interface": "127.0.0.1", "port": None, "discover": False} | options
        self.key = KEYS[number]
        self.network = Network(SEEDS[number], self, **options)
        self.scope = trio.CancelScope()
        self.links: set[bytes] = set()
        self.changes: list[str] = []
        self.frames: list[bytes] = []
        self.statuses = []

    @property
    def address(self) -> str:
        return self.network.status.addresses[0]

    async def run(self, task_status) -> None:
        with self.scope:
            await self.network.run(task_status)

    def link_up(self, key: bytes) -> None:
        assert key not in self.links
        self.links.add(key)
        self.changes.append("up")

    def link_down(self, key: bytes) -> None:
        self.links.remove(key)
        self.changes.append("down")

    def frame(self, key: bytes, payload: bytes) -> None:
        assert key in self.links
        if payload == b"nonsense":
            raise BadFrame("nonsense")
        self.frames.append(payload)

    def network_changed(self) -> None:
        self.statuses.append(self.network.status)


class Client:
    """Does only what a test tells it to: it sends no heartbeat, and reads nothing unasked."""

    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream

    async def read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not (more := await self.stream.receive_some(count - len(data))):
                raise trio.BrokenResourceError
            data += more
        return data

    async def introduce(self, certificate: bytes, version: int = 2) -> bytes:
        head = b"LANPLAY\n" + version.to_bytes(2) + len(certificate).to_bytes(2)
        await self.stream.send_all(head + certificate)
        return await self.read(int.from_bytes((await self.read(12))[10:]))

    async def secure(self, context: ssl.SSLContext) -> None:
        self.stream = trio.SSLStream(self.stream, context, https_compatible=True)
        await self.stream.do_handshake()

    async def link(self, number: int, token: bytes = b"12345678") -> None:
        credentials = Credentials(SEEDS[number])
        theirs = await self.introduce(credentials.certificate)
        await self.secure(credentials.context_trusting(theirs, server_side=False))
        await self.hello(token)

    async def hello(self, token: bytes = b"12345678") -> None:
        await self.stream.send_all(bytes(2) + token)
        await self.read(10)

    async def send(self, *payloads: bytes) -> None:
        await self.stream.send_all(b"".join(len(p).to_bytes(4) + p for p in payloads))

    async def is_dropped(self) -> bool:
        """Reads what has come. That spoils a TLS stream for further use."""
        closed = trio.Event()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._read_to_end, closed)
            await trio.testing.wait_all_tasks_blocked()
            nursery.cancel_scope.cancel()
        return closed.is_set()

    async def _read_to_end(self, closed: trio.Event) -> None:
        with contextlib.suppress(trio.BrokenResourceError):
            while await self.stream.receive_some():
                pass
        closed.set()


class World:
    """The clock moves only while every task waits, so a busy machine changes no outcome."""

    def __init__(self, nursery: trio.Nursery, clock, sockets: contextlib.ExitStack) -> None:
        self.nursery = nursery
        self.clock = clock
        self.sockets = sockets

    async def player(self, number: int, **options) -> Player:
        player = Player(number, **options)
        await self.nursery.start(player.run)
        return player

    async def pair(self) -> tuple[Player, Player]:
        ada, bo = await self.player(0), await self.player(1)
        ada.network.join(bo.address)
        await self.until(lambda: ada.links and bo.links)
        return ada, bo

    async def connect(self, player: Player) -> Client:
        sock = self.sockets.enter_context(trio.socket.socket())
        await sock.connect(("127.0.0.1", player.network.port))
        return Client(trio.SocketStream(sock))

    async def client(self, player: Player, number: int, token: bytes = b"12345678") -> Client:
        client = await self.connect(player)
        await client.link(number, token)
        await self.settle()
        return client

    async def server(self, greeting: bytes = b"") -> tuple[str, list[trio.socket.SocketType]]:
        """The address of a server that says `greeting` and no more, and who has called it."""
        listening = self.sockets.enter_context(trio.socket.socket())
        await listening.bind(("127.0.0.1", 0))
        listening.listen(128)
        calls = []

        async def serve() -> None:
            while True:
                calls.append(self.sockets.enter_context((await listening.accept())[0]))
                with contextlib.suppress(OSError):
                    await calls[-1].send(greeting)

        self.nursery.start_soon(serve)
        return f"127.0.0.1:{listening.getsockname()[1]}", calls

    async def settle(self) -> None:
        await trio.testing.wait_all_tasks_blocked()

    async def advance(self, seconds: float) -> None:
        for _ in range(round(seconds / STEP_S)):
            await self.settle()
            self.clock.jump(STEP_S)
        await self.settle()

    async def until(self, holds, within_s: float = 1.5) -> None:
        await self.settle()
        for _ in range(round(within_s / STEP_S)):
            if holds():
                return
            await self.advance(STEP_S)
        assert holds()

    async def eventually(self, holds) -> None:
        """With the clock standing still."""
        await self.settle()
        assert holds()
