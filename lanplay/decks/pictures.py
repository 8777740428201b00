"""The pixels of picture cards: their sizes, and their colours for half blocks.

tools/draw_pictures.py rasterises the built-in ones ahead of time. The small sizes are read here
without an image library, so a usual game on a usual terminal never loads one. All else is scaled
by `images`.
"""

import json
import zlib
from binascii import a2b_base64
from functools import cache
from pathlib import Path

from lanplay.decks.cards import Card

# Rows from the top, each of "#rrggbb" colours from the left.
Grid = tuple[tuple[str, ...], ...]

SIZES = (24, 32, 48)
# A 4K television enlarges it by a quarter. A larger one would take too long to unpack.
LARGE_SIDE = 1440
# From here on a drawing is scaled from the large one. Below, that would lose eyes and whiskers.
_LEAST_SCALED_SIDE = 64

# {card id: {size: base64 of zlib of one xterm colour number a pixel, row by row}}
_PIXELS_FILE = Path(__file__).with_name("data") / "pixels.json"

_CUBE_LEVELS = ("00", "5f", "87", "af", "d7", "ff")
_CUBE = [f"#{r}{g}{b}" for r in _CUBE_LEVELS for g in _CUBE_LEVELS for b in _CUBE_LEVELS]
_GREYS = ["#" + f"{level:02x}" * 3 for level in range(8, 239, 10)]
# Colours 0 to 15 are left out because every terminal theme redefines them.
XTERM_COLOURS: dict[int, str] = dict(enumerate(_CUBE + _GREYS, start=16))


def size_of(card: Card) -> tuple[int, int] | None:
    """The width and height of the card's picture at its best. None if it has no picture."""
    if card.kind != "picture":
        return None
    if card.photo:
        return card.photo.width, card.photo.height
    if card.id in _packed_pictures():
        return LARGE_SIDE, LARGE_SIDE
    return None


def size_within(card: Card, width: int, height: int) -> tuple[int, int] | None:
    """The largest size of the picture's own shape that fits into so many pixels."""
    size = size_of(card)
    if size is None or min(width, height) < 1:
        return None
    own_width, own_height = size
    scale = min(width / own_width, height / own_height)
    return max(round(own_width * scale), 1), max(round(own_height * scale), 1)


def picture_of(card: Card, width: int, height: int) -> Grid | None:
    """Any card's picture, as large as fits into so many pixels. None if there is none that fits."""
    size = size_within(card, width, height)
    if size is None:
        return None
    if card.photo or min(size) >= _LEAST_SCALED_SIDE:
        return _scaled(card, size)
    fitting = [side for side in SIZES if side <= min(size)]
    if not fitting:
        return None
    return pixels(card.id, max(fitting))


def pixels(card_id: str, size: int = 32) -> Grid | None:
    """A built-in card's picture as a square of that size, or None if it has none."""
    if size not in SIZES:
        # untranslated: a programmer's mistake
        raise ValueError(f"pictures come in the sizes {SIZES}, not {size}")
    # Checked outside the cache, so that ids from other people's decks can't fill it.
    if card_id not in _packed_pictures():
        return None
    return _unpack(card_id, size)


@cache
def _packed_pictures() -> dict[str, dict[str, str]]:
    packed: dict[str, dict[str, str]] = json.loads(_PIXELS_FILE.read_bytes())
    return packed


@cache
def _unpack(card_id: str, size: int) -> Grid:
    packed = _packed_pictures()[card_id][str(size)]
    numbers = zlib.decompress(a2b_base64(packed))
    colours = [XTERM_COLOURS[number] for number in numbers]
    return _in_rows(colours, size)


def _scaled(card: Card, size: tuple[int, int]) -> Grid:
    from lanplay.decks.images import coarse_image

    image = coarse_image(card, size)
    colours = [f"#{colour}" for colour in image.tobytes().hex(" ", 3).split()]
    return _in_rows(colours, image.width)


def _in_rows(colours: list[str], width: int) -> Grid:
    starts = range(0, len(colours), width)
    return tuple(tuple(colours[start : start + width]) for start in starts)
