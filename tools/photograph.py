"""Draws an emulated terminal's cells as a picture."""

import math
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont
from pyte.screens import Char

from tools.pixel_layer import Placed

CELL_WIDE = 9
CELL_HIGH = 18
MARGIN = 12
_FONT_PIXELS = 15
# The part of a cell that each block fills, in halves. A font would leave seams between them.
_BLOCKS = {"▀": (0, 1), "▄": (1, 2), "█": (0, 2)}
_NAMED = {"brown": "#c4a000", "brightbrown": "#fce94f", "brightblack": "#777777"}


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    try:
        return ImageFont.truetype(name, _FONT_PIXELS)
    except OSError:
        raise SystemExit("This needs the font DejaVu Sans Mono. Install it first.") from None


def _colour(name: str, default: str) -> str:
    if name == "default":
        return default
    if set(name) <= set("0123456789abcdef"):
        return f"#{name}"
    # pyte spells one of its bright colours "bfight".
    return _NAMED.get(name, name.removeprefix("bright").removeprefix("bfight"))


def photograph(
    cells: Sequence[Sequence[Char]],
    pictures: Sequence[Placed] = (),
    ink: str = "#e4e4e4",
    paper: str = "#16161c",
) -> Image.Image:
    size = len(cells[0]) * CELL_WIDE + 2 * MARGIN, len(cells) * CELL_HIGH + 2 * MARGIN
    image = Image.new("RGB", size, paper)
    draw = ImageDraw.Draw(image)
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            _draw_cell(draw, cell, _corner(x, y), ink, paper)
    for picture in pictures:
        stretched = picture.image.resize((picture.columns * CELL_WIDE, picture.rows * CELL_HIGH))
        image.paste(stretched, _corner(picture.left, picture.top), stretched)
    return image


def _corner(column: int, row: int) -> tuple[int, int]:
    return MARGIN + column * CELL_WIDE, MARGIN + row * CELL_HIGH


def _draw_cell(
    draw: ImageDraw.ImageDraw, cell: Char, corner: tuple[int, int], ink: str, paper: str
) -> None:
    front = _colour(cell.fg, ink)
    back = _colour(cell.bg, paper)
    if cell.reverse:
        front, back = back, front
    left, top = corner
    right = left + CELL_WIDE - 1
    draw.rectangle((left, top, right, top + CELL_HIGH - 1), back)
    if cell.data in _BLOCKS:
        start, end = (top + half * CELL_HIGH // 2 for half in _BLOCKS[cell.data])
        draw.rectangle((left, start, right, end - 1), front)
    elif cell.data.strip():
        draw.text(corner, cell.data, front, _font(cell.bold))


def sheet(images: Sequence[Image.Image], across: int = 2, gap: int = 8) -> Image.Image:
    wide = images[0].width + gap
    high = images[0].height + gap
    down = math.ceil(len(images) / across)
    page = Image.new("RGB", (wide * across - gap, high * down - gap), "#55555f")
    for number, image in enumerate(images):
        row, column = divmod(number, across)
        page.paste(image, (column * wide, row * high))
    return page
