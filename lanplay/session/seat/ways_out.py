"""Where a player could go from a game that can't go on with them, and a spectator from any."""

from collections.abc import Set
from dataclasses import replace

from lanplay.session.lobby.following import table_to_watch
from lanplay.session.lobby.tables import Sighting, sightings
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.view import PlayView

# They may just have finished it, and then they send us its ending.
_CATCHING_UP_S = 3.0


def ways_out(active: ActiveGame, housemates: Set[bytes]) -> list[Sighting]:
    """Other lobbies and games, and those of this game who have gone on without us."""
    match = active.match
    can_go_on = active.in_touch and not match.is_stranded
    if can_go_on and not is_spectator(active):
        return []
    elsewhere = {}
    for key, presence in active.mesh.everyone().items():
        is_still_with_us = presence.game == match.game and match.key in presence.audience
        is_on_this_laptop = key == match.key or key in housemates
        if not (is_still_with_us or is_on_this_laptop):
            elsewhere[key] = presence
    going = (table for table in sightings(elsewhere) if not table.is_stalled)
    return [table for table in going if table.game != match.game or active.is_shut_out()]


def with_ways_out(play: PlayView, active: ActiveGame, housemates: Set[bytes]) -> PlayView:
    """A player is shown them only with some trouble."""
    if play.trouble is None and not is_spectator(active):
        return play
    tables = tuple(table.view() for table in ways_out(active, housemates))
    if play.trouble is None:
        return replace(play, tables=tables)
    return replace(play, trouble=replace(play.trouble, tables=tables))


def is_spectator(active: ActiveGame) -> bool:
    return active.watching and not active.match.has_seat


class Desertion:
    """Notices when the players of a game that we watch have all gone to other tables."""

    def __init__(self) -> None:
        self._since_s: float | None = None

    def review(self, active: ActiveGame, housemates: Set[bytes], now_s: float) -> Sighting | None:
        """The table to follow them to, once it is time."""
        table = _where_the_players_went(active, housemates)
        if table is None:
            self._since_s = None
            return None
        if self._since_s is None:
            self._since_s = now_s
        if now_s - self._since_s < _CATCHING_UP_S:
            return None
        self._since_s = None
        return table


def _where_the_players_went(active: ActiveGame, housemates: Set[bytes]) -> Sighting | None:
    match = active.match
    if not (is_spectator(active) and match.has_started):
        return None
    everyone = active.mesh.everyone()
    if any(everyone[key].game == match.game for key in match.people & everyone.keys()):
        return None
    tables = [table for table in ways_out(active, housemates) if table.players & match.people]
    return table_to_watch(tables, active.header.table, match.people, takes_any=False)
