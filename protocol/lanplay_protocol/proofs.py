"""Two signed messages that no honest player could both have signed.

There are two such pairs:

- *Two messages*: different messages for one rank, which tell different players different things.
- *An old head*: a regroup that names an earlier head than one of its author's earlier messages did,
  which would wind the game back.

`prove` judges a pair, and needs nothing else, so a proof convinces anyone. The `Witness` finds the
pairs: it remembers what each player has signed, and holds every new message against that. The third
`Offence`, a pick that is out of range, needs no pair, since it stands in the chain itself.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter

from lanplay_protocol.codec import Fields
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import Kind, Message, Rank, read_wave
from lanplay_protocol.position import Position


class Offence(StrEnum):
    """What a player can be proved to have done."""

    TWO_MESSAGES = "two-messages"
    OLD_HEAD = "old-head"
    OUT_OF_RANGE = "out-of-range"


@dataclass(frozen=True)
class Proof:
    """Two messages by one author, whose signatures anyone can check."""

    offence: Offence
    first: Message
    second: Message

    @property
    def cheat(self) -> bytes:
        return self.first.author

    def raws(self) -> tuple[bytes, bytes]:
        return self.first.raw, self.second.raw

    @staticmethod
    def read(fields: Fields) -> "Proof":
        pair = read_wave(fields)
        proof = None
        if len(pair) == 2:
            first, second = pair
            proof = prove(first.verify(), second.verify())
        if proof is None:
            raise ProtocolError("a proof proves nothing")
        return proof


def prove(first: Message, second: Message) -> Proof | None:
    if (first.game, first.author) != (second.game, second.author):
        return None
    if first.rank == second.rank and first.hash != second.hash:
        return Proof(Offence.TWO_MESSAGES, first, second)
    opens_a_later_epoch = second.kind is Kind.REGROUP and first.rank[0] < second.rank[0]
    if opens_a_later_epoch and second.head_rank < first.head_rank:
        return Proof(Offence.OLD_HEAD, first, second)
    return None


@dataclass(slots=True)
class _Stay:
    """One author's first and last message in one epoch."""

    epoch: bytes
    first: Message
    last: Message


_EPOCH = attrgetter("epoch")


class Witness:
    """Remembers complete waves, and holds each new message against them."""

    def __init__(self) -> None:
        self._positions: dict[tuple[bytes, Rank], Position] = {}
        # For each game and author, in order of epoch.
        self._stays: dict[tuple[bytes, bytes], list[_Stay]] = {}
        # The locks that regroups hold, by game, author and rank.
        self._objections: dict[tuple[bytes, bytes, Rank], Message] = {}

    def recall(self, message: Message) -> Message | None:
        """What its author signed for the same place."""
        position = self._positions.get((message.game, message.rank))
        if position is not None:
            return position.signed_by(message.author)
        return self._objections.get((message.game, message.author, message.rank))

    def take(self, position: Position) -> Sequence[Proof]:
        """Remembers it, and gives what it proves."""
        # A fork's wave is signed in the game that it leaves.
        place = (position.parent or position).game, position.rank
        if (known := self._positions.get(place)) and known.hash == position.hash:
            return ()
        wave = position.wave
        proofs = list(filter(None, map(self.examine, wave)))
        self._positions.setdefault(place, position)
        for message in wave:
            self._remember(message)
        return proofs

    def examine(self, message: Message) -> Proof | None:
        if (earlier := self.recall(message)) and (proof := prove(earlier, message)):
            return proof
        if message.objection and (proof := self.examine(message.objection)):
            return proof
        # An author's heads only rise until they are caught, so the nearest epochs are enough.
        stays = self._stays.get((message.game, message.author), [])
        epoch = message.rank[0]
        at = bisect_left(stays, epoch, key=_EPOCH)
        if at > 0 and (proof := prove(stays[at - 1].last, message)):
            return proof
        later = next((stay for stay in stays[at : at + 2] if stay.epoch > epoch), None)
        if later is None:
            return None
        return prove(message, later.first)

    def _remember(self, message: Message) -> None:
        if lock := message.objection:
            self._objections[lock.game, lock.author, lock.rank] = lock
        stays = self._stays.setdefault((message.game, message.author), [])
        epoch = message.rank[0]
        at = bisect_left(stays, epoch, key=_EPOCH)
        if at == len(stays) or stays[at].epoch != epoch:
            stays.insert(at, _Stay(epoch, message, message))
        elif message.rank > stays[at].last.rank:
            stays[at].last = message
