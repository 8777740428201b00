"""From the protocol's seats to a game's players.

The protocol knows a player by a key, and a game by a name. People choose their names, so two may be
alike, and one may be invisible. Each seat therefore gets a name that can be told from all others
when it first sits down, and keeps that name to the end of the game, even if it leaves and returns.
"""

from collections.abc import Iterable, Mapping

from lanplay.games.base import Player, Table
from lanplay.text import harmless, likeness, unlike
from lanplay_protocol.roster import Roster, Seat


def players_of(seats: tuple[Seat, ...], known: Mapping[bytes, Player]) -> Mapping[bytes, Player]:
    """Adds the new seats, under names that nobody at the table has had."""
    if all(seat.key in known for seat in seats):
        return known
    players = dict(known)
    for seat in seats:
        if seat.key in players:
            continue
        taken = [player.name for player in players.values()]
        team = harmless(seat.team).strip()
        players[seat.key] = Player(unlike(visible_name(seat), taken), team)
    return players


def visible_name(seat: Seat) -> str:
    name = harmless(seat.name).strip()
    if not likeness(name):
        # The same on every laptop, and so in no catalogue.
        return "Someone"
    return name


def names_of(keys: Iterable[bytes], players: Mapping[bytes, Player]) -> tuple[str, ...]:
    """In the order in which they were first seated."""
    wanted = set(keys)
    return tuple(player.name for key, player in players.items() if key in wanted)


def table_of(roster: Roster, players: Mapping[bytes, Player], cards_left: int) -> Table:
    seated = tuple(players[seat.key] for seat in roster.seats)
    present = frozenset(players[key].name for key in roster.present)
    return Table(seated, present, cards_left)
