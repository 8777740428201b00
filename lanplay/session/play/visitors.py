"""Those who come to a game under way, and have no seat in it.

A *knocker* has asked to come in, and waits for the table's vote. A *visitor* has been let in, to
watch or until their seat is ready. A visitor gets the picks, so each is always listed by name.
"""

from collections.abc import Iterable, Iterator

from lanplay.i18n.sentences import tr
from lanplay.record.audit import dealer_at
from lanplay.record.dealer import Dealer
from lanplay.record.players import visible_name
from lanplay.session.play.ballots import Ballots
from lanplay.session.play.match_journal import MatchJournal
from lanplay.text import unlike
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import Presence, is_impostor
from lanplay_protocol.roster import MAX_SEATS, Seat
from lanplay_protocol.stance import Vote


class Visitors:
    """Whom this seat has to decide on, and under which names the visitors are shown."""

    def __init__(self, journal: MatchJournal, mesh: Mesh, ballots: Ballots) -> None:
        self._journal = journal
        self._mesh = mesh
        self._ballots = ballots

    def next_knocker(self) -> Presence | None:
        """Whom we have to decide on next. One at a time, so that a crowd can't bury the game."""
        return next(self._knockers(), None)

    def welcome_for(self, knocker: Presence) -> Vote:
        match = self._match
        has_a_free_seat = len(match.seats) < MAX_SEATS
        has_room = has_a_free_seat and self._dealer.has_room(match.roster, knocker.seat)
        if has_room and not knocker.watching:
            return Vote.ADMIT
        return Vote.WATCH

    def let_in(self, knocker: Presence) -> None:
        """Votes for a seat as they describe it now, or if there is no room, to let them watch."""
        seat = knocker.seat
        if self.welcome_for(knocker) is Vote.ADMIT:
            self._ballots.cast(self._match, seat.key, Vote.ADMIT, seat.claim)
        else:
            self._ballots.cast(self._match, seat.key, Vote.WATCH)

    def let_in_as_a_bot(self) -> None:
        """Bots let anyone in, unless a stranger would get the cards of people who have left.

        A bot has a say only where no person is seated.
        """
        match = self._match
        for knocker in list(self._knockers()):
            has_played = knocker.seat.key in match.ever_seated
            if has_played or not self._holds_peoples_cards():
                self.let_in(knocker)

    def names(self) -> dict[bytes, str]:
        """All who were let in and have no seat, under names that no player has.

        Whatever they say of themselves, and wherever they are, they can get the picks.
        """
        match = self._match
        names: dict[bytes, str] = {}
        for key in sorted(match.admitted - match.seated):
            presence = self._mesh.presence(key) or Presence(Seat(key, tr("Someone")))
            names[key] = self.name_for(presence, names.values())
        return names

    def name_for(self, visitor: Presence, taken: Iterable[str] = ()) -> str:
        players = self._dealer.players
        others = [player.name for key, player in players.items() if key != visitor.seat.key]
        return unlike(visible_name(visitor.seat), (*others, *taken))

    @property
    def _match(self) -> Match:
        return self._journal.match

    @property
    def _dealer(self) -> Dealer:
        return dealer_at(self._match.head)

    def _knockers(self) -> Iterator[Presence]:
        """Those about whom we still have to decide. A guest's turn comes once its owner is in."""
        match = self._match
        if not (match.has_a_say and match.has_started):
            return
        everyone = self._mesh.everyone()
        for key, presence in sorted(everyone.items()):
            seat = presence.seat
            if presence.knocks != match.game or key in match.declined:
                continue
            is_new = key not in match.audience and self._ballots.on(key) is None
            is_undecided = is_new or self._ballots.admits_as_another(seat)
            is_its_turn = seat.owner is None or seat.owner in match.audience
            if is_undecided and is_its_turn and not is_impostor(seat, everyone):
                yield presence

    def _holds_peoples_cards(self) -> bool:
        genesis = self._match.genesis
        had_a_person = not all(seat.bot for seat in genesis.roster.seats)
        return had_a_person and bool(genesis.private.hashes)
