"""The votes that a laptop casts in a game. Its owner's seat holds them, and announces them."""

from collections.abc import Collection, Iterable

from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import MAX_KEYS
from lanplay_protocol.roster import Claim, Seat
from lanplay_protocol.stance import Ballot, Vote


class Ballots:
    """At most one vote on each player, and the votes that need no question."""

    def __init__(self) -> None:
        # These are let in without a question.
        self._invited: dict[bytes, Vote] = {}
        self._cast: dict[bytes, Ballot] = {}
        # Spectators who have left, and those who have come back since.
        self._gone: set[bytes] = set()
        self._returned: set[bytes] = set()

    def on(self, key: bytes) -> Vote | None:
        if key not in self._cast:
            return None
        return self._cast[key].vote

    def invite_housemates(self, keys: Iterable[bytes]) -> None:
        self._invited |= dict.fromkeys(keys, Vote.ADMIT)

    def invite_spectators(self, keys: Iterable[bytes]) -> None:
        self._invited |= dict.fromkeys(keys, Vote.WATCH)

    def uninvite(self, key: bytes) -> None:
        self._invited.pop(key, None)

    def admits_as_another(self, seat: Seat) -> bool:
        """Whether we said yes to that key while it claimed another laptop or bot flag."""
        ballot = self._cast.get(seat.key)
        return ballot is not None and ballot.claim not in (None, seat.claim)

    def cast(self, match: Match, key: bytes, vote: Vote, claim: Claim | None = None) -> None:
        """ADMIT takes the `claim` that the player was shown."""
        self.uninvite(key)
        self._put(match, key, vote, claim)

    def take_back(self, key: bytes) -> None:
        self.uninvite(key)
        self._cast.pop(key, None)

    def forgive(self) -> None:
        """Takes back every vote to skip."""
        self._cast = {k: cast for k, cast in self._cast.items() if self.on(k) is not Vote.SKIP}

    def review(self, match: Match, mesh: Mesh) -> tuple[Ballot, ...]:
        """Drops what has lapsed, adds what needs no question, and gives all that stands."""
        self._cast = {k: cast for k, cast in self._cast.items() if cast.since == match.since(k)}
        self._follow_the_spectators(match, mesh)
        for key, claim in self._unasked_welcomes(match, mesh).items():
            vote = Vote.WATCH if claim is None else Vote.ADMIT
            is_decided = self.on(key) in (vote, Vote.ADMIT, Vote.DECLINE)
            if not is_decided and key not in match.seated and key not in self._gone:
                self._put(match, key, vote, claim)
        kept = seats_first(match, self._cast)
        self._cast = {key: cast for key, cast in self._cast.items() if key in kept}
        return tuple(self._cast.values())

    def _follow_the_spectators(self, match: Match, mesh: Mesh) -> None:
        """One who leaves comes off the screen, and so gets no more picks.

        They may come back unasked, as a TV does. But then they stay listed, or a modified one could
        keep coming for an instant, and hardly ever be seen.
        """
        for key in match.leavers - self._returned:
            if self.on(key) is Vote.WATCH:
                self.take_back(key)
                self._gone.add(key)
        for key in sorted(self._gone):
            presence = mesh.presence(key)
            if presence and presence.game is None and presence.knocks == match.game:
                self._gone.remove(key)
                self._returned.add(key)
                self.invite_spectators([key])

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

    def _put(self, match: Match, key: bytes, vote: Vote, claim: Claim | None) -> None:
        self._cast[key] = Ballot(key, match.since(key), vote, claim)


def seats_first(match: Match, keys: Collection[bytes]) -> frozenset[bytes]:
    """As many as a note holds, and always the same ones. A crowd can't push a player out."""
    if len(keys) <= MAX_KEYS:
        return frozenset(keys)
    seated = sorted(key for key in keys if key in match.seated)
    others = sorted(key for key in keys if key not in match.seated)
    return frozenset([*seated, *others][:MAX_KEYS])
