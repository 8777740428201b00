"""An image as sixels, DEC's way of sending pixels to a terminal.

The image is sent in bands of six rows. One character inks any of the six pixels of a column in the
present colour, and `$` goes back to the band's start. Most encoders make a pass over a band for
each of its colours, which takes Python a third of a second for a photo. This one makes a pass for
each row, and changes colour on the way.
"""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from PIL import Image, ImageChops

BAND_ROWS = 6
_NO_INK = ord("?")
# It stands for the sixel of whichever rows a pass inks.
_INK = "~"
# A pixel that begins a run, and those that continue it.
_RUN = re.compile(b".\0*", re.DOTALL)
# A longer one is shorter with a count.
_LONGEST_SPELT_OUT_RUN = 3
_SAMPLE_SIZE = (96, 96)
# Square pixels, and what isn't inked stays as it is.
_START = '\x1bP0;1q"1;1;{width};{height}'
_END = "\x1b\\"


class _Row(NamedTuple):
    """A row of pixels: each one's number in the palette, and whether a run begins there."""

    numbers: bytes
    changes: bytes


def with_palette(image: Image.Image, colours: int) -> Image.Image:
    """The image in at most so many colours.

    They are chosen from a sample, which is much quicker. Dithering would only add noise.
    """
    sample = image.resize(_SAMPLE_SIZE, Image.Resampling.NEAREST)
    return image.quantize(palette=sample.quantize(colours), dither=Image.Dither.NONE)


def encode(image: Image.Image) -> str:
    """The sixels of an image, which must have a palette. It is drawn from the cursor's cell."""
    width, height = image.size
    numbers = image.tobytes()
    changes = _changes(Image.frombytes("L", image.size, numbers))
    rows = []
    for y in range(height):
        place = slice(y * width, (y + 1) * width)
        rows.append(_Row(numbers[place], changes[place]))
    bands = [_band(rows[top : top + BAND_ROWS]) for top in range(0, height, BAND_ROWS)]
    start = _START.format(width=width, height=height)
    return start + _palette(image) + "-".join(bands) + _END


def _band(rows: list[_Row]) -> str:
    """Up to six rows, each of which is one bit of a sixel. Rows that are alike share a pass."""
    bits: dict[_Row, int] = defaultdict(int)
    for at, row in enumerate(rows):
        bits[row] |= 1 << at
    passes = []
    for row, inked in bits.items():
        sixel = chr(_NO_INK + inked)
        passes.append(_pass(row).replace(_INK, sixel))
    return "$".join(passes)


def _changes(numbers: Image.Image) -> bytes:
    """For each pixel, 0 if it has the colour of the one on its left."""
    changes = ImageChops.difference(numbers, ImageChops.offset(numbers, 1, 0))
    changes.paste(1, (0, 0, 1, numbers.height))
    return changes.tobytes()


def _pass(row: _Row) -> str:
    colours = compress(row.numbers, row.changes)
    lengths = map(len, _RUN.findall(row.changes))
    return "".join(map(_run, colours, lengths))


@lru_cache(8192)
def _run(colour: int, length: int) -> str:
    if length > _LONGEST_SPELT_OUT_RUN:
        return f"#{colour}!{length}{_INK}"
    return f"#{colour}{_INK * length}"


def _palette(image: Image.Image) -> str:
    percents = [round(level * 100 / 255) for level in image.getpalette() or ()]
    colours = zip(percents[::3], percents[1::3], percents[2::3], strict=True)
    entries = []
    for number, (red, green, blue) in enumerate(colours):
        entries.append(f"#{number};2;{red};{green};{blue}")
    return "".join(entries)
