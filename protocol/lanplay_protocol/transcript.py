"""A game as a file: its genesis, its deck, its waves and any proofs. Nothing unsigned.

The file is a line that names its format, and then one msgpack array for each part. Of the
table's own cards it holds just those that were drawn, each after the wave that drew it. It holds no
score and no result, since those follow from the waves, and so nothing in it has to be taken on
trust. `read_transcript` only takes it apart. To check it, fold its waves through `Position.then`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lanplay_protocol.chain import MAX_WAVES
from lanplay_protocol.codec import pack, unpack_all
from lanplay_protocol.errors import ErrorCode, ProtocolError
from lanplay_protocol.frames import MAX_FRAME_BYTES
from lanplay_protocol.genesis import MAX_DECK_BYTES, MAX_GENESIS_BYTES, Genesis
from lanplay_protocol.messages import MAX_MESSAGE_BYTES
from lanplay_protocol.position import Position
from lanplay_protocol.private import MAX_PRIVATE_CARDS, PrivateCard
from lanplay_protocol.proofs import Proof
from lanplay_protocol.roster import MAX_SEATS

MAGIC = b"lanplay transcript "
MAX_TRANSCRIPT_BYTES = 128 * 1024 * 1024
# For each version of the genesis. So a lanplay that can't read a game says so, and doesn't call it
# altered.
_HEADER_FOR = {1: MAGIC + b"1\n", 2: MAGIC + b"1.1\n", 3: MAGIC + b"2\n"}
HEADERS = tuple(_HEADER_FOR.values())
_OPENING, _WAVE, _PROOF, _CARD = range(4)


@dataclass(frozen=True)
class Transcript:
    """Taken apart, not yet believed: each wave and proof is a list of unchecked messages."""

    genesis: Genesis
    deck: bytes
    waves: list[list[bytes]]
    proofs: list[list[bytes]]
    cards: list[PrivateCard]


def write_transcript(
    genesis: Genesis,
    deck: bytes,
    line: Iterable[Position],
    proofs: Iterable[Proof],
    private: Iterable[PrivateCard] = (),
) -> Iterator[bytes]:
    """`private` has all of the table's own cards, or at least those that were drawn."""
    by_hash = {card.hash: card for card in private}
    yield _HEADER_FOR[genesis.version] + pack(_OPENING, genesis.packed, deck)
    for position in line:
        if position.height:
            yield pack(_WAVE, position.raws)
        if drawn := private_card_drawn_at(position):
            yield pack(_CARD, by_hash[drawn].salt, by_hash[drawn].content)
    for proof in proofs:
        yield pack(_PROOF, proof.raws())


def private_card_drawn_at(position: Position) -> bytes | None:
    """The hash of the card that this wave drew, if it drew one of the table's own."""
    genesis = position.genesis
    hashes = genesis.private.hashes
    if position.parent is None or not hashes:
        return None
    drawn = position.parent.play.pool ^ position.play.pool
    # The private cards are all in the first pool, and are its last.
    from_the_end = genesis.pool.bit_length() - drawn.bit_length()
    if not drawn or from_the_end >= len(hashes):
        return None
    return hashes[-1 - from_the_end]


def why_unreadable(data: bytes) -> ErrorCode | None:
    """None if it has a header that we know and a possible size, though it may yet be damaged."""
    if not data.startswith(MAGIC):
        return ErrorCode.NO_TRANSCRIPT
    if not data.startswith(HEADERS):
        return ErrorCode.UNKNOWN_FORMAT
    if len(data) > MAX_TRANSCRIPT_BYTES:
        return ErrorCode.TOO_LARGE
    return None


def read_transcript(data: bytes) -> Transcript:
    if code := why_unreadable(data):
        raise ProtocolError(code)
    header = next(header for header in HEADERS if data.startswith(header))
    items = unpack_all(data[len(header) :], MAX_DECK_BYTES + MAX_FRAME_BYTES)
    opening = next(items, None)
    if opening is None or opening.number() != _OPENING:
        raise ProtocolError(ErrorCode.CUT_SHORT)
    genesis = Genesis.parse(opening.blob(0, MAX_GENESIS_BYTES))
    deck = opening.blob(0, MAX_DECK_BYTES)
    opening.end()
    if header != _HEADER_FOR[genesis.version]:
        raise ProtocolError("its first line doesn't fit its game")
    parts: dict[int, list[list[bytes]]] = {_WAVE: [], _PROOF: []}
    cards: list[PrivateCard] = []
    for item in items:
        kind = item.number()
        if kind == _CARD and len(cards) < MAX_PRIVATE_CARDS:
            cards.append(PrivateCard.read(item))
            continue
        if kind not in parts or len(item) != 1 or len(parts[kind]) >= MAX_WAVES:
            raise ProtocolError(ErrorCode.CUT_SHORT)
        # Whatever else was in it must not stay in memory.
        parts[kind].append(list(item.blobs(MAX_SEATS, 0, MAX_MESSAGE_BYTES)))
    return Transcript(genesis, deck, parts[_WAVE], parts[_PROOF], cards)


def extends(longer: bytes, shorter: bytes) -> bool:
    """Whether one transcript holds all that the other does. A damaged one is never held."""
    try:
        whole = read_transcript(longer)
        part = read_transcript(shorter)
    except ProtocolError:
        return False
    return (
        (whole.genesis, whole.deck) == (part.genesis, part.deck)
        and whole.waves[: len(part.waves)] == part.waves
        and whole.cards[: len(part.cards)] == part.cards
        and all(proof in whole.proofs for proof in part.proofs)
    )
