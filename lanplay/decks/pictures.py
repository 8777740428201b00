"""The pixels of picture cards, for the screen and the export.

tools/draw_pictures.py rasterises the built-in ones ahead of time. Photos are scaled here in plain
Python, because every laptop shows them, and one installed from the bundle has no image library.
"""

import json
import zlib
from binascii import a2b_base64
from functools import cache
from math import ceil
from pathlib import Path
from typing import NamedTuple

from lanplay.decks.cards import Card, Photo

# Rows from the top, each of "#rrggbb" colours from the left.
Grid = tuple[tuple[str, ...], ...]

SIZES = (24, 32, 48)

# {card id: {size: base64 of zlib of one xterm colour number a pixel, row by row}}
_PIXELS_FILE = Path(__file__).with_name("data") / "pixels.json"

_CUBE_LEVELS = ("00", "5f", "87", "af", "d7", "ff")
_CUBE = [f"#{r}{g}{b}" for r in _CUBE_LEVELS for g in _CUBE_LEVELS for b in _CUBE_LEVELS]
_GREYS = ["#" + f"{level:02x}" * 3 for level in range(8, 239, 10)]
# Colours 0 to 15 are left out because every terminal theme redefines them.
XTERM_COLOURS: dict[int, str] = dict(enumerate(_CUBE + _GREYS, start=16))


class _Share(NamedTuple):
    """A row or a column of a photo, and how much of a scaled pixel it makes up."""

    place: int
    weight: float


def picture_of(card: Card, width: int, height: int) -> Grid | None:
    """Any card's picture, as large as fits into so many pixels. None if there is none that fits."""
    if card.kind != "picture" or min(width, height) < 1:
        return None
    if card.photo:
        return _scaled(card.photo, width, height)
    fitting = [size for size in SIZES if size <= min(width, height)]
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
    return tuple(tuple(colours[start : start + size]) for start in range(0, size * size, size))


def _scaled(photo: Photo, width: int, height: int) -> Grid:
    """Keeps the photo's shape. Each new pixel is the average of the area that it covers."""
    scale = min(width / photo.width, height / photo.height)
    across = _shares(photo.width, scale)
    down = _shares(photo.height, scale)
    grid = []
    for rows in down:
        grid.append(tuple(_average_colour(photo, rows, columns) for columns in across))
    return tuple(grid)


def _shares(length: int, scale: float) -> list[list[_Share]]:
    """For each new pixel along one side: the old pixels under it, with weights that add up to 1."""
    new_length = max(1, round(length * scale))
    shares = []
    for new in range(new_length):
        start = new * length / new_length
        end = (new + 1) * length / new_length
        under = []
        for old in range(int(start), ceil(end)):
            overlap = min(end, old + 1) - max(start, old)
            under.append(_Share(old, overlap / (end - start)))
        shares.append(under)
    return shares


def _average_colour(photo: Photo, rows: list[_Share], columns: list[_Share]) -> str:
    red = green = blue = 0.0
    for row in rows:
        for column in columns:
            offset = 3 * (row.place * photo.width + column.place)
            weight = row.weight * column.weight
            red += weight * photo.rgb[offset]
            green += weight * photo.rgb[offset + 1]
            blue += weight * photo.rgb[offset + 2]
    return f"#{round(red):02x}{round(green):02x}{round(blue):02x}"
