"""Runs a laptop on trio: joins it to the network, the clock and a face.

There are three kinds of input: a frame from a door, a tick, and a command from the face. Each goes
to the `Laptop`, and is followed by a flush, in which the seats act, store and send. Then a new view
is made for the face. All of that happens on trio's thread, so nothing below needs a lock.
"""

import contextlib
import os
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import SystemRandom
from typing import TYPE_CHECKING, Protocol

import trio

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.net.pacing import Bell
from lanplay.net.web.content import Visit
from lanplay.session.bot import Bot
from lanplay.session.commands import (
    AddFile,
    Command,
    Connect,
    Invite,
    KeepForLater,
    ReadAgain,
    Ready,
    ReplaceDeck,
    SameAsLastTime,
    TakeBack,
    TypeCard,
)
from lanplay.session.config import LaunchConfig
from lanplay.session.door import Door, Wiring
from lanplay.session.invitation import Invitation
from lanplay.session.laptop.desk import Desk
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.last_time.keeper import Keeping, TableKeeper
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.seat.recollection import Recollection
from lanplay.session.table_cards.loader import CardLoader
from lanplay.session.view import View
from lanplay.storage.home import data_folder
from lanplay.storage.seats import LastingSeats, SeatStore

if TYPE_CHECKING:
    from lanplay.storage.packages import Package

# Only the bots of this process know it, so nobody at the table can work out their picks.
_BOTS_SECRET = os.urandom(32)
# Waking up is most of what an idle laptop costs, and no timer of ours needs to be finer.
TICK_S = 0.5
_REMEMBERED_JOINS = 4

Post = Callable[[Command], None]


class Face(Protocol):
    """What a session needs from whatever shows the game. Called on the trio thread."""

    # How long the bots on this laptop pretend to think.
    bot_think_s: float

    def show(self, view: View) -> None: ...

    def refuse(self, message: str) -> None: ...

    async def run(self, post: Post) -> None:
        """Takes input until cancelled. `post` must be called on the trio thread."""

    def guests_page(self, packages: Sequence["Package"], visit: Visit) -> str:
        """The HTML for an invited laptop's browser. This alone is called in another thread."""


class BotFace:
    """A bot in the place of a screen. It pauses before each answer, as if to think."""

    def __init__(self, think_s: float = 0.0) -> None:
        self.bot_think_s = think_s
        self._chance = SystemRandom()
        self._bot = Bot(self._chance, _BOTS_SECRET)
        self._view = View()
        self._news = trio.Event()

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


@dataclass(frozen=True)
class _RunningBot:
    """A companion's face, and the way to stop it."""

    face: BotFace
    scope: trio.CancelScope


