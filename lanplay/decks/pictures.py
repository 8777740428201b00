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


def picture_of(card: Card, width: int, height: int) -> Grid | None:
    """Any card's picture, as large as fits into so many pixels. None if there is none that fits."""
    if card.kind != "picture" or min(width, height) < 1:
        return None
    if card.photo:
        return _scaled(card.photo, width, height)
    sizes = [size for size in SIZES if size <= min(width, height)]
    return pixels(card.id, max(sizes)) if sizes else None


def pixels(card_id: str, size: int = 32) -> Grid | None:
    """A built-in card's picture as a square of that size, or None if it has none."""
    if size not in SIZES:
        # untranslated: a programmer's mistake
        raise ValueError(f"pictures come in the sizes {SIZES}, not {size}")
    # Checked outside the cache, so that ids from other people's decks can't fill it.
    return _unpack(card_id, size) if card_id in _packed_pictures() else None


@cache
def _packed_pictures() -> dict[str, dict[str, str]]:
    packed: dict[str, dict[str, str]] = json.loads(_PIXELS_FILE.read_bytes())
    return packed


@cache
def _unpack(card_id: str, size: int) -> Grid:
    numbers = zlib.decompress(a2b_base64(_packed_pictures()[card_id][str(size)]))
    colours = [XTERM_COLOURS[number] for number in numbers]
    return tuple(tuple(colours[start : start + size]) for start in range(0, size * size, size))


def _scaled(photo: Photo, width: int, height: int) -> Grid:
    """Keeps the photo's shape. Each new pixel is the average of the area that it covers."""
    scale = min(width / photo.width, height / photo.height)
    across, down = _shares(photo.width, scale), _shares(photo.height, scale)

    def colour(rows: list[tuple[int, float]], columns: list[tuple[int, float]]) -> str:
        covered = [(3 * (y * photo.width + x), a * b) for y, a in rows for x, b in columns]
        levels = (sum(photo.rgb[at + n] * share for at, share in covered) for n in range(3))
        return "#" + bytes(map(round, levels)).hex()

    return tuple(tuple(colour(rows, columns) for columns in across) for rows in down)


def _shares(length: int, scale: float) -> list[list[tuple[int, float]]]:
    """For each new pixel along one side: the old pixels under it, with shares that add up to 1."""
    new_length = max(1, round(length * scale))
    shares = []
    for new in range(new_length):
        start, end = new * length / new_length, (new + 1) * length / new_length
        under = range(int(start), ceil(end))
        shares.append([(n, (min(end, n + 1) - max(start, n)) / (end - start)) for n in under])
    return shares
