"""Checks that an edge is either denied to a cheat, or written down for all to see."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise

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
from tools.simulator.promises import require
from tools.simulator.world import World

# For one round and roster, with the gaps between them doubling, in the longest simulated game.
MOST_IDLE_REGROUPS = 16


class Edges:
    """Keeps what the cheats were shown and how everyone voted, and holds the game against it."""

    def __init__(self, world: World, honest: Set[Node]) -> None:
        self._world, self._honest = world, honest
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
        """Every stance that it announces, since one may be taken back within a single step."""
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
        old, new = before.roster, after.roster
        honest_signers = (m for m in after.wave if any(n.has_held(m.author) for n in self._honest))
        # Someone who signed from an earlier head judged another state.
        if new.fork or not any(message.previous == before.hash for message in honest_signers):
            return
        for key in (old.present - new.present) | (old.keys - new.keys):
            is_first_time = before.epoch.since[key] == 0
            steps_out = key in self._away and is_first_time and key != dealer_at(before).focus
            voted = any(self._is_outvoted(before, each) for each in (key, old.laptops[key]))
            require(voted or steps_out or key in self._left, "P9: skipped with no vote")
        claims = {seat.key: seat.claim for seat in new.seats}
        for key in new.keys - old.keys:
            voters = self._votes[
                Ballot(key, before.epoch.since.get(key, 0), Vote.ADMIT, claims[key])
            ]
            require(_is_majority(voters, old), "P9: seated with no vote")
        self._check_voters(new)

    def _is_outvoted(self, before: Position, key: bytes) -> bool:
        roster, since = before.roster, before.epoch.since.get(key, 0)
        voters = set[bytes]().union(*(self._votes[Ballot(key, since, vote)] for vote in AGAINST))
        laptop = roster.laptops.get(key)
        if sum(seat.laptop == laptop and not seat.bot for seat in roster.seats) < 2:
            voters -= {key}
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
        told = Counter((c.kind, name) for c in report.caveats for name in c.subjects)
        kinds = Counter(caveat.kind for caveat in report.caveats)
        lost_picks, lost_draws, passes = Counter[str](), 0, Counter[str]()
        for what, lost, passed in self._ends_of_rounds(report.line):
            lost_draws += what == DRAW and bool(lost)
            lost_picks.update(map(report.dealer.name, lost if what != DRAW else ()))
            passes.update(map(report.dealer.name, passed))
        for name, times in lost_picks.items():
            noted = told[CaveatKind.PICK_DROPPED, name] + told[CaveatKind.PICK_WITHHELD, name]
            require(noted >= times, "P9: a pick was seen and dropped, with no caveat")
        require(kinds[CaveatKind.REDRAW] >= lost_draws, "P9: a draw was redone, with no caveat")
        for name, times in passes.items():
            require(told[CaveatKind.PASS, name] == times, "P9: a pass has no caveat")
        idle = Counter(
            (after.play.deal, after.roster)
            for before, after in pairwise(report.line)
            if _is_idle(before, after)
        )
        require(max(idle.values(), default=0) <= MOST_IDLE_REGROUPS, "P9: endless regroups")
        counts = self._world.counts
        counts["edge: a pick that a cheat saw was dropped"] += lost_picks.total()
        counts["edge: a draw that a cheat saw was run again"] += lost_draws
        counts.update(f"caveat: {caveat.kind}" for caveat in report.caveats)

    def _ends_of_rounds(
        self, line: Sequence[Position]
    ) -> Iterator[tuple[str, list[bytes], Set[bytes]]]:
        """Each time commitments cease to stand: whose were seen in vain, and who passed."""
        for before, after in pairwise(line):
            ended, following = before.play.round, after.play.round
            if not ended or ended.phase is Kind.COMMIT:
                continue
            if following and following.phase is not Kind.COMMIT:
                if gone := ended.commitments.keys() - following.commitments.keys():
                    yield ended.task.what, self._seen(ended, gone), set()
                continue
            # A two-faced lock is a proof, and the game may stop there, before anything is dropped.
            if after is line[-1] and after.wave[0].kind is Kind.LOCK:
                continue
            has_result = after.wave[0].kind in (Kind.REVEAL, Kind.SHOW)
            counted: Mapping[bytes, bytes] = {}
            if has_result:
                counted = {m.author: m.opening for m in after.wave if m.opening} | {
                    **ended.openings
                }
            if ended.task.what == DRAW and len(counted) < len(ended.commitments):
                counted = {}
            uncounted = ended.commitments.keys() - counted.keys()
            passed = ended.task.asked - ended.commitments.keys() - ended.left_out
            yield ended.task.what, self._seen(ended, uncounted), passed if has_result else set()

    def _seen(self, ended: Round, owners: Set[bytes]) -> list[bytes]:
        return [key for key in owners if any(ended.opens(key, each) for each in self._learned)]


def _is_idle(before: Position, after: Position) -> bool:
    return after.rank[1] == 0 and after.roster == before.roster


def _is_majority(laptops: Set[bytes], roster: Roster) -> bool:
    voting = {roster.laptops[key] for key in roster.voters}
    return 2 * len(laptops & voting) > len(voting)
