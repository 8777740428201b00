"""Laptops, links and a clock. One seed decides everything that happens in it.

Nothing here waits. Whatever is to happen later is an event in one queue, and `run` moves the clock
straight to the next. A frame in flight is such an event, which the `Weather` may delay, drop or
double. It arrives only if the link that it left on is still up.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, count, product
from random import Random
from typing import NamedTuple

from lanplay.session.config import LaunchConfig
from lanplay_protocol.errors import ProtocolError
from tools.simulator.machine import Node

# As on real links.
SILENCE_S = 3.5
REDIAL_S = 0.3


@dataclass
class Weather:
    """Chances for each frame, and for each write."""

    delay_s: float = 0.002
    drop: float = 0.0
    duplicate: float = 0.0
    crash: float = 0.0
    reorders: bool = False


class _End(NamedTuple):
    """One end of a link. As on a real network, each seat has links of its own."""

    node: Node
    key: bytes

    @property
    def is_running(self) -> bool:
        return self.key in self.node.seats


class _Event(NamedTuple):
    """Events sort by their time, and then in the order in which they were queued."""

    at_s: float
    serial: int
    action: Callable[[], None]


class World:
    """A queue of events in virtual time, and the links between nodes."""

    def __init__(self, seed: int, tick_s: float = 0.25) -> None:
        self.chance = Random(seed)
        self.tick_s = tick_s
        self.now_s = 0.0
        self.nodes: list[Node] = []
        self.weather = Weather()
        # No fault is to come in the whole game.
        self.is_calm = False
        self.counts: Counter[str] = Counter()
        # Called with the sender, the receiver and the frame, as it leaves.
        self.taps: list[Callable[[Node, Node, bytes], None]] = []
        # Called with the sender of a frame that made its receiver close the link.
        self.on_bad_frame: Callable[[Node, ProtocolError], None] | None = None
        self._events: list[_Event] = []
        self._serial = count()
        # Each link has a serial, so that a frame can't arrive on a later link of the same pair.
        self._links: dict[tuple[_End, _End], int] = {}
        self._arrivals_s: dict[tuple[_End, _End], float] = {}
        self._cut: set[tuple[Node, Node]] = set()

    def add(self, config: LaunchConfig) -> Node:
        self.nodes.append(Node(self, config))
        return self.nodes[-1]

    def happens(self, chance: float) -> bool:
        return chance > 0 and self.chance.random() < chance

    def after(self, delay_s: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._events, _Event(self.now_s + delay_s, next(self._serial), action))

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Lets at most that much time pass. Returns whether `until` came true."""
        end_s = self.now_s + seconds
        while not until():
            if not self._events or self._events[0].at_s > end_s:
                self.now_s = end_s
                return False
            event = heapq.heappop(self._events)
            self.now_s = event.at_s
            event.action()
        return True

    def cut(self, some: Sequence[Node], others: Sequence[Node], one_way: bool = False) -> None:
        """Cuts the network between them. They notice only when the heartbeats stay away."""
        pairs = [(a, b) for a in some for b in others if a is not b]
        self._cut.update(pairs)
        if not one_way:
            self._cut.update((b, a) for a, b in pairs)

        def notice() -> None:
            for pair in pairs:
                if pair in self._cut:
                    self.unlink(*pair)

        self.after(SILENCE_S, notice)

    def heal(self) -> None:
        self._cut.clear()
        self.after(REDIAL_S, self.relink)

    def redial(self) -> None:
        self.after(REDIAL_S * self.chance.random(), self.relink)

    def relink(self) -> None:
        for a, b in combinations(self.nodes, 2):
            if (a, b) not in self._cut and (b, a) not in self._cut:
                for key, other in product(list(a.seats), list(b.seats)):
                    self._link(_End(a, key), _End(b, other))

    def unlink(self, a: Node, b: Node) -> None:
        for one, other in list(self._links):
            if (one.node, other.node) == (a, b):
                self._unlink(one, other)

    def drop_dead_links(self) -> None:
        for one, other in list(self._links):
            if not one.is_running:
                self._unlink(one, other)

    def _link(self, a: _End, b: _End) -> None:
        if (a, b) in self._links or not (a.is_running and b.is_running):
            return
        self._links[a, b] = self._links[b, a] = next(self._serial)
        for one, other in ((a, b), (b, a)):
            if one.is_running and (a, b) in self._links:
                with one.node.step(one.key) as seat:
                    seat.mesh.link_up(other.key)

    def _unlink(self, a: _End, b: _End) -> None:
        if self._links.pop((a, b), None) is None:
            return
        del self._links[b, a]
        for one, other in ((a, b), (b, a)):
            if one.is_running:
                with one.node.step(one.key) as seat:
                    seat.mesh.link_down(other.key)

    def carry(self, sender: Node, sender_key: bytes, key: bytes, frame: bytes) -> None:
        receiver = next((node for node in self.nodes if node.has_held(key)), None)
        if receiver is None:
            return
        for tap in self.taps:
            tap(sender, receiver, frame)
        pair = _End(sender, sender_key), _End(receiver, key)
        if pair not in self._links or (sender, receiver) in self._cut:
            return
        if self.happens(self.weather.drop):
            self.counts["fault: frame dropped"] += 1
            return
        if self.happens(self.weather.duplicate):
            self.counts["fault: frame duplicated"] += 1
            self._put_in_flight(pair, frame)
        self._put_in_flight(pair, frame)

    def _put_in_flight(self, pair: tuple[_End, _End], frame: bytes) -> None:
        # Most frames are quick, and a few take up to seven times as long.
        jitter = 0.5 + self.chance.random() ** 4 * 3
        at_s = self.now_s + self.weather.delay_s * jitter
        last_s = self._arrivals_s.get(pair, 0.0)
        if self.weather.reorders:
            self.counts["fault: frame overtook another"] += at_s < last_s
        else:
            at_s = max(at_s, last_s + 1e-9)
        self._arrivals_s[pair] = max(at_s, last_s)
        self.after(at_s - self.now_s, partial(self._deliver, pair, self._links[pair], frame))

    def _deliver(self, pair: tuple[_End, _End], link: int, frame: bytes) -> None:
        sender, receiver = pair
        if self._links.get(pair) != link or not receiver.is_running:
            return
        try:
            with receiver.node.step(receiver.key) as seat:
                seat.receive(sender.key, frame)
        except ProtocolError as error:
            if self.on_bad_frame is None:
                raise
            self.on_bad_frame(sender.node, error)
            self._unlink(sender, receiver)
            self.after(1.0, self.relink)
