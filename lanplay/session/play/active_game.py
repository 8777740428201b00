"""The game that this laptop is in: the player's side of a `Match`."""

from collections.abc import Iterable
from dataclasses import replace

from lanplay.errors import LanplayError
from lanplay.games.base import Option
from lanplay.i18n.sentences import tr
from lanplay.record.audit import dealer_at
from lanplay.record.dealer import Dealer
from lanplay.session.notices import Notices
from lanplay.session.play.ballots import Ballots, seats_first
from lanplay.session.play.match_journal import JournalHeader, MatchJournal
from lanplay.session.play.story import Story
from lanplay.text import harmless, unlike
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.position import Position
from lanplay_protocol.presence import Presence, is_impostor
from lanplay_protocol.roster import MAX_SEATS
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW
from lanplay_protocol.stance import Ballot, Vote

# Skipped after being in touch for this long, a player was idle rather than cut off.
IN_TOUCH_S = 2.0
# A longer gap between ticks means that the laptop was asleep.
ASLEEP_S = 1.5


def _too_late() -> LanplayError:
    return LanplayError(tr("It is too late: everyone's picks are locked."))


class ActiveGame:
    """Checks the player's commands and passes them to the match, and keeps our stance true.

    The stance holds our votes, and says whether we ask to be in, or must step out. The seat calls
    `advance` after every input. A command that can't be done raises LanplayError.
    """

    def __init__(
        self,
        header: JournalHeader,
        journal: MatchJournal,
        mesh: Mesh,
        notices: Notices,
        watching: bool,
        now_s: float,
    ) -> None:
        self.header, self.journal, self.mesh, self.watching = header, journal, mesh, watching
        self.ballots = Ballots()
        # Skipped while idle, so it takes a key press to come back.
        self.benched = False
        self.now_s = self.opened_s = self.moved_s = self.touch_changed_s = self._ticked_s = now_s
        self.in_touch = False
        self.story = Story(self.match, notices)
        self._head = self.match.head

    @property
    def match(self) -> Match:
        return self.journal.match

    @property
    def dealer(self) -> Dealer:
        return dealer_at(self.match.head)

    @property
    def is_bot(self) -> bool:
        return self.match.stance.seat.bot

    @property
    def has_a_say(self) -> bool:
        """Whether this laptop has a vote, and this seat is the one that casts it."""
        roster, key = self.match.head.roster, self.match.key
        return roster.voter_for(key) is not None and roster.speaker_for(key) == key

    @property
    def is_onlooker(self) -> bool:
        """Seated, but not dealt in yet."""
        player = self.dealer.players.get(self.match.key)
        return player is not None and player.name in self.dealer.standing.onlookers

    def presence(self, base: Presence) -> Presence:
        match, head = self.match, self.match.head
        # A leaver doesn't list itself, so that its guests know not to follow it in.
        audience = match.audience - {match.key} if match.stance.left else match.audience
        return replace(
            base,
            table=self.header.table,
            game=match.genesis.id,
            started=head.height > 0 and not head.closed,
            knocks=None if match.key in head.epoch.since else match.genesis.id,
            ever_seated=seats_first(match, head.epoch.since),
            audience=seats_first(match, audience),
            declined=seats_first(match, match.poll.declined),
            voters=head.roster.voters,
        )

    def tick(self, now_s: float) -> None:
        gap_s, self._ticked_s = now_s - self._ticked_s, now_s
        if gap_s > ASLEEP_S:
            self.touch_changed_s = now_s
        elif self.match.head.play.round is not None:
            self.match.add_play_time(gap_s)
        self.journal.tick(now_s)
        self.match.tick(now_s)

    def advance(self, now_s: float) -> None:
        self.now_s = now_s
        match = self.match
        while True:
            match.advance(now_s)
            if match.head is not self._head:
                self._moved(self._head, match.head)
            stance = match.stance
            self._review()
            if self._holds_up_a_draw():
                match.choose(b"")
            elif match.stance == stance:
                return

    def choose(self, options: tuple[Option, ...]) -> None:
        is_draw = self._open_round().task.what == DRAW
        pick, own = b"" if is_draw else bytes(o.number for o in options), self.match.own_part
        if own.pick == pick:
            return
        if not own.can_choose:
            raise _too_late()
        self.match.choose(pick)

    def show(self) -> None:
        self._open_round()
        self.match.show()

    def swap(self) -> None:
        if self.match.key not in self._open_round().task.swappers:
            raise LanplayError(
                tr("You can't swap now: it isn't your swap, or no spare card is left.")
            )
        if not self.match.own_part.can_swap:
            raise _too_late()
        self.match.swap()

    def teammate(self) -> bytes | None:
        dealer, key = self.dealer, self.match.key
        name = dealer.standing.teammates.get(dealer.name(key)) if key in dealer.players else None
        return None if name is None else dealer.keys[name]

    def point(self, option: Option) -> None:
        match, teammate = self.match, self.teammate()
        if teammate is None:
            raise LanplayError(tr("You have no teammate on another laptop to point for."))
        self._open_round()
        match.point(teammate, bytes([option.number]))

    def pointed(self) -> Option | None:
        teammate = self.teammate()
        options = self.dealer.options(self.match.pointed_by(teammate)) if teammate else None
        return options[0] if options else None

    def vote(self, key: bytes, vote: Vote | None) -> None:
        if vote is None:
            self.ballots.take_back(key)
        else:
            self.ballots.cast(self.match, key, vote, self.now_s)

    def let_in(self, knocker: Presence) -> None:
        """Votes for a seat as they describe it now, or if there is no room, to let them watch."""
        vote, seat = self.welcome_for(knocker), knocker.seat
        claim = seat.claim if vote is Vote.ADMIT else None
        self.ballots.cast(self.match, seat.key, vote, self.now_s, claim)

    def come_back(self) -> None:
        self.benched = False

    def knockers(self) -> dict[bytes, Presence]:
        """Those about whom we still have to decide. A guest's turn comes once its owner is in."""
        match = self.match
        if not self.has_a_say or match.head.height == 0:
            return {}
        everyone, knockers = self.mesh.everyone(), {}
        for key, presence in sorted(everyone.items()):
            seat = presence.seat
            if presence.knocks != match.genesis.id or key in match.poll.declined:
                continue
            is_new = key not in match.audience and self.ballots.on(key) is None
            is_open = is_new or self.ballots.admits_as_another(seat)
            is_up = seat.owner is None or seat.owner in match.audience
            if is_open and is_up and not is_impostor(seat, everyone):
                knockers[key] = presence
        return knockers

    def visitors(self) -> dict[bytes, str]:
        """Those who were let in and have no seat, under names that no player has."""
        match, names = self.match, dict[bytes, str]()
        for key in sorted((match.poll.in_reach & match.poll.admitted) - match.head.roster.keys):
            if presence := self.mesh.presence(key):
                names[key] = self.name_for(presence, names.values())
        return names

    def name_for(self, visitor: Presence, taken: Iterable[str] = ()) -> str:
        players = (p.name for key, p in self.dealer.players.items() if key != visitor.seat.key)
        return unlike(harmless(visitor.seat.name), (*players, *taken))

    def welcome_for(self, presence: Presence) -> Vote:
        roster = self.match.head.roster
        room = len(roster.seats) < MAX_SEATS and self.dealer.has_room(roster, presence.seat)
        return Vote.ADMIT if room and not presence.watching else Vote.WATCH

    def late_starters(self) -> frozenset[bytes]:
        """Who said ready a while ago, and still hasn't signed the start."""
        head = self.match.head
        late = self.now_s - self.opened_s > IN_TOUCH_S
        return head.roster.keys - self.match.heard.keys() if late else frozenset()

    def is_stranded(self) -> bool:
        """Whether only a fork can go on."""
        return self.match.is_halted or self.match.poll.is_stranded

    def is_shut_out(self) -> bool:
        """Whether players of this game go on with a table that no longer counts us."""
        match = self.match
        unseated = match.key in self.dealer.players.keys() - match.head.roster.keys
        if self.in_touch or not (unseated or self.now_s - self.touch_changed_s > IN_TOUCH_S):
            return False
        return any(
            p.game == match.genesis.id and p.started and match.key not in p.audience
            for key, p in self.mesh.everyone().items()
            if key in match.head.roster.keys
        )

    def leave(self, leaving: bool = True) -> None:
        self.match.take_stance(left=leaving)
        self.journal.note_progress()

    def _holds_up_a_draw(self) -> bool:
        """Everyone present takes part in a draw, but an onlooker isn't asked for "next"."""
        current = self.match.head.play.round
        if current is None or current.task.what != DRAW or not self.is_onlooker:
            return False
        part = self.match.own_part
        is_due = current.task.waits and part.can_choose and part.pick is None
        return is_due and not self.journal.disk_problem

    def _open_round(self) -> Round:
        match = self.match
        if self.journal.disk_problem:
            raise LanplayError(
                tr("This laptop can't play until it can save again. Free some space.")
            )
        if match.head.play.round is None or match.key not in match.head.roster.present:
            raise LanplayError(tr("There is no card in play for you just now."))
        return match.head.play.round

    def _moved(self, old: Position, new: Position) -> None:
        """The head has changed, perhaps by many waves."""
        self._head, self.moved_s = new, self.now_s
        self.story.follow(self.match)
        key = self.match.key
        if key in old.roster.present and key not in new.roster.present:
            in_touch = self.in_touch and self.now_s - self.touch_changed_s >= IN_TOUCH_S
            self.benched = in_touch and not self.match.stance.away
        if new.play.deal != old.play.deal:
            # Whoever played that round was not so idle after all.
            self.ballots.forgive()
            if self.match.stance.wish:
                self.match.take_stance(wish=None)

    def _review(self) -> None:
        """Brings our votes and requests up to date with the poll."""
        match, head, poll = self.match, self.match.head, self.match.poll
        in_touch = head.is_quorum(poll.in_reach)
        if in_touch != self.in_touch:
            self.in_touch, self.touch_changed_s = in_touch, self.now_s
        self.benched &= in_touch
        if self.is_bot:
            # A bot has a say only where no person is seated, and then it lets anyone in.
            for presence in self.knockers().values():
                self.let_in(presence)
        away = self.journal.disk_problem is not None or match.own_part.cannot_open
        only_watches = self.watching and match.key not in head.roster.keys
        stays_out = away or self.benched or match.stance.left or only_watches
        enters = None
        if not stays_out and match.key not in head.roster.present:
            enters = head.epoch.since.get(match.key, 0)
        ballots: tuple[Ballot, ...] = ()
        if self.has_a_say or match.stance.seat.owner is None:
            ballots = self.ballots.review(match, self.mesh, self.now_s)
        match.take_stance(
            ballots=ballots,
            away=away,
            enters=enters,
            forks=match.stance.forks and self.is_stranded(),
        )
