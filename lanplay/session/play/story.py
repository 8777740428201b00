"""A game's log as this laptop tells it, with what it knows beyond the transcript."""

from collections.abc import Sequence

from lanplay.games.base import Entry
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import tr
from lanplay.record.audit import dealer_at
from lanplay.record.caveats import CaveatKind
from lanplay.record.dealer import TableSays
from lanplay.session.notices import Notices
from lanplay_protocol.match import Match
from lanplay_protocol.script import DRAW
from lanplay_protocol.stance import Vote

_LOSE_A_PICK = (CaveatKind.PICK_DROPPED, CaveatKind.PICK_WITHHELD)


class Story:
    """Follows the head: why each seat was freed, and whether a pick of ours was exposed."""

    def __init__(self, match: Match, notices: Notices) -> None:
        dealer = dealer_at(match.head)
        self.log: tuple[Entry, ...] = tuple(dealer.log)
        self.was_removed = False
        self._notices, self._dealer = notices, dealer
        self._overruled = match.overruled
        self._reasons: dict[tuple[bytes, int], Fact] = {}

    def follow(self, match: Match) -> None:
        old, new = self._dealer, dealer_at(match.head)
        self._dealer = new
        for key, place in new.departures[len(old.departures) :]:
            if _says_left(match, key):
                self._reasons[key, place] = TableSays.LEFT(who=new.name(key))
            elif _was_voted_out(match, key):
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
    head, key = match.head, match.key
    current = head.play.round
    if current is None or key in head.roster.keys or current.task.what == DRAW:
        return False
    is_awaited = key in current.commitments and key not in current.openings
    return is_awaited and match.has_opened(current.deal) and not match.stance.left


def _says_left(match: Match, key: bytes) -> bool:
    stance = match.stances.get(key)
    return stance is not None and stance.left


def _was_voted_out(match: Match, key: bytes) -> bool:
    """Of someone who hasn't left. The votes may have lapsed, but we sign for no other reason."""
    ballots = (ballot for stance in match.stances.values() for ballot in stance.ballots)
    laptop = dealer_at(match.head).seats[key].laptop
    voted = any(each.about in (key, laptop) and each.vote is Vote.REMOVE for each in ballots)
    return voted or match.key in match.head.roster.present
