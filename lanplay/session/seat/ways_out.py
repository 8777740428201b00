"""Where a player could go, from a game that can't go on with them."""

from collections.abc import Set

from lanplay.session.lobby.tables import Sighting, sightings
from lanplay.session.play.active_game import ActiveGame


def ways_out(active: ActiveGame, housemates: Set[bytes]) -> list[Sighting]:
    """Other lobbies and games, and those of this game who have gone on without us."""
    match = active.match
    if active.in_touch and not match.is_stranded:
        return []
    elsewhere = {}
    for key, presence in active.mesh.everyone().items():
        is_still_with_us = presence.game == match.game and match.key in presence.audience
        is_on_this_laptop = key == match.key or key in housemates
        if not (is_still_with_us or is_on_this_laptop):
            elsewhere[key] = presence
    going = (table for table in sightings(elsewhere) if not table.is_stalled)
    return [table for table in going if table.game != match.game or active.is_shut_out()]
