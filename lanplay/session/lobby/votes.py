"""A lobby's votes. As in a game, each laptop that seats a person has one.

A majority of the laptops can vote a seat off the table. But a laptop may also *bar* another, and a
side that bars all the rest may be too small to outvote them. The two sides then *part*: each leaves
the other out of its lobby, as if it had walked off.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lanplay.session.lobby.tables import players_among
from lanplay_protocol.presence import Presence, is_impostor
from lanplay_protocol.roster import Roster, is_majority


def believed(everyone: Mapping[bytes, Presence]) -> dict[bytes, Presence]:
    """The presences, without any claim to be on a laptop whose owner doesn't confirm it."""
    presences = dict(everyone)
    for key, presence in everyone.items():
        if is_impostor(presence.seat, everyone):
            presences[key] = replace(presence, seat=replace(presence.seat, owner=None))
    return presences


class LobbyVotes:
    """Who wants whom off the table, as the presences of one moment say."""

    def __init__(self, members: Mapping[bytes, Presence]) -> None:
        players = players_among(members)
        roster = Roster.of([players[key].seat for key in sorted(players)], players.keys())
        self.voters = roster.voters
        self._roster = roster
        self._members = members
        self._seats = [presence.seat for presence in members.values()]
        self._against: dict[bytes, set[bytes]] = {}
        for voter in roster.voters:
            for key in members[roster.speaker_for(voter)].removes:
                is_own_seat = roster.voter_for(key) == voter
                if not is_own_seat:
                    self._against.setdefault(key, set()).add(voter)

    def against(self, key: bytes) -> int:
        return len(self._against.get(key, ()))

    def voted_off(self) -> set[bytes]:
        """A laptop's owner takes its guests and bots along."""
        outvoted = {key for key, by in self._against.items() if is_majority(by, self.voters)}
        return outvoted | {seat.key for seat in self._seats if seat.owner in outvoted}

    def parted_from(self, laptop: bytes) -> set[bytes]:
        """The seats that are on the other side from this laptop, if the table has parted."""
        laptops = frozenset(self._roster.laptops[voter] for voter in self.voters)
        if laptop not in laptops:
            return set()
        others: set[bytes] = set()
        for side in self._outnumbered_sides(laptops):
            if laptop in side:
                others |= laptops - side
            else:
                others |= side
        return {seat.key for seat in self._seats if seat.laptop in others}

    def _outnumbered_sides(self, laptops: frozenset[bytes]) -> Iterator[frozenset[bytes]]:
        """Each group of laptops that is no majority, and in which every one bars all the rest."""
        barring: dict[frozenset[bytes], set[bytes]] = {}
        for laptop in laptops & self._members.keys():
            if barred := self._members[laptop].bars & laptops:
                barring.setdefault(barred, set()).add(laptop)
        for barred, side in barring.items():
            if side == laptops - barred and not is_majority(side, laptops):
                yield frozenset(side)
