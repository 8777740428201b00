"""Two signed messages that no honest player could both have signed."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

from lanplay_protocol.codec import Fields
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import Kind, Message, Rank, read_wave


class Offence(StrEnum):
    TWO_MESSAGES = "two-messages"
    OLD_HEAD = "old-head"
    OUT_OF_RANGE = "out-of-range"


@dataclass(frozen=True, slots=True)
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
    """Remembers the messages of complete waves, and holds each new one against them."""

    def __init__(self) -> None:
        self._signed: dict[tuple[bytes, bytes], dict[Rank, Message]] = defaultdict(dict)
        # For each game and author: by epoch, their regroup and their last message.
        self._epochs: dict[tuple[bytes, bytes], dict[bytes, tuple[Message, Message]]] = {}

    def recall(self, message: Message) -> Message | None:
        """What its author signed for the same place."""
        return self._signed.get((message.game, message.author), {}).get(message.rank)

    def remember(self, message: Message) -> None:
        self._signed[message.game, message.author].setdefault(message.rank, message)
        epochs = self._epochs.setdefault((message.game, message.author), {})
        first, last = epochs.get(message.rank[0], (message, message))
        epochs[message.rank[0]] = first, message if message.rank > last.rank else last

    def examine(self, message: Message) -> Proof | None:
        if (earlier := self.recall(message)) and (proof := prove(earlier, message)):
            return proof
        for epoch, (first, last) in self._epochs.get((message.game, message.author), {}).items():
            if epoch == message.rank[0]:
                continue
            if proof := prove(last, message) or prove(message, first):
                return proof
        return None
