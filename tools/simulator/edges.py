"""Checks P9: that an edge is either denied to a cheat, or written down for all to see.

An edge is an advantage that breaks no rule of signing, such as having a pick dropped after
seeing it. `Edges` keeps its own record of the openings that reached a cheat, and of every vote.
Each change of players must then rest on those votes, and each edge must have a caveat.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from lanplay.record.audit import Report, dealer_at
from lanplay.record.caveats import CaveatKind
from lanplay_protocol.match import Match
from lanplay_protocol.messages import Kind, Message
from lanplay_protocol.notes import Note
from lanplay_protocol.position import Position
from lanplay_protocol.roster import Roster
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW
from lanplay_protocol.stance import AGAINST, Ballot, Stance, Vote
from tools.simulator.machine import Node
from tools.simulator.positions import kind_of, openings_in, opens_an_epoch
from tools.simulator.promises import require
from tools.simulator.world import World

# For one round and roster, with the gaps between them doubling, in the longest simulated game.
MOST_IDLE_REGROUPS = 16


class _RoundEnd(NamedTuple):
    """A wave after which some of a round's commitments no longer stand."""

    is_draw: bool
    # The players whose openings a cheat had seen, and which then didn't count.
    seen_in_vain: list[bytes]
    passed: Set[bytes] = frozenset()


class Edges:
    """Keeps what the cheats were shown and how everyone voted, and holds the game against it."""

    def __init__(self, world: World, honest: Set[Node]) -> None:
        self._world = world
        self._honest = honest
        # Openings that an honest player sent to a cheat.
        self._learned: set[bytes] = set()
        # For each ballot, every laptop that ever cast it.
        self._votes: dict[Ballot, set[bytes]] = defaultdict(set)
        self._away: set[bytes] = set()
        self._left: set[bytes] = set()
        self._watched: set[Match] = set()

    def overhear(self, message: Message, receiver: Node) -> None:
        if message.opening is not None and receiver not in self._honest:
            self._learned.add(message.opening)

    def watch(self, match: Match) -> None:
        """Notes each stance as it is announced, since one may be taken back within a step."""
        if match in self._watched:
            return
        self._watched.add(match)
        post = match._stances.post

        def note_and_post(content: Stance) -> Note[Stance] | None:
            self._note(match.key, content)
            return post(content)

        match._stances.post = note_and_post  # type: ignore[method-assign]
        self._note(match.key, match.stance)

    def _note(self, author: bytes, stance: Stance) -> None:
        if stance.away:
            self._away.add(author)
        if stance.left:
            self._left.add(author)
        for ballot in stance.ballots:
            self._votes[ballot].add(stance.seat.laptop)

    def check_regroup(self, before: Position, after: Position) -> None:
        old = before.roster
        new = after.roster
        # Someone who signed from an earlier head judged another state.
        was_judged = any(
            message.previous == before.hash and self._is_honest(message.author)
            for message in after.wave
        )
        if new.fork or not was_judged:
            return
        for key in (old.present - new.present) | (old.keys - new.keys):
            require(self._may_be_left_out(before, key), "P9: skipped with no vote")
        claims = {seat.key: seat.claim for seat in new.seats}
        for key in new.keys - old.keys:
            ballot = Ballot(key, before.seating.since.get(key, 0), Vote.ADMIT, claims[key])
            require(_is_majority(self._votes[ballot], old), "P9: seated with no vote")
        self._check_voters(new)

    def _is_honest(self, key: bytes) -> bool:
        return any(node.has_held(key) for node in self._honest)

    def _may_be_left_out(self, before: Position, key: bytes) -> bool:
        is_first_time = before.seating.since[key] == 0
        steps_out = key in self._away and is_first_time and key != dealer_at(before).focus
        laptop = before.roster.laptops[key]
        is_outvoted = self._is_outvoted(before, key) or self._is_outvoted(before, laptop)
        return is_outvoted or steps_out or key in self._left

    def _is_outvoted(self, before: Position, key: bytes) -> bool:
        roster = before.roster
        since = before.seating.since.get(key, 0)
        voters: set[bytes] = set()
        for vote in AGAINST:
            voters |= self._votes[Ballot(key, since, vote)]
        laptop = roster.laptops.get(key)
        people_there = sum(seat.laptop == laptop and not seat.bot for seat in roster.seats)
        if people_there < 2:
            # Someone who is alone at a laptop has no vote on themselves.
            voters.discard(key)
        return _is_majority(voters, roster)

    def _check_voters(self, roster: Roster) -> None:
        staying = [seat for seat in roster.seats if seat.key not in self._left]
        with_people = {seat.laptop for seat in staying if not seat.bot}
        voting = [roster.laptops[key] for key in roster.voters]
        require(len(voting) == len(set(voting)), "P9: a laptop has two votes")
        require(with_people <= set(voting), "P9: a laptop lost its vote")
        if with_people:
            bots = {seat.key for seat in roster.seats if seat.bot}
            require(not bots & roster.voters, "P9: a bot has a vote beside people")

    def check_transcript(self, report: Report) -> None:
        lost_draws = 0
        lost_picks: Counter[str] = Counter()
        passes: Counter[str] = Counter()
        for end in self._ends_of_rounds(report.line):
            if not end.is_draw:
                lost_picks.update(map(report.dealer.name, end.seen_in_vain))
            elif end.seen_in_vain:
                lost_draws += 1
            passes.update(map(report.dealer.name, end.passed))
        _check_caveats(report, lost_picks, lost_draws, passes)
        _check_idle_regroups(report.line)
        counts = self._world.counts
        counts["edge: a pick that a cheat saw was dropped"] += lost_picks.total()
        counts["edge: a draw that a cheat saw was run again"] += lost_draws
        counts.update(f"caveat: {caveat.kind}" for caveat in report.caveats)

    def _ends_of_rounds(self, line: Sequence[Position]) -> Iterator[_RoundEnd]:
        for before, after in pairwise(line):
            ended = before.play.round
            if ended is None or ended.phase is Kind.COMMIT:
                continue
            following = after.play.round
            # A two-faced lock is a proof, and the game may stop there, before anything is dropped.
            stops_at_a_lock = after is line[-1] and kind_of(after) is Kind.LOCK
            if following and following.phase is not Kind.COMMIT:
                dropped = ended.commitments.keys() - following.commitments.keys()
                yield _RoundEnd(ended.task.what == DRAW, self._seen(ended, dropped))
            elif not stops_at_a_lock:
                yield self._end_of(ended, after)

    def _end_of(self, ended: Round, after: Position) -> _RoundEnd:
        is_draw = ended.task.what == DRAW
        sealed = ended.commitments.keys()
        has_result = kind_of(after) in (Kind.REVEAL, Kind.SHOW)
        if not has_result:
            return _RoundEnd(is_draw, self._seen(ended, sealed))
        counted = openings_in(after).keys() | ended.openings.keys()
        if is_draw and len(counted) < len(sealed):
            # One missing opening spoils a draw for all.
            counted = set()
        passed = ended.task.asked - sealed - ended.left_out
        return _RoundEnd(is_draw, self._seen(ended, sealed - counted), passed)

    def _seen(self, ended: Round, owners: Set[bytes]) -> list[bytes]:
        """Those of the owners whose opening in this round has reached a cheat."""
        return [key for key in owners if any(ended.opens(key, each) for each in self._learned)]


