"""Where a spectator goes when its players have gone. Nobody sits at the keys of a television."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from lanplay.session.lobby.tables import Sighting
from lanplay.text import likeness


class _Claim(NamedTuple):
    """What speaks for a table, the weightiest first."""

    has_friends: bool
    has_the_name: bool
    friends: int
    players: int


def table_to_watch(
    tables: Iterable[Sighting], name: str, followed: Set[bytes], takes_any: bool
) -> Sighting | None:
    """The best table to go to, or None if none will do.

    A table with any of the players whom we `followed` comes first, and then one with our table's
    `name`. One with neither will do only with `takes_any`, for a spectator who never chose a table.
    """

    def claim_of(table: Sighting) -> _Claim:
        friends = len(table.players & followed)
        has_the_name = likeness(table.name) == likeness(name)
        return _Claim(friends > 0, has_the_name, friends, len(table.players))

    def will_do(table: Sighting) -> bool:
        claim = claim_of(table)
        return claim.has_friends or claim.has_the_name or takes_any

    going = [table for table in tables if table.players and not table.is_stalled]
    return max(filter(will_do, going), key=claim_of, default=None)
