"""From whom a seat fetches each player's parcel, and in which order.

Some pairs of laptops can't link, so a parcel may have to pass through other players. Each seat
fetches one at a time, and two that waited for each other would wait for ever. So all take the
nearest owners first, and ask only neighbours who are nearer to that owner.
"""

from collections.abc import Iterable, Mapping
from math import inf

from lanplay_protocol.presence import Presence


class Routes:
    """The links among one plan's players, as seen from the seat with that key."""

    def __init__(self, key: bytes, players: Mapping[bytes, Presence]) -> None:
        self._key = key
        self._players = players

    def in_order(self, owners: Iterable[bytes]) -> list[bytes]:
        """The nearest first.

        Among equals, each seat goes round from its own key, so that no link carries all at once.
        """
        hops = self._hops_from(self._key)
        by_key = sorted(owners)
        from_us_on = [owner for owner in by_key if owner >= self._key]
        before_us = [owner for owner in by_key if owner < self._key]
        return sorted(from_us_on + before_us, key=lambda owner: hops.get(owner, inf))

    def sources(self, owner: bytes) -> list[bytes]:
        """The neighbours to ask for that owner's parcel.

        A guest or a bot asks its own laptop if it can, so that a parcel crosses the air only once.
        """
        hops = self._hops_from(owner)
        if self._key not in hops:
            return []
        neighbours = self._neighbours(self._key)
        host = self._players[self._key].seat.owner
        if host is not None and host in neighbours and hops[host] <= hops[self._key]:
            return [host]
        return [key for key in neighbours if hops[key] < hops[self._key]]

    def _hops_from(self, start: bytes) -> dict[bytes, int]:
        hops = {start: 0}
        frontier = [start]
        for key in frontier:
            for neighbour in self._neighbours(key):
                if neighbour not in hops:
                    hops[neighbour] = hops[key] + 1
                    frontier.append(neighbour)
        return hops

    def _neighbours(self, key: bytes) -> list[bytes]:
        """A link counts if both of its ends announce it."""
        announced = sorted(self._players[key].links & self._players.keys())
        return [other for other in announced if key in self._players[other].links]
