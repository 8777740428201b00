"""The pause between two turns at a shared keyboard, in which no key is a pick."""

from math import inf

from lanplay.ui.turns import Turn

# Long enough to read a name and to look away, and longer than a keyboard waits to repeat a key.
HANDOVER_S = 1.5
# A key that is held down repeats sooner than this, so it keeps the next turn from beginning.
_QUIET_S = 0.5


class Handover:
    """Says when the turn that is waiting may be taken."""

    def __init__(self) -> None:
        # Infinite while no turn waits.
        self.ends_s = inf
        self._to: str | None = None

    def follow(self, turn: Turn | None, now_s: float) -> None:
        if turn is None or turn.is_taken:
            self._to = None
            self.ends_s = inf
        elif turn.name != self._to:
            self._to = turn.name
            self.ends_s = now_s + HANDOVER_S

    def note_a_key(self, now_s: float) -> None:
        self.ends_s = max(self.ends_s, now_s + _QUIET_S)