class Session:
    """One laptop on a real network. Every input is followed by a flush, and then by a view."""

    def __init__(
        self,
        config: LaunchConfig,
        wiring: Wiring,
        store: SeatStore,
        recollection: Recollection | None = None,
        keeping: Keeping | None = None,
    ) -> None:
        self.laptop = Laptop(
            config, store, self._send, os.urandom, trio.current_time(), recollection
        )
        self._desk = Desk(self.laptop)
        self._wiring = wiring
        self._store = store
        self._invitation: Invitation | None = None
        # It rings when the face needs a new view.
        self._stale = Bell()
        # It rings when a seat has had an input that no flush has acted on yet.
        self._news = Bell()
        self._has_news = False
        self._loader = CardLoader(
            data_folder(), self.laptop.notices.add, self._stale.ring, config.added
        )
        self._keeper = TableKeeper(self.laptop, self._loader, keeping)
        # It rings when files of the last table are to be read again.
        self._unread = Bell()
        self._doors: dict[bytes, Door] = {}
        self._owners_door: Door | None = None
        self._bots: dict[bytes, _RunningBot] = {}

    async def run(self, face: Face) -> None:
        """Returns when the laptop is done. If stopped sooner, it keeps its seats for a restart."""
        self._face = face
        try:
            async with trio.open_nursery() as self._nursery:
                await self._nursery.start(self._open_door(self.laptop.owner))
                self._flush()
                self._keeper.save()
                self._nursery.start_soon(self._read_kept_files)
                self._nursery.start_soon(face.run, self.post)
                self._nursery.start_soon(self._keep_time)
                self._nursery.start_soon(self._flush_after_news)
                await self._show_views()
                self._keeper.save()
                for door in list(self._doors.values()):
                    door.close()
                    await door.closed.wait()
                self._nursery.cancel_scope.cancel()
        finally:
            self.laptop.close()

    def post(self, command: Command) -> None:
        """Does what needs the network or a file, and sends all else on to the desk."""
        with self._refusing():
            match command:
                case KeepForLater():
                    self._stop_for_now()
                case Connect(address):
                    self._connect(address)
                case Invite(is_on=True):
                    self._invite()
                case Invite():
                    self._stop_inviting()
                case TypeCard():
                    self._add_typed(command)
                case SameAsLastTime():
                    self._catch_up()
                    self._keeper.take_the_offer()
                case Ready() if self._keeper.unpacker.has_files_to_read:
                    self._hold_back(command)
                case AddFile() | ReplaceDeck() | ReadAgain():
                    self._nursery.start_soon(self._read_cards, command)
                case TakeBack():
                    self._obey(command)
                    self._loader.files.forget_added(command.seat)
                    self._keeper.sources.forget(self._desk.seat_for(command))
                case _:
                    self._obey(command)

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        """Around a player's command: tells them if it is refused, and flushes either way."""
        try:
            yield
        except LanplayError as error:
            self._face.refuse(str(error))
        self._flush()
        self._keeper.save()

    def _obey(self, command: Command) -> None:
        self._catch_up()
        self._desk.command(command, trio.current_time())

    def _hold_back(self, ready: Ready) -> None:
        """What is held back can lapse, and a no must not: `--players` may have said yes."""
        self._keeper.unpacker.hold_back(ready)
        if not ready.is_ready:
            self._obey(ready)

    def _stop_for_now(self) -> None:
        if not self._can_keep_the_game():
            raise LanplayError(tr("There is no game that this laptop could come back to."))
        self._nursery.cancel_scope.cancel()

    def _can_keep_the_game(self) -> bool:
        active = self.laptop.owner.active
        is_stored = isinstance(self._store, LastingSeats) and self._store.check() is None
        return is_stored and active is not None and active.journal.exists

    def _connect(self, address: str) -> None:
        self._doors[self.laptop.owner.key].network.join(address)
        # If the owner takes a new key, its new door dials these again.
        joins = (*self._wiring.joins, address)[-_REMEMBERED_JOINS:]
        self._wiring = replace(self._wiring, joins=joins)

    def _invite(self) -> None:
        if self._desk.view().lobby is None:
            raise LanplayError(tr("That only works in the lobby, and a game is under way."))
        if self._invitation is None or self._invitation.has_ended:
            interface = self._wiring.interface
            self._invitation = Invitation(self._face.guests_page, self._stale.ring, interface)
            self._nursery.start_soon(self._run_invitation, self._invitation)

    async def _run_invitation(self, invitation: Invitation) -> None:
        with self._refusing():
            try:
                await invitation.run()
            finally:
                invitation.stop()

    def _stop_inviting(self) -> None:
        if self._invitation:
            self._invitation.stop()

    async def _read_cards(self, command: AddFile | ReplaceDeck | ReadAgain) -> None:
        with self._refusing():
            loaded = await self._loader.load(command, self._obey)
            self._keeper.sources.note_file(loaded, self._desk.seat_for(loaded))

    def _add_typed(self, command: TypeCard) -> None:
        typed = self._loader.typed(command)
        self._obey(typed)
        seat = self._desk.seat_for(typed)
        self._keeper.note_typed(typed, seat)
        self._loader.save_typed(typed.cards[0], is_for_the_next_game=seat.view().play is not None)

    async def _read_kept_files(self) -> None:
        unpacker = self._keeper.unpacker
        while True:
            await self._unread.wait()
            await unpacker.read_the_files()
            self._flush()
            for ready in unpacker.take_held_back():
                self.post(ready)

    def _send(self, sender: bytes, key: bytes, frame: bytes) -> None:
        if door := self._doors.get(sender):
            door.network.send(key, frame)

    def _touch(self, seat: LocalSeat) -> LocalSeat:
        self._has_news = True
        return self.laptop.touch(seat, trio.current_time())

    def _catch_up(self) -> None:
        """A frame can move the head at once, but the rest of the laptop follows only at a flush."""
        if self._has_news:
            self._flush()

    def _flush(self) -> None:
        self._has_news = False
        self.laptop.flush(trio.current_time())
        self._match_the_seats()
        if self._keeper.unpacker.has_files_to_read:
            self._unread.ring()
        if self.laptop.owner.active:
            self._loader.files.forget_all()
        if self.laptop.done or not self.laptop.owner.is_mid_wave:
            self._stale.ring()

    def _match_the_seats(self) -> None:
        """Gives each new seat a door and each new bot a task, and ends those of seats that went."""
        seats = self.laptop.seats
        for key, seat in seats.items():
            if key not in self._doors:
                self._nursery.start_soon(self._open_door(seat))
            if key not in self._bots and seat.config.bot and seat is not self.laptop.owner:
                bot = _RunningBot(BotFace(self._face.bot_think_s), trio.CancelScope())
                self._bots[key] = bot
                self._nursery.start_soon(self._run_bot, seat, bot)
        for key in self._doors.keys() - seats.keys():
            self._doors[key].close()
        for key in self._bots.keys() - seats.keys():
            self._bots.pop(key).scope.cancel()

    def _open_door(self, seat: LocalSeat) -> Callable[..., Awaitable[None]]:
        """Makes the seat's door at once, and gives the task that runs it."""
        laptop = self.laptop
        is_owner = seat is laptop.owner
        if is_owner:
            wiring = self._wiring
        else:
            # The others learn a companion's address from its presence, so it needs no mDNS.
            wiring = Wiring(self._wiring.interface, port=0, discover=False)
        door = Door(
            laptop.seeds[seat.key], seat, wiring, laptop.seats, self._touch, self._news.ring
        )
        self._doors[seat.key] = door
        earlier_door = None
        if is_owner:
            earlier_door = self._owners_door
            self._owners_door = door

        async def run(task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
            # The owner's new key takes over the old one's port.
            if earlier_door is not None:
                await earlier_door.closed.wait()
            await door.run(task_status)
            del self._doors[seat.key]

        return run

    async def _run_bot(self, seat: LocalSeat, bot: _RunningBot) -> None:
        def post(command: Command) -> None:
            self._catch_up()
            # If the table moved on while the bot was thinking, it will be asked again.
            with contextlib.suppress(LanplayError):
                self.laptop.touch(seat, trio.current_time()).command(command)
            self._flush()

        with bot.scope:
            await bot.face.run(post)

    async def _keep_time(self) -> None:
        while True:
            await trio.sleep(TICK_S)
            self._catch_up()
            self.laptop.tick(trio.current_time())
            self._flush()
            self._keeper.save()
            # A wave that needs no person is shown too, once it takes this long.
            self._stale.ring()

    async def _flush_after_news(self) -> None:
        """Frames that arrive together are acted on together."""
        while True:
            await self._news.wait()
            self._catch_up()

    async def _show_views(self) -> None:
        """Frames that arrive together make one view."""
        shown: View | None = None
        while shown is None or not shown.done:
            await self._stale.wait()
            self._catch_up()
            view = self._view()
            if self._invitation and view.open_invitation and view.lobby is None:
                # It rings for another view. A guest who is half way through can still ask to join.
                self._invitation.wind_down()
            if view != shown:
                shown = view
                self._face.show(view)
            for key, bot in self._bots.items():
                bot.face.show(self.laptop.seats[key].view())
            for door in self._doors.values():
                door.follow_the_table()

    def _view(self) -> View:
        """The desk's, with what only this layer knows."""
        problems = (self._store.check(), *self._doors[self.laptop.owner.key].problems())
        invitation = None
        if self._invitation:
            invitation = self._invitation.view()
        return replace(
            self._desk.view(),
            problems=tuple(filter(None, problems)),
            loading=self._loader.progress,
            kept_cards=self._loader.kept,
            previews=self._loader.files.previews,
            last_time=self._keeper.offer,
            can_keep_the_game=self._can_keep_the_game(),
            invitation=invitation,
        )
