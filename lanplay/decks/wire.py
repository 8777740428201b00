"""A deck as bytes, for the lobby and the transcript, and the checks on one that comes in.

The bytes are the msgpack array `[version, name, cards]`. A card is an array of five texts, and a
photo's width, height and pixels if it has one. Players agree on a deck by the hash of these bytes,
so each deck has exactly one encoding.

A deck that comes in is untrusted. It is decoded one field at a time, so that a few bytes can't make
us build something huge, and must then keep to the same limits as a deck read from a file.
"""

import re
from collections.abc import Container
from typing import Any, get_args

import msgpack

from lanplay.decks.cards import TRAIT_COLOURS, Card, CardKind, Deck, Photo
from lanplay.errors import LanplayError
from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import in_figures, tr
from lanplay.text import harmless

MAX_CARDS = 10_000
MAX_PACKED_BYTES = 4 * 1024 * 1024
MAX_TEXT_CHARS = 300
MAX_NAME_CHARS = 60
# In pixels. 200 photos of this size fit into one deck.
MAX_PHOTO_SIDE = 80

_VERSION = 1
_VERSION_WITH_PHOTOS = 2
_DECK_FIELDS = 3
_CARD_FIELDS = 5
_PHOTO_CARD_FIELDS = 8
_KINDS = get_args(CardKind)
_CARD_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
# The first byte of a msgpack value, which tells its type.
_STRING_MARKERS = frozenset([*range(0xA0, 0xC0), 0xD9, 0xDA])
_BYTES_MARKERS = frozenset([0xC4, 0xC5])
_SMALL_NUMBER_MARKERS = range(0x80)
_MAX_BYTES_PER_CHAR = 4
_BYTES_PER_PIXEL = 3


class _Flaw(Phrasebook):
    """Why a deck from someone else can't be used. None quotes the deck's text."""

    DECK_TOO_LARGE = "it is larger than {mebibytes} MiB"
    DECK_DAMAGED = "it is damaged, or from another version of lanplay"
    DECK_PACKED_OTHERWISE = "it is not packed the way that lanplay packs decks"
    DECK_EMPTY = "it has no cards"
    DECK_TOO_LONG = "it has more than {most_cards} cards"
    BLANK_NAME = "its name is blank"
    LONG_NAME = "its name is longer than {name_length} characters"
    CODES_IN_NAME = "its name holds control codes"
    REPEATED_ID = "card {number} has the id of an earlier card"
    OTHER_GAME = "card {number} belongs to another game than card 1"
    BAD_ID = "card {number} has an unusable id"
    BAD_KIND = "card {number} is of an unknown kind"
    BAD_COLOUR = "card {number} has an unknown colour"
    BLANK_TEXT = "card {number} has a text or a definition that is blank"
    LONG_TEXT = "card {number} has a text that is longer than {text_length} characters"
    CODES_IN_TEXT = "card {number} has a text that holds control codes"
    STRAY_PHOTO = "card {number} has a photo, but is not a picture"
    PHOTO_SIDES = "card {number} has a photo whose sides are not 1 to {side} pixels"
    PHOTO_PIXELS = "card {number} has a photo whose pixels don't match its size"


def pack_deck(deck: Deck) -> bytes:
    """Version 2 is only for a deck with photos, so that every other deck keeps its hash."""
    version = _VERSION
    if deck.holds_photos:
        version = _VERSION_WITH_PHOTOS
    cards = [_fields(card) for card in deck.cards]
    return msgpack.packb([version, deck.name, cards])


def _fields(card: Card) -> list[object]:
    fields: list[object] = [card.id, card.kind, card.text, card.detail, card.colour]
    if card.photo:
        fields += [card.photo.width, card.photo.height, card.photo.rgb]
    return fields


def unpack_deck(data: bytes) -> Deck:
    """Reads a deck from a peer or a transcript. Raises nothing but LanplayError."""
    if len(data) > MAX_PACKED_BYTES:
        raise _refusal(_Flaw.DECK_TOO_LARGE)
    try:
        deck = _Decoder(data).deck()
    except (ValueError, IndexError, msgpack.UnpackException):
        raise _refusal(_Flaw.DECK_DAMAGED) from None
    _check(deck)
    # One deck has one encoding, so its hash survives being unpacked and passed on.
    # This also refuses version 1 with a photo, and version 2 with none.
    if pack_deck(deck) != data:
        raise _refusal(_Flaw.DECK_PACKED_OTHERWISE)
    return deck


