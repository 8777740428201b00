"""The pixels of the picture cards, rasterised ahead of time by tools/draw_pictures.py."""

import json
import zlib
from binascii import a2b_base64
from functools import cache
from pathlib import Path

SIZES = (24, 32, 48)

# {card id: {size: base64 of zlib of one xterm colour number a pixel, row by row}}
_PIXELS_FILE = Path(__file__).with_name("data") / "pixels.json"

_CUBE_LEVELS = ("00", "5f", "87", "af", "d7", "ff")
_CUBE = [f"#{r}{g}{b}" for r in _CUBE_LEVELS for g in _CUBE_LEVELS for b in _CUBE_LEVELS]
_GREYS = ["#" + f"{level:02x}" * 3 for level in range(8, 239, 10)]
# Colours 0 to 15 are left out because every terminal theme redefines them.
XTERM_COLOURS: dict[int, str] = dict(enumerate(_CUBE + _GREYS, start=16))


def pixels(card_id: str, size: int = 32) -> tuple[tuple[str, ...], ...] | None:
    """A card's picture as `size` rows of `size` "#rrggbb" colours, or None if it has none."""
    if size not in SIZES:
        raise ValueError(f"pictures come in the sizes {SIZES}, not {size}")
    # Checked outside the cache, so that ids from other people's decks can't fill it.
    return _unpack(card_id, size) if card_id in _packed_pictures() else None


@cache
def _packed_pictures() -> dict[str, dict[str, str]]:
    packed: dict[str, dict[str, str]] = json.loads(_PIXELS_FILE.read_bytes())
    return packed


@cache
def _unpack(card_id: str, size: int) -> tuple[tuple[str, ...], ...]:
    numbers = zlib.decompress(a2b_base64(_packed_pictures()[card_id][str(size)]))
    colours = [XTERM_COLOURS[number] for number in numbers]
    return tuple(tuple(colours[start : start + size]) for start in range(0, size * size, size))
