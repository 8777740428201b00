"""The signed messages that waves are made of.

A *wave* is one message from each present seat, all of one kind. Each message names its game, its
*rank*, and the hash of the wave before it. A rank is what docs/PROTOCOL.md calls a place: an
*epoch*, which each regroup begins anew, and a count of the waves since. An honest seat signs at
most one message for each rank.

This module checks a message's form and its signature. Whether it fits the game is for `position.py`
and `rounds.py` to say.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from operator import attrgetter

from lanplay_protocol.codec import (
    HASH_BYTES,
    KEY_BYTES,
    MAX_NUMBER,
    Fields,
    as_blob,
    as_blob_or_nil,
    pack,
    unpack_array,
)
from lanplay_protocol.crypto import SECRET_BYTES, SIGNATURE_BYTES, Identity, digest, is_signed
from lanplay_protocol.errors import ErrorCode, ProtocolError
from lanplay_protocol.roster import (
    EPOCH_BYTES,
    MAX_EPOCH_NUMBER,
    MAX_ROSTER_BYTES,
    MAX_SEATS,
    Roster,
    epoch_number,
)

MAX_MESSAGE_BYTES = 8192
MAX_LOCK_BYTES = 512
MAX_TASK_BYTES = 384
MAX_PICK_BYTES = 16
MAX_OPENING_BYTES = SECRET_BYTES + MAX_PICK_BYTES
WISH_BYTES = KEY_BYTES + SIGNATURE_BYTES

# An epoch, and a wave's index in it. Index 0 is the regroup that opens it. Higher is better.
Rank = tuple[bytes, int]


class Kind(IntEnum):
    """A message's first field. All messages of a wave are of one kind."""

    START = 0
    COMMIT = 1
    LOCK = 2
    REVEAL = 3
    SHOW = 4
    REGROUP = 5
    # Confirms that all hold the regroup before it. From then on, only the new voters count.
    SETTLE = 6
    CLOSE = 7


# The waves of a round that need no person.
UNATTENDED = (Kind.LOCK, Kind.REVEAL)
_OPENINGS = (Kind.REVEAL, Kind.SHOW)
_KINDS = tuple(Kind)
# Kind, game, author, epoch, index and previous.
_HEADER = [int, bytes, bytes, bytes, int, bytes]


@dataclass(slots=True, eq=False)
class Message:
    """A well-formed message, with the exact bytes that were signed. Its kind's fields are set."""

    raw: bytes
    # Of the body alone: a signer can make many valid signatures for one body.
    hash: bytes
    kind: Kind
    game: bytes
    author: bytes
    rank: Rank
    previous: bytes
    # The rank of `previous`: the author's head when they signed.
    head_rank: Rank
    task: bytes = b""
    commitment: bytes | None = None
    wish: bytes | None = None
    redo: bool = False
    time_up: bool = False
    opening: bytes | None = None
    roster: Roster | None = None
    # Each is a key, then that key's opening.
    carried: tuple[bytes, ...] = ()
    # In a regroup: the author's own lock on their head, if it asked for a redo or a swap.
    objection: "Message | None" = None

    @property
    def objects(self) -> bool:
        """Whether it is a lock that doesn't stand by the commitments."""
        return self.kind is Kind.LOCK and (self.redo or self.wish is not None)

    def verify(self) -> "Message":
        signature = self.raw[:SIGNATURE_BYTES]
        body = self.raw[SIGNATURE_BYTES:]
        if not is_signed(self.author, "message", body, signature):
            raise ProtocolError(ErrorCode.WRONG_SIGNATURE)
        if self.objection is not None:
            self.objection.verify()
        return self


Wave = tuple[Message, ...]


def sign_message(
    identity: Identity, kind: Kind, game: bytes, rank: Rank, previous: bytes, *payload: object
) -> Message:
    body = pack(int(kind), game, identity.key, *rank, previous, *payload)
    return parse_message(identity.sign("message", body) + body)


def parse_message(raw: bytes) -> Message:
    """Checks the form only, so that a duplicate can be dropped before it costs a `verify`."""
    body = raw[SIGNATURE_BYTES:]
    items = unpack_array(body, MAX_MESSAGE_BYTES - SIGNATURE_BYTES)
    header = items[: len(_HEADER)]
    payload = items[len(_HEADER) :]
    if list(map(type, header)) != _HEADER:
        raise ProtocolError("a field is missing, or of the wrong type")
    number, game, author, epoch, index, previous = header
    if len(author) != KEY_BYTES:
        raise ProtocolError("a field has the wrong length")
    kind, game, rank, head, previous = _place(number, game, epoch, index, previous)
    message = Message(raw, digest("message", body), kind, game, author, rank, previous, head)
    _read_payload(message, payload)
    return message


