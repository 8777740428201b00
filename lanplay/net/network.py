"""The network as the rest of lanplay sees it: links to keys, and frames on them."""

import itertools
from collections.abc import Iterable, Sequence

import trio

from lanplay.net import limits
from lanplay.net.addresses import (
    IP,
    Endpoint,
    Reach,
    check_port,
    parse_address,
    parse_hints,
    parse_interface,
)
from lanplay.net.adverts import Advert
from lanplay.net.certificate import KEY_BYTES
from lanplay.net.dialler import Dialler
from lanplay.net.discovery import Discovery, Plan
from lanplay.net.handshake import Greeter
from lanplay.net.interfaces import scan, scan_without_blocking
from lanplay.net.links import Links, Listener
from lanplay.net.listening import Reception, candidate_ports, listen_on_first_free, port_of
from lanplay.net.pacing import Bell, log
from lanplay.net.peers import PeerBook
from lanplay.net.status import (
    OtherVersions,
    Status,
    interface_problem,
    join_problem,
    listening_problem,
    port_problem,
)
from lanplay.net.tls import Credentials
from lanplay.net.twins import Twins
from lanplay.net.wire import Preamble

__all__ = ["Listener", "Network", "Status"]

_FLUSH_POLL_S = 0.005
_OVERSLEPT_S = 0.1


