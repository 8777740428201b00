"""Where a spectator goes when its players have gone. Nobody sits at the keys of a television."""

from collections.abc import Iterable, Set

from lanplay.session.lobby.tables import Sighting
from lanplay.text import likeness


def table_to_watch(
    tables: Iterable[Sighting], name: str, followed: Set[bytes], takes_any: bool
) -> Sighting | None:
    """The best table to go to, or None if none will do.

    A table with any of the players whom we `followed` comes first, and then one with our table's
    `name`. One with neither will do only with `takes_any`, for a spectator who never chose a table.
    """

    def has_the_name(table: Sighting) -> bool:
        return likeness(table.name) == likeness(name)

    def friends_at(table: Sighting) -> int:
        return len(table.players & followed)

    def friends_then_size(table: Sighting) -> tuple[int, int]:
        return friends_at(table), len(table.players)

    going = [table for table in tables if table.players and not table.is_stalled]
    with_friends = [table for table in going if friends_at(table)]
    with_the_name = [table for table in with_friends or going if has_the_name(table)]
    candidates = with_the_name or with_friends
    if not candidates and takes_any:
        candidates = going
    return max(candidates, key=friends_then_size, default=None)
