"""Keeps a match and its journal in step, so that nothing is sent before it is on the disk.

That is what keeps an honest seat from signing twice for one place. Two things can go wrong:

- A write fails. What was signed but not stored must then never leave, so the match is thrown away
  and replayed from the disk, as after a crash. It signs nothing until a write works again.
- The last write before a crash was torn. Something that we signed may be out there and not in the
  journal, so we are *wary*: we listen to the table for a moment before we sign anything.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from lanplay.i18n.sentences import tr_as
from lanplay.i18n.system_errors import cause
from lanplay.storage.journal import JournalError, Journals, Stored
from lanplay_protocol.codec import pack, unpack
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import MAX_FRAME_BYTES, Outbox
from lanplay_protocol.genesis import MAX_DECK_BYTES, MAX_GENESIS_BYTES, Genesis
from lanplay_protocol.match import Match
from lanplay_protocol.records import pack_record, read_record
from lanplay_protocol.roster import MAX_NAME_CHARS

RETRY_S = 3.0
# After a torn tail: how long the table has to show us anything of ours that it holds.
WARY_S = 1.5
_CLOCK_STEP_S = 10
_MOST_UNSTORED = 6


@dataclass(frozen=True)
class JournalHeader:
    """A journal's first record."""

    genesis: Genesis
    deck: bytes
    table: str

    def packed(self) -> bytes:
        return pack(self.genesis.packed, self.deck, self.table)

    @staticmethod
    def read(stored: Stored) -> "JournalHeader":
        try:
            fields = unpack(stored.records[0], MAX_DECK_BYTES + MAX_FRAME_BYTES)
            genesis = Genesis.parse(fields.blob(0, MAX_GENESIS_BYTES))
            return JournalHeader(
                genesis, fields.blob(0, MAX_DECK_BYTES), fields.text(MAX_NAME_CHARS)
            )
        except ProtocolError as error:
            raise JournalError(tr_as("of a journal", "a record is damaged")) from error


class MatchJournal:
    """Owns the Match, and replaces it with one replayed from the disk if a write fails.

    While the disk is full, or after a torn last write, the match is muted.
    """

    def __init__(
        self,
        header: JournalHeader,
        parcel: bytes,
        journals: Journals,
        outbox: Outbox,
        new_match: Callable[[], Match],
    ) -> None:
        self.disk_problem: str | None = None
        self.wary = False
        self.exists = False
        # The table's own cards. Empty if it has none.
        self.parcel = parcel
        self._is_parcel_stored = journals.parcel(header.genesis.id) == parcel
        self._header = header
        self._journals = journals
        self._outbox = outbox
        self._new_match = new_match
        self._retry_s = 0.0
        self._stored_clock_s = 0.0
        self._in_touch_s: float | None = None
        self._load()
        self.match.mute(self.wary)

    def store(self, now_s: float) -> None:
        """Called before every send."""
        if self.match.must_store and self.disk_problem is None:
            self._append(now_s)

    def tick(self, now_s: float) -> None:
        match = self.match
        if self._is_parcel_stored and not self._needs_the_parcel:
            self._journals.drop_parcel(match.game)
            self._is_parcel_stored = False
        if self.wary:
            self._listen_to_the_table(now_s)
            return
        is_timed = match.time_limit_s is not None
        is_clock_behind = is_timed and match.played_s - self._stored_clock_s >= _CLOCK_STEP_S
        tries_again = self.disk_problem is not None and now_s >= self._retry_s
        if tries_again or is_clock_behind:
            self.note_progress()
        # Waves usually wait for our next signature: a flush of their own might hold up a reveal.
        is_due = match.must_store or len(match.unstored) >= _MOST_UNSTORED
        if tries_again or (is_due and self.disk_problem is None):
            self._append(now_s)

    def note_progress(self) -> None:
        self._stored_clock_s = self.match.played_s
        self.match.note_progress()

    def shelve(self, now_s: float) -> None:
        if self.match.unstored and self._retry_s < inf:
            self._append(now_s)
        self._journals.shelve(self._header.genesis.id)

    @property
    def _needs_the_parcel(self) -> bool:
        """On the disk. Whoever has lost their seat isn't told when the game ends."""
        return bool(self.parcel) and self.match.key not in self.match.unseated

    def _listen_to_the_table(self, now_s: float) -> None:
        """We stop being wary once a majority has been in reach for long enough."""
        if not self.match.is_in_touch:
            self._in_touch_s = None
        elif self._in_touch_s is None:
            self._in_touch_s = now_s
        elif now_s - self._in_touch_s >= WARY_S:
            self.wary = False
            self.match.mute(self.disk_problem is not None)

    def _load(self) -> None:
        stored = self._journals.read(self._header.genesis.id)
        self.match = self._new_match()
        self.exists = stored is not None
        self.wary = stored is not None and stored.torn
        if stored is None:
            return
        _header, *records = stored.records
        try:
            self.match.replay(map(read_record, records))
        except ProtocolError as error:
            raise JournalError(tr_as("of a journal", "a record is damaged")) from error

    def _append(self, now_s: float) -> None:
        match = self.match
        records = [pack_record(record) for record in match.unstored]
        if not self.exists:
            records.insert(0, self._header.packed())
        game = self._header.genesis.id
        stores_the_parcel = self._needs_the_parcel and not self._is_parcel_stored
        try:
            if stores_the_parcel:
                self._journals.keep_parcel(game, self.parcel)
            self._journals.append(game, records)
        except OSError as error:
            self._retry_s = now_s + RETRY_S
            if self.disk_problem is None:
                self._forget_what_is_unstored()
            self.disk_problem = cause(error)
            return
        self.exists = True
        self._is_parcel_stored |= stores_the_parcel
        self.disk_problem = None
        match.mute(self.wary)
        match.mark_stored()

    def _forget_what_is_unstored(self) -> None:
        """What was signed but not stored must never leave, so it goes, as it would in a crash."""
        lost = self.match
        was_wary = self.wary
        self._outbox.clear()
        try:
            self._load()
        except JournalError:
            # With no record of what we signed, we can only watch from here on.
            self.match = self._new_match()
            self._retry_s = inf
        self.wary = was_wary
        self.match.mute(True)
        self.match.add_play_time(lost.played_s - self.match.played_s)
        self.match.take_stance(left=lost.stance.left, ballots=lost.stance.ballots)
