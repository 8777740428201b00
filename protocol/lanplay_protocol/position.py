"""The fold: a game's whole state as a pure function of its complete waves.

A `Position` is the game just after one wave. `Position.then` checks the next wave against it, and
gives the next position or raises. Live play, a restart and the audit all step through that one
method, so laptops that hold the same waves hold the same game.

A position has two halves. Its `Seating` says who plays, and only a regroup changes that. Its `Play`
says how far the game has got: the rules' state, as a `Script`, and the open `Round`. An ordinary
wave moves the round on, and a round that ends gives its outcome to the script. What a regroup does
to the open round is the delicate part, and "The regroup" in docs/PROTOCOL.md argues for each case.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from operator import attrgetter

from lanplay_protocol.errors import BeyondLimit, ProtocolError
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.messages import Kind, Message, Rank, Wave, wave_hash
from lanplay_protocol.roster import Roster, epoch_number, is_majority
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW, Drawn, Dropped, Idle, Script, Voided

# Each state lists both, so with no limit a game's size would grow with the square of its regroups.
MAX_EVER_SEATED = 128
MAX_UNSETTLED = 128
# Two regroups and their settles: laptops that race to one change may repeat it that soon.
_RACE_WAVES = 4
_NAMED_HEAD = attrgetter("head_rank", "previous")


@dataclass(frozen=True)
class Seating:
    """What only a regroup can change: the branch, the roster and its history."""

    # The genesis hash, or the hash of the latest fork's wave.
    game: bytes
    roster: Roster
    # For everyone ever seated: the epoch number at which they last came, went or lost their seat.
    since: Mapping[bytes, int]
    # For everyone ever seated: the laptop on which they last had a seat.
    laptops: Mapping[bytes, bytes]
    # The height of the last regroup that changed anything. None before the first.
    changed_at: int | None = None

    def with_housemates(self, keys: Iterable[bytes]) -> frozenset[bytes]:
        """Everyone who has had a seat on the laptop of one of these, even if they have gone."""
        laptops = {self.laptops[key] for key in keys if key in self.laptops}
        return frozenset(key for key, laptop in self.laptops.items() if laptop in laptops)


@dataclass(frozen=True)
class Play:
    """How far the rules have got, and the round that is open, if any."""

    # The hash of the wave that ended the last round.
    deal: bytes
    pool: int
    script: Script
    round: Round | None
    # The round that the last wave ended or undid by a wish or a redo in its locks.
    unlocked: Round | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Position:
    """The game just after one complete wave. It never changes: `then` gives the next one."""

    genesis: Genesis
    parent: "Position | None"
    height: int
    wave: Wave
    hash: bytes
    rank: Rank
    seating: Seating
    play: Play
    # Earlier sets of voters that a regroup must still win, until a wave settles the new one.
    unsettled: tuple[frozenset[bytes], ...] = ()

    @staticmethod
    def before(genesis: Genesis, script: Script) -> "Position":
        """The position that the start wave follows."""
        roster = genesis.roster
        seating = Seating(genesis.id, roster, dict.fromkeys(roster.keys, 0), roster.laptops)
        play = Play(genesis.id, genesis.pool, script, None)
        return Position(genesis, None, 0, (), genesis.id, (roster.epoch(0), 0), seating, play)

    @property
    def roster(self) -> Roster:
        return self.seating.roster

    @property
    def game(self) -> bytes:
        return self.seating.game

    @property
    def next_rank(self) -> Rank:
        return self.rank[0], self.rank[1] + 1

    @property
    def closed(self) -> bool:
        return bool(self.wave) and self.wave[0].kind is Kind.CLOSE

    @property
    def expects(self) -> Kind | None:
        """The kind of the next ordinary wave. None when the game is paused or closed."""
        if self.rank[1] == 0:
            return Kind.SETTLE if self.wave else Kind.START
        if self.play.round is not None:
            return self.play.round.phase
        return Kind.CLOSE if self.play.script.over and not self.closed else None

    @property
    def raws(self) -> list[bytes]:
        return [message.raw for message in self.wave]

    def signed_by(self, author: bytes) -> Message | None:
        return next((message for message in self.wave if message.author == author), None)

    @property
    def voters_in_force(self) -> frozenset[bytes]:
        return self.roster.voters.union(*self.unsettled)

    def is_quorum(self, present: Set[bytes]) -> bool:
        in_force = (*self.unsettled, self.roster.voters)
        return all(is_majority(present, voters) for voters in in_force)

    def check(self, message: Message) -> None:
        """Whether a message may be part of the next ordinary wave."""
        place = message.game, message.rank, message.previous, message.kind
        if place != (self.game, self.next_rank, self.hash, self.expects):
            raise ProtocolError("a message doesn't follow the wave before it")
        if self.rank[1] > 0 and (current := self.play.round) is not None:
            current.check(message)

    def then(self, wave: Wave) -> "Position":
        """The position after that wave, or a ProtocolError. The caller has verified signatures."""
        first = wave[0]
        if tuple([m.author for m in wave]) != (first.roster or self.roster).signers:
            raise ProtocolError("a wave lacks a player's message, or is out of order")
        if first.roster is not None:
            return self._regrouped(wave, first.roster)
        for message in wave:
            self.check(message)
        digest, play = wave_hash(wave), self.play
        if first.kind is Kind.START:
            play = _next_round(self.game, digest, play.pool, play.script)
        elif first.kind is not Kind.SETTLE and play.round is not None:
            step = play.round.after(wave, play.pool, self.genesis)
            before = play.round
            if isinstance(step, Round):
                play = Play(play.deal, play.pool, play.script, step)
            else:
                pool = play.pool
                if isinstance(step, Drawn):
                    pool &= ~(1 << step.place)
                play = _next_round(self.game, digest, pool, play.script.after(step))
            if first.kind is Kind.LOCK and not (play.round and play.round.locked):
                play = replace(play, unlocked=before)
        return Position(
            self.genesis, self, self.height + 1, wave, digest, self.next_rank, self.seating, play
        )

    def _regrouped(self, wave: Wave, roster: Roster) -> "Position":
        """The position after a regroup. A fork also gives the game a new id."""
        self._check_regroup(wave, roster)
        digest, rank, height = wave_hash(wave), wave[0].rank, self.height + 1
        moved = (roster.keys ^ self.roster.keys) | (roster.present ^ self.roster.present)
        changed_at = self.seating.changed_at
        if moved or roster.fork or roster.voters != self.roster.voters:
            changed_at = height
        script = self.play.script
        if changed_at is None or height - changed_at >= _RACE_WAVES:
            script = script.noted(Idle())
        unsettled: tuple[frozenset[bytes], ...] = ()
        if roster.fork:
            play = self._play_after_a_fork(digest, roster, script)
        else:
            play = self._play_after_a_regroup(wave, roster, script)
            unsettled = tuple(dict.fromkeys((*self.unsettled, self.roster.voters)))
        since = {**self.seating.since, **dict.fromkeys(moved, epoch_number(rank[0]))}
        if len(since) > MAX_EVER_SEATED:
            raise BeyondLimit(f"it seats more than {MAX_EVER_SEATED} different players")
        if len(unsettled) > MAX_UNSETTLED:
            raise BeyondLimit(f"it changes seats more than {MAX_UNSETTLED} times in a row")
        laptops = {**self.seating.laptops, **roster.laptops}
        seating = Seating(digest if roster.fork else self.game, roster, since, laptops, changed_at)
        return Position(self.genesis, self, height, wave, digest, rank, seating, play, unsettled)

    def _play_after_a_fork(self, game: bytes, roster: Roster, script: Script) -> Play:
        """The open round is dropped. A fork needs no majority, so any pick may have been seen."""
        current = self.play.round
        if exposed := self.play.unlocked or current:
            script = _dropping(script, exposed, frozenset(exposed.commitments), roster)
        is_picking = current is not None and current.task.what != DRAW
        # Another branch may have ended the pause, and played the card.
        is_paused = current is None and not script.over and self.genesis.is_current
        if is_picking or is_paused:
            script = script.after(Voided())
        return _next_round(game, game, self.play.pool, script.regrouped(roster, False))

    def _play_after_a_regroup(self, wave: Wave, roster: Roster, script: Script) -> Play:
        """The open round goes on if it is locked, or if this regroup locks it.

        Any other goes back to its commit.
        """
        deal, pool, current = self.play.deal, self.play.pool, self.play.round
        if current is not None and current.locked:
            current = current.with_carried(item for m in wave for item in m.carried)
            return Play(deal, pool, script.regrouped(roster, True), current)
        exposed = self.play.unlocked or current
        missing = frozenset(exposed.commitments if exposed else ()) - roster.present
        if current is not None and missing and self._is_locked_by(wave, current):
            # All of a laptop's picks or none, so that it can't choose among them.
            owners = self.roster.with_housemates(missing).intersection(current.commitments)
            script = _dropping(script, current, owners, roster)
            return Play(deal, pool, script.regrouped(roster, True), current.locked_without(owners))
        if exposed is not None:
            script = _dropping(script, exposed, missing, roster)
        redos = current.redos if current else ()
        return _next_round(self.game, deal, pool, script.regrouped(roster, False), redos)

    def _is_locked_by(self, regroup: Wave, current: Round) -> bool:
        """Whether a regroup that leaves out a commitment's owner fixes the other picks.

        That owner may hold a complete lock that we don't, and have opened. So nobody may pick
        again, unless a signer shows that there is no such lock: they objected in theirs, or they
        never held the commit wave. If there is one after all, they have signed a proof.
        """
        if not self.genesis.is_current or current.task.what == DRAW:
            return False
        holders = {m.author for m in regroup if m.previous == self.hash}
        objectors = {m.author for m in regroup if m.objection} & holders & self.roster.present
        # A message that names an older head says nothing about the others' commitments, so it
        # can't serve as its author's lock.
        owners_who_stay = {m.author for m in regroup if m.author in current.commitments}
        return current.phase is Kind.LOCK and owners_who_stay <= holders and not objectors

    def _check_regroup(self, wave: Wave, roster: Roster) -> None:
        if self.height == 0 or self.closed:
            raise ProtocolError("a regroup comes before the start or after the end")
        if any((m.game, m.rank) != (self.game, wave[0].rank) for m in wave):
            raise ProtocolError("a regroup mixes epochs or games")
        best = best_head(wave)
        if (best.previous, best.head_rank) != (self.hash, self.rank):
            raise ProtocolError("a regroup doesn't continue its best head")
        if roster.names_laptops != self.genesis.is_current:
            raise ProtocolError("a roster isn't of its game's version")
        if any(roster.laptops[k] != self.roster.laptops[k] for k in roster.keys & self.roster.keys):
            raise ProtocolError("a regroup moves a seat to another laptop")
        if roster.fork:
            if not roster.keys <= self.roster.keys:
                raise ProtocolError("a fork seats someone new")
        elif any(m.head_rank == self.rank and m.previous != self.hash for m in wave):
            raise ProtocolError("a regroup has two different heads of equal rank")
        elif not self.is_quorum(roster.present):
            raise ProtocolError("a regroup has no majority of the laptops")


def last_height_for(key: bytes, line: Sequence[Position]) -> int:
    """The last wave that a player may be sent. For a stranger it is 0, which is none.

    Someone who lost their seat gets the regroups that followed, and their settle. Those tell of no
    later round, and may hold half of a proof.
    """
    seated = [at.height for at in line if key in at.roster.keys]
    if not seated:
        return 0
    settles = (at.height for at in line[seated[-1] + 1 :] if at.wave[0].kind is Kind.SETTLE)
    return next(settles, len(line) - 1)


def best_head(wave: Wave) -> Message:
    """The message that names the wave which this one continues."""
    return max(wave, key=_NAMED_HEAD)


def _dropping(script: Script, exposed: Round, owners: frozenset[bytes], roster: Roster) -> Script:
    """Notes that these commitments no longer count, though their openings may have been sent."""
    if not owners:
        return script
    return script.noted(Dropped(exposed.task.what, exposed.deal, owners, roster.present))


def _next_round(
    game: bytes, deal: bytes, pool: int, script: Script, redos: tuple[bytes, ...] = ()
) -> Play:
    task = script.task
    if task is not None and task.what == DRAW and not pool:
        raise ProtocolError("there is no card left to draw")
    return Play(deal, pool, script, None if task is None else Round(game, deal, task, redos))
