"""Who plays which colour in One of Us.

The game is played between colours, not people. A colour is one player, or two who gave the same
team name. Each colour has a slot, which decides the number that picks it. As people come and go,
those who stay keep their slot, so that the keys don't change under their fingers.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil

from lanplay.games.base import Option, Player
from lanplay.text import likeness, unlike

COLOURS = ("red", "blue", "yellow", "green", "purple", "orange", "grey")
FEWEST_COLOURS = 3


@dataclass(frozen=True)
class Colour:
    """One player, or a team of two, who pick as one and are picked as one."""

    slot: int
    name: str
    members: tuple[Player, ...]
    option: Option

    def has_any_of(self, names: Container[str]) -> bool:
        return any(player.name in names for player in self.members)


def assign_colours(players: Sequence[Player], earlier: Sequence[Colour] = ()) -> tuple[Colour, ...]:
    """Leavers free their colour; newcomers join their teammate, or take the first free slot."""
    slots: dict[int, Colour] = {}
    for colour in earlier:
        staying = tuple(player for player in colour.members if player in players)
        if not staying:
            continue
        # Two who are left of one team pair up, so the players alone say how many colours they need.
        if len(staying) == 1 and _join_teammate(staying[0], slots):
            continue
        if staying != colour.members:
            colour = replace(colour, members=staying)
        slots[colour.slot] = colour

    placed = set(members_of(slots.values()))
    newcomers = [player for player in players if player not in placed]
    for player in newcomers:
        if not _join_teammate(player, slots):
            colour = _new_colour(player, slots)
            slots[colour.slot] = colour
    return tuple(slots[slot] for slot in sorted(slots))


def members_of(colours: Iterable[Colour]) -> list[Player]:
    return [player for colour in colours for player in colour.members]


def colours_needed(players: Sequence[Player]) -> int:
    team_sizes = Counter(likeness(player.team) for player in players)
    in_no_team = team_sizes.pop("", 0)
    return in_no_team + sum(ceil(size / 2) for size in team_sizes.values())


def _join_teammate(player: Player, slots: dict[int, Colour]) -> bool:
    """Adds the player to the colour of a teammate who is alone. Says whether there was one."""
    team = likeness(player.team)
    if not team:
        return False
    for colour in slots.values():
        is_alone = len(colour.members) == 1
        if is_alone and likeness(colour.members[0].team) == team:
            slots[colour.slot] = replace(colour, members=(*colour.members, player))
            return True
    return False


def _new_colour(player: Player, slots: dict[int, Colour]) -> Colour:
    slot = 0
    while slot in slots:
        slot += 1
    wanted_name = player.name
    if likeness(player.team):
        wanted_name = player.team
    taken_names = [colour.name for colour in slots.values()]
    name = unlike(wanted_name, taken_names)
    # A slot beyond the seventh is never played: it only shows that the table has too many colours.
    shown_as = COLOURS[slot % len(COLOURS)]
    option = Option(number=slot + 1, value=name, label=name, colour=shown_as)
    return Colour(slot, name, (player,), option)
