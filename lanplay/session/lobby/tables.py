"""The tables on the network, as their players announce them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lanplay.errors import LanplayError
from lanplay.session.view import OtherTable
from lanplay.text import harmless, likeness
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import is_majority, usual_voters
from lanplay_protocol.words import in_words


@dataclass(frozen=True)
class Sighting:
    """A lobby or a game, as its members' presences describe it. They may be lying."""

    name: str
    # None for a lobby.
    game: bytes | None
    members: Mapping[bytes, Presence]

    @property
    def players(self) -> frozenset[bytes]:
        return frozenset(key for key, presence in self.members.items() if not presence.watching)

    @property
    def voters(self) -> frozenset[bytes]:
        """Of its members here, one for each laptop that has a vote."""
        return usual_voters([p.seat for p in self.members.values()], self.members.keys())

    @property
    def is_stalled(self) -> bool:
        """A game with no majority of its laptops here, so it can't let anyone in."""
        has_majority = any(
            is_majority(self.members.keys(), p.voters) for p in self.members.values()
        )
        return bool(self.game) and not has_majority

    def welcomers_of(self, key: bytes) -> set[bytes]:
        """Its members who say that this seat may follow the game."""
        return {member for member, presence in self.members.items() if key in presence.audience}

    def has_declined(self, key: bytes) -> bool:
        return all(key in self.members[voter].declined for voter in self.voters)

    def view(self) -> OtherTable:
        playing = (p for p in self.members.values() if not p.watching)
        names = tuple(sorted(harmless(p.seat.name) for p in playing))
        name = harmless(self.name)
        known_as = self.game.hex()[:12] if self.game else name
        return OtherTable(known_as, name, names, bool(self.game), self.is_stalled)


def is_in_lobby(presence: Presence) -> bool:
    """Someone who has signed a start belongs to the lobby until everyone has."""
    return presence.game is None or (presence.game == presence.ready and not presence.started)


def sightings(everyone: Mapping[bytes, Presence]) -> list[Sighting]:
    """Each lobby, by its name, and each game under way, by its id."""
    groups: dict[str | bytes, dict[bytes, Presence]] = {}
    for key, presence in sorted(everyone.items()):
        if is_in_lobby(presence):
            groups.setdefault(likeness(presence.table), {})[key] = presence
        elif presence.started and presence.game and key in presence.ever_seated:
            groups.setdefault(presence.game, {})[key] = presence
    tables = []
    for known_as, members in groups.items():
        first = next(iter(members.values()))
        game = known_as if isinstance(known_as, bytes) else None
        tables.append(Sighting(first.table, game, members))
    return tables


def the_one(tables: Iterable[Sighting], known_as: str | None) -> Sighting:
    """The table that a `join` command means. With only one, it needn't say."""
    meant = [table for table in tables if known_as in (None, table.view().id)]
    if len(meant) != 1:
        # untranslated: only a script can get this wrong
        raise LanplayError("Say which table to join, by its id in the `tables` event.")
    return meant[0]


def made_up_name(chance: bytes) -> str:
    return "-".join(in_words(chance[:2]))
