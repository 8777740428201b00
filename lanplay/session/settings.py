"""A lobby's shared settings. Each goes to the change with the highest counter, then key."""

from collections.abc import Mapping, Set

from lanplay.games.base import Settings
from lanplay_protocol.codec import MAX_NUMBER
from lanplay_protocol.genesis import MAX_SETTING_CHARS
from lanplay_protocol.presence import Change, Presence

# The most bytes of text that each takes. We repeat others' values, and our own note has a limit.
LONGEST = {
    **dict.fromkeys(("game", "variant", "cards", "target", "turns", "minutes", "order"), 32),
    "colours": 64,
    "deck": 64,
    "only": MAX_SETTING_CHARS,
}
# No evening needs more changes than this; a higher counter is a stranger's attempt to jam one.
_PLAUSIBLE = 2**31


class SharedSettings:
    def __init__(self, key: bytes, wishes: Settings) -> None:
        self._key = key
        self._own = {name: (1, value) for name, value in wishes.items()}
        self._winners: dict[str, tuple[int, bytes, int | str]] = {}

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple((name, *change) for name, change in sorted(self._own.items()))

    @property
    def wished(self) -> Settings:
        return {name: value for name, (_, _, value) in self._winners.items()}

    def change(self, wishes: Settings) -> None:
        for name, value in wishes.items():
            counter = self._winners[name][0] if name in self._winners else 0
            self._own[name] = min(counter + 1, MAX_NUMBER), value
            self._winners[name] = self._own[name][0], self._key, value

    def merge(self, members: Mapping[bytes, Presence], removed: Set[bytes]) -> None:
        theirs: dict[str, tuple[int, bytes, int | str]] = {}
        for key in members.keys() - {self._key}:
            for name, counter, value in members[key].changes:
                fits = len(str(value).encode()) <= LONGEST.get(name, -1)
                if fits and (name not in theirs or (counter, key) > theirs[name][:2]):
                    theirs[name] = counter, key, value
        for name, (counter, key, value) in self._winners.items():
            # What someone set stays when they go, unless the table sent them away.
            if key not in members and key not in removed and counter < _PLAUSIBLE:
                self._own[name] = counter, value
        self._winners = theirs
        for name, (counter, value) in self._own.items():
            rival = theirs.get(name, (0, b""))[:2]
            if counter >= _PLAUSIBLE > rival[0]:
                counter = rival[0] + 1
                self._own[name] = counter, value
            if (counter, self._key) > rival:
                self._winners[name] = counter, self._key, value
