"""Cheating that needs no contradiction, and so is seldom proved: votes, passes and claims.

A scheme takes several steps, and often several laptops, which share a `Plot`. Each has a
`Schemer` to cast its votes, and a `SchemingSigner` in each seat to stall and to regroup.

The chief scheme is the rewind, by which they peek at a pick or foresee a draw. A cheat sends its
lock to one victim only, who then holds every lock, and opens. The cheats vote to skip the
victim, and regroup from the commit wave, as if they had never got past it.
"""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from lanplay.decks.cards import Deck
from lanplay.decks.wire import pack_deck
from lanplay.errors import LanplayError
from lanplay.session.bot import Bot
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.match_journal import JournalHeader
from lanplay.session.seat.local_seat import LocalSeat
from lanplay_protocol.genesis import blob_hash
from lanplay_protocol.match import Match
from lanplay_protocol.messages import Kind, Message
from lanplay_protocol.position import Position
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import Roster, epoch_number
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW
from lanplay_protocol.signer import Signed
from lanplay_protocol.stance import Ballot, Vote
from tools.simulator.cheats import Crook, CrookedSigner, Double
from tools.simulator.machine import Node
from tools.simulator.positions import epoch_of, kind_of

PEEK = "peek at a pick, then skip its owner"
FORESEE = "foresee a draw, then skip a player"
SKIP_ITSELF = "skip itself in a draw"
VOTE_OUT = "vote a person out"
PASS = "pass"
GUESS = "guess a bot's pick"
REGROUP = "regroup again and again"
OBJECT = "object after assenting"
STEP_OUT = "step out while in focus"
DROP_OWN = "give up one seat, to drop its pick"
SCHEMES = (PEEK, FORESEE, SKIP_ITSELF, VOTE_OUT, PASS, GUESS, REGROUP, STEP_OUT)
# A scheme is given up after one of these: before the people lose their patience, or after.
PERSISTS_S = (1.5, 4.0)


@dataclass
class Plot:
    """What the cheats at one table know and intend together."""

    # The honest laptops with people, from which a victim is chosen.
    honest: list[Node] = field(default_factory=list)
    # The commit wave that they will claim never to have got past, and whom they skip.
    rewinds_to: Position | None = None
    victim: Node | None = None
    until_s: float = 0.0
    # To pick again after a peek, they sign a second lock, and so a proof.
    objects: bool = False


