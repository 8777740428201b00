"""The game that a seat is in: the player's side of a `Match`.

The match knows the protocol, and nothing of people. This is where a player's choices are checked
against the rules, and where the seat's stance is kept true: how our laptop votes, whether we ask to
be in, and whether we must step out.
"""

from dataclasses import replace

from lanplay.errors import LanplayError
from lanplay.games.base import Ask, Option
from lanplay.i18n.sentences import tr
from lanplay.record.audit import dealer_at
from lanplay.record.dealer import Dealer
from lanplay.session.notices import Notices
from lanplay.session.play.ballots import Ballots, seats_first
from lanplay.session.play.match_journal import JournalHeader, MatchJournal
from lanplay.session.play.story import Story
from lanplay.session.play.visitors import Visitors
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import UNATTENDED
from lanplay_protocol.position import Position
from lanplay_protocol.presence import Presence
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
    """The seat calls `advance` after every input. What can't be done raises LanplayError."""

    def __init__(
        self,
        header: JournalHeader,
        journal: MatchJournal,
        mesh: Mesh,
        notices: Notices,
        watching: bool,
        now_s: float,
    ) -> None:
        self.header = header
        self.journal = journal
        self.mesh = mesh
        self.watching = watching
        self.ballots = Ballots()
        self.visitors = Visitors(journal, mesh, self.ballots)
        self.story = Story(self.match, notices)
        # Skipped while idle, so it takes a key press to come back.
        self.benched = False
        # Whether a majority was in reach at the last look.
        self.in_touch = False
        # A lock or a reveal has just fallen due. The table waits for it, and all else can wait.
        self.is_hurrying = False
        self.now_s = now_s
        self.opened_s = now_s
        # When the head last moved.
        self.moved_s = now_s
        self._touch_changed_s = now_s
        self._ticked_s = now_s
        self._head = self.match.head
        self._announced: object = None

    @property
    def match(self) -> Match:
        """Never keep it: the journal replaces it if a write fails."""
        return self.journal.match

    @property
    def dealer(self) -> Dealer:
        return dealer_at(self.match.head)

    @property
    def ask(self) -> Ask | None:
        """What the table is being asked about the card, if anything."""
        step = self.dealer.step
        if isinstance(step, Ask):
            return step
        return None

    @property
    def short_id(self) -> str:
        return short_id(self.match.game)

    @property
    def is_bot(self) -> bool:
        return self.match.is_bot

    @property
    def is_onlooker(self) -> bool:
        """Seated, but not dealt in yet."""
        player = self.dealer.players.get(self.match.key)
        return player is not None and player.name in self.dealer.standing.onlookers

    def announce(self, own: Presence) -> None:
        """Tells the network that we are in this game. Most frames change nothing of that."""
        match = self.match
        sources = own, match, match.polls, match.has_started
        if sources != self._announced:
            self._announced = sources
            self.mesh.announce(self._presence(own))

    def _presence(self, own: Presence) -> Presence:
        match = self.match
        audience = match.audience
        if match.has_left:
            # A leaver doesn't list itself, so that its guests know not to follow it in.
            audience = audience - {match.key}
        knocks = None
        if match.key not in match.ever_seated:
            knocks = match.game
        return replace(
            own,
            table=self.header.table,
            game=match.game,
            started=match.has_started and not match.is_over,
            knocks=knocks,
            ever_seated=seats_first(match, match.ever_seated),
            audience=seats_first(match, audience),
            declined=seats_first(match, match.declined),
            voters=match.voters,
        )

    def blob_for(self, key: bytes, wanted: bytes) -> bytes | None:
        """A game's cards are for those whom it has seated or admitted, and for nobody else."""
        if key not in self.match.audience:
            return None
        genesis = self.header.genesis
        blobs = {
            genesis.id: genesis.packed,
            genesis.deck: self.header.deck,
            genesis.private.parcel: self.journal.parcel,
        }
        return blobs.get(wanted)

    def tick(self, now_s: float) -> None:
        gap_s = now_s - self._ticked_s
        self._ticked_s = now_s
        if gap_s > ASLEEP_S:
            self._touch_changed_s = now_s
        elif self.match.round is not None:
            self.match.add_play_time(gap_s)
        self.journal.tick(now_s)
        self.match.tick(now_s)

    def advance(self, now_s: float) -> None:
        """Until the match has signed all that it can, and our stance is true of the result.

        The stance can wait while we hurry: the wave's end or the next tick brings another call.
        """
        self.now_s = now_s
        self.is_hurrying = False
        match = self.match
        while True:
            match.advance(now_s)
            if match.head is not self._head:
                self._moved(self._head, match.head)
            if self.is_hurrying:
                return
            stance = match.stance
            self._review_stance()
            if self._holds_up_a_draw():
                match.choose(b"")
            elif match.stance == stance:
                return

    # The card.

    def choose(self, options: tuple[Option, ...]) -> None:
        if self._open_round().task.what == DRAW:
            pick = b""
        else:
            pick = bytes(option.number for option in options)
        part = self.match.own_part
        if part.pick == pick:
            return
        if not part.can_choose:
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
        if not self.match.can_swap:
            raise _too_late()
        self.match.swap()

    def teammate(self) -> bytes | None:
        dealer = self.dealer
        if self.match.key not in dealer.players:
            return None
        name = dealer.standing.teammates.get(dealer.name(self.match.key))
        if name is None:
            return None
        return dealer.keys[name]

    def point(self, option: Option) -> None:
        teammate = self.teammate()
        if teammate is None:
            raise LanplayError(tr("You have no teammate on another laptop to point for."))
        self._open_round()
        self.match.point(teammate, bytes([option.number]))

    def pointed(self) -> Option | None:
        teammate = self.teammate()
        if teammate is None:
            return None
        options = self.dealer.options(self.match.pointed_by(teammate))
        if not options:
            return None
        return options[0]

    # Who plays.

    def vote(self, key: bytes, vote: Vote | None) -> None:
        """None takes the vote back."""
        if vote is None:
            self.ballots.take_back(key)
        else:
            self.ballots.cast(self.match, key, vote)

    def names_at_the_table(self) -> dict[bytes, str]:
        players = {seat.key: self.dealer.name(seat.key) for seat in self.match.seats}
        return players | self.visitors.names()

    def late_starters(self) -> frozenset[bytes]:
        """Who said ready a while ago, and still hasn't signed the start."""
        if self.now_s - self.opened_s <= IN_TOUCH_S:
            return frozenset()
        return self.match.seated - set(self.match.heard)

    # Our own seat.

    def come_back(self) -> None:
        self.benched = False

    def fork(self) -> None:
        if not (self.match.is_stranded and self.match.has_seat):
            raise LanplayError(
                tr("Carrying on alone is only for players who have no other way to go on.")
            )
        self.match.take_stance(forks=True)

    def leave(self, is_leaving: bool = True) -> None:
        self.match.take_stance(left=is_leaving)
        self.journal.note_progress()

    def is_shut_out(self) -> bool:
        """Whether players of this game go on with a table that no longer counts us."""
        match = self.match
        has_been_out_of_touch = self.now_s - self._touch_changed_s > IN_TOUCH_S
        if self.in_touch or not (has_been_out_of_touch or match.key in match.unseated):
            return False
        return any(
            p.game == match.game and p.started and match.key not in p.audience
            for key, p in self.mesh.everyone().items()
            if key in match.seated
        )

    def is_no_longer_needed(self) -> bool:
        """For a seat on its way out: whether the others have all that they need from it."""
        match = self.match
        if not match.is_over:
            is_alone = match.in_reach & match.audience <= {match.key}
            return is_alone or not match.has_seat
        # Even someone who was skipped needs the ending: they may be just about to come back.
        moved_on = {key for key, p in self.mesh.everyone().items() if p.game != match.game}
        stances = map(match.stance_of, match.seated - match.leavers - moved_on)
        return all(stance is not None and stance.has_ending for stance in stances)

    def _holds_up_a_draw(self) -> bool:
        """Everyone present takes part in a draw, but an onlooker isn't asked for "next"."""
        current = self.match.round
        if current is None or current.task.what != DRAW or not self.is_onlooker:
            return False
        part = self.match.own_part
        is_due = current.task.waits and part.can_choose and part.pick is None
        return is_due and not self.journal.disk_problem

    def _open_round(self) -> Round:
        if self.journal.disk_problem:
            raise LanplayError(
                tr("This laptop can't play until it can save again. Free some space.")
            )
        if self.match.round is None or not self.match.is_present:
            raise LanplayError(tr("There is no card in play for you just now."))
        return self.match.round

    def _moved(self, old: Position, new: Position) -> None:
        """The head has changed, perhaps by many waves."""
        match = self.match
        self._head = new
        self.is_hurrying = new.parent is old and new.expects in UNATTENDED
        self.moved_s = self.now_s
        self.story.follow(match)
        if match.key in old.roster.present and not match.is_present:
            was_in_touch = self.in_touch and self.now_s - self._touch_changed_s >= IN_TOUCH_S
            stance = match.stance
            self.benched = was_in_touch and not stance.away
        if new.play.deal != old.play.deal:
            # Whoever played that round was not so idle after all.
            self.ballots.forgive()
            match.drop_wish()

    def _review_stance(self) -> None:
        """Brings our votes and requests up to date with what the table says."""
        match = self.match
        if match.is_in_touch != self.in_touch:
            self.in_touch = not self.in_touch
            self._touch_changed_s = self.now_s
        if not self.in_touch:
            self.benched = False
        if self.is_bot:
            self.visitors.let_in_as_a_bot()

        stance = match.stance
        part = match.own_part
        is_away = self.journal.disk_problem is not None or part.cannot_open
        only_watches = self.watching and not match.has_seat
        stays_out = is_away or self.benched or match.has_left or only_watches
        enters = None
        if not (stays_out or match.is_present):
            enters = match.since(match.key)
        ballots: tuple[Ballot, ...] = ()
        # An owner who has no say yet holds its laptop's votes for when it has.
        if match.has_a_say or stance.seat.owner is None:
            ballots = self.ballots.review(match, self.mesh)
        match.take_stance(
            ballots=ballots,
            away=is_away,
            enters=enters,
            forks=stance.forks and match.is_stranded,
        )


def short_id(game: bytes) -> str:
    """Enough of a game's id for a log line, or for a player to type."""
    return game.hex()[:12]
