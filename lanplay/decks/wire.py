"""A deck as bytes, for the lobby and the transcript, and the checks on one that comes in."""

import re
from typing import cast, get_args

import msgpack

from lanplay.cards import TRAIT_COLOURS, Card, CardKind, Deck
from lanplay.errors import LanplayError
from lanplay.text import harmless

MAX_CARDS = 10_000
MAX_PACKED_BYTES = 4 * 1024 * 1024
MAX_TEXT_CHARS = 300
MAX_NAME_CHARS = 60

_VERSION = 1
_CARD_FIELDS = 5
_KINDS = get_args(CardKind)
_CARD_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_STRING_MARKERS = frozenset([*range(0xA0, 0xC0), 0xD9, 0xDA])
_MAX_BYTES_PER_CHAR = 4


def pack_deck(deck: Deck) -> bytes:
    rows = [[card.id, card.kind, card.text, card.detail, card.colour] for card in deck.cards]
    return msgpack.packb([_VERSION, deck.name, rows])


def unpack_deck(data: bytes) -> Deck:
    """Reads a deck from a peer or a transcript. Raises nothing but LanplayError."""
    if len(data) > MAX_PACKED_BYTES:
        raise _refusal(f"it is larger than {MAX_PACKED_BYTES >> 20} MiB")
    try:
        deck = _decode(data)
    except (ValueError, IndexError, msgpack.UnpackException):
        raise _refusal("it is damaged, or from another version of lanplay") from None
    if problem := _deck_problem(deck):
        raise _refusal(problem)
    # One deck has one encoding, so its hash survives being unpacked and passed on.
    if pack_deck(deck) != data:
        raise _refusal("it is not packed the way that lanplay packs decks")
    return deck


def _deck_problem(deck: Deck) -> str | None:
    """Quotes none of its text."""
    if problem := _text_problem(deck.name, MAX_NAME_CHARS):
        return f"its name {problem}"
    if not deck.cards:
        return "it has no cards"
    if len(deck.cards) > MAX_CARDS:
        return f"it has more than {MAX_CARDS:,} cards"
    ids: set[str] = set()
    holds_traits = deck.holds_traits
    for number, card in enumerate(deck.cards, start=1):
        if problem := _card_problem(card):
            return f"card {number} {problem}"
        if card.id in ids:
            return f"card {number} has the id of an earlier card"
        if (card.kind == "trait") != holds_traits:
            return f"card {number} belongs to another game than card 1"
        ids.add(card.id)
    return None


def _card_problem(card: Card) -> str | None:
    if not _CARD_ID.fullmatch(card.id):
        return "has an unusable id"
    if card.kind not in _KINDS:
        return "is of an unknown kind"
    is_trait = card.kind == "trait"
    if card.colour not in (TRAIT_COLOURS if is_trait else [""]):
        return "has an unknown colour"
    if problem := _text_problem(card.text, MAX_TEXT_CHARS):
        return f"has a text that {problem}"
    if (is_trait or card.detail) and (problem := _text_problem(card.detail, MAX_TEXT_CHARS)):
        return f"has a {'definition' if is_trait else 'description'} that {problem}"
    return None


def _text_problem(text: str, max_chars: int) -> str | None:
    if not text.strip():
        return "is blank"
    if len(text) > max_chars:
        return f"is longer than {max_chars} characters"
    if harmless(text) != text:
        return "holds control codes"
    return None


def _decode(data: bytes) -> Deck:
    unpacker = msgpack.Unpacker(
        max_buffer_size=MAX_PACKED_BYTES,
        max_str_len=MAX_TEXT_CHARS * _MAX_BYTES_PER_CHAR,
        max_array_len=MAX_CARDS,
        max_bin_len=0,
        max_map_len=0,
        max_ext_len=0,
    )
    unpacker.feed(data)

    def string() -> str:
        # Looking first means that nested arrays are never built, however many are announced.
        if data[unpacker.tell()] not in _STRING_MARKERS:
            raise ValueError("not a string")
        return cast(str, unpacker.unpack())

    def card() -> Card:
        if unpacker.read_array_header() != _CARD_FIELDS:
            raise ValueError("not a card")
        return Card(string(), cast(CardKind, string()), string(), string(), string())

    if unpacker.read_array_header() != 3 or unpacker.read_bytes(1) != bytes([_VERSION]):
        raise ValueError("not a deck")
    name = string()
    count = unpacker.read_array_header()
    if count > MAX_CARDS:
        raise _refusal(f"it has more than {MAX_CARDS:,} cards")
    return Deck(name, tuple(card() for _ in range(count)))


def _refusal(problem: str) -> LanplayError:
    return LanplayError(
        f"That deck can't be used: {problem}. Its owner can test it with `lanplay deck check`."
    )
