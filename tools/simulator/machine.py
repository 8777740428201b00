"""One simulated computer: a whole `Laptop`, with a disk that outlasts its process.

A `Node` stands where the runtime does in the product. Every input reaches its laptop inside
`Node.step`, which flushes afterwards. A write or a send may raise `Crash` in the middle of a
step. The laptop is then thrown away, and the next one starts from what its `Folder` holds.
"""

import errno
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lanplay.session.commands import Command
from lanplay.session.config import LaunchConfig
from lanplay.session.laptop.desk import Desk
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.seat.recollection import Recollection
from lanplay.session.view import View
from lanplay.storage.archive import Transcripts
from lanplay.storage.journal import MemoryJournals, Stored
from lanplay.storage.seats import Companion
from lanplay.ui.json.commands import read_command
from lanplay_protocol.crypto import Identity

if TYPE_CHECKING:
    from tools.simulator.world import World


class Crash(BaseException):
    """The process is gone, in the middle of whatever it was doing."""


class Disk(MemoryJournals):
    """One seat's journals. They can fill up, or crash the laptop at a write."""

    def __init__(self, world: "World") -> None:
        super().__init__()
        self.full = False
        self.torn = False
        self.writes = 0
        # Crash at this write, and how: "before", "during" or "after" it.
        self.doom: tuple[int, str] | None = None
        self._world = world

    def read(self, game: bytes) -> Stored | None:
        stored = super().read(game)
        if stored is None:
            return None
        return Stored(stored.records, self.torn)

    def append(self, game: bytes, records: Sequence[bytes]) -> None:
        counts = self._world.counts
        if self.full:
            counts["fault: write to a full disk"] += 1
            raise OSError(errno.ENOSPC, "No space left on device")
        self.writes += 1
        crash = self._moment_of_crash(game)
        if crash in (None, "after"):
            super().append(game, records)
            self.torn = False
        elif crash == "during":
            self.torn = True
        if crash is not None:
            counts[f"fault: crash {crash} a write"] += 1
            raise Crash

    def _moment_of_crash(self, game: bytes) -> str | None:
        """When the laptop crashes in the current write, or None if it doesn't."""
        if self.doom:
            write, moment = self.doom
            if write == self.writes:
                return moment
        world = self._world
        if game in self.games and world.happens(world.weather.crash):
            return world.chance.choice(("before", "during", "after"))
        return None


class Shelf(dict[bytes, bytes]):
    """An archive in memory, with one transcript of each game."""

    def save(self, game: bytes, transcript: bytes, summary: Mapping[str, object]) -> str:
        if not self.get(game, b"").startswith(transcript):
            self[game] = transcript
        return game.hex()

    def copies(self, game: bytes) -> list[bytes]:
        if game not in self:
            return []
        return [self[game]]


class Folder:
    """A data folder in memory: the laptop's `SeatStore`."""

    def __init__(self, world: "World", transcripts: Transcripts) -> None:
        self.transcripts = transcripts
        self.disks: dict[bytes, Disk] = {}
        self.before_a_new_key: Callable[[], None] = lambda: None
        self._world = world
        self._seed = world.chance.randbytes(32)
        self.key = Identity(self._seed).key
        self._companions: list[Companion] = []

    def seed(self) -> bytes:
        return self._seed

    def new_seed(self) -> bytes:
        self.before_a_new_key()
        self._seed = self._world.chance.randbytes(32)
        self.key = Identity(self._seed).key
        return self._seed

    def journals(self, key: bytes) -> Disk:
        return self.disks.setdefault(key, Disk(self._world))

    def companions(self) -> list[Companion]:
        return self._companions

    def keep(self, companions: Sequence[Companion]) -> None:
        self._companions = list(companions)

    def check(self) -> str | None:
        return None


