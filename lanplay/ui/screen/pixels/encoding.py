"""Makes the rows of a picture that are in sight into commands for the terminal."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PIL import Image

from lanplay.decks.images import smooth_image
from lanplay.decks.pictures import size_of
from lanplay.ui.screen.cells import Picture
from lanplay.ui.screen.pixels import kitty, sixel
from lanplay.ui.screen.pixels.inquiry import Graphics, Protocol

# xterm cuts a sixel image off at 1000 pixels, and drops a band that would cross that line. So a
# larger one is sent in tiles.
_MOST_TILE_PIXELS = 1000 // sixel.BAND_ROWS * sixel.BAND_ROWS
# Twice a photo's own side. More would add no detail, and each change of colour costs time.
_MOST_SMOOTH_PIXELS = 640


class Part(NamedTuple):
    """What to write, and how far from the first cell."""

    row: int
    column: int
    text: str


def commands(picture: Picture, rows: range, graphics: Graphics, number: int) -> tuple[Part, ...]:
    if graphics.protocol is Protocol.KITTY:
        return (Part(0, 0, _for_kitty(picture, rows, graphics, number)),)
    return _in_sixels(picture, rows, graphics)


def _for_kitty(picture: Picture, rows: range, graphics: Graphics, number: int) -> str:
    """The command that shows these rows of the picture.

    A photo is sent at no more than its own size, since the terminal enlarges it more quickly than
    we could send a larger one.
    """
    cell_width, cell_height = graphics.cell
    width, height = picture.size
    own_width, _ = size_of(picture.card) or picture.size
    scale = min(own_width / width, 1)

    def scaled(pixels: int) -> int:
        return max(round(pixels * scale), 1)

    image = smooth_image(picture.card, (scaled(width), scaled(height)))
    # A clear margin fills the last cells, so that stretching keeps the picture's shape.
    columns = ceil(width / cell_width)
    sheet_width = scaled(columns * cell_width)
    sheet_height = scaled(len(rows) * cell_height)
    sheet = Image.new("RGBA", (sheet_width, sheet_height))
    hidden_above = round(rows.start * cell_height * scale)
    sheet.paste(image, (0, -hidden_above))
    return kitty.show(number, sheet.tobytes(), sheet.size, columns, len(rows))


@lru_cache(2)
def _in_sixels(picture: Picture, rows: range, graphics: Graphics) -> tuple[Part, ...]:
    _, cell_height = graphics.cell
    width, height = picture.size
    image = _with_palette(picture, graphics.colours)
    # Some terminals fill up the last band, which mustn't reach into the text below.
    whole_bands = len(rows) * cell_height // sixel.BAND_ROWS
    top = rows.start * cell_height
    bottom = min(top + whole_bands * sixel.BAND_ROWS, height)
    return tuple(_tiles(image.crop((0, top, width, bottom)), graphics))


def _with_palette(picture: Picture, colours: int) -> Image.Image:
    """The picture at its full size, in at most so many colours.

    A large photo is made of small squares, which sixels say as briefly as single pixels.
    """
    grain = 1
    if picture.card.photo:
        grain = ceil(max(picture.size) / _MOST_SMOOTH_PIXELS)
    width, height = (ceil(side / grain) for side in picture.size)
    image = sixel.with_palette(smooth_image(picture.card, (width, height)), colours)
    return image.resize((width * grain, height * grain), Image.Resampling.NEAREST)


def _tiles(image: Image.Image, graphics: Graphics) -> Iterator[Part]:
    cell_width, cell_height = graphics.cell
    tile_width = _MOST_TILE_PIXELS // cell_width * cell_width
    tile_height = _MOST_TILE_PIXELS // cell_height * cell_height
    for top in range(0, image.height, tile_height):
        for left in range(0, image.width, tile_width):
            right = min(left + tile_width, image.width)
            bottom = min(top + tile_height, image.height)
            tile = image.crop((left, top, right, bottom))
            yield Part(top // cell_height, left // cell_width, sixel.encode(tile))
