"""A card on the page. A built-in picture is its original drawing, sharp at any size."""

import hashlib
import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lanplay.decks.cards import Card, Photo
from lanplay.decks.drawings import drawings
from lanplay.decks.translated import translated
from lanplay.ui.export.markup import Html, classes, tag
from lanplay.ui.wording.game import quoted

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Each row of a PNG starts with the number of its filter.
_NO_FILTER = b"\0"
_BITS = 8
_IN_FULL_COLOUR = 2
_FROM_A_PALETTE = 3


class _Symbol(NamedTuple):
    """A picture, which the page defines once and then uses by its id."""

    id: str
    markup: Html


def symbols(cards: Iterable[Card]) -> Html:
    """Each picture once, however often the page shows it."""
    used = {}
    for card in cards:
        if symbol := _symbol(card):
            used[symbol.id] = symbol.markup
    return tag("svg", used.values(), class_="symbols", aria_hidden="true")


def card_face(card: Card) -> Html:
    if symbol := _symbol(card):
        return _picture_face(card, symbol)
    return _text_face(card)


def _picture_face(card: Card, symbol: _Symbol) -> Html:
    shown = translated(card)
    use = tag("use", href=f"#{symbol.id}")
    label = shown.detail or shown.text
    caption = tag("figcaption", shown.text, dir="auto")
    # The small photos of earlier transcripts would only be blurred by more room.
    if card.photo and card.photo.palette:
        picture = tag("svg", use, role="img", aria_label=label, viewBox=_view_box(card.photo))
        return tag("figure", picture, caption, class_="photo")
    picture = tag("svg", use, role="img", aria_label=label)
    return tag("figure", picture, caption)


def _text_face(card: Card) -> Html:
    # Either style is one of a few fixed words, and so is safe as a class.
    if card.sort:
        style = card.sort
        detail = ""
    else:
        style = card.colour
        detail = translated(card).detail
    text = tag("strong", quoted(card), dir="auto")
    small_print = tag("small", detail, dir="auto")
    return tag("figure", text, small_print, class_=classes("words", style))


def _symbol(card: Card) -> _Symbol | None:
    if card.photo:
        return _photo_symbol(card.photo)
    if card.kind != "picture":
        return None
    if drawing := drawings().get(card.id):
        return _Symbol(card.id, Html(drawing))
    return None


@lru_cache(256)
def _photo_symbol(photo: Photo) -> _Symbol:
    png = as_png(photo)
    # Two decks of one evening may give different photos the same card id.
    name = f"photo-{hashlib.sha256(png).hexdigest()[:16]}"
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    image = tag("image", href=source, width=str(photo.width), height=str(photo.height))
    markup = tag("symbol", image, id=name, viewBox=_view_box(photo))
    return _Symbol(name, markup)


def _view_box(photo: Photo) -> str:
    return f"0 0 {photo.width} {photo.height}"


def as_png(photo: Photo) -> bytes:
    """Compressed afresh, so that no browser decodes bytes that another player has made."""
    if photo.palette:
        pixels = photo.indices
        colour_type = _FROM_A_PALETTE
        palette = _png_chunk(b"PLTE", photo.palette)
    else:
        pixels = photo.rgb
        colour_type = _IN_FULL_COLOUR
        palette = b""
    stride = len(pixels) // photo.height
    rows = [_NO_FILTER + pixels[start : start + stride] for start in range(0, len(pixels), stride)]
    header = struct.pack(">IIBBBBB", photo.width, photo.height, _BITS, colour_type, 0, 0, 0)
    return (
        _PNG_SIGNATURE
        + _png_chunk(b"IHDR", header)
        + palette
        + _png_chunk(b"IDAT", zlib.compress(b"".join(rows)))
        + _png_chunk(b"IEND", b"")
    )


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    length = struct.pack(">I", len(data))
    checksum = struct.pack(">I", zlib.crc32(kind + data))
    return length + kind + data + checksum
