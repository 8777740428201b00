"""A game's log as this laptop tells it, with what it knows beyond the transcript."""

from collections.abc import Sequence

from lanplay.games.base import Entry
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import tr
from lanplay.record.audit import dealer_at
from lanplay.record.caveats import CaveatKind
from lanplay.record.table_news import TableSays
from lanplay.session.notices import Notices
from lanplay_protocol.match import Match
from lanplay_protocol.roster import Seat
from lanplay_protocol.script import DRAW
from lanplay_protocol.stance import Vote

_LOSE_A_PICK = (CaveatKind.PICK_DROPPED, CaveatKind.PICK_WITHHELD)


class Story:
    """Follows the head: why each seat was freed, and whether a pick of ours was exposed."""

    def __init__(self, match: Match, notices: Notices) -> None:
        dealer = dealer_at(match.head)
        self.log: tuple[Entry, ...] = tuple(dealer.log)
        self.was_removed = False
        self._notices = notices
        self._dealer = dealer
        self._overruled = match.overruled
        self._reasons: dict[tuple[bytes, int], Fact] = {}

    def follow(self, match: Match) -> None:
        old = self._dealer
        new = dealer_at(match.head)
        self._dealer = new
        for key, place in new.departures[len(old.departures) :]:
            if _says_left(match, key):
                self._reasons[key, place] = TableSays.LEFT(who=new.name(key))
            elif _was_voted_out(match, new.seats[key]):
                self._reasons[key, place] = TableSays.REMOVED(who=new.name(key))
                self.was_removed |= key == match.key
        for caveat in new.caveats[len(old.caveats) :]:
            opened = caveat.kind in _LOSE_A_PICK and match.has_opened(caveat.deal)
            if opened and new.name(match.key) in caveat.subjects:
                self._warn_of_a_lost_pick()
        if match.key in old.roster.keys and _lost_its_seat_after_opening(match):
            self._warn_of_a_lost_pick()
        if match.overruled != self._overruled:
            self._overruled = match.overruled
            self._notices.add(tr("Your change came just too late, so your earlier pick counts."))
        if new.log is not old.log:
            self.log = self._with_reasons(new.log, new.departures)

    def _warn_of_a_lost_pick(self) -> None:
        warning = tr(
            "Your pick had been opened when the table dropped it, so others may have "
            "seen it. It doesn't count, and the audit will say so."
        )
        self._notices.add(warning, is_warning=True)

    def _with_reasons(
        self, log: Sequence[Entry], departures: Sequence[tuple[bytes, int]]
    ) -> tuple[Entry, ...]:
        entries = list(log)
        for key, place in departures:
            entries[place] = self._reasons.get((key, place), entries[place])
        return tuple(entries)


def _lost_its_seat_after_opening(match: Match) -> bool:
    """Such a pick is withheld in a reveal that we will never be sent, so no caveat tells us."""
    current = match.round
    if current is None or match.has_seat or current.task.what == DRAW:
        return False
    is_awaited = match.key in current.commitments and match.key not in current.openings
    return is_awaited and match.has_opened(current.deal) and not match.has_left


def _says_left(match: Match, key: bytes) -> bool:
    stance = match.stance_of(key)
    return stance is not None and stance.left


def _was_voted_out(match: Match, seat: Seat) -> bool:
    """Of someone who hasn't left. The votes may have lapsed, but we sign for no other reason."""
    stances = match.stances
    ballots = (ballot for stance in stances.values() for ballot in stance.ballots)
    removals = {ballot.about for ballot in ballots if ballot.vote is Vote.REMOVE}
    return seat.key in removals or seat.laptop in removals or match.is_present
