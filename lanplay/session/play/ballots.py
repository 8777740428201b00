"""The votes that a laptop casts in a game. Its owner's seat holds them, and announces them."""

from collections.abc import Collection
from dataclasses import dataclass

from lanplay_protocol.match import Match
from lanplay_protocol.presence import MAX_KEYS
from lanplay_protocol.stance import Ballot, Vote

# After this, someone who still knocks is asked about again. They never get in unasked.
DECLINE_LASTS_S = 60.0


@dataclass(frozen=True)
class _Cast:
    """One vote on one player."""

    vote: Vote
    # The player's `since` at the time. The vote lapses when they come or go.
    since: int
    cast_s: float


class Ballots:
    """At most one vote on each player, and the votes that need no question."""

    def __init__(self) -> None:
        # Let in without a question: this laptop's own seats, and those who watched the lobby.
        self.invited: dict[bytes, Vote] = {}
        self._cast: dict[bytes, _Cast] = {}

    def on(self, key: bytes) -> Vote | None:
        return self._cast[key].vote if key in self._cast else None

    def cast(self, match: Match, key: bytes, vote: Vote, now_s: float) -> None:
        self.invited.pop(key, None)
        self._cast[key] = _Cast(vote, match.head.epoch.since.get(key, 0), now_s)

    def take_back(self, key: bytes) -> None:
        self.invited.pop(key, None)
        self._cast.pop(key, None)

    def forgive(self) -> None:
        """Takes back every vote to skip."""
        self._cast = {key: cast for key, cast in self._cast.items() if cast.vote is not Vote.SKIP}

    def review(self, match: Match, now_s: float) -> tuple[Ballot, ...]:
        """Drops what has lapsed, adds what needs no question, and gives all that stands."""
        poll, since = match.poll, match.head.epoch.since
        self._cast = {
            key: cast
            for key, cast in self._cast.items()
            if cast.since == since.get(key, 0)
            if cast.vote is not Vote.DECLINE or now_s - cast.cast_s < DECLINE_LASTS_S
        }
        # Joining a majority keeps it one when other laptops go, or when we get a vote ourselves.
        welcome = dict.fromkeys(sorted(poll.admitted), Vote.WATCH)
        welcome |= self.invited
        welcome |= dict.fromkeys(sorted(poll.seatable), Vote.ADMIT)
        for key, vote in welcome.items():
            is_decided = self.on(key) in (vote, Vote.ADMIT, Vote.DECLINE)
            if not is_decided and key not in match.head.roster.keys:
                self._cast[key] = _Cast(vote, since.get(key, 0), now_s)
        kept = seats_first(match, self._cast)
        self._cast = {key: cast for key, cast in self._cast.items() if key in kept}
        return tuple((key, cast.since, cast.vote) for key, cast in self._cast.items())


def seats_first(match: Match, keys: Collection[bytes]) -> frozenset[bytes]:
    """As many as a note holds, and always the same ones. A crowd can't push a player out."""
    seated = sorted(key for key in keys if key in match.head.roster.keys)
    others = sorted(key for key in keys if key not in match.head.roster.keys)
    return frozenset([*seated, *others][:MAX_KEYS])
