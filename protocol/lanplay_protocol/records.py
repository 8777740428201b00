"""What a player keeps on disk during a game, so that a restart never contradicts itself.

These are the entries of the journal: each complete wave, each message that we signed, with its
secret, the player's pick, each proof, and the time played. The caller writes them before it sends
anything that depends on them. This module only gives them their bytes.
"""

from dataclasses import dataclass

from lanplay_protocol.codec import HASH_BYTES, pack, unpack
from lanplay_protocol.crypto import SECRET_BYTES, SIGNATURE_BYTES
from lanplay_protocol.frames import MAX_FRAME_BYTES
from lanplay_protocol.messages import (
    MAX_MESSAGE_BYTES,
    MAX_OPENING_BYTES,
    MAX_PICK_BYTES,
    MAX_TASK_BYTES,
    Wave,
    parse_message,
    read_wave,
)
from lanplay_protocol.proofs import Proof
from lanplay_protocol.signer import Choice, Signed


@dataclass(frozen=True)
class Progress:
    """What a restart needs besides the messages: the time played, and whether we left."""

    played_s: int
    left: bool


Record = Wave | Signed | Choice | Proof | Progress


def pack_record(record: Record) -> bytes:
    match record:
        case tuple():
            return pack(0, [message.raw for message in record])
        case Signed():
            return pack(1, record.message.raw, record.deal, record.opening)
        case Choice():
            return pack(2, record.deal, record.what, record.pick)
        case Proof():
            return pack(3, record.raws())
        case Progress():
            return pack(4, record.played_s, record.left)


def read_record(data: bytes) -> Record:
    fields = unpack(data, MAX_FRAME_BYTES)
    match fields.number(4):
        case 0:
            return read_wave(fields)
        case 1:
            message = parse_message(fields.blob(SIGNATURE_BYTES, MAX_MESSAGE_BYTES))
            deal = fields.blob(HASH_BYTES)
            return Signed(message, deal, fields.blob_or_nil(SECRET_BYTES, MAX_OPENING_BYTES))
        case 2:
            deal = fields.blob(HASH_BYTES)
            what = fields.text(MAX_TASK_BYTES)
            return Choice(deal, what, fields.blob(0, MAX_PICK_BYTES))
        case 3:
            return Proof.read(fields)
        case _:
            return Progress(fields.number(), fields.flag())
