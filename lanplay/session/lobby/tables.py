"""The tables on the network, as their players announce them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lanplay.errors import LanplayError
from lanplay.session.view import OtherTable
from lanplay.text import harmless, likeness
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import is_majority, usual_voters
from lanplay_protocol.words import in_words

_ID_DIGITS = 12
# Each becomes a word of a made-up name.
NAME_BYTES = 2


@dataclass(frozen=True)
class Sighting:
    """A lobby or a game, as its members' presences describe it. They may be lying."""

    name: str
    # None for a lobby.
    game: bytes | None
    members: Mapping[bytes, Presence]

    @property
    def id(self) -> str:
        """What a `join` command calls it."""
        if self.game:
            return self.game.hex()[:_ID_DIGITS]
        return harmless(self.name)

    @property
    def players(self) -> frozenset[bytes]:
        return frozenset(players_among(self.members))

    @property
    def voters(self) -> frozenset[bytes]:
        """Of its members here, one for each laptop that has a vote."""
        seats = [presence.seat for presence in self.members.values()]
        return usual_voters(seats, self.members.keys())

    @property
    def is_stalled(self) -> bool:
        """A game with no majority of its laptops here, so it can't let anyone in."""
        if not self.game:
            return False
        here = self.members.keys()
        return not any(is_majority(here, presence.voters) for presence in self.members.values())

    def welcomers_of(self, key: bytes) -> set[bytes]:
        """Its members who say that this seat may follow the game."""
        return {member for member, presence in self.members.items() if key in presence.audience}

    def has_declined(self, key: bytes) -> bool:
        return all(key in self.members[voter].declined for voter in self.voters)

    def view(self) -> OtherTable:
        players = players_among(self.members).values()
        names = sorted(harmless(presence.seat.name) for presence in players)
        return OtherTable(
            id=self.id,
            name=harmless(self.name),
            players=tuple(names),
            playing=bool(self.game),
            stalled=self.is_stalled,
        )


def players_among(presences: Mapping[bytes, Presence]) -> dict[bytes, Presence]:
    """All but the spectators."""
    return {key: presence for key, presence in presences.items() if not presence.watching}


def is_in_lobby(presence: Presence) -> bool:
    """Someone who has signed a start belongs to the lobby until everyone has."""
    if presence.game is None:
        return True
    return presence.game == presence.holds_genesis and not presence.started


def sightings(everyone: Mapping[bytes, Presence]) -> list[Sighting]:
    """Each lobby, by its name, and each game under way, by its id."""
    groups: dict[str | bytes, dict[bytes, Presence]] = {}
    for key, presence in sorted(everyone.items()):
        if is_in_lobby(presence):
            groups.setdefault(likeness(presence.table), {})[key] = presence
        elif presence.started and presence.game and key in presence.ever_seated:
            groups.setdefault(presence.game, {})[key] = presence
    return [_sighting_of(members) for members in groups.values()]


def _sighting_of(members: Mapping[bytes, Presence]) -> Sighting:
    first = next(iter(members.values()))
    if is_in_lobby(first):
        return Sighting(first.table, None, members)
    return Sighting(first.table, first.game, members)


def the_one(tables: Iterable[Sighting], known_as: str | None) -> Sighting:
    """The table that a `join` command means. With only one, it needn't say."""
    meant = [table for table in tables if known_as in (None, table.id)]
    if len(meant) != 1:
        # untranslated: only a script can get this wrong
        raise LanplayError("Say which table to join, by its id in the `tables` event.")
    return meant[0]


def made_up_name(chance: bytes) -> str:
    return "-".join(in_words(chance[:NAME_BYTES]))
