"""A card on the page. A built-in picture is its original drawing, sharp at any size."""

import hashlib
import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache

from lanplay.decks.cards import Card, Photo
from lanplay.decks.drawings import drawings
from lanplay.decks.translated import translated
from lanplay.ui.export.markup import Html, classes, tag
from lanplay.ui.wording.game import is_quotation, quoted


def symbols(cards: Iterable[Card]) -> Html:
    """Each picture once, however often the page shows it."""
    used = dict(filter(None, map(_symbol, cards)))
    return tag("svg", used.values(), class_="symbols", aria_hidden="true")


def card_face(card: Card) -> Html:
    shown = translated(card)
    if symbol := _symbol(card):
        use = tag("use", href=f"#{symbol[0]}")
        picture = tag("svg", use, role="img", aria_label=shown.detail or shown.text)
        return tag("figure", picture, tag("figcaption", shown.text, dir="auto"))
    is_sort = is_quotation(card)
    words = (
        tag("strong", quoted(card), dir="auto"),
        tag("small", "" if is_sort else shown.detail, dir="auto"),
    )
    # A trait's colour is one of seven fixed words, as is a sort of text.
    return tag("figure", words, class_=classes("words", card.detail if is_sort else card.colour))


def _symbol(card: Card) -> tuple[str, Html] | None:
    """Its picture's id on the page, and the picture."""
    if card.photo:
        return _photo_symbol(card.photo)
    drawing = drawings().get(card.id) if card.kind == "picture" else None
    return (card.id, Html(drawing)) if drawing else None


@lru_cache(256)
def _photo_symbol(photo: Photo) -> tuple[str, Html]:
    png = as_png(photo)
    # Two decks of one evening may give different photos the same card id.
    name = f"photo-{hashlib.sha256(png).hexdigest()[:16]}"
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    image = tag("image", href=source, width=str(photo.width), height=str(photo.height))
    return name, tag("symbol", image, id=name, viewBox=f"0 0 {photo.width} {photo.height}")


def as_png(photo: Photo) -> bytes:
    """Written out here, since a laptop installed from the bundle has no image library."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    stride = 3 * photo.width
    # Each row starts with its filter: none.
    rows = b"".join(b"\0" + photo.rgb[at : at + stride] for at in range(0, len(photo.rgb), stride))
    eight_bit_rgb = struct.pack(">IIBBBBB", photo.width, photo.height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR", eight_bit_rgb), (b"IDAT", zlib.compress(rows)), (b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)
