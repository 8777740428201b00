"""The table's own cards: bound by salted hashes, and carried in parcels.

A *private* card is one that a player brings, added or as a whole deck. The genesis lists only a
hash of each, with 32 fresh bytes of salt, so nobody can confirm a guess at one. A transcript holds
the salt and the content of just those that were drawn.

A *parcel* is some private cards in a row, as one blob. In the lobby each player has a parcel of
their own cards. A game has one of them all, which is what a latecomer fetches.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from lanplay_protocol.codec import Fields, pack, unpack_all
from lanplay_protocol.crypto import digest
from lanplay_protocol.errors import ProtocolError

SALT_BYTES = 32
MAX_CARD_BYTES = 256 * 1024
MAX_PRIVATE_CARDS = 2048
MAX_PARCEL_BYTES = 32 * 1024 * 1024
_MAX_FRAMING_BYTES = 64


@dataclass(frozen=True)
class PrivateCard:
    """A card's bytes, which mean nothing to the protocol, and their salt."""

    salt: bytes = field(repr=False)
    content: bytes = field(repr=False)

    @cached_property
    def hash(self) -> bytes:
        return digest("private", self.salt, self.content)

    @staticmethod
    def read(fields: Fields) -> "PrivateCard":
        card = PrivateCard(fields.blob(SALT_BYTES), fields.blob(0, MAX_CARD_BYTES))
        fields.end()
        return card


def pack_parcel(cards: Iterable[PrivateCard]) -> bytes:
    return b"".join(pack(card.salt, card.content) for card in cards)


def read_parcel(parcel: bytes) -> tuple[PrivateCard, ...]:
    rows = unpack_all(parcel, MAX_CARD_BYTES + _MAX_FRAMING_BYTES)
    cards = tuple(map(PrivateCard.read, islice(rows, MAX_PRIVATE_CARDS + 1)))
    if len(cards) > MAX_PRIVATE_CARDS:
        raise ProtocolError("a parcel has too many cards")
    return cards
