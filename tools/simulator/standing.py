"""Checks P10, that sealed picks stand, on every laptop's chain: a coalition's own too.

Once an honest player has opened a pick, nobody may seal a new one for the same question. If a
branch of the game does so all the same, the two branches together must hold a proof of cheating,
and the victim may follow the new branch only with that proof in hand.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from lanplay.games.base import Ask
from lanplay.record.audit import dealer_at
from lanplay_protocol.match import Match
from lanplay_protocol.messages import Kind, Message
from lanplay_protocol.position import Position
from lanplay_protocol.script import DRAW
from tools.simulator.positions import epoch_of, kind_of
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
        """Call it for each wave, the first time that any laptop holds it."""
        before = position.parent
        if before is None:
            return
        if kind_of(position) is Kind.COMMIT:
            self._note_commits(before, position)
        current = position.play.round
        was_unlocked = before.play.round is not None and not before.play.round.locked
        if current and current.left_out and was_unlocked:
            self._counts["recovery: a regroup acted as the lock"] += 1
            laptops = before.roster.laptops
            left_out = {laptops[key] for key in current.left_out}
            kept = {laptops[key] for key in current.commitments}
            require(left_out.isdisjoint(kept), "P10: a laptop's picks were left out in part")

    def _note_commits(self, before: Position, commits: Position) -> None:
        if question := _question_at(before):
            self._commits.setdefault(question, []).append(commits)
            for opened in self._opened.get(question, ()):
                self._compare(opened, commits)

    def check_victim(self, match: Match) -> None:
        for commits in self._rewound.get(match.key, ()):
            follows = any(position.hash == commits.hash for position in match.line)
            require(match.proofs or not follows, "P10: the victim doesn't hold the proof")

    def _compare(self, opened: _Opened, commits: Position) -> None:
        """Requires a proof if picks were sealed after this opening, on another branch."""
        theirs = list(_line(commits))
        ours = list(_line(opened.head))
        shared = {position.hash for position in theirs} & {position.hash for position in ours}
        # An earlier commit wave that was lost is harmless.
        was_sealed_before = commits.rank < opened.head.rank
        if commits.hash in shared or was_sealed_before:
            return
        earlier = _messages([position for position in ours if position.hash not in shared])
        later = _messages([position for position in theirs if position.hash not in shared])
        has_proof = any(_is_proof(first, second) for first in earlier for second in later)
        require(has_proof, "P10: picks were sealed anew after an opening, with no proof")
        self._counts["edge: picks were sealed anew, with a proof"] += 1
        self._rewound.setdefault(opened.owner, []).append(commits)


def _question_at(head: Position) -> Question | None:
    """None for a draw, and for a question that hides nothing."""
    current = head.play.round
    dealer = dealer_at(head)
    if current is None or current.task.what == DRAW:
        return None
    if isinstance(dealer.step, Ask) and not dealer.step.is_secret:
        return None
    if dealer.standing.card is None:
        return current.task.what, current.deal
    draw = next(filter(_drew_a_card, _line(head)))
    return current.task.what, draw.hash


def _drew_a_card(position: Position) -> bool:
    return position.parent is not None and position.parent.play.pool != position.play.pool


def _line(head: Position) -> Iterator[Position]:
    """The head, and then each position before it."""
    position: Position | None = head
    while position is not None:
        yield position
        position = position.parent


def _messages(positions: list[Position]) -> list[Message]:
    signed = [message for position in positions for message in position.wave]
    return [*signed, *(message.objection for message in signed if message.objection)]


def _is_proof(first: Message, second: Message) -> bool:
    """Whether they contradict each other: judged by PROTOCOL.md, not by the code under test."""
    if (first.author, first.game) != (second.author, second.game):
        return False
    if first.rank == second.rank:
        return first.hash != second.hash
    is_later_epoch = epoch_of(first.rank) < epoch_of(second.rank)
    names_an_older_head = second.head_rank < first.head_rank
    return second.kind is Kind.REGROUP and is_later_epoch and names_an_older_head
