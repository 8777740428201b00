"""The seats of one laptop. Each has its own key, and all of them together have one vote.

The first seat is the owner's. The others are its *companions*: guests, and bots. To the protocol,
each seat is a peer like any other, and this class is the wire between those that share a computer.

Companions go wherever the owner goes. They leave with the owner, and after a restart they come back
with them to a game under way.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import count

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.commands import End, Leave
from lanplay.session.config import LaunchConfig
from lanplay.session.notices import Notices
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.seat.recollection import Recollection
from lanplay.session.view import Notice
from lanplay.storage.journal import Journals
from lanplay.storage.seats import Companion, SeatStore
from lanplay.text import harmless, likeness
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.roster import MAX_NAME_CHARS, MAX_SEATS

BOT_NAMES = ("Pixel", "Widget", "Gizmo", "Sprocket", "Dot", "Ziggy", "Bolt", "Nova")
_REMEMBERED_COMPANIONS = 2 * MAX_SEATS
# Longer than an owner takes to follow its companions into a game that is starting.
_STRAYING_S = 6.0

# Takes the sender's key, the receiver's, and a frame.
Send = Callable[[bytes, bytes, bytes], None]


class Laptop:
    """Runs a `LocalSeat` for each. Its caller gives an input, and then calls `flush`."""

    def __init__(
        self,
        config: LaunchConfig,
        store: SeatStore,
        send: Send,
        entropy: Entropy,
        now_s: float,
        recollection: Recollection | None = None,
    ) -> None:
        self.notices = Notices()
        self.seats: dict[bytes, LocalSeat] = {}
        self.seeds: dict[bytes, bytes] = {}
        self._store = store
        self._send = send
        self._entropy = entropy
        self._now_s = now_s
        self._journals: dict[bytes, Journals] = {}
        self._ask_ids = count(1)
        self._recollection = recollection or Recollection()
        self._frames: deque[tuple[bytes, bytes, bytes]] = deque()
        # The seats that have had an input since their last flush, in order.
        self._has_news: dict[bytes, None] = {}
        self._strayed_s: dict[bytes, float] = {}
        # Every companion that this laptop remembers, so that a name keeps its key.
        self._known = list(filter(_is_well_named, store.companions()))[-_REMEMBERED_COMPANIONS:]
        self.owner = self._seat(store.seed(), config)
        if self.owner.active is not None or self.owner.needs_new_key:
            self._bring_back_the_companions()
        else:
            self._shelve_the_companions_games()
        self._remember()
        for name in config.guests:
            if self.person_called(name) is None:
                self.add_guest(name)

    @property
    def companions(self) -> list[LocalSeat]:
        return [seat for seat in self.seats.values() if seat is not self.owner]

    @property
    def bots(self) -> list[LocalSeat]:
        return [seat for seat in self.companions if seat.config.bot and not seat.is_quitting]

    @property
    def people(self) -> list[LocalSeat]:
        """The owner first, and then the guests who aren't on their way out."""
        guests = [seat for seat in self.companions if not (seat.config.bot or seat.is_quitting)]
        return [self.owner, *guests]

    @property
    def done(self) -> bool:
        return self.owner.done and not self.companions

    def person_called(self, name: str) -> LocalSeat | None:
        return next((s for s in self.people if likeness(s.config.name) == likeness(name)), None)

    def add_guest(self, name: str) -> None:
        if self.person_called(name):
            raise LanplayError(tr("Someone on this laptop has that name already. Try another."))
        if self.owner.config.watching or self.owner.config.bot:
            raise LanplayError(tr("Guests share a player's laptop. Take a seat yourself first."))
        self._add(name, bot=False)

    def add_bot(self) -> None:
        taken = {seat.config.name for seat in self.seats.values()}
        names = (f"{name} {lap}".removesuffix(" 1") for lap in count(1) for name in BOT_NAMES)
        self._add(next(name for name in names if name not in taken), bot=True)

    def touch(self, seat: LocalSeat, now_s: float) -> LocalSeat:
        """Call it before giving a seat any input, so that the next flush acts on that."""
        self._now_s = now_s
        seat.now_s = now_s
        self._has_news[seat.key] = None
        return seat

    def tick(self, now_s: float) -> None:
        for seat in self.seats.values():
            self.touch(seat, now_s).tick()

    def flush(self, now_s: float) -> None:
        """Until no seat has anything more to tell another."""
        self._now_s = now_s
        while self._has_news:
            keys = list(self._has_news)
            self._has_news.clear()
            for seat in filter(None, map(self.seats.get, keys)):
                seat.now_s = now_s
                seat.flush()
            while self._frames:
                sender, key, frame = self._frames.popleft()
                if key in self.seats:
                    self.touch(self.seats[key], now_s).receive(sender, frame)
            for seat in list(self.seats.values()):
                self._look_after(seat)
        if self._known:
            self._remember()
        self._recollection.attend(self.owner.key, self.owner.match)

    def close(self) -> None:
        """The process must stop. Whoever hasn't left keeps their seat."""
        for seat in self.seats.values():
            seat.suspend()
        for journals in self._journals.values():
            journals.close()

    def _bring_back_the_companions(self) -> None:
        for companion in self._known:
            is_seated = Identity(companion.seed).key in self.seats
            if companion.is_here and not is_seated and len(self.seats) < MAX_SEATS:
                self._seat_companion(companion)

    def _shelve_the_companions_games(self) -> None:
        """A crash at a game's end can leave one behind, and with it the game's undrawn cards."""
        for companion in self._known:
            if companion.is_here:
                self._shelve_the_game_of(companion.seed)

    def _shelve_the_game_of(self, seed: bytes) -> None:
        journals = self._store.journals(Identity(seed).key)
        if (game := journals.active()) is not None:
            journals.shelve(game)

    def _add(self, name: str, bot: bool) -> None:
        if len(self.seats) >= MAX_SEATS:
            raise LanplayError(
                tr("A table seats {most}, and this laptop has that many.", most=MAX_SEATS)
            )
        seed = self._earlier_seed(name, bot) or self._entropy(32)
        # They arrive at the owner's table, whatever game they were in when they last played here.
        self._shelve_the_game_of(seed)
        self._seat_companion(Companion(name, seed, bot))
        self._remember()

    def _earlier_seed(self, name: str, bot: bool) -> bytes | None:
        for known in self._known:
            if not known.is_here and known.bot == bot and likeness(known.name) == likeness(name):
                return known.seed
        return None

    def _seat_companion(self, companion: Companion) -> LocalSeat:
        owner = self.owner
        awaited_players = None
        if not companion.bot:
            awaited_players = owner.lobby.awaited_players
        config = LaunchConfig(
            companion.name,
            companion.team,
            companion.bot,
            table=owner.lobby.gathering.table,
            players=awaited_players,
            follows=owner.key,
        )
        return self._seat(companion.seed, config)

    def _seat(self, seed: bytes, config: LaunchConfig) -> LocalSeat:
        key = Identity(seed).key
        self.seeds[key] = seed
        self._journals[key] = self._store.journals(key)
        seat = LocalSeat(
            seed,
            config,
            self._journals[key],
            self._store.transcripts,
            partial(self._carry, key),
            self._entropy,
            self._now_s,
            self._ask_ids,
            self._recollection_for(config),
        )
        for other in self.seats.values():
            self.touch(seat, self._now_s).welcome(other.key)
            self.touch(other, self._now_s).welcome(seat.key)
        self.seats[key] = self.touch(seat, self._now_s)
        return seat

    def _recollection_for(self, config: LaunchConfig) -> Recollection:
        """Only the owner's is stored. A guest has seen this laptop's cards, and a bot has not."""
        if config.follows is None:
            return self._recollection
        if config.bot:
            return Recollection()
        return Recollection.of_a_guest(self._recollection.seen)

    def _unseat(self, seat: LocalSeat) -> None:
        del self.seats[seat.key], self.seeds[seat.key]
        self._journals.pop(seat.key).close()
        for other in self.seats.values():
            self.touch(other, self._now_s).part_from(seat.key)

    def _carry(self, sender: bytes, key: bytes, frame: bytes) -> None:
        if key in self.seats:
            self._frames.append((sender, key, frame))
        else:
            self._send(sender, key, frame)

    def _look_after(self, seat: LocalSeat) -> None:
        self._pass_on(seat.notices.take(), seat)
        if seat.needs_new_key:
            self._replace_key(seat)
        elif seat is self.owner:
            return
        elif seat.done:
            self._unseat(seat)
        elif not seat.is_quitting and (self.owner.is_quitting or seat.is_unwanted):
            if seat.is_unwanted:
                self.notices.add(
                    tr("The table voted to play without {name}.", name=seat.config.name)
                )
            self.touch(seat, self._now_s).command(Leave())
        elif self._has_strayed(seat):
            self.touch(seat, self._now_s).command(End())

    def _has_strayed(self, companion: LocalSeat) -> bool:
        """Whether it has been in a game for a while without its owner, who alone could end it."""
        if companion.active is None or self.owner.active is not None:
            self._strayed_s.pop(companion.key, None)
            return False
        since_s = self._strayed_s.setdefault(companion.key, self._now_s)
        if self._now_s - since_s < _STRAYING_S:
            return False
        del self._strayed_s[companion.key]
        return True

    def _pass_on(self, notices: Iterable[Notice], seat: LocalSeat) -> None:
        """Most of what a guest would be told, the owner has just been told too."""
        for notice in notices:
            is_told = any(told.text == notice.text for told in self.notices.latest)
            if seat is self.owner:
                self.notices.add(notice.text, notice.is_warning)
            elif not seat.config.bot and (notice.is_warning or not is_told):
                text = tr("For {name}: {notice}", name=seat.config.name, notice=notice.text)
                self.notices.add(text, notice.is_warning)

    def _replace_key(self, seat: LocalSeat) -> None:
        old_seed = self.seeds[seat.key]
        config = seat.config
        self._unseat(seat)
        if seat is self.owner:
            self.owner = self._seat(self._store.new_seed(), config)
            for companion in self.companions:
                # A seat can't move to another laptop, so they get up and come in again.
                companion.follow(self.owner.key, seat.lost_game)
                if companion.active:
                    self.touch(companion, self._now_s).command(End())
        else:
            self._known = [known for known in self._known if known.seed != old_seed]
            fresh = Companion(config.name, self._entropy(32), config.bot, config.team)
            self._seat_companion(fresh)
            self._remember()

    def _remember(self) -> None:
        """Always before a new key signs anything."""
        here = [
            Companion(seat.config.name, self.seeds[seat.key], seat.config.bot, seat.config.team)
            for seat in self.companions
        ]
        seeds = {companion.seed for companion in here}
        away = [replace(c, is_here=False) for c in self._known if c.seed not in seeds]
        known = [*away, *here][-_REMEMBERED_COMPANIONS:]
        if known != self._known:
            self._known = known
            self._store.keep(known)


def _is_well_named(companion: Companion) -> bool:
    """Someone may have edited the file, and a note that is too long would get us cut off."""
    texts = (companion.name, companion.team)
    return bool(companion.name) and all(harmless(t)[:MAX_NAME_CHARS] == t for t in texts)
