"""When a seat gives up its key because it has no usable record of a game that knows that key.

Our own disk is reason enough. A table's word is not, since any stranger can claim to know our key.
Then we stay out, until the player asks to join that very game again.
"""

from collections.abc import Callable

from lanplay.i18n.sentences import tr
from lanplay.session.config import LaunchConfig
from lanplay.session.lobby.gathering import Gathering


class LostGames:
    """The games whose tables say that they know our key."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._games: set[bytes] = set()
        self._notify = notify

    def may_cost_the_key(self, game: bytes, gathering: Gathering, config: LaunchConfig) -> bool:
        """A guest or a bot goes by what its owner has done."""
        is_second_try = game in self._games and gathering.knocked_by_choice
        return is_second_try or game == config.owners_lost_game

    def stay_out(self, game: bytes, why: str, gathering: Gathering, config: LaunchConfig) -> None:
        gathering.shun(game)
        if game not in self._games and config.follows is None:
            outcome = tr("To join as a new player, ask to join that table again.")
            self._notify(f"{why} {outcome}")
        self._games.add(game)