class Node:
    """Starts and stops a laptop, and gives it one input at a time."""

    def __init__(self, world: "World", config: LaunchConfig) -> None:
        self.world = world
        self.config = config
        self.name = config.name
        self.transcripts = Shelf()
        self.folder = Folder(world, self.transcripts)
        self.laptop: Laptop | None = None
        self.recollection: Recollection | None = None
        self.restarts = True
        # Hooks: a cheat rewrites frames, and a person or an observer looks after each step.
        self.tamper: Callable[[bytes, bytes], bytes | None] | None = None
        self.after_step: list[Callable[[], None]] = []
        self.before_flush: Callable[[], None] | None = None

    @property
    def key(self) -> bytes:
        """The owner's key."""
        return self.folder.key

    @property
    def owner(self) -> LocalSeat | None:
        if self.laptop is None:
            return None
        return self.laptop.owner

    @property
    def active(self) -> ActiveGame | None:
        """The game that the owner is in."""
        if self.owner is None:
            return None
        return self.owner.active

    @property
    def disk(self) -> Disk:
        """The owner's journals."""
        return self.folder.journals(self.key)

    @property
    def seats(self) -> Mapping[bytes, LocalSeat]:
        """The seats that are running now."""
        if self.laptop is None:
            return {}
        return self.laptop.seats

    @property
    def view(self) -> View:
        if self.laptop is None:
            return View()
        return Desk(self.laptop).view()

    def has_held(self, key: bytes) -> bool:
        return key in self.folder.disks

    def start(self) -> None:
        world = self.world
        if self.laptop is None:
            self.laptop = Laptop(
                self.config,
                self.folder,
                self._send,
                world.chance.randbytes,
                world.now_s,
                self.recollection,
            )
            self._tick(self.laptop)
            world.redial()

    def stop(self) -> None:
        self.laptop = None
        self.world.drop_dead_links()

    def do(self, do: str, value: object = None, ask: object = None, seat: object = None) -> None:
        """Gives a command as a script would, by the names of JSON mode."""
        self.post(read_command({"do": do, "value": value, "id": ask, "seat": seat}))

    def post(self, command: Command) -> None:
        """Gives a command as a face would."""
        with self.step():
            assert self.laptop is not None
            Desk(self.laptop).command(command, self.world.now_s)

    @contextmanager
    def step(self, key: bytes | None = None) -> Iterator[LocalSeat]:
        """Wraps one input to that seat, or to the owner's: then it flushes, and runs the hooks."""
        laptop = self.laptop
        world = self.world
        if laptop is None:
            raise RuntimeError(f"{self.name} is not running")
        seats_before = list(laptop.seats)
        try:
            yield laptop.touch(laptop.seats[key or self.key], world.now_s)
            if self.before_flush:
                self.before_flush()
            laptop.flush(world.now_s)
        except Crash:
            self.stop()
            if self.restarts:
                world.after(world.chance.expovariate(1.0), self._restart)
            return
        if list(laptop.seats) != seats_before:
            # A door stays open until its last frames have gone.
            world.after(4 * world.weather.delay_s, world.drop_dead_links)
            world.redial()
        for hook in self.after_step:
            hook()
        if laptop.done:
            world.after(4 * world.weather.delay_s, partial(self._exit, laptop))

    def _restart(self) -> None:
        if self.restarts:
            self.start()

    def _exit(self, laptop: Laptop) -> None:
        if self.laptop is laptop:
            self.stop()

    def _tick(self, laptop: Laptop) -> None:
        if self.laptop is laptop:
            self.world.after(self.world.tick_s, partial(self._tick, laptop))
            with self.step():
                laptop.tick(self.world.now_s)

    def _send(self, sender: bytes, key: bytes, frame: bytes) -> None:
        world = self.world
        if self.disk.games and world.happens(world.weather.crash / 20):
            world.counts["fault: crash between two sends"] += 1
            raise Crash
        sent: bytes | None = frame
        if self.tamper:
            sent = self.tamper(key, frame)
        if sent is not None:
            world.carry(self, sender, key, sent)
