"""Brings a kept table back to a laptop, beside whatever is there already.

People, settings and typed cards come at once. Files are read again, which takes a while for photos.
Until they are in, the laptop consents to no game, so that none starts without them.
"""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lanplay.decks.cards import Card, Deck
from lanplay.decks.choices import Choices
from lanplay.errors import LanplayError
from lanplay.games import game_of
from lanplay.games.base import Settings
from lanplay.i18n.sentences import tr
from lanplay.session.checks import checked_name
from lanplay.session.commands import KEPT_CARDS, AddFile, Ready
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.last_time.sources import Sources
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.table_cards.cards import tag_of
from lanplay.session.table_cards.loader import CardLoader
from lanplay.storage.last_table import KeptTable, Sitter, Source


@dataclass(frozen=True)
class _Unread:
    """A file that is waiting its turn."""

    seat: LocalSeat
    source: Source
    is_the_deck: bool = False


class Unpacker:
    """Whatever can't come back is named in a warning, and the rest still does."""

    def __init__(self, laptop: Laptop, loader: CardLoader, sources: Sources) -> None:
        # What was ticked in the owner's deck, until that has been read.
        self.ticked: Settings = {}
        self._laptop = laptop
        self._loader = loader
        self._sources = sources
        self._unread: deque[_Unread] = deque()
        # Those who said ready meanwhile, each with the table that they saw.
        self._early: list[tuple[Ready, object]] = []

    @property
    def has_files_to_read(self) -> bool:
        return bool(self._unread)

    def unpack(self, table: KeptTable, is_asked_for: bool) -> None:
        """Settings that nobody asked for give way to any that the table has chosen."""
        owner = self._touched(self._laptop.owner)
        self._unpack_settings(table, is_asked_for)
        as_owner, *as_guests = table.sitters
        self._unpack_sitter(as_owner, owner)
        for sitter in as_guests:
            with self._warning_of_trouble():
                if guest := self._seat_guest(sitter):
                    self._unpack_sitter(sitter, guest)
        # In a game, the bots have come back with their seats.
        if owner.active is None:
            with self._warning_of_trouble():
                for _ in range(table.bots - len(self._laptop.bots)):
                    self._laptop.add_bot()
        owner.cards.are_more_coming = self.has_files_to_read

    async def read_the_files(self) -> None:
        while self._unread:
            with self._warning_of_trouble():
                await self._read(self._unread[0])
            self._unread.popleft()
        self._touched(self._laptop.owner).cards.are_more_coming = False

    def hold_back(self, ready: Ready) -> None:
        """Keeps a ready mark for later, since the cards that are still coming would clear it."""
        self._early = [(mark, shown) for mark, shown in self._early if mark.seat != ready.seat]
        self._early.append((ready, self._table_as_shown()))

    def take_held_back(self) -> list[Ready]:
        """The marks that still hold: the company and the settings are as their player saw."""
        early = self._early
        self._early = []
        return [ready for ready, shown in early if shown == self._table_as_shown()]

    def _table_as_shown(self) -> object:
        owner = self._laptop.owner
        return owner.table_keys, owner.table_settings

    def _unpack_settings(self, table: KeptTable, is_asked_for: bool) -> None:
        owner = self._laptop.owner
        settings = dict(table.settings)
        if table.deck is not None:
            settings["deck"] = owner.key.hex()
            self._sources.deck = table.deck
            self._unread.append(_Unread(owner, table.deck, is_the_deck=True))
            self.ticked = table.ticked
        elif table.ticked:
            # A flag has named the same deck, so it has been read.
            owner.cards.choose_from_own_deck(table.ticked)
        owner.lobby.suggest(settings)
        if is_asked_for and settings:
            game = game_of({**owner.config.requested, **settings})
            owner.lobby.change({"game": game.name, **settings})

    def _seat_guest(self, sitter: Sitter) -> LocalSeat | None:
        laptop = self._laptop
        name = checked_name(sitter.name, "guest")
        if laptop.owner.active is None and laptop.person_called(name) is None:
            laptop.add_guest(name)
        return laptop.person_called(name)

    def _unpack_sitter(self, sitter: Sitter, seat: LocalSeat) -> None:
        """Gives the seat its team and its cards."""
        added = self._sources.of(seat)
        self._touched(seat).cards.leave_out(map(bytes.fromhex, sitter.came_up))
        if sitter.team and not seat.config.team and seat.active is None:
            with self._warning_of_trouble():
                seat.config = replace(seat.config, team=checked_name(sitter.team, "team"))
        typed = set(sitter.typed) - self._typed_by_anyone()
        if typed:
            cards = [card for card in self._loader.kept_cards() if tag_of(card).hex() in typed]
            added.typed.update(tag_of(card).hex() for card in cards)
            with self._warning_of_trouble():
                seat.cards.add_again(cards)
        for source in sitter.files:
            if source.path not in added.files:
                added.files[source.path] = source
                self._unread.append(_Unread(seat, source))

    async def _read(self, unread: _Unread) -> None:
        source = unread.source
        try:
            choices = Choices.from_json(dict(source.choices))
            deck = await self._loader.read_unseen(AddFile(source.path, choices))
            if self._is_still_wanted(unread):
                self._take(deck, unread)
        except LanplayError:
            self._give_up(unread)
            raise

    def _is_still_wanted(self, unread: _Unread) -> bool:
        """Meanwhile the player may have taken their cards back, or chosen another deck."""
        if unread.is_the_deck:
            return self._sources.deck is unread.source
        return self._sources.of(unread.seat).files.get(unread.source.path) is unread.source

    def _take(self, deck: Deck, unread: _Unread) -> None:
        cards = self._touched(unread.seat).cards
        if unread.is_the_deck:
            cards.use_deck(deck)
            cards.choose_from_own_deck(self.ticked)
            self.ticked = {}
        elif unread.source.path == KEPT_CARDS:
            cards.add_again(self._not_typed_tonight(deck.cards))
        else:
            cards.add_again(deck.cards)

    def _give_up(self, unread: _Unread) -> None:
        if not self._is_still_wanted(unread):
            return
        if unread.is_the_deck:
            self._sources.deck = None
            self.ticked = {}
        else:
            del self._sources.of(unread.seat).files[unread.source.path]

    def _not_typed_tonight(self, cards: Sequence[Card]) -> list[Card]:
        """Leaves out this evening's typed cards, which come back to whoever typed them."""
        typed = self._typed_by_anyone()
        return [card for card in cards if tag_of(card).hex() not in typed]

    def _typed_by_anyone(self) -> set[str]:
        return self._sources.typed_by(self._laptop.people)

    def _touched(self, seat: LocalSeat) -> LocalSeat:
        return self._laptop.touch(seat, seat.now_s)

    @contextlib.contextmanager
    def _warning_of_trouble(self) -> Iterator[None]:
        try:
            yield
        except LanplayError as error:
            warning = tr("Something from last time is missing. {why}", why=str(error))
            self._laptop.notices.add(warning, is_warning=True)