def _check_caveats(
    report: Report, lost_picks: Counter[str], lost_draws: int, passes: Counter[str]
) -> None:
    told = Counter((caveat.kind, name) for caveat in report.caveats for name in caveat.subjects)
    for name, times in lost_picks.items():
        noted = told[CaveatKind.PICK_DROPPED, name] + told[CaveatKind.PICK_WITHHELD, name]
        require(noted >= times, "P9: a pick was seen and dropped, with no caveat")
    redraws = sum(caveat.kind is CaveatKind.REDRAW for caveat in report.caveats)
    require(redraws >= lost_draws, "P9: a draw was redone, with no caveat")
    for name, times in passes.items():
        require(told[CaveatKind.PASS, name] == times, "P9: a pass has no caveat")


def _check_idle_regroups(line: Sequence[Position]) -> None:
    """A regroup is idle if it leaves the roster as it was."""
    idle = Counter(
        (after.play.deal, after.roster)
        for before, after in pairwise(line)
        if opens_an_epoch(after) and after.roster == before.roster
    )
    require(max(idle.values(), default=0) <= MOST_IDLE_REGROUPS, "P9: endless regroups")


def _is_majority(laptops: Set[bytes], roster: Roster) -> bool:
    voting = {roster.laptops[key] for key in roster.voters}
    return 2 * len(laptops & voting) > len(voting)
