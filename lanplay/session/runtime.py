"""Runs a laptop on trio: joins it to the network, the clock and a face."""

import contextlib
import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from random import SystemRandom
from typing import Protocol

import trio

from lanplay.errors import LanplayError
from lanplay.net.pacing import Bell
from lanplay.session.bot import Bot
from lanplay.session.door import Door, Wiring
from lanplay.session.laptop.desk import Desk
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.seat.recollection import Recollection
from lanplay.session.table_cards.loader import CardLoader
from lanplay.session.view import Command, LaunchConfig, View
from lanplay.storage.home import data_folder
from lanplay.storage.seats import SeatStore

# Only the bots of this process know it, so nobody at the table can work out their picks.
_BOTS_SECRET = os.urandom(32)
# Waking up is most of what an idle laptop costs, and no timer of ours needs to be finer.
TICK_S = 0.5

Post = Callable[[Command], None]


class Face(Protocol):
    """What a session needs from whatever shows the game. Called on the trio thread."""

    # How long the bots on this laptop pretend to think.
    bot_think_s: float

    def show(self, view: View) -> None: ...

    def refuse(self, message: str) -> None: ...

    async def run(self, post: Post) -> None:
        """Takes input until cancelled. `post` must be called on the trio thread."""


class BotFace:
    """A bot in the place of a screen. It pauses before each answer, as if to think."""

    def __init__(self, think_s: float = 0.0) -> None:
        self._chance, self.bot_think_s = SystemRandom(), think_s
        self._bot, self._view, self._news = Bot(self._chance, _BOTS_SECRET), View(), trio.Event()

    def show(self, view: View) -> None:
        self._view = view
        self._news.set()

    def refuse(self, message: str) -> None:
        """The table moved on while the bot was thinking; it will be asked again."""

    async def run(self, post: Post) -> None:
        while True:
            await self._news.wait()
            self._news = trio.Event()
            for command in self._bot.react(self._view):
                await trio.sleep(self.bot_think_s * self._chance.uniform(0.5, 1.5))
                post(command)