def _place(
    kind: int, game: bytes, epoch: bytes, index: int, previous: bytes
) -> tuple[Kind, bytes, Rank, Rank, bytes]:
    """Checks where a message says that it stands. Gives its rank, then its author's head's."""
    if (len(game), len(epoch), len(previous)) != (HASH_BYTES, EPOCH_BYTES, HASH_BYTES):
        raise ProtocolError("a field has the wrong length")
    if not (0 <= kind < len(_KINDS) and 0 <= index <= MAX_NUMBER):
        raise ProtocolError("a number is out of range")
    if (index == 0) != (kind == Kind.REGROUP):
        raise ProtocolError("a regroup, and nothing else, opens an epoch")
    return _KINDS[kind], game, (epoch, index), (epoch, index - 1), previous


def _read_payload(message: Message, payload: list[object]) -> None:
    kind = message.kind
    match payload:
        case [opening] if kind in _OPENINGS:
            message.opening = as_blob_or_nil(opening, SECRET_BYTES, MAX_OPENING_BYTES)
        case [True | False as redo, True | False as time_up, wish] if kind is Kind.LOCK:
            message.redo = redo
            message.time_up = time_up
            message.wish = as_blob_or_nil(wish, WISH_BYTES, WISH_BYTES)
        case [task, commitment, wish] if kind is Kind.COMMIT:
            message.task = as_blob(task, 0, MAX_TASK_BYTES)
            message.commitment = as_blob_or_nil(commitment, HASH_BYTES, HASH_BYTES)
            message.wish = as_blob_or_nil(wish, WISH_BYTES, WISH_BYTES)
        case _ if kind is Kind.REGROUP:
            _read_regroup(message, Fields(payload))
        case _ if payload or kind not in (Kind.START, Kind.SETTLE, Kind.CLOSE):
            raise ProtocolError("a message's fields don't fit its kind")


def _read_regroup(message: Message, fields: Fields) -> None:
    message.roster = roster = Roster.parse(fields.blob(0, MAX_ROSTER_BYTES))
    message.head_rank = fields.blob(EPOCH_BYTES), fields.number()
    message.carried = fields.blobs(
        MAX_SEATS, KEY_BYTES + SECRET_BYTES, KEY_BYTES + MAX_OPENING_BYTES
    )
    if roster.names_laptops:
        message.objection = _read_objection(message, fields)
    fields.end()
    epoch = message.rank[0]
    if roster.epoch(epoch_number(epoch)) != epoch or message.head_rank[0] >= epoch:
        raise ProtocolError("a regroup's epoch doesn't fit its roster or its head")
    if epoch_number(epoch) > MAX_EPOCH_NUMBER:
        raise ProtocolError("a regroup's epoch number is too high")
    if message.author not in roster.present:
        raise ProtocolError("a regroup leaves its own author out")


def _read_objection(regroup: Message, fields: Fields) -> Message | None:
    raw = fields.blob_or_nil(SIGNATURE_BYTES, MAX_LOCK_BYTES)
    if raw is None:
        return None
    lock = parse_message(raw)
    place = attrgetter("game", "author", "head_rank", "previous")
    if not lock.objects or place(lock) != place(regroup):
        raise ProtocolError("a regroup's objection isn't its author's lock on that head")
    return lock


def read_wave(fields: Fields) -> Wave:
    raws = fields.blobs(MAX_SEATS, SIGNATURE_BYTES, MAX_MESSAGE_BYTES)
    if not raws:
        raise ProtocolError("a wave is empty")
    return tuple(map(parse_message, raws))


def wave_hash(wave: Sequence[Message]) -> bytes:
    return digest("wave", *[message.hash for message in wave])


def sign_wish(identity: Identity, game: bytes, deal: bytes) -> bytes:
    """A wish for another card. Whoever carries it into a wave makes it come true."""
    return identity.key + identity.sign("swap", game + deal)


def is_wish_signed(wish: bytes, game: bytes, deal: bytes) -> bool:
    return is_signed(wish[:KEY_BYTES], "swap", game + deal, wish[KEY_BYTES:])