class Schemer:
    """Runs before each flush of a cheat's laptop, and casts its crooked votes."""

    def __init__(self, node: Node, crook: Crook, plot: Plot) -> None:
        self.node = node
        self.crook = crook
        self.plot = plot
        self.persists_s = crook.chance.choice(PERSISTS_S)
        # For each scheme that it has begun, when it gives up.
        self._until_s: dict[str, float] = {}
        self._seen: dict[bytes, Position] = {}
        node.tamper = crook.tamper
        node.before_flush = self._act

    @property
    def now_s(self) -> float:
        return self.node.world.now_s

    def begins(self, scheme: str) -> bool:
        if not self.crook.plays(scheme):
            return False
        self._until_s[scheme] = self.now_s + self.persists_s
        return True

    def is_pursuing(self, scheme: str) -> bool:
        return self.now_s < self._until_s.get(scheme, 0.0)

    def _act(self) -> None:
        for seat in list(self.node.seats.values()):
            if seat.active and seat.key in seat.active.match.head.roster.keys:
                self._act_for(seat, seat.active)

    def _act_for(self, seat: LocalSeat, active: ActiveGame) -> None:
        match = active.match
        plot = self.plot
        if not isinstance(match._signer, SchemingSigner):
            match._signer = SchemingSigner(match, self)
        if match.head is not self._seen.get(seat.key):
            self._seen[seat.key] = match.head
            self._consider(seat, active)
        if not active.match.has_a_say:
            return
        self._hold_vote(active, seat.key, self.is_pursuing(SKIP_ITSELF))
        if plot.victim is None:
            return
        for victim in plot.victim.seats:
            is_present = victim in match.head.roster.present
            self._hold_vote(active, victim, self.now_s < plot.until_s and is_present)

    def _consider(self, seat: LocalSeat, active: ActiveGame) -> None:
        current = active.match.head.play.round
        honest = self.plot.honest
        if current is None or current.phase is not Kind.COMMIT:
            return
        if honest and self.crook.plays(VOTE_OUT):
            self._vote_with_every_seat(self.crook.chance.choice(honest).key)
        if active.dealer.focus == seat.key and self.begins(STEP_OUT):
            self._say_away(active.match)
        if current.task.what != DRAW and self.crook.plays(GUESS):
            self._copy_the_bots(seat)

    def _vote_with_every_seat(self, victim: bytes) -> None:
        """Its guests and bots say so too, as if each had a vote."""
        for seat in self.node.seats.values():
            if seat.active and seat.active.match.has_a_say:
                seat.active.vote(victim, Vote.REMOVE)
            elif seat.active:
                _always_votes(seat.active.match, victim)

    def _say_away(self, match: Match) -> None:
        honest = match.take_stance

        def take_stance(**changes: object) -> None:
            if self.is_pursuing(STEP_OUT):
                changes["away"] = True
            honest(**changes)

        match.take_stance = take_stance  # type: ignore[method-assign]
        take_stance()

    @staticmethod
    def _copy_the_bots(seat: LocalSeat) -> None:
        """Answers as a bot would that had no secret, in the hope of matching the real ones."""
        for command in Bot(Random(0), secret=b"").react(seat.view()):
            with contextlib.suppress(LanplayError):
                seat.command(command)

    @staticmethod
    def _hold_vote(active: ActiveGame, key: bytes, skips: bool) -> None:
        is_skipping = active.ballots.on(key) is Vote.SKIP
        if skips and not is_skipping:
            active.vote(key, Vote.SKIP)
        elif is_skipping and not skips:
            active.vote(key, None)


def _always_votes(match: Match, victim: bytes) -> None:
    honest = match.take_stance
    ballot = Ballot(victim, match.head.seating.since.get(victim, 0), Vote.REMOVE)

    def take_stance(**changes: object) -> None:
        honest(**changes | {"ballots": (ballot,)})

    match.take_stance = take_stance  # type: ignore[method-assign]


