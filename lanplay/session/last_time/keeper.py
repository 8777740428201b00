"""Keeps this laptop's part of the table on the disk, and offers the last one.

Two tables are stored. The *latest* is the one where we sit now, and is written whenever it changes.
The *earlier* one is a past table that the player may still ask to have back. `recall` decides at
each launch which comes back unasked, and which is on offer.
"""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from lanplay.errors import LanplayError
from lanplay.games import game_of, settle
from lanplay.games.base import Settings
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.session.checks import checked_name, non_defaults
from lanplay.session.commands import KEPT_CARDS, AddCards, AddFile, ReplaceDeck
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.last_time.recall import as_offered, recall, under_the_flags
from lanplay.session.last_time.sources import Sources
from lanplay.session.last_time.unpacker import Unpacker
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.table_cards.cards import tag_of
from lanplay.session.table_cards.loader import CardLoader
from lanplay.session.view import LastTime
from lanplay.storage.last_table import KeptTable, LastTables, Sitter, Source
from lanplay.text import harmless

# So that a table which is killed after hours with no change still counts as this evening's.
_BETWEEN_WRITES_S = 5 * 60


@dataclass(frozen=True)
class Keeping:
    """Where the tables are kept, and the files that this launch's flags have added."""

    tables: LastTables
    flagged: Sequence[AddFile | ReplaceDeck] = ()


