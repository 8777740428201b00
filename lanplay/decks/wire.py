"""A deck as bytes, for the lobby and the transcript, and the checks on one that comes in.

The bytes are the msgpack array `[version, name, cards]`. A card is an array of five texts, and a
photo's width, height, pixels and palette if it has one. Players agree on a deck by the hash of
these bytes, so each deck has exactly one encoding.

A deck that comes in is untrusted. It is decoded one field at a time, so that a few bytes can't make
us build something huge, and must then keep to the same limits as a deck read from a file.
"""

import re
from collections.abc import Container
from typing import Any, get_args

import msgpack

from lanplay.decks.cards import (
    BYTES_PER_COLOUR,
    MAX_PALETTE_COLOURS,
    TRAIT_COLOURS,
    Card,
    CardKind,
    Deck,
    Photo,
)
from lanplay.errors import LanplayError
from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import in_figures, tr
from lanplay.text import harmless

MAX_CARDS = 10_000
MAX_PACKED_BYTES = 16 * 1024 * 1024
MAX_TEXT_CHARS = 300
MAX_NAME_CHARS = 60
# In pixels.
MAX_PHOTO_SIDE = 320
# With its palette, a photo takes under 80,000 bytes, so that any 200 fit into one deck.
MAX_COMPRESSED_BYTES = 79_000
# A blank photo takes few bytes, but as long to check as any other.
MAX_DECK_PHOTOS = 1_000

_VERSION = 1
_VERSION_WITH_BARE_PHOTOS = 2
_VERSION_WITH_PALETTES = 3
_DECK_FIELDS = 3
_CARD_FIELDS = 5
_BARE_PHOTO_CARD_FIELDS = 8
_PHOTO_CARD_FIELDS = 9
_MAX_BARE_PHOTO_SIDE = 80
_KINDS = get_args(CardKind)
_CARD_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
# The first byte of a msgpack value, which tells its type.
_STRING_MARKERS = frozenset([*range(0xA0, 0xC0), 0xD9, 0xDA])
_BYTES_MARKERS = frozenset([0xC4, 0xC5, 0xC6])
_SMALL_NUMBER_MARKERS = frozenset([*range(0x80), 0xCC, 0xCD])
_MAX_BYTES_PER_CHAR = 4


class _Flaw(Phrasebook):
    """Why a deck from someone else can't be used. None quotes the deck's text."""

    DECK_TOO_LARGE = "it is larger than {mebibytes} MiB"
    DECK_DAMAGED = "it is damaged, or from another version of lanplay"
    DECK_PACKED_OTHERWISE = "it is not packed the way that lanplay packs decks"
    DECK_EMPTY = "it has no cards"
    DECK_TOO_LONG = "it has more than {most_cards} cards"
    TOO_MANY_PHOTOS = "it has more than {most_photos} photos"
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
    PHOTO_SIDES = "card {number} has a photo that is empty or too large"
    PHOTO_PIXELS = "card {number} has a photo whose pixels don't match its size"


def pack_deck(deck: Deck) -> bytes:
    cards = [_fields(card) for card in deck.cards]
    return msgpack.packb([_version(deck), deck.name, cards])


def _version(deck: Deck) -> int:
    """The lowest that can hold the cards, so that every earlier deck keeps its hash."""
    if _count_compressed_photos(deck):
        return _VERSION_WITH_PALETTES
    if deck.holds_photos:
        return _VERSION_WITH_BARE_PHOTOS
    return _VERSION


def _count_compressed_photos(deck: Deck) -> int:
    return sum(1 for card in deck.cards if card.photo and card.photo.palette)


def _fields(card: Card) -> list[object]:
    fields: list[object] = [card.id, card.kind, card.text, card.detail, card.colour]
    if card.photo:
        fields += [card.photo.width, card.photo.height, card.photo.pixels]
        if card.photo.palette:
            fields.append(card.photo.palette)
    return fields


