"""Checks P10, that sealed picks stand, on every laptop's chain: a coalition's own too."""

from collections.abc import Iterator
from dataclasses import dataclass

from lanplay.games.base import Ask
from lanplay.record.audit import dealer_at
from lanplay_protocol.match import Match
from lanplay_protocol.messages import Kind, Message
from lanplay_protocol.position import Position
from lanplay_protocol.script import DRAW
from tools.simulator.promises import require
from tools.simulator.world import World

# What is asked, and the wave that drew its card. So a fork's new deal doesn't make it a new one.
Question = tuple[str, bytes]


@dataclass(frozen=True)
class _Opened:
    """An honest opening, and the wave on which its owner sent it."""

    owner: bytes
    head: Position


class StandingPicks:
    """Holds each complete commit wave against the honest openings for the same question."""

    def __init__(self, world: World) -> None:
        self._counts = world.counts
        self._opened: dict[Question, list[_Opened]] = {}
        self._commits: dict[Question, list[Position]] = {}
        # For each victim: the commit waves that came after their opening, with a proof.
        self._rewound: dict[bytes, list[Position]] = {}

    def opened(self, owner: bytes, head: Position) -> None:
        if question := _question_at(head):
            opened = _Opened(owner, head)
            self._opened.setdefault(question, []).append(opened)
            for commits in self._commits.get(question, ()):
                self._compare(opened, commits)

    def completed(self, position: Position) -> None:
        """For each wave, the first time that any laptop holds it."""
        before, current = position.parent, position.play.round
        if before is None:
            return
        if position.wave[0].kind is Kind.COMMIT and (question := _question_at(before)):
            self._commits.setdefault(question, []).append(position)
            for opened in self._opened.get(question, ()):
                self._compare(opened, position)
        was_unlocked = before.play.round is not None and not before.play.round.locked
        if current and current.left_out and was_unlocked:
            self._counts["recovery: a regroup acted as the lock"] += 1
            laptops = before.roster.laptops
            in_part = {laptops[k] for k in current.left_out} & {
                laptops[k] for k in current.commitments
            }
            require(not in_part, "P10: a laptop's picks were left out in part")

    def check_victim(self, match: Match) -> None:
        for commits in self._rewound.get(match.key, ()):
            follows = any(position.hash == commits.hash for position in match.line)
            require(match.proofs or not follows, "P10: the victim doesn't hold the proof")

    def _compare(self, opened: _Opened, commits: Position) -> None:
        """An earlier commit wave that was lost is harmless: it was sealed before the opening."""
        theirs, ours = list(_line(commits)), list(_line(opened.head))
        shared = {position.hash for position in theirs} & {position.hash for position in ours}
        if commits.hash in shared or commits.rank < opened.head.rank:
            return
        earlier = _messages([position for position in ours if position.hash not in shared])
        later = _messages([position for position in theirs if position.hash not in shared])
        has_proof = any(_is_proof(first, second) for first in earlier for second in later)
        require(has_proof, "P10: picks were sealed anew after an opening, with no proof")
        self._counts["edge: picks were sealed anew, with a proof"] += 1
        self._rewound.setdefault(opened.owner, []).append(commits)


def _question_at(head: Position) -> Question | None:
    """None for a draw, and for a question that hides nothing."""
    current, dealer = head.play.round, dealer_at(head)
    if current is None or current.task.what == DRAW:
        return None
    if isinstance(dealer.step, Ask) and not dealer.step.is_secret:
        return None
    if dealer.standing.card is None:
        return current.task.what, current.deal
    draw = next(at for at in _line(head) if at.parent and at.parent.play.pool != at.play.pool)
    return current.task.what, draw.hash


def _line(head: Position) -> Iterator[Position]:
    """Backwards."""
    position: Position | None = head
    while position is not None:
        yield position
        position = position.parent


def _messages(positions: list[Position]) -> list[Message]:
    signed = [message for position in positions for message in position.wave]
    return [*signed, *(message.objection for message in signed if message.objection)]


def _is_proof(first: Message, second: Message) -> bool:
    """From PROTOCOL.md, and not by the code under test."""
    if (first.author, first.game) != (second.author, second.game):
        return False
    if first.rank == second.rank:
        return first.hash != second.hash
    is_later_regroup = second.kind is Kind.REGROUP and first.rank[0] < second.rank[0]
    return is_later_regroup and first.head > second.head
