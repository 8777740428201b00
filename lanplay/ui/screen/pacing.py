"""The timing of a reveal: the countdown before it, and the time to read it afterwards.

The session moves on as soon as the table does, which can be faster than a person. So the screen
lags behind the view on purpose, in three ways:

- When a reveal arrives, the screen before it stays up during a countdown.
- A reveal that the table leaves before it can have been read is held, until the player goes on.
- A key that comes just after the screen has changed was meant for the screen before, and is
  dropped.
"""

from math import ceil

from lanplay.session.view import Form, PlayView
from lanplay.ui.screen.page import Ui
from lanplay.ui.screen.reveal import shown_result

COUNT_STEP_S = 0.45
COUNT_FROM = 3
# Nobody reads a card this fast.
TOO_SOON_S = 0.3
# How long a reveal takes to read.
READING_S = 8.0
_LONG_AGO_S = -READING_S


class Pacing:
    """Follows a game from view to view, and goes by the `Ui`'s clock."""

    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        # The screen that stays up during the countdown.
        self.before_reveal: PlayView | None = None
        # The reveal that stays up until the player goes on.
        self.held: PlayView | None = None
        self._count_ends_s = _LONG_AGO_S
        self._asked_s = _LONG_AGO_S

    def follow(self, before: PlayView, play: PlayView) -> None:
        """Takes two successive views of one game."""
        self._hold(before, play)
        if brings_a_reveal(before, play):
            self.before_reveal = before
            self._count_ends_s = self._ui.now_s
            if self._ui.taste.motion:
                self._count_ends_s += COUNT_FROM * COUNT_STEP_S
        elif shown_result(play) is None and self.held is None:
            self._count_ends_s = _LONG_AGO_S

    def note_new_question(self) -> None:
        self._asked_s = self._ui.now_s

    def let_go(self) -> None:
        """The player goes on from a held reveal, and only now sees the question."""
        self.held = None
        self.note_new_question()

    @property
    def count(self) -> int:
        """The number that the countdown shows, or 0 if there is none."""
        steps_left = ceil((self._count_ends_s - self._ui.now_s) / COUNT_STEP_S)
        return min(max(steps_left, 0), COUNT_FROM)

    @property
    def next_count_in_s(self) -> float:
        return (self._count_ends_s - self._ui.now_s) % COUNT_STEP_S

    @property
    def is_too_soon(self) -> bool:
        """Whether the screen changed so recently that a key was meant for the one before."""
        changed_s = max(self._asked_s, self._count_ends_s)
        return self._ui.now_s < changed_s + TOO_SOON_S

    def _hold(self, before: PlayView, play: PlayView) -> None:
        """Holds a reveal that the table has left before this player can have read it.

        That happens when others are asked yes or no about it: a yes can bring a new card with no
        "next", and a bot answers at once.
        """
        if play.result or play.trouble or play.role != "playing":
            self.held = None
            return
        others_were_asked = before.form is Form.YES_NO and before.question is None
        if others_were_asked and before.result:
            is_unread = self._ui.now_s < self._count_ends_s + READING_S
            if is_unread:
                self.held = before
            else:
                self.held = None


def brings_a_reveal(before: PlayView, play: PlayView) -> bool:
    result = shown_result(play)
    return result is not None and result != shown_result(before)