class Session:
    """One laptop on a real network. Every input is followed by a flush, and then by a view."""

    def __init__(
        self,
        config: LaunchConfig,
        wiring: Wiring,
        store: SeatStore,
        recollection: Recollection | None = None,
    ) -> None:
        self.laptop = Laptop(
            config, store, self._send, os.urandom, trio.current_time(), recollection
        )
        self._stale, self._news, self._has_news = Bell(), Bell(), False
        self._desk, self._wiring, self._store = Desk(self.laptop), wiring, store
        self._cards = CardLoader(
            data_folder(), self._obey, self.laptop.notices.add, self._stale.ring
        )
        self._doors: dict[bytes, Door] = {}
        self._owners_door: Door | None = None
        self._bots: dict[bytes, tuple[BotFace, trio.CancelScope]] = {}

    async def run(self, face: Face) -> None:
        """Returns when the laptop is done. If cancelled, it keeps its seats for a restart."""
        self._face = face
        try:
            async with trio.open_nursery() as self._nursery:
                await self._nursery.start(self._open_door(self.laptop.owner))
                self._flush()
                self._nursery.start_soon(face.run, self.post)
                self._nursery.start_soon(self._keep_time)
                self._nursery.start_soon(self._flush_after_news)
                await self._show_views()
                for door in list(self._doors.values()):
                    door.close()
                    await door.closed.wait()
                self._nursery.cancel_scope.cancel()
        finally:
            self.laptop.close()

    def post(self, command: Command) -> None:
        try:
            if command.do == "connect":
                self._doors[self.laptop.owner.key].network.join(str(command.value))
                self._wiring = replace(
                    self._wiring, joins=(*self._wiring.joins[-3:], str(command.value))
                )
            elif command.do == "card":
                self._cards.type(command)
            elif command.do in ("deck", "add-deck") and isinstance(command.value, str):
                self._nursery.start_soon(self._read_cards, command)
            else:
                self._obey(command)
        except LanplayError as error:
            self._face.refuse(str(error))
        self._flush()

    def _obey(self, command: Command) -> None:
        self._catch_up()
        self._desk.command(command, trio.current_time())

    async def _read_cards(self, command: Command) -> None:
        try:
            await self._cards.read(command)
        except LanplayError as error:
            self._face.refuse(str(error))
        self._flush()

    def _send(self, sender: bytes, key: bytes, frame: bytes) -> None:
        if door := self._doors.get(sender):
            door.network.send(key, frame)

    def _wake(self, seat: LocalSeat) -> LocalSeat:
        self._has_news = True
        self._news.ring()
        return self.laptop.touch(seat, trio.current_time())

    def _catch_up(self) -> None:
        """A frame can move the head at once, but the rest of the laptop follows only at a flush."""
        if self._has_news:
            self._flush()

    def _flush(self) -> None:
        laptop, self._has_news = self.laptop, False
        laptop.flush(trio.current_time())
        for key, seat in laptop.seats.items():
            if key not in self._doors:
                self._nursery.start_soon(self._open_door(seat))
            if key not in self._bots and seat.config.bot and seat is not laptop.owner:
                self._bots[key] = BotFace(self._face.bot_think_s), trio.CancelScope()
                self._nursery.start_soon(self._run_bot, seat, *self._bots[key])
        for key in self._doors.keys() - laptop.seats.keys():
            self._doors[key].close()
        for key in self._bots.keys() - laptop.seats.keys():
            self._bots.pop(key)[1].cancel()
        if laptop.done or not laptop.owner.is_mid_wave:
            self._stale.ring()

    def _open_door(self, seat: LocalSeat) -> Callable[..., Awaitable[None]]:
        """Gives its task. The others learn a companion's address from its presence."""
        laptop, wiring, before = (
            self.laptop,
            Wiring(self._wiring.interface, 0, (), False),
            None,
        )
        if seat is laptop.owner:
            wiring, before = self._wiring, self._owners_door
        door = Door(laptop.seeds[seat.key], seat, wiring, laptop.seats, self._wake)
        self._doors[seat.key] = door
        if seat is laptop.owner:
            self._owners_door = door

        async def run(task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
            # The owner's new key takes over the old one's port.
            if before is not None:
                await before.closed.wait()
            await door.run(task_status)
            del self._doors[seat.key]

        return run

    async def _run_bot(self, seat: LocalSeat, bot: BotFace, scope: trio.CancelScope) -> None:
        def post(command: Command) -> None:
            self._catch_up()
            # If the table moved on while the bot was thinking, it will be asked again.
            with contextlib.suppress(LanplayError):
                self.laptop.touch(seat, trio.current_time()).command(command)
            self._flush()

        with scope:
            await bot.run(post)

    async def _keep_time(self) -> None:
        while True:
            await trio.sleep(TICK_S)
            self._catch_up()
            self.laptop.tick(trio.current_time())
            self._flush()
            # A wave that needs no person is shown too, once it takes this long.
            self._stale.ring()

    async def _flush_after_news(self) -> None:
        """Frames that arrive together are acted on together."""
        while True:
            await self._news.wait()
            self._catch_up()

    async def _show_views(self) -> None:
        """Frames that arrive together make one view."""
        laptop, shown = self.laptop, None
        while not (shown and shown.done):
            await self._stale.wait()
            self._catch_up()
            problems = (self._store.check(), *self._doors[laptop.owner.key].problems())
            view = replace(
                self._desk.view(),
                problems=tuple(filter(None, problems)),
                loading=self._cards.progress,
                kept_cards=self._cards.kept,
            )
            if view != shown:
                self._face.show(shown := view)
            for key, (bot, _) in self._bots.items():
                bot.show(laptop.seats[key].view())
            for door in self._doors.values():
                door.follow_the_table()
