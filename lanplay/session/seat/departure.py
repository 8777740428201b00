"""A seat's way out of a game: when it gets up, and what its next lobby is to be.

A seat doesn't get up at once, since the others may still need it. There are three ways out:

- The game is over. The next lobby is the rematch, with the same settings.
- The player has left it for another table, which is the *destination*.
- The player has left it, with no destination. The next lobby suggests that game's settings.
"""

from collections.abc import Callable
from dataclasses import replace

from lanplay.i18n.sentences import tr
from lanplay.session.config import Wishes
from lanplay.session.lobby.lobby import Lobby
from lanplay.session.lobby.rematch import requested_in, wishes_after
from lanplay.session.lobby.tables import Sighting
from lanplay.session.play.active_game import ActiveGame
from lanplay_protocol.presence import Presence

# A leaver stays until their seat is freed, and a finisher until all have the ending.
LEAVING_S = 1.5
ENDING_S = 5.0


class Departure:
    """A seat makes a new one each time that it sits down."""

    def __init__(self) -> None:
        # Who sent the frame that closed the game.
        self.messenger: Presence | None = None
        self.destination: Sighting | None = None
        # When we get up at the latest, once the game is over for us.
        self._deadline_s: float | None = None

    @property
    def has_begun(self) -> bool:
        return self._deadline_s is not None

    def leave(self, active: ActiveGame, now_s: float) -> None:
        """Tells the table that we go, unless we are going already or the game is over."""
        if not (active.match.is_over or self.has_begun):
            active.leave()
            self._deadline_s = now_s + LEAVING_S

    def finish(self, now_s: float, will_quit: bool) -> None:
        """A seat that goes on to a lobby needn't wait: it can hand out the ending from there."""
        if will_quit:
            self._deadline_s = now_s + ENDING_S
        else:
            self._deadline_s = now_s

    def is_due(self, active: ActiveGame, now_s: float) -> bool:
        if self._deadline_s is None:
            return False
        return now_s >= self._deadline_s or active.is_no_longer_needed()

    def has_a_destination(self, active: ActiveGame) -> bool:
        """An ending that arrives on the way out cancels it."""
        return self.destination is not None and not active.match.is_over

    def next_wishes(self, active: ActiveGame, wishes: Wishes) -> Wishes:
        match = active.match
        if match.is_over:
            return wishes_after(match.genesis, active.header.table, wishes, self.messenger)
        if self.destination is None:
            return replace(wishes, players=None)
        return wishes

    def arrive_in(
        self, lobby: Lobby, active: ActiveGame, only_watches: bool, notify: Callable[[str], None]
    ) -> None:
        """Sets up the new lobby that follows this game."""
        match = active.match
        gathering = lobby.gathering
        gathering.shun(match.game)
        if match.is_over:
            gathering.followed = set(match.people)
        elif self.destination is None:
            gathering.followed = set(match.people)
            lobby.suggest(requested_in(match.genesis))
        else:
            gathering.join(self.destination)
            if self.destination.game != match.game and not only_watches:
                notify(tr("You have left that game. `lanplay history` has it, as unfinished."))
