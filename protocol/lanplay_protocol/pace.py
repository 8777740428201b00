"""How soon a laptop signs another regroup, and who keeps asking for them.

Every laptop must join a regroup that another has signed, so a modified one could keep the table
regrouping for ever. Refusing would stall the game. So each laptop signs the first few regroups for
one change at once, and then waits twice as long before each repeat. It also counts who caused those
that changed nothing, so that the players can be told whom to vote out. Both counts start afresh
with each round.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import inf

from lanplay_protocol.position import Position
from lanplay_protocol.roster import Roster

# Between two epochs that we are the first to propose.
PROPOSAL_GAP_S = 0.2
# Regroups for one change in one round that are signed at once. Then the gaps double.
FREE_REPEATS = 4
FIRST_GAP_S = 0.5
LONGEST_GAP_S = 60.0
_RESTLESS = 3


class Pace:
    """Slows down repeats only, so a vote against whoever asks for them takes effect at once."""

    def __init__(self) -> None:
        self.is_braking = False
        self.signed_s = -inf
        self._deal = b""
        self._proposed_s = -inf
        # For each change: how often we signed it, when we last did, and the gap since.
        self._repeats: dict[Hashable, tuple[int, float, float]] = {}
        self._blamed: dict[Roster, Counter[bytes]] = {}

    def allows(self, head: Position, change: Hashable, is_first: bool, now_s: float) -> bool:
        """Whether we may sign a regroup for that change now. If so, it is counted as signed."""
        if head.play.deal != self._deal:
            self._deal = head.play.deal
            self._repeats = {}
            self._blamed = {}
        times, signed_s, gap_s = self._repeats.get(change, (0, -inf, 0.0))
        self.is_braking = now_s < signed_s + gap_s
        if self.is_braking or (is_first and now_s - self._proposed_s < PROPOSAL_GAP_S):
            return False
        if is_first:
            self._proposed_s = now_s
        if times + 1 >= FREE_REPEATS:
            gap_s = min(2 * gap_s or FIRST_GAP_S, LONGEST_GAP_S)
        self._repeats[change] = times + 1, now_s, gap_s
        self.signed_s = now_s
        return True

    def blame(self, head: Position, suspects: Iterable[bytes]) -> None:
        """Counts against each a regroup that changes nothing, and that one of them caused."""
        self._blamed.setdefault(head.roster, Counter()).update(suspects)

    def restless(self, head: Position) -> frozenset[bytes]:
        """Who holds up this round. A race can fall on anyone, so only the most frequent count."""
        blamed = self._blamed.get(head.roster)
        if not blamed or head.play.deal != self._deal:
            return frozenset()
        most = max(_RESTLESS, *blamed.values())
        return frozenset(key for key, times in blamed.items() if times == most)
