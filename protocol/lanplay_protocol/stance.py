"""What a player tells their own table outside the chain: votes, requests and pointing.

A *stance* is a note (`notes.py`), so it can be changed or taken back, and no transcript holds it.
It changes nothing by itself. Each laptop polls all stances to find the roster that the table wants
(`poll.py`), and only the regroup that follows is part of the game.
"""

from dataclasses import dataclass
from enum import IntEnum

from lanplay_protocol.codec import HASH_BYTES, KEY_BYTES, Fields
from lanplay_protocol.messages import WISH_BYTES
from lanplay_protocol.presence import MAX_KEYS
from lanplay_protocol.roster import Claim, Seat

# A nonce, a tag, the deal and one byte: the same length whoever is pointed at.
POINT_BYTES = 24 + 16 + HASH_BYTES + 1


class Vote(IntEnum):
    """The first two are about a seat, and the rest about someone who knocks."""

    SKIP = 0
    REMOVE = 1
    ADMIT = 2
    WATCH = 3
    DECLINE = 4


AGAINST = (Vote.SKIP, Vote.REMOVE)


@dataclass(frozen=True)
class Ballot:
    """One laptop's vote on one player."""

    about: bytes
    # That player's `since`, so that the vote lapses when they come or go.
    since: int
    vote: Vote
    # For ADMIT. A yes to a guest must not seat it as a laptop with a vote of its own.
    claim: Claim | None = None

    def fields(self) -> tuple[object, ...]:
        return self.about, self.since, int(self.vote), *(self.claim or ())

    @staticmethod
    def read(fields: Fields) -> "Ballot":
        about = fields.blob(KEY_BYTES)
        since = fields.number()
        vote = Vote(fields.number(Vote.DECLINE))
        if vote is not Vote.ADMIT:
            return Ballot(about, since, vote)
        return Ballot(about, since, vote, Claim(fields.blob(KEY_BYTES), fields.flag()))


@dataclass(frozen=True)
class Stance:
    """One seat's present requests, and its laptop's votes. A newer one replaces it whole."""

    seat: Seat
    # The game's id, which a fork changes.
    branch: bytes
    left: bool = False
    # Unable to sign for now, and content to be skipped.
    away: bool = False
    # Asks to be present, naming our own `since`.
    enters: int | None = None
    forks: bool = False
    has_ending: bool = False
    ballots: tuple[Ballot, ...] = ()
    wish: bytes | None = None
    point: bytes | None = None

    def fields(self) -> tuple[object, ...]:
        ballots = [ballot.fields() for ballot in self.ballots]
        flags = self.left, self.away, self.enters, self.forks, self.has_ending
        return *self.seat.details(), self.branch, *flags, ballots, self.wish, self.point

    @staticmethod
    def read(key: bytes, fields: Fields) -> "Stance":
        return Stance(
            seat=Seat.read(key, fields),
            branch=fields.blob(HASH_BYTES),
            left=fields.flag(),
            away=fields.flag(),
            enters=fields.number_or_nil(),
            forks=fields.flag(),
            has_ending=fields.flag(),
            ballots=tuple(map(Ballot.read, fields.rows(MAX_KEYS))),
            wish=fields.blob_or_nil(WISH_BYTES),
            point=fields.blob_or_nil(POINT_BYTES),
        )
