"""Two signed messages that no honest player could both have signed."""

from collections.abc import Sequence
from enum import StrEnum

from lanplay_protocol.codec import Fields
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frozen import frozen
from lanplay_protocol.messages import Kind, Message, Rank, read_wave
from lanplay_protocol.position import Position


class Offence(StrEnum):
    TWO_MESSAGES = "two-messages"
    OLD_HEAD = "old-head"
    OUT_OF_RANGE = "out-of-range"


@frozen
class Proof:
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
        proof = prove(pair[0].verify(), pair[1].verify()) if len(pair) == 2 else None
        if proof is None:
            raise ProtocolError("a proof proves nothing")
        return proof


def prove(first: Message, second: Message) -> Proof | None:
    if (first.game, first.author) != (second.game, second.author):
        return None
    if first.rank == second.rank and first.hash != second.hash:
        return Proof(Offence.TWO_MESSAGES, first, second)
    if second.kind is Kind.REGROUP and first.rank[0] < second.rank[0] and first.head > second.head:
        return Proof(Offence.OLD_HEAD, first, second)
    return None


class Witness:
    """Remembers complete waves, and holds each new message against them."""

    def __init__(self) -> None:
        self._positions: dict[tuple[bytes, Rank], Position] = {}
        # For each game, epoch and author: their first and their last message.
        self._firsts: dict[bytes, dict[bytes, dict[bytes, Message]]] = {}
        self._lasts: dict[bytes, dict[bytes, dict[bytes, Message]]] = {}

    def recall(self, message: Message) -> Message | None:
        """What its author signed for the same place."""
        position = self._positions.get((message.game, message.rank))
        return position.signed_by(message.author) if position else None

    def take(self, position: Position) -> Sequence[Proof]:
        """Remembers it, and gives what it proves. All waves of an epoch have the same authors."""
        # A fork's wave is signed in the game that it leaves.
        game, rank = place = (position.parent or position).game, position.rank
        if (known := self._positions.get(place)) and known.hash == position.hash:
            return ()
        wave = position.wave
        epoch, by_author = rank[0], {message.author: message for message in wave}
        firsts, lasts = self._firsts.setdefault(game, {}), self._lasts.setdefault(game, {})
        firsts.setdefault(epoch, by_author)
        has_rivals = known is not None or len(firsts) > 1
        proofs = list(filter(None, map(self.examine, wave))) if has_rivals else ()
        self._positions.setdefault(place, position)
        if epoch not in lasts or rank > lasts[epoch][wave[0].author].rank:
            lasts[epoch] = by_author
        return proofs

    def examine(self, message: Message) -> Proof | None:
        if (earlier := self.recall(message)) and (proof := prove(earlier, message)):
            return proof
        game, author = message.game, message.author
        for epoch, lasts in self._lasts.get(game, {}).items():
            if epoch == message.rank[0] or author not in lasts:
                continue
            first = self._firsts[game][epoch][author]
            if proof := prove(lasts[author], message) or prove(message, first):
                return proof
        return None
