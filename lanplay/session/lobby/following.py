"""Where a spectator goes when its players have gone. Nobody sits at the keys of a television."""

from collections.abc import Iterable, Set

from lanplay.session.lobby.tables import Sighting
from lanplay.text import likeness


def table_to_watch(
    tables: Iterable[Sighting], name: str, followed: Set[bytes], takes_any: bool
) -> Sighting | None:
    """The one that has kept our table's name, or else most of the players whom we `followed`.

    If we know neither, it `takes_any` only when the spectator never asked for a table.
    """

    def has_the_name(table: Sighting) -> bool:
        return likeness(table.name) == likeness(name)

    def friends_at(table: Sighting) -> int:
        return len(table.players & followed)

    def rank(table: Sighting) -> tuple[bool, bool, int, int]:
        return friends_at(table) > 0, has_the_name(table), friends_at(table), len(table.players)

    going = [table for table in tables if table.players and not table.is_stalled]
    wanted = [table for table in going if takes_any or friends_at(table) or has_the_name(table)]
    return max(wanted, key=rank, default=None)