class TableKeeper:
    """With no `Keeping`, as in a demo, it stores nothing and offers nothing."""

    def __init__(self, laptop: Laptop, loader: CardLoader, keeping: Keeping | None) -> None:
        self.sources = Sources()
        self.unpacker = Unpacker(laptop, loader, self.sources)
        self._laptop = laptop
        self._keeping = keeping
        self._launch = laptop.owner.config
        self._people = laptop.people
        self._bots = 0
        self._saved: KeptTable | None = None
        self._has_complained = False
        # The table's settings, and those of them that aren't at their defaults.
        self._settings: Settings = {}
        self._non_defaults: Settings = {}
        # It stays on the disk until it is taken, or a game is played at a table worth keeping.
        self._earlier: KeptTable | None = None
        self._is_on_offer = False
        self._has_brought_back = False
        self._resumed_game = laptop.owner.active
        self._flagged_deck: Source | None = None
        if keeping is not None:
            self._begin(keeping)

    @property
    def offer(self) -> LastTime | None:
        """What `take_the_offer` would add."""
        owner = self._laptop.owner
        could_take_it = not owner.active and not owner.config.watching
        if not self._is_on_offer or self._earlier is None or not could_take_it:
            return None
        return self._news_in(self._under_the_flags(self._earlier))

    def take_the_offer(self) -> None:
        """Raises LanplayError."""
        owner = self._laptop.owner
        if owner.active:
            raise LanplayError(tr("That only works in the lobby, and a game is under way."))
        if owner.config.watching:
            raise LanplayError(tr("A spectator brings nothing to the table. Take a seat first."))
        if self._is_on_offer and self._earlier:
            table = self._under_the_flags(as_offered(self._earlier, time.time()))
            self._earlier = None
            self._has_brought_back = True
            self.unpacker.unpack(table, is_asked_for=True)
        elif not self._has_brought_back:
            raise LanplayError(tr("This laptop has no earlier table to bring back."))

    def note_typed(self, typed: AddCards, seat: LocalSeat) -> None:
        self.sources.of(seat).typed.update(tag_of(card).hex() for card in typed.cards)

    def save(self) -> None:
        """After a flush. It writes only what has changed."""
        if self._keeping is None:
            return
        self._follow_a_new_key()
        table = self._table()
        earlier = self._earlier
        has_begun_a_game = self._laptop.owner.active not in (None, self._resumed_game)
        if has_begun_a_game:
            self._is_on_offer = False
            if not table.is_bare:
                self._earlier = None
        if self._is_saved(table) and self._earlier is earlier:
            return
        self._saved = table
        try:
            self._keeping.tables.write(table, self._earlier)
        except OSError as error:
            self._complain(error)

    # At the launch.

    def _begin(self, keeping: Keeping) -> None:
        for command in keeping.flagged:
            self.sources.note_file(command, self._laptop.owner)
        self._flagged_deck = self.sources.deck
        latest, earlier = keeping.tables.read()
        recalled = recall(latest, earlier, self._launch, time.time())
        self._earlier = recalled.offered
        self._is_on_offer = True
        if recalled.unasked is None:
            return
        table = self._under_the_flags(recalled.unasked)
        is_news = self._news_in(table) is not None
        self._go_on_from(table)
        self._has_brought_back = not recalled.unasked.is_bare
        if is_news and self._resumed_game is None:
            self._laptop.notices.add(tr("What this laptop had at the table this evening is back."))

    def _go_on_from(self, table: KeptTable) -> None:
        owner = self._laptop.owner
        if table.only_watches and owner.active is None:
            owner.config = replace(owner.config, watching=True)
        with contextlib.suppress(LanplayError):
            owner.lobby.gathering.prefer(checked_name(table.name, "table"))
        self.unpacker.unpack(table, is_asked_for=False)

    def _follow_a_new_key(self) -> None:
        """An owner who had to take a new key has a new seat, with only what the flags gave it."""
        earlier_owner = self._people[0]
        if earlier_owner is self._laptop.owner:
            return
        table = self._table_of(self._people)
        self._people = self._laptop.people
        self.sources.forget(earlier_owner)
        self._go_on_from(table)

    def _under_the_flags(self, table: KeptTable) -> KeptTable:
        return under_the_flags(table, self._launch, self._flagged_deck)

    def _news_in(self, table: KeptTable) -> LastTime | None:
        """What that table would add to ours. None if all of it is here already."""
        laptop = self._laptop
        paths = self._missing_paths(table)
        guests = [harmless(guest.name) for guest in table.sitters[1:]]
        settings = settle({**table.settings, **self._launch.requested})
        news = LastTime(
            game=game_of(settings),
            settings=settings,
            guests=tuple(name for name in guests if laptop.person_called(name) is None),
            bots=max(table.bots - len(laptop.bots), 0),
            files=tuple(harmless(PurePath(path).name) for path in paths if path != KEPT_CARDS),
            has_typed_cards=self._misses_typed_cards(table) or KEPT_CARDS in paths,
        )
        has_more = news.guests or news.bots or news.files or news.has_typed_cards
        has_other_settings = bool(table.settings) and settings != laptop.owner.table_settings
        if has_more or has_other_settings:
            return news
        return None

    def _missing_paths(self, table: KeptTable) -> list[str]:
        """Those of its files that aren't here, with the deck first."""
        here: set[str] = set()
        for seat in self._laptop.people:
            here.update(self.sources.of(seat).files)
        paths = []
        if table.deck and table.deck != self.sources.deck:
            paths.append(table.deck.path)
        for sitter in table.sitters:
            paths += [source.path for source in sitter.files if source.path not in here]
        return paths

    def _misses_typed_cards(self, table: KeptTable) -> bool:
        here = self.sources.typed_by(self._laptop.people)
        return any(not here.issuperset(sitter.typed) for sitter in table.sitters)

    # On the disk.

    def _table(self) -> KeptTable:
        laptop = self._laptop
        # Those who leave with the owner come back with them.
        if not laptop.owner.is_quitting:
            self._people = laptop.people
            self._bots = len(laptop.bots)
        return self._table_of(self._people)

    def _table_of(self, people: Sequence[LocalSeat]) -> KeptTable:
        owner = people[0]
        table = KeptTable(
            sitters=tuple(map(self._sitter, people)),
            bots=self._bots,
            settings=self._chosen_settings(owner),
            name=owner.table_name,
            only_watches=owner.config.watching,
            was_left=owner.is_quitting,
            saved_s=time.time(),
        )
        if owner.gives_the_deck and self.sources.deck is not None:
            return replace(table, deck=self.sources.deck, ticked=self._ticked(owner))
        return table

    def _ticked(self, owner: LocalSeat) -> Settings:
        """The cards that are ticked in the owner's deck, also while it is being read again."""
        if self.unpacker.ticked:
            return self.unpacker.ticked
        own_deck = owner.cards.own_deck
        if own_deck is None:
            return {}
        return own_deck.choices

    def _sitter(self, seat: LocalSeat) -> Sitter:
        added = self.sources.of(seat)
        return Sitter(
            name=seat.config.name,
            team=seat.config.team,
            files=tuple(added.files.values()),
            typed=tuple(sorted(added.typed)),
            came_up=tuple(sorted(tag.hex() for tag in seat.cards.came_up)),
        )

    def _chosen_settings(self, owner: LocalSeat) -> Settings:
        """Those that aren't at their defaults. A spectator has chosen none."""
        if owner.config.watching:
            return {}
        settings = owner.table_settings
        if settings != self._settings:
            self._settings = settings
            self._non_defaults = non_defaults(settings)
        return self._non_defaults

    def _is_saved(self, table: KeptTable) -> bool:
        saved = self._saved
        if saved is None or abs(table.saved_s - saved.saved_s) >= _BETWEEN_WRITES_S:
            return False
        return replace(table, saved_s=saved.saved_s) == saved

    def _complain(self, error: OSError) -> None:
        if not self._has_complained:
            self._has_complained = True
            self._laptop.notices.add(
                tr("Can't keep this table for the next launch ({cause}).", cause=cause(error))
            )
