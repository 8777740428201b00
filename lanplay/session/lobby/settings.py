"""A lobby's shared settings, which anyone can change and nobody owns.

Each seat announces its own changes, each with a counter. A change takes the counter of the one that
it replaces, plus 1. For each setting, the change with the highest counter wins, and a tie goes to
the highest key. So seats that see the same presences have the same settings.

A player's own deck is special in two ways. The cards that they tick or ban in it are private, so
`only` and `ban` are then empty here, and the owner's `TableCards` keeps the choice. And using the
deck changes `game` and `colours` to suit it: see `checks.settings_for_deck`. If the table then
chooses a game that the deck doesn't suit, the built-in deck stands in until it changes back.
"""

from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from lanplay.games import every_dial
from lanplay.games.base import Settings
from lanplay_protocol.codec import MAX_NUMBER
from lanplay_protocol.genesis import MAX_SETTING_CHARS
from lanplay_protocol.presence import Change, Presence

# The most bytes of text that each takes. We repeat others' values, and our own note has a limit.
_LONGEST = {
    "game": 32,
    "variant": 32,
    "kinds": 32,
    "family": 32,
    "colours": 64,
    "deck": 64,
    "only": MAX_SETTING_CHARS,
    "ban": MAX_SETTING_CHARS,
}
_LONGEST_FOR_A_DIAL = 32
# These choose the cards, so a spectator has no say in them.
PLAYERS_ONLY = ("game", "variant", "deck", "colours", "only", "ban", "kinds", "family")
# No evening needs more changes than this; a higher counter is a stranger's attempt to jam one.
_PLAUSIBLE = 2**31


class _Bid(NamedTuple):
    """One seat's change to one setting."""

    counter: int
    author: bytes
    value: int | str

    def beats(self, other: "_Bid | None") -> bool:
        if other is None:
            return True
        return (self.counter, self.author) > (other.counter, other.author)


class SharedSettings:
    """Our own changes, and the change that wins each setting at our table."""

    def __init__(self, key: bytes, requested: Settings) -> None:
        self._key = key
        self._own = {name: _Bid(1, key, value) for name, value in requested.items()}
        self._winners: dict[str, _Bid] = {}
        self._longest = dict.fromkeys(every_dial(), _LONGEST_FOR_A_DIAL) | _LONGEST

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple((name, bid.counter, bid.value) for name, bid in sorted(self._own.items()))

    @property
    def requested(self) -> Settings:
        return {name: bid.value for name, bid in self._winners.items()}

    def author(self, name: str) -> bytes | None:
        if name not in self._winners:
            return None
        return self._winners[name].author

    def change(self, requested: Settings) -> None:
        for name, value in requested.items():
            counter = min(self._winning_counter(name) + 1, MAX_NUMBER)
            bid = _Bid(counter, self._key, value)
            self._own[name] = bid
            self._winners[name] = bid

    def suggest(self, settings: Settings) -> None:
        """Each gives way to any change to that setting, earlier or later."""
        for name, value in settings.items():
            self._own.setdefault(name, _Bid(0, self._key, value))

    def merge(self, members: Mapping[bytes, Presence], removed: Set[bytes]) -> None:
        """Finds the winners anew. `removed` are those whom the table has voted off."""
        self._adopt_from_leavers(members.keys() | removed)
        if self._key in members and members[self._key].watching:
            self._own = {name: bid for name, bid in self._own.items() if name not in PLAYERS_ONLY}
        others = (presence for key, presence in members.items() if key != self._key)
        self._winners = _best_bids(others, self._longest)
        for name, bid in self._own.items():
            rival_counter = self._winning_counter(name)
            if bid.counter >= _PLAUSIBLE and rival_counter < _PLAUSIBLE:
                # The stranger whom we had to outbid has gone.
                bid = bid._replace(counter=rival_counter + 1)
                self._own[name] = bid
            if bid.beats(self._winners.get(name)):
                self._winners[name] = bid

    def _winning_counter(self, name: str) -> int:
        if name not in self._winners:
            return 0
        return self._winners[name].counter

    def _adopt_from_leavers(self, known: Set[bytes]) -> None:
        """What someone set stays when they go, unless the table sent them away."""
        for name, bid in self._winners.items():
            if bid.author not in known and bid.counter < _PLAUSIBLE:
                self._own[name] = bid._replace(author=self._key)


def _best_bids(presences: Iterable[Presence], longest: Mapping[str, int]) -> dict[str, _Bid]:
    best: dict[str, _Bid] = {}
    for presence in presences:
        for name, counter, value in presence.changes:
            fits = name in longest and len(str(value).encode()) <= longest[name]
            has_a_say = not (presence.watching and name in PLAYERS_ONLY)
            bid = _Bid(counter, presence.seat.key, value)
            if fits and has_a_say and bid.beats(best.get(name)):
                best[name] = bid
    return best
