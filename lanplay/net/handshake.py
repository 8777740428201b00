"""From a fresh connection to a link: preambles, TLS, and hellos that settle which link stays."""

import enum
from collections.abc import Callable
from typing import NamedTuple

import trio

from lanplay.net import limits
from lanplay.net.addresses import IP, Endpoint
from lanplay.net.certificate import key_in
from lanplay.net.connection import Connection
from lanplay.net.errors import BadFrame, ConnectionLost
from lanplay.net.link import Link
from lanplay.net.links import Links
from lanplay.net.pacing import Budget, log
from lanplay.net.tls import Credentials
from lanplay.net.twins import Twins
from lanplay.net.wire import HELLO_BYTES, LINK_VERSION, Hello, Preamble, parse_hello

_HEAD_START_S = 0.3


class Outcome(enum.Enum):
    """How a handshake ended."""

    LINKED = enum.auto()
    FAILED = enum.auto()
    OTHER_VERSION = enum.auto()
    OURSELVES = enum.auto()
    TWIN = enum.auto()
    SOMEONE_ELSE = enum.auto()


class Result(NamedTuple):
    """An outcome, with the key of whoever answered, once that is known."""

    outcome: Outcome
    key: bytes | None = None


class _Agreed(NamedTuple):
    """A connection that both ends will keep."""

    link: Link
    peer_port: int
    answer: bytes


class Greeter:
    """Runs the handshake of every connection, dialled or answered, within one time limit."""

    def __init__(
        self,
        credentials: Credentials,
        links: Links,
        own_port: Callable[[], int],
        met_other_version: Callable[[Preamble, IP], None],
        twins: Twins,
        changed: Callable[[], None],
    ) -> None:
        self._credentials = credentials
        self._links = links
        self._own_port = own_port
        self._met_other_version = met_other_version
        self._twins, self._changed = twins, changed
        self._preamble = Preamble(LINK_VERSION, credentials.certificate).encode()
        self._answer_budget = Budget(limits.HANDSHAKES_PER_S, limits.HANDSHAKES_PER_S)
        self._dialling: dict[bytes, trio.Event] = {}

    async def greet(
        self,
        connection: Connection,
        *,
        dialled: Endpoint | None = None,
        expected: bytes | None = None,
        introduced: Callable[[], None] = lambda: None,
    ) -> Result:
        """Hands the connection to the links, or closes it."""
        ending: Result | _Agreed = Result(Outcome.FAILED)
        try:
            with trio.move_on_after(limits.HANDSHAKE_S):
                await connection.send(self._preamble)
                preamble = await connection.receive_preamble()
                introduced()
                ending = await self._negotiate(connection, preamble, dialled, expected)
        except (BadFrame, ConnectionLost, OSError) as error:
            log("no link with %s: %s", connection.remote_ip, error)
        finally:
            if isinstance(ending, Result):
                connection.close()
        if isinstance(ending, Result):
            return ending
        listening = Endpoint(connection.remote_ip, ending.peer_port) if ending.peer_port else None
        self._links.adopt(ending.link, dialled or listening, ending.answer)
        return Result(Outcome.LINKED, ending.link.key)

    async def _negotiate(
        self,
        connection: Connection,
        preamble: Preamble,
        dialled: Endpoint | None,
        expected: bytes | None,
    ) -> Result | _Agreed:
        if preamble.version != LINK_VERSION:
            self._met_other_version(preamble, connection.remote_ip)
            return Result(Outcome.OTHER_VERSION)
        key = key_in(preamble.body)
        if key == self._credentials.key:
            return await self._meet_own_key(connection, server_side=dialled is None)
        if expected not in (None, key):
            return Result(Outcome.SOMEONE_ELSE)
        if not self._links.admits(key, connection.remote_ip, trio.current_time()):
            return Result(Outcome.FAILED, key)
        if dialled is None:
            await self._wait_for_our_turn()
            return await self._prove(connection, key, preamble.body, server_side=True)

        # Several of a peer's addresses answer at once, and one handshake is enough.
        if (rival := self._dialling.get(key)) is not None:
            with trio.move_on_after(_HEAD_START_S):
                await rival.wait()
        if self._links.is_sound(key, trio.current_time()):
            return Result(Outcome.LINKED, key)
        self._dialling[key] = done = trio.Event()
        try:
            return await self._prove(connection, key, preamble.body, server_side=False)
        finally:
            done.set()
            self._dialling.pop(key, None)

    async def _wait_for_our_turn(self) -> None:
        while not self._answer_budget.allows(trio.current_time()):
            await trio.sleep(5 / limits.HANDSHAKES_PER_S)

    async def _meet_own_key(self, connection: Connection, *, server_side: bool) -> Result:
        """We have dialled ourselves, or another laptop has a copy of our key."""
        if server_side:
            await self._wait_for_our_turn()
        certificate, ours = self._credentials.certificate, self._twins.token
        context = self._credentials.context_trusting(certificate, server_side=server_side)
        # Anyone can repeat our preamble. Only TLS shows that they hold the key.
        await connection.secure(context, certificate, server_side=server_side)
        await connection.send(Hello(self._own_port(), ours).encode())
        theirs = parse_hello(await connection.receive_exactly(HELLO_BYTES)).token
        if self._twins.is_ourselves(theirs):
            return Result(Outcome.OURSELVES)
        self._twins.met(str(connection.remote_ip), ours, theirs, trio.current_time())
        self._changed()
        return Result(Outcome.TWIN)

    async def _prove(
        self, connection: Connection, key: bytes, certificate: bytes, *, server_side: bool
    ) -> Result | _Agreed:
        context = self._credentials.context_trusting(certificate, server_side=server_side)
        await connection.secure(context, certificate, server_side=server_side)
        # The lower key alone chooses among connections, so both ends keep the same one.
        we_choose = self._credentials.key < key
        if not we_choose:
            token = self._links.token_for(key, trio.current_time())
            await connection.send(Hello(self._own_port(), token).encode())
        try:
            hello = parse_hello(await connection.receive_exactly(HELLO_BYTES))
        except ConnectionLost:  # This is how the chooser turns a duplicate down.
            return Result(Outcome.FAILED, key)
        now = trio.current_time()
        if not self._links.admits(key, connection.remote_ip, now):
            return Result(Outcome.FAILED, key)
        if we_choose and self._links.is_duplicate(key, hello.token, now):
            return Result(Outcome.LINKED, key)
        # The link sends our answer: while we waited to, a rival connection could be chosen too.
        answer = Hello(self._own_port(), hello.token).encode() if we_choose else b""
        return _Agreed(Link(key, connection, hello.token), hello.port, answer)