class Network:
    """Use it from the trio thread. `port=0` takes any free port."""

    def __init__(
        self,
        seed: bytes,
        listener: Listener,
        *,
        interface: str | None,
        port: int | None,
        discover: bool = True,
    ) -> None:
        self.status = Status()
        self.port = 0
        self._listener = listener
        self._interface = interface
        self._asked_port = port
        self._discover = discover
        self._reach = Reach(())
        self._listening_error: OSError | None = None
        self._review = Bell()
        self._other_versions = OtherVersions()
        self._credentials = Credentials(seed)
        self._book = PeerBook()
        self._links = Links(listener, self._book, self._links_changed)
        self.twins = Twins()
        greeter = Greeter(
            self._credentials,
            self._links,
            lambda: self.port,
            self._met_other_version,
            self.twins,
            self._review.ring,
        )
        self._reception = Reception(greeter)
        self._dialler = Dialler(greeter, self._links, self._book, self._reach, self._review.ring)
        self._discovery = Discovery(self._credentials.key, self._found, self._review.ring)

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Runs until cancelled. Whatever may mend itself is a problem in `status`, not an error."""
        check_port(self._asked_port)
        reach = scan(parse_interface(self._interface))
        try:
            async with trio.open_nursery() as nursery:
                self._links.nursery = nursery
                self._move_to(reach)
                await self._start_listening(nursery)
                self._refresh()
                if self._discover:
                    nursery.start_soon(self._discovery.run)
                nursery.start_soon(self._dialler.run)
                nursery.start_soon(self._report_changes)
                nursery.start_soon(self._follow_addresses, nursery)
                task_status.started()
                await self._keep_time()
        finally:
            self._links.by_key.clear()

    def send(self, key: bytes, payload: bytes) -> None:
        """Never blocks. With no link to `key`, does nothing."""
        if len(payload) > limits.MAX_PAYLOAD_BYTES:
            # untranslated: a programmer's mistake
            raise ValueError(f"a payload of {len(payload)} bytes doesn't fit in a frame")
        if link := self._links.by_key.get(key):
            link.send(payload)

    async def flush(self) -> None:
        """Until the system has every frame sent so far, or for FLUSH_S."""
        with trio.move_on_after(limits.FLUSH_S):
            await trio.lowlevel.checkpoint()
            while not all(link.flushed for link in self._links.by_key.values()):
                await trio.sleep(_FLUSH_POLL_S)

    def join(self, address: str) -> None:
        """Keeps a link to whoever listens there. Raises LanplayError if it is no address."""
        self._dialler.join(parse_address(address))
        self._review.ring()

    def learn(self, key: bytes, addresses: Sequence[str]) -> None:
        """Takes a peer's word for where `key` may be. What isn't plausible is ignored."""
        if len(key) != KEY_BYTES:
            return
        hints = parse_hints(itertools.islice(addresses, limits.MAX_ENDPOINTS))
        endpoints = self._worth_dialling(key, hints)
        if endpoints and self._book.hint(key, endpoints, trio.current_time()):
            self._dialler.bell.ring()

    def favour(self, keys: Iterable[bytes]) -> None:
        """Replaces the set of peers that are never evicted or forgotten, and are dialled first."""
        favoured = frozenset(keys) - {self._credentials.key}
        if favoured != self._book.favoured:
            self._book.favoured = favoured
            self._links_changed()

    async def _keep_time(self) -> None:
        """Sends the heartbeats, and ends the links that have fallen silent."""
        wake_at = beat_at = trio.current_time()
        while True:
            await trio.sleep_until(wake_at)
            now = trio.current_time()
            late_s = now - wake_at
            wake_at = self._links.check(now, late_s if late_s > _OVERSLEPT_S else 0.0)
            if now >= beat_at:
                beat_at = now + limits.HEARTBEAT_S
                self._links.beat(now)
                self._book.forget_stale(now)
            wake_at = min(wake_at, beat_at)

    async def _follow_addresses(self, nursery: trio.Nursery) -> None:
        """No system tells us of a new address in a portable way, so we look."""
        while True:
            await trio.sleep(limits.SCAN_S)
            self._move_to(await scan_without_blocking(self._reach.only))
            await self._start_listening(nursery)
            self._report()

    def _move_to(self, reach: Reach) -> None:
        if reach != self._reach:
            log("our addresses: %s", ", ".join(str(local.ip) for local in reach.locals))
            self._reach = reach
            self._links.drop_stranded(reach)
            self._dialler.move_to(reach)

    async def _start_listening(self, nursery: trio.Nursery) -> None:
        if self.port or not self._reach.locals:
            return
        # Nobody types the address of a demo, so it leaves the usual port to a real game.
        usual = limits.DEFAULT_PORT if self._discover else 0
        wanted = usual if self._asked_port is None else self._asked_port
        try:
            self._credentials.load()
            ports = candidate_ports(wanted, self._credentials.key)
            listeners = await listen_on_first_free(ports, self._reach)
        except OSError as error:
            self._listening_error = error
            return
        self._listening_error = None
        self.port = port_of(listeners[0])
        log("listening on port %d", self.port)
        await nursery.start(trio.serve_listeners, self._reception.receive, listeners)

    def _found(self, adverts: list[Advert]) -> None:
        now = trio.current_time()
        fresh = set()
        for instance, key, _, advertised in adverts:
            endpoints = self._worth_dialling(key, advertised)
            if endpoints and self._book.advertise(key, instance, endpoints, now):
                fresh.add(key)
        if fresh or not all(self._links.is_sound(advert.key, now) for advert in adverts):
            self._dialler.hurry(fresh)

    def _worth_dialling(self, key: bytes, endpoints: Iterable[Endpoint]) -> list[Endpoint]:
        """Our own key at another address may be a twin."""
        own_ips = {local.ip for local in self._reach.locals} if key == self._credentials.key else ()
        believed = (endpoint for endpoint in endpoints if self._reach.believes(endpoint.ip))
        return [e for e in believed if not (e.ip in own_ips and e.port == self.port)]

    def _met_other_version(self, preamble: Preamble, ip: IP) -> None:
        log("%s speaks version %d", ip, preamble.version)
        self._other_versions.add(preamble, ip, trio.current_time())
        self._review.ring()

    def _links_changed(self) -> None:
        self._dialler.bell.ring()
        self._review.ring()

    async def _report_changes(self) -> None:
        self._listener.network_changed()
        while True:
            await self._review.wait()
            self._report()

    def _report(self) -> None:
        before = self.status
        self._refresh()
        if self.status != before:
            self._listener.network_changed()

    def _refresh(self) -> None:
        reach, links = self._reach, self._links.by_key
        seeking = not links or not self._book.favoured <= links.keys()
        self._discovery.steer(Plan(reach, self.port) if self.port else None, seeking=seeking)
        problems = [
            interface_problem(reach),
            listening_problem(self._listening_error),
            port_problem(self._asked_port, self.port),
            self._discovery.problem,
        ]
        for address, result in self._dialler.joins.items():
            # Once someone has answered there, their absence is the table's news, not ours.
            if not (result and result.key):
                problems.append(join_problem(address, result and result.outcome, reach))
        self.status = Status(
            addresses=tuple(map(str, reach.endpoints(self.port))) if self.port else (),
            problems=tuple(filter(None, problems)),
            other_versions=self._other_versions.current(trio.current_time()),
            twin=self.twins.current(trio.current_time()),
        )
