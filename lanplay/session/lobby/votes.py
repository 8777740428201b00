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