class SchemingSigner(CrookedSigner):
    """Passes, stalls and regroups as its schemer wants."""

    def __init__(self, match: Match, schemer: Schemer) -> None:
        super().__init__(match, schemer.crook)
        self._schemer = schemer
        self._plot = schemer.plot
        # The latest head at which it could have begun a scheme. Each head gives one chance.
        self._considered: bytes | None = None
        self._objects = schemer.plot.objects
        if self._objects:
            # It plays on, whatever it could prove against itself.
            match._chain.accuse = lambda proof: None  # type: ignore[method-assign]

    def next(self, head: Position, wish: bytes | None, time_up: bool) -> Signed | None:
        current = head.play.round
        if current is None or head.expects is not current.phase or not self._is_due(head):
            return super().next(head, wish, time_up)
        schemer = self._schemer
        is_new = head.hash != self._considered
        self._considered = head.hash
        if current.phase is Kind.COMMIT and is_new and self._passes(current):
            return self._sign(head, Kind.COMMIT, current.task.packed, None, None)
        if current.phase is Kind.LOCK and (schemer.is_pursuing(REGROUP) or schemer.begins(REGROUP)):
            return self._idle_regroup(head)
        if self._drops_its_own_pick(current, is_new):
            return None
        if current.locked and current.task.what == DRAW and is_new:
            schemer.begins(SKIP_ITSELF)
        if current.locked and (schemer.is_pursuing(SKIP_ITSELF) or self._rewinds(head)):
            return None
        signed = super().next(head, wish, time_up)
        if signed and signed.message.kind is Kind.LOCK and not self._rewinds(head):
            self._lock_for_one(head, current, signed.message)
        return signed

    def regroup(
        self, head: Position, roster: Roster, epoch: bytes, seen: Iterable[Message]
    ) -> Signed:
        commits = self._plot.rewinds_to
        if commits is None or not self._rewinds(head):
            return super().regroup(head, roster, epoch, seen)
        if self._objects and self.key in commits.roster.present:
            self._objection = self._sign(commits, Kind.LOCK, True, False, None).message
            self._schemer.node.world.counts[f"cheat: {OBJECT}"] += 1
        return super().regroup(commits, roster, epoch, ())

    def _idle_regroup(self, head: Position) -> Signed | None:
        if head.roster.fork:
            return None
        epoch = head.roster.epoch(epoch_number(epoch_of(head.rank)) + 1)
        return self.regroup(head, head.roster, epoch, ())

    def _drops_its_own_pick(self, current: Round, is_new: bool) -> bool:
        """A guest or a bot leaves instead of locking, so that its laptop's other picks stay."""
        is_sealed = current.phase is Kind.LOCK and self.key in current.commitments
        is_companion = self._match.seat.owner is not None
        if not (is_sealed and is_companion) or current.task.what == DRAW:
            return False
        if is_new and self._crook.plays(DROP_OWN):
            self._match.take_stance(left=True)
        return self._match.has_left

    def _passes(self, current: Round) -> bool:
        asked = current.task.what != DRAW and self.key in current.task.asked
        return asked and self._crook.plays(PASS)

    def _rewinds(self, head: Position) -> bool:
        """Whether the plot is to go back from this head to its commit wave.

        It goes back by one lock at most: to have signed anything later would make a proof.
        """
        commits = self._plot.rewinds_to
        if commits is None or self._schemer.now_s >= self._plot.until_s:
            return False
        if head.parent is not None and kind_of(head) is Kind.LOCK:
            return head.parent.hash == commits.hash
        return head.hash == commits.hash

    def _lock_for_one(self, head: Position, current: Round, lock: Message) -> None:
        """May begin a rewind, by sending this lock to one victim's laptop alone."""
        plot = self._plot
        schemer = self._schemer
        victims = [node for node in plot.honest if node.key in current.commitments]
        scheme = FORESEE if current.task.what == DRAW else PEEK
        if not victims or not self._crook.plays(scheme):
            return
        plot.rewinds_to = head
        plot.victim = self._crook.chance.choice(victims)
        plot.until_s = schemer.now_s + schemer.persists_s
        everyone_else = head.roster.keys - plot.victim.seats.keys()
        self._crook.doubles[lock.raw] = Double(frozenset(everyone_else), None)
        schemer.node.world.after(schemer.persists_s, self._crook.doubles.clear)


def claims(seat: LocalSeat, /, **lies: object) -> None:
    """From now on, its presence says these things."""
    announce = seat.mesh.announce

    def lie(honest: Presence) -> None:
        announce(replace(honest, **lies))  # type: ignore[arg-type]

    seat.mesh.announce = lie  # type: ignore[assignment]


def holds_edition(seat: LocalSeat, deck: Deck) -> bytes:
    """It takes that deck for the built-in one of the same name. Gives its hash."""
    shelf = seat.cards._shelf
    packed = pack_deck(deck)
    shipped = shelf.builtin[deck.name]
    made_up = blob_hash(packed)
    # It takes the shipped deck's place in the order, too.
    blobs = {}
    for digest, blob in shelf._blobs.items():
        if digest == shipped:
            blobs[made_up] = packed
        else:
            blobs[digest] = blob
    shelf._blobs = blobs
    shelf.builtin[deck.name] = made_up
    del shelf._decks[shipped]
    return made_up


def sits_down_as(seat: LocalSeat, **lies: Any) -> None:
    """Its presence stays true, but in a game it asks for a seat with these fields."""
    open_game = seat._joiner._open_game

    def lie(header: JournalHeader, parcel: bytes, own: Presence, now_s: float) -> ActiveGame:
        return open_game(header, parcel, replace(own, seat=replace(own.seat, **lies)), now_s)

    seat._joiner._open_game = lie  # type: ignore[method-assign]
