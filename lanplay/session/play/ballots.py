"""The votes that a laptop casts in a game. Its owner's seat holds them, and announces them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import MAX_KEYS
from lanplay_protocol.roster import Claim, Seat
from lanplay_protocol.stance import Ballot, Vote

# After this, someone who still knocks is asked about again. They never get in unasked.
DECLINE_LASTS_S = 60.0


@dataclass(frozen=True)
class _Cast:
    """A ballot, and when it was cast."""

    ballot: Ballot
    cast_s: float


class Ballots:
    """At most one vote on each player, and the votes that need no question."""

    def __init__(self) -> None:
        # These are let in without a question.
        self._invited: dict[bytes, Vote] = {}
        self._cast: dict[bytes, _Cast] = {}

    def on(self, key: bytes) -> Vote | None:
        return self._cast[key].ballot.vote if key in self._cast else None

    def invite_housemates(self, keys: Iterable[bytes]) -> None:
        self._invited |= dict.fromkeys(keys, Vote.ADMIT)

    def invite_spectators(self, keys: Iterable[bytes]) -> None:
        self._invited |= dict.fromkeys(keys, Vote.WATCH)

    def uninvite(self, key: bytes) -> None:
        self._invited.pop(key, None)

    def admits_as_another(self, seat: Seat) -> bool:
        """Whether we said yes to that key while it claimed another laptop or bot flag."""
        cast = self._cast.get(seat.key)
        return cast is not None and cast.ballot.claim not in (None, seat.claim)

    def cast(
        self, match: Match, key: bytes, vote: Vote, now_s: float, claim: Claim | None = None
    ) -> None:
        """ADMIT takes the `claim` that the player was shown."""
        self.uninvite(key)
        self._put(match, key, vote, now_s, claim)

    def take_back(self, key: bytes) -> None:
        self.uninvite(key)
        self._cast.pop(key, None)

    def forgive(self) -> None:
        """Takes back every vote to skip."""
        self._cast = {k: cast for k, cast in self._cast.items() if self.on(k) is not Vote.SKIP}

    def review(self, match: Match, mesh: Mesh, now_s: float) -> tuple[Ballot, ...]:
        """Drops what has lapsed, adds what needs no question, and gives all that stands."""
        self._cast = {k: c for k, c in self._cast.items() if not _has_lapsed(c, match, now_s)}
        for key, claim in self._unasked_welcomes(match, mesh).items():
            vote = Vote.WATCH if claim is None else Vote.ADMIT
            is_decided = self.on(key) in (vote, Vote.ADMIT, Vote.DECLINE)
            if not is_decided and key not in match.seated:
                self._put(match, key, vote, now_s, claim)
        kept = seats_first(match, self._cast)
        self._cast = {key: cast for key, cast in self._cast.items() if key in kept}
        return tuple(cast.ballot for cast in self._cast.values())

    def _unasked_welcomes(self, match: Match, mesh: Mesh) -> dict[bytes, Claim | None]:
        """For each, the claim with which they may sit down, or None if they may only watch.

        Joining a majority keeps it one when other laptops go, or when we get a vote ourselves.
        """
        welcomes: dict[bytes, Claim | None] = dict.fromkeys(sorted(match.admitted))
        own = match.seat
        seatable = match.seatable
        for key, vote in self._invited.items():
            if vote is Vote.WATCH:
                welcomes[key] = None
            elif presence := mesh.presence(key):
                welcomes[key] = Claim(own.laptop, presence.seat.bot)
        return welcomes | dict(sorted(seatable.items()))

    def _put(self, match: Match, key: bytes, vote: Vote, now_s: float, claim: Claim | None) -> None:
        self._cast[key] = _Cast(Ballot(key, match.since(key), vote, claim), now_s)


def _has_lapsed(cast: _Cast, match: Match, now_s: float) -> bool:
    ballot = cast.ballot
    if ballot.since != match.since(ballot.about):
        return True
    return ballot.vote is Vote.DECLINE and now_s - cast.cast_s >= DECLINE_LASTS_S


def seats_first(match: Match, keys: Collection[bytes]) -> frozenset[bytes]:
    """As many as a note holds, and always the same ones. A crowd can't push a player out."""
    if len(keys) <= MAX_KEYS:
        return frozenset(keys)
    seated = sorted(key for key in keys if key in match.seated)
    others = sorted(key for key in keys if key not in match.seated)
    return frozenset([*seated, *others][:MAX_KEYS])
