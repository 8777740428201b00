"""One seat's way to the other laptops: its network, and what that tells it.

A link proves one key, so each seat has a `Network` of its own, even on a shared laptop. The door
works in both directions. It gives the seat each link and frame as an input, and it tells the
network whom the seat has heard of, so that they are dialled.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

import trio

from lanplay.i18n.sentences import tr
from lanplay.net.errors import BadFrame
from lanplay.net.network import Network
from lanplay.net.status import about_twin
from lanplay.net.twins import Remedy, Twin
from lanplay.net.wire import LINK_VERSION
from lanplay.session.seat.local_seat import LocalSeat
from lanplay_protocol.errors import ProtocolError


@dataclass(frozen=True)
class Wiring:
    """Where to listen and whom to dial, from the flags."""

    interface: str | None = None
    port: int | None = None
    joins: tuple[str, ...] = ()
    discover: bool = True


class Door:
    """The listener of a seat's `Network`, which calls `link_up`, `link_down` and `frame`.

    Seats of one laptop never link through it.
    """

    def __init__(
        self,
        seed: bytes,
        seat: LocalSeat,
        wiring: Wiring,
        housemates: Container[bytes],
        touch: Callable[[LocalSeat], LocalSeat],
        ring: Callable[[], None],
    ) -> None:
        """`touch` is called before each input to the seat, and `ring` if that needs a flush."""
        self.network = Network(
            seed, self, interface=wiring.interface, port=wiring.port, discover=wiring.discover
        )
        self.closed = trio.Event()
        self._seat = seat
        self._joins = wiring.joins
        self._housemates = housemates
        self._touch = touch
        self._ring = ring
        self._closing = trio.Event()
        self._mesh_version = -1
        self._twin: Twin | None = None

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Until `close`, and then until the last frames have gone."""
        async with trio.open_nursery() as nursery:
            await nursery.start(self.network.run)
            self.network_changed()
            for address in self._joins:
                self.network.join(address)
            task_status.started()
            await self._closing.wait()
            await self.network.flush()
            nursery.cancel_scope.cancel()
        self.closed.set()

    def close(self) -> None:
        self._closing.set()

    def link_up(self, key: bytes) -> None:
        if key not in self._housemates:
            self._woken_seat().mesh.link_up(key)

    def link_down(self, key: bytes) -> None:
        if key not in self._housemates:
            self._woken_seat().mesh.link_down(key)

    def frame(self, key: bytes, payload: bytes) -> None:
        try:
            if self._touch(self._seat).receive(key, payload):
                self._ring()
        except ProtocolError as error:
            raise BadFrame(str(error)) from None

    def network_changed(self) -> None:
        seat = self._woken_seat()
        seat.addresses = self.network.status.addresses
        was = self._twin
        self._twin = self.network.status.twin
        if self._twin and self._twin.remedy is Remedy.WE_CHANGE:
            seat.give_up_key(about_twin(self._twin))
        elif self._twin and self._twin != was:
            seat.notices.add(about_twin(self._twin))

    def follow_the_table(self) -> None:
        """One link is enough to find the whole table, even with no multicast."""
        seat = self._seat
        mesh = seat.mesh
        self.network.twins.is_playing = seat.active is not None
        self.network.favour(key for key in seat.table_keys if key not in self._housemates)
        if mesh.version == self._mesh_version:
            return
        self._mesh_version = mesh.version
        for key, presence in mesh.everyone().items():
            if key not in mesh.links and key != mesh.key:
                self.network.learn(key, presence.addresses)
        if mesh.echo:
            self.network.learn(mesh.key, mesh.echo.addresses)

    def problems(self) -> Iterator[str]:
        status = self.network.status
        if status.twin and status.twin.remedy is Remedy.BOTH_PLAYING:
            yield about_twin(status.twin)
        yield from status.problems
        for address, version in status.other_versions:
            if version < LINK_VERSION:
                yield tr(
                    "The laptop at {address} has an older lanplay: they should upgrade.",
                    address=address,
                )
            else:
                yield tr(
                    "The laptop at {address} has a newer lanplay: you should upgrade.",
                    address=address,
                )

    def _woken_seat(self) -> LocalSeat:
        self._ring()
        return self._touch(self._seat)
