"""What a seat tells everyone on the network. It holds no card and no pick.

A *presence* is a note (`notes.py`) that says who a seat is, whom it is linked to, and which lobby
or game it is in. A lobby has no host and no messages of its own: each laptop works it out from the
presences, which carry the settings that each player has changed, their votes and their ready marks.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from lanplay_protocol.codec import HASH_BYTES, KEY_BYTES, Fields
from lanplay_protocol.genesis import (
    MAX_POOL_BYTES,
    MAX_SETTING_CHARS,
    MAX_SETTING_NAME_CHARS,
    MAX_SETTINGS,
    pool_bytes,
)
from lanplay_protocol.plan import Offer
from lanplay_protocol.roster import MAX_NAME_CHARS, Seat

MAX_KEYS = 64
MAX_ADDRESSES = 16
MAX_ADDRESS_CHARS = 80
MAX_HELD = 8
_NO_OFFER = Offer()

# A setting's name, its counter and its value.
Change = tuple[str, int, int | str]


@dataclass(frozen=True)
class Presence:
    """One seat's signed word about itself. Nothing vouches for its truth."""

    seat: Seat
    watching: bool = False
    table: str = ""
    links: frozenset[bytes] = frozenset()
    addresses: tuple[str, ...] = ()
    # Hashes of the decks and geneses that are here. The built-in decks come first.
    holds: tuple[bytes, ...] = ()
    # In a lobby.
    nonce: bytes = bytes(HASH_BYTES)
    changes: tuple[Change, ...] = ()
    seen: int = 0
    offer: Offer = _NO_OFFER
    removes: frozenset[bytes] = frozenset()
    # Those of them whom a table has turned away this evening.
    bars: frozenset[bytes] = frozenset()
    # The player's ready mark: the id of the plan that they agree to, and their parcel's hash.
    consents: bytes | None = None
    parcel: bytes | None = None
    # The id of that plan's genesis, once we hold all of its cards.
    holds_genesis: bytes | None = None
    knocks: bytes | None = None
    # In a game.
    game: bytes | None = None
    started: bool = False
    ever_seated: frozenset[bytes] = frozenset()
    audience: frozenset[bytes] = frozenset()
    declined: frozenset[bytes] = frozenset()
    voters: frozenset[bytes] = frozenset()
    # A guest or a bot names its laptop in its seat, and the laptop's owner names it here.
    companions: frozenset[bytes] = frozenset()

    def fields(self) -> tuple[object, ...]:
        return (
            *self.seat.details(),
            self.watching,
            self.table,
            sorted(self.links),
            self.addresses,
            self.holds,
            self.nonce,
            self.changes,
            pool_bytes(self.seen),
            *self.offer.fields(),
            sorted(self.removes),
            sorted(self.bars),
            self.consents,
            self.parcel,
            self.holds_genesis,
            self.knocks,
            self.game,
            self.started,
            sorted(self.ever_seated),
            sorted(self.audience),
            sorted(self.declined),
            sorted(self.voters),
            sorted(self.companions),
        )

    @staticmethod
    def read(key: bytes, fields: Fields) -> "Presence":
        def keys() -> frozenset[bytes]:
            return frozenset(fields.blobs(MAX_KEYS, KEY_BYTES))

        def addresses() -> tuple[str, ...]:
            texts = fields.array(MAX_ADDRESSES)
            return tuple(texts.text(MAX_ADDRESS_CHARS) for _ in range(len(texts)))

        def change(row: Fields) -> Change:
            name = row.text(MAX_SETTING_NAME_CHARS)
            return name, row.number(), row.number_or_text(MAX_SETTING_CHARS)

        return Presence(
            seat=Seat.read(key, fields),
            watching=fields.flag(),
            table=fields.text(MAX_NAME_CHARS),
            links=keys(),
            addresses=addresses(),
            holds=fields.blobs(MAX_HELD, HASH_BYTES),
            nonce=fields.blob(HASH_BYTES),
            changes=tuple(map(change, fields.rows(MAX_SETTINGS))),
            seen=int.from_bytes(fields.blob(0, MAX_POOL_BYTES), "little"),
            offer=Offer.read(fields),
            removes=keys(),
            bars=keys(),
            consents=fields.blob_or_nil(HASH_BYTES),
            parcel=fields.blob_or_nil(HASH_BYTES),
            holds_genesis=fields.blob_or_nil(HASH_BYTES),
            knocks=fields.blob_or_nil(HASH_BYTES),
            game=fields.blob_or_nil(HASH_BYTES),
            started=fields.flag(),
            ever_seated=keys(),
            audience=keys(),
            declined=keys(),
            voters=keys(),
            companions=keys(),
        )


def is_impostor(seat: Seat, everyone: Mapping[bytes, Presence]) -> bool:
    """Whether it claims to be on a laptop whose owner doesn't say so too."""
    if seat.owner is None:
        return False
    owner = everyone.get(seat.owner)
    return owner is None or owner.seat.owner is not None or seat.key not in owner.companions
