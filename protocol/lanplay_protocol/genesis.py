"""All that the players agree on before the first card. Its hash is the game's id.

The *genesis* holds the roster, a random nonce from each seat, the settings, the deck's hash, a
salted hash of each of the table's own cards, and the pool of cards that may be drawn. Every player
signs its id in the start wave, and each later wave names the one before. So none of it can change
during the game, and the nonces keep one game's messages from counting in another.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lanplay_protocol.codec import HASH_BYTES, KEY_BYTES, Fields, pack, unpack
from lanplay_protocol.crypto import digest
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.mix import NO_MIX, Mix, Share
from lanplay_protocol.private import MAX_PRIVATE_CARDS
from lanplay_protocol.roster import MAX_ROSTER_BYTES, MAX_SEATS, Roster, usual_voters

MAX_GENESIS_BYTES = 128 * 1024
MAX_DECK_BYTES = 4 * 1024 * 1024
MAX_POOL_BYTES = 1250
MAX_SETTINGS = 32
MAX_SETTING_NAME_CHARS = 32
MAX_SETTING_CHARS = 8000
# Laptops play by this version alone. Stored games keep theirs: 2 counts seats and not laptops, and
# has the table's own cards in its deck. 1 has no added cards either.
GENESIS_VERSION = 3

Settings = Mapping[str, int | str]


def blob_hash(data: bytes) -> bytes:
    """Names a genesis, a deck or a parcel, so that it doesn't matter who sends it."""
    return digest("blob", data)


# The deck of a game in which a player's own takes the place of the built-in one.
NO_DECK = blob_hash(b"")


def as_pool(cards: Iterable[int]) -> int:
    """A set of cards as a number: bit i stands for the deck's card i."""
    if isinstance(cards, range) and cards.step == 1:
        return ((1 << len(cards)) - 1) << cards.start
    return sum(1 << card for card in set(cards))


def cards_in(pool: int) -> list[int]:
    return [card for card, bit in enumerate(reversed(f"{pool:b}")) if bit == "1"]


def pool_bytes(pool: int) -> bytes:
    return pool.to_bytes((pool.bit_length() + 7) // 8, "little")


@dataclass(frozen=True)
class PrivateList:
    """The table's own cards, by their salted hashes. They are numbered on from the deck's."""

    # Those of a player's whole deck come first, and the added ones last.
    hashes: tuple[bytes, ...] = ()
    # The hash of the parcel that holds them all.
    parcel: bytes | None = None
    deck_owner: bytes | None = None


NO_PRIVATE_CARDS = PrivateList()


@dataclass(frozen=True)
class Genesis:
    """One game's set-up. It has only one valid `packed` form, so equal games have equal ids."""

    id: bytes
    packed: bytes
    roster: Roster
    settings: Settings
    deck: bytes
    pool: int
    mix: Mix
    private: PrivateList
    version: int

    @property
    def is_current(self) -> bool:
        return self.version == GENESIS_VERSION

    @staticmethod
    def make(
        roster: Roster,
        nonces: Iterable[bytes],
        settings: Settings,
        deck: bytes,
        pool: int,
        mix: Mix = NO_MIX,
        private: PrivateList = NO_PRIVATE_CARDS,
        version: int = GENESIS_VERSION,
    ) -> "Genesis":
        rows = sorted(settings.items())
        fields: list[object] = [roster.packed, list(nonces), rows, deck, pool_bytes(pool)]
        if version > 1:
            fields += mix.span, [(share.key, share.cards) for share in mix.shares]
        if version > 2:
            fields += b"".join(private.hashes), private.parcel, private.deck_owner
        packed = pack(version, *fields)
        game = blob_hash(packed)
        return Genesis(game, packed, roster, dict(rows), deck, pool, mix, private, version)

    @staticmethod
    def parse(data: bytes) -> "Genesis":
        fields = unpack(data, MAX_GENESIS_BYTES)
        version = fields.number()
        if not 1 <= version <= GENESIS_VERSION:
            raise ProtocolError("the game is of another protocol version")
        roster = Roster.parse(fields.blob(0, MAX_ROSTER_BYTES))
        nonces = fields.blobs(MAX_SEATS, HASH_BYTES)
        settings = {
            row.text(MAX_SETTING_NAME_CHARS): row.number_or_text(MAX_SETTING_CHARS)
            for row in fields.rows(MAX_SETTINGS)
        }
        deck = fields.blob(HASH_BYTES)
        pool = int.from_bytes(fields.blob(0, MAX_POOL_BYTES), "little")
        mix = NO_MIX
        if version > 1:
            mix = _read_mix(fields, roster, pool)
        private = NO_PRIVATE_CARDS
        if version > 2:
            private = _read_private(fields, roster, deck, mix)
        genesis = Genesis.make(roster, nonces, settings, deck, pool, mix, private, version)
        if genesis.packed != data:
            raise ProtocolError("the genesis isn't in its shortest form")
        if roster.fork or roster.present != roster.keys or len(nonces) != len(roster.seats):
            raise ProtocolError("the genesis leaves a player out")
        if roster.names_laptops != genesis.is_current:
            raise ProtocolError("a roster isn't of its game's version")
        if genesis.is_current and roster.voters != usual_voters(roster.seats, roster.present):
            raise ProtocolError("the genesis doesn't give each laptop its vote")
        return genesis


def _read_mix(fields: Fields, roster: Roster, pool: int) -> Mix:
    span = fields.number()
    mix = Mix(span, tuple(Share(r.blob(KEY_BYTES), r.number()) for r in fields.rows(MAX_SEATS)))
    sharers = [share.key for share in mix.shares if share.cards]
    in_seat_order = [seat.key for seat in roster.seats if seat.key in sharers]
    if [share.key for share in mix.shares] != in_seat_order or mix.added > pool.bit_count():
        raise ProtocolError("the added cards aren't the players', or aren't in the pool")
    return mix


def _read_private(fields: Fields, roster: Roster, deck: bytes, mix: Mix) -> PrivateList:
    joined = fields.blob(0, MAX_PRIVATE_CARDS * HASH_BYTES)
    parcel = fields.blob_or_nil(HASH_BYTES)
    deck_owner = fields.blob_or_nil(KEY_BYTES)
    hashes = tuple(joined[at : at + HASH_BYTES] for at in range(0, len(joined), HASH_BYTES))
    are_distinct = len(set(hashes)) * HASH_BYTES == len(joined)
    if not are_distinct or bool(hashes) != (parcel is not None):
        raise ProtocolError("the list of private cards is malformed")
    if deck_owner is None:
        is_accounted_for = len(hashes) == mix.added
    else:
        is_accounted_for = len(hashes) > mix.added and deck_owner in roster.keys
    if not is_accounted_for or (deck == NO_DECK) != (deck_owner is not None):
        raise ProtocolError("the private cards aren't the players'")
    return PrivateList(hashes, parcel, deck_owner)
