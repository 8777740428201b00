"""A lobby's votes. As in a game, each laptop that seats a person has one."""

from collections.abc import Mapping
from dataclasses import replace

from lanplay_protocol.presence import Presence, is_impostor
from lanplay_protocol.roster import Roster, is_majority


def believed(everyone: Mapping[bytes, Presence]) -> dict[bytes, Presence]:
    """A seat is on someone's laptop only if that someone says so too, and else on its own."""
    presences = dict(everyone)
    for key, presence in everyone.items():
        if is_impostor(presence.seat, everyone):
            presences[key] = replace(presence, seat=replace(presence.seat, owner=None))
    return presences


class LobbyVotes:
    """Who wants whom off the table, as the presences of one moment say."""

    def __init__(self, members: Mapping[bytes, Presence]) -> None:
        players = {key: p.seat for key, p in sorted(members.items()) if not p.watching}
        roster = Roster.of(players.values(), players.keys())
        self.voters = roster.voters
        self._roster = roster
        self._members = members
        self._seats = [presence.seat for presence in members.values()]
        self._against: dict[bytes, set[bytes]] = {}
        for voter in roster.voters:
            own_seats = roster.with_housemates([voter])
            for key in members[roster.speaker_for(voter)].removes - own_seats:
                self._against.setdefault(key, set()).add(voter)

    def against(self, key: bytes) -> int:
        return len(self._against.get(key, ()))

    def voted_off(self) -> set[bytes]:
        """A laptop's owner takes its guests and bots along."""
        outvoted = {key for key, by in self._against.items() if is_majority(by, self.voters)}
        return outvoted | {seat.key for seat in self._seats if seat.owner in outvoted}

    def parted_from(self, laptop: bytes) -> set[bytes]:
        """The seats that this laptop doesn't sit with, where too few are here for a vote.

        A lone laptop has a majority against a spectator. Of two, neither has one against the other.
        So if one has barred the other, they just leave each other out, as if either had walked off.
        """
        laptops = {self._roster.laptops[voter] for voter in self.voters}
        others = laptops - {laptop}
        if len(laptops) != 2 or len(others) != 1 or not laptops <= self._members.keys():
            return set()
        (other,) = others
        if other in self._members[laptop].bars or laptop in self._members[other].bars:
            return {seat.key for seat in self._seats if seat.laptop == other}
        return set()