def _check(deck: Deck) -> None:
    if not deck.name.strip():
        raise _refusal(_Flaw.BLANK_NAME)
    if len(deck.name) > MAX_NAME_CHARS:
        raise _refusal(_Flaw.LONG_NAME)
    if harmless(deck.name) != deck.name:
        raise _refusal(_Flaw.CODES_IN_NAME)
    if not deck.cards:
        raise _refusal(_Flaw.DECK_EMPTY)
    ids: set[str] = set()
    for number, card in enumerate(deck.cards, start=1):
        if flaw := _card_flaw(card):
            raise _refusal(flaw, number)
        if card.id in ids:
            raise _refusal(_Flaw.REPEATED_ID, number)
        is_trait = card.kind == "trait"
        if is_trait != deck.holds_traits:
            raise _refusal(_Flaw.OTHER_GAME, number)
        ids.add(card.id)


def _card_flaw(card: Card) -> _Flaw | None:
    if not _CARD_ID.fullmatch(card.id):
        return _Flaw.BAD_ID
    if card.kind not in _KINDS:
        return _Flaw.BAD_KIND
    is_trait = card.kind == "trait"
    if is_trait and card.colour not in TRAIT_COLOURS:
        return _Flaw.BAD_COLOUR
    if not is_trait and card.colour:
        return _Flaw.BAD_COLOUR
    texts = [card.text]
    # Only a trait must have a detail, which is its definition.
    if is_trait or card.detail:
        texts.append(card.detail)
    for text in texts:
        if flaw := _text_flaw(text):
            return flaw
    if card.photo is None:
        return None
    if card.kind != "picture":
        return _Flaw.STRAY_PHOTO
    return _photo_flaw(card.photo)


def _photo_flaw(photo: Photo) -> _Flaw | None:
    if not (0 < photo.width <= MAX_PHOTO_SIDE and 0 < photo.height <= MAX_PHOTO_SIDE):
        return _Flaw.PHOTO_SIDES
    if len(photo.rgb) != photo.width * photo.height * _BYTES_PER_PIXEL:
        return _Flaw.PHOTO_PIXELS
    return None


def _text_flaw(text: str) -> _Flaw | None:
    if not text.strip():
        return _Flaw.BLANK_TEXT
    if len(text) > MAX_TEXT_CHARS:
        return _Flaw.LONG_TEXT
    if harmless(text) != text:
        return _Flaw.CODES_IN_TEXT
    return None


# untranslated: `unpack_deck` puts its own words in place of each ValueError
class _Decoder:
    """Takes a deck's bytes apart, and checks only their shape."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._unpacker = msgpack.Unpacker(
            max_buffer_size=MAX_PACKED_BYTES,
            max_str_len=MAX_TEXT_CHARS * _MAX_BYTES_PER_CHAR,
            max_array_len=MAX_CARDS,
            max_bin_len=MAX_PHOTO_SIDE**2 * _BYTES_PER_PIXEL,
            max_map_len=0,
            max_ext_len=0,
        )
        self._unpacker.feed(data)

    def deck(self) -> Deck:
        if self._unpacker.read_array_header() != _DECK_FIELDS:
            raise ValueError("not a deck")
        version = self._field(_SMALL_NUMBER_MARKERS)
        if version not in (_VERSION, _VERSION_WITH_PHOTOS):
            raise ValueError("an unknown version")
        name = self._field(_STRING_MARKERS)
        count = self._unpacker.read_array_header()
        if count > MAX_CARDS:
            raise _refusal(_Flaw.DECK_TOO_LONG)
        return Deck(name, tuple(self._card() for _ in range(count)))

    def _card(self) -> Card:
        fields = self._unpacker.read_array_header()
        if fields not in (_CARD_FIELDS, _PHOTO_CARD_FIELDS):
            raise ValueError("not a card")
        texts = [self._field(_STRING_MARKERS) for _ in range(_CARD_FIELDS)]
        card_id, kind, text, detail, colour = texts
        photo = None
        if fields == _PHOTO_CARD_FIELDS:
            photo = self._photo()
        return Card(card_id, kind, text, detail, colour, photo)

    def _photo(self) -> Photo:
        width = self._field(_SMALL_NUMBER_MARKERS)
        height = self._field(_SMALL_NUMBER_MARKERS)
        rgb = self._field(_BYTES_MARKERS)
        return Photo(width, height, rgb)

    def _field(self, markers: Container[int]) -> Any:
        # Looking first means that nested arrays are never built, however many are announced.
        marker = self._data[self._unpacker.tell()]
        if marker not in markers:
            raise ValueError("a field has the wrong type")
        return self._unpacker.unpack()


def _refusal(flaw: _Flaw, card_number: int = 0) -> LanplayError:
    cause = flaw(
        number=card_number,
        mebibytes=MAX_PACKED_BYTES >> 20,
        most_cards=in_figures(MAX_CARDS),
        name_length=MAX_NAME_CHARS,
        text_length=MAX_TEXT_CHARS,
        side=MAX_PHOTO_SIDE,
    )
    return LanplayError(
        tr(
            "That deck can't be used: {cause}. Its owner can test it with `lanplay deck check`.",
            cause=cause,
        )
    )