def unpack_deck(data: bytes, most_bytes: int = MAX_PACKED_BYTES) -> Deck:
    """Reads a deck from a peer or a transcript. Raises nothing but LanplayError."""
    if len(data) > most_bytes:
        raise _refusal(_Flaw.DECK_TOO_LARGE, most_bytes=most_bytes)
    try:
        deck = _Decoder(data).deck()
    except (ValueError, IndexError, msgpack.UnpackException):
        raise _refusal(_Flaw.DECK_DAMAGED) from None
    _check(deck)
    # One deck has one encoding, so its hash survives being unpacked and passed on.
    # This also refuses any version but the one that its cards need.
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
    if _count_compressed_photos(deck) > MAX_DECK_PHOTOS:
        raise _refusal(_Flaw.TOO_MANY_PHOTOS)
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
    texts = []
    # Only a photo may go without a text.
    if card.text or not card.photo:
        texts.append(card.text)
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
    longest = MAX_PHOTO_SIDE if photo.palette else _MAX_BARE_PHOTO_SIDE
    if not (0 < photo.width <= longest and 0 < photo.height <= longest):
        return _Flaw.PHOTO_SIDES
    if not _has_every_pixel(photo):
        return _Flaw.PHOTO_PIXELS
    return None


def _has_every_pixel(photo: Photo) -> bool:
    """Whether there are as many pixels as its size says, and each has a colour."""
    if not photo.palette:
        return len(photo.pixels) == photo.width * photo.height * BYTES_PER_COLOUR
    colours, spare_bytes = divmod(len(photo.palette), BYTES_PER_COLOUR)
    if spare_bytes or colours > MAX_PALETTE_COLOURS:
        return False
    try:
        indices = photo.indices
    except ValueError:
        return False
    outside_the_palette = indices.translate(None, delete=bytes(range(colours)))
    return not outside_the_palette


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
            max_bin_len=MAX_COMPRESSED_BYTES,
            max_map_len=0,
            max_ext_len=0,
        )
        self._unpacker.feed(data)

    def deck(self) -> Deck:
        if self._unpacker.read_array_header() != _DECK_FIELDS:
            raise ValueError("not a deck")
        version = self._field(_SMALL_NUMBER_MARKERS)
        if version not in (_VERSION, _VERSION_WITH_BARE_PHOTOS, _VERSION_WITH_PALETTES):
            raise ValueError("an unknown version")
        name = self._field(_STRING_MARKERS)
        count = self._unpacker.read_array_header()
        if count > MAX_CARDS:
            raise _refusal(_Flaw.DECK_TOO_LONG)
        return Deck(name, tuple(self._card() for _ in range(count)))

    def _card(self) -> Card:
        fields = self._unpacker.read_array_header()
        if fields not in (_CARD_FIELDS, _BARE_PHOTO_CARD_FIELDS, _PHOTO_CARD_FIELDS):
            raise ValueError("not a card")
        texts = [self._field(_STRING_MARKERS) for _ in range(_CARD_FIELDS)]
        card_id, kind, text, detail, colour = texts
        photo = None
        if fields != _CARD_FIELDS:
            photo = self._photo(has_palette=fields == _PHOTO_CARD_FIELDS)
        return Card(card_id, kind, text, detail, colour, photo)

    def _photo(self, has_palette: bool) -> Photo:
        width = self._field(_SMALL_NUMBER_MARKERS)
        height = self._field(_SMALL_NUMBER_MARKERS)
        pixels = self._field(_BYTES_MARKERS)
        palette = b""
        if has_palette:
            palette = self._field(_BYTES_MARKERS)
        return Photo(width, height, pixels, palette)

    def _field(self, markers: Container[int]) -> Any:
        # Looking first means that nested arrays are never built, however many are announced.
        marker = self._data[self._unpacker.tell()]
        if marker not in markers:
            raise ValueError("a field has the wrong type")
        return self._unpacker.unpack()


def _refusal(flaw: _Flaw, card_number: int = 0, most_bytes: int = 0) -> LanplayError:
    cause = flaw(
        number=card_number,
        mebibytes=most_bytes >> 20,
        most_cards=in_figures(MAX_CARDS),
        name_length=MAX_NAME_CHARS,
        text_length=MAX_TEXT_CHARS,
        most_photos=in_figures(MAX_DECK_PHOTOS),
    )
    return LanplayError(
        tr(
            "That deck can't be used: {cause}. Its owner can test it with `lanplay deck check`.",
            cause=cause,
        )
    )
