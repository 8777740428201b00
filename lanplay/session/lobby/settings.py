"""A lobby's shared settings. Each goes to the change with the highest counter, then key."""

from collections.abc import Mapping, Set

from lanplay.games import every_dial
from lanplay.games.base import Settings
from lanplay_protocol.codec import MAX_NUMBER
from lanplay_protocol.genesis import MAX_SETTING_CHARS
from lanplay_protocol.presence import Change, Presence

# The most bytes of text that each takes. We repeat others' values, and our own note has a limit.
_LONGEST = {"game": 32, "variant": 32, "kinds": 32, "family": 32, "colours": 64, "deck": 64}
_LONGEST |= {"only": MAX_SETTING_CHARS, "ban": MAX_SETTING_CHARS}
_LONGEST_FOR_A_DIAL = 32
# These choose the cards, so a spectator has no say in them.
PLAYERS_ONLY = ("game", "variant", "deck", "colours", "only", "ban", "kinds", "family")
# No evening needs more changes than this; a higher counter is a stranger's attempt to jam one.
_PLAUSIBLE = 2**31

# A change's counter, its author and its value.
_Winner = tuple[int, bytes, int | str]


class SharedSettings:
    """Our own changes, and the change that wins each setting at our table."""

    def __init__(self, key: bytes, requested: Settings) -> None:
        self._key = key
        self._own = {name: (1, value) for name, value in requested.items()}
        self._winners: dict[str, _Winner] = {}

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple((name, *change) for name, change in sorted(self._own.items()))

    @property
    def requested(self) -> Settings:
        return {name: value for name, (_, _, value) in self._winners.items()}

    def author(self, name: str) -> bytes | None:
        return self._winners[name][1] if name in self._winners else None

    def change(self, requested: Settings) -> None:
        for name, value in requested.items():
            counter = self._winners[name][0] if name in self._winners else 0
            self._own[name] = min(counter + 1, MAX_NUMBER), value
            self._winners[name] = self._own[name][0], self._key, value

    def merge(self, members: Mapping[bytes, Presence], removed: Set[bytes]) -> None:
        watchers = {key for key, presence in members.items() if presence.watching}
        theirs = _best_changes(members, members.keys() - {self._key})
        by_players = _best_changes(members, members.keys() - watchers - {self._key})
        theirs = {name: change for name, change in theirs.items() if name not in PLAYERS_ONLY}
        theirs |= {name: by_players[name] for name in PLAYERS_ONLY if name in by_players}
        for name, (counter, key, value) in self._winners.items():
            # What someone set stays when they go, unless the table sent them away.
            if key not in members and key not in removed and counter < _PLAUSIBLE:
                self._own[name] = counter, value
        if self._key in watchers:
            self._own = {name: own for name, own in self._own.items() if name not in PLAYERS_ONLY}
        self._winners = theirs
        for name, (counter, value) in self._own.items():
            rival = theirs.get(name, (0, b""))[:2]
            if counter >= _PLAUSIBLE > rival[0]:
                counter = rival[0] + 1
                self._own[name] = counter, value
            if (counter, self._key) > rival:
                self._winners[name] = counter, self._key, value


def _best_changes(members: Mapping[bytes, Presence], keys: Set[bytes]) -> dict[str, _Winner]:
    best: dict[str, _Winner] = {}
    longest = dict.fromkeys(every_dial(), _LONGEST_FOR_A_DIAL) | _LONGEST
    for key in keys:
        for name, counter, value in members[key].changes:
            fits = len(str(value).encode()) <= longest.get(name, -1)
            if fits and (name not in best or (counter, key) > best[name][:2]):
                best[name] = counter, key, value
    return best
