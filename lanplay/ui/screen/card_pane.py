"""A card, as large as the room allows.

Where the terminal has real pixels, a picture is only blank cells here, and `pixels` paints it.
Elsewhere it is drawn in half blocks: each cell holds two pixels, the upper in the colour of its
character and the lower in that of its background. So pixels are about square, and a picture of 32
by 32 takes 32 columns and 16 rows. Where it can't be drawn, a `text_card` describes it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil

from lanplay.decks.cards import Card
from lanplay.decks.pictures import picture_of, size_within
from lanplay.decks.translated import translated
from lanplay.ui.screen.blocks import BOX_CELLS, BOX_ROWS, boxed, middled
from lanplay.ui.screen.cells import Line, Picture, Span, Strip, centred, wrap
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.palette import among_sixteen, has_many_colours
from lanplay.ui.screen.text_card import text_card

_SMALL_CARD = 32
_LARGE_CARD = 48
_COLUMNS_FOR_A_LARGE_CARD = 96
_ROWS_FOR_A_LARGE_CARD = 26
_CAPTION_ROWS = 2
# A photo grows with the window, until the people beside it would be cramped or it is only blur.
_BESIDE_A_PHOTO = 55
_WIDEST_PHOTO = 120
# prompt_toolkit may erase the blanks at a line's end, unless they have a colour.
_UNDER_PIXELS = "#000000"

# A colour for each pixel of a row.
_Pixels = Sequence[str]


def card_columns(room: Room, card: Card | None) -> int:
    """How wide the card's pane is. Only a photo's depends on the card."""
    usual = _usual_columns(room)
    if card is None or card.photo is None or not room.colours:
        return usual
    photo_rows = room.rows
    if card.text:
        photo_rows -= _CAPTION_ROWS
    full_width = 2 * photo_rows * card.photo.width // card.photo.height
    most = min(room.columns - _BESIDE_A_PHOTO, _WIDEST_PHOTO)
    return max(usual, min(full_width, most))


def _usual_columns(room: Room) -> int:
    if room.columns >= _COLUMNS_FOR_A_LARGE_CARD and room.rows >= _ROWS_FOR_A_LARGE_CARD:
        return _LARGE_CARD
    return _SMALL_CARD


def card_pane(card: Card | None, room: Room, rows: int) -> list[Line]:
    """The card in at most `rows` lines. A drawing's caption may go one row beyond that."""
    cells = card_columns(room, card)
    if card is None:
        logo = centred([Span("lanplay", "dim")], cells - BOX_CELLS)
        return boxed(middled([logo], rows - BOX_ROWS), cells)
    if card.photo and room.colours:
        caption = _caption(card.text, cells, _CAPTION_ROWS)
        return [*picture(card, room, cells, rows - len(caption)), *caption]
    drawing = picture(card, room, cells, cells // 2)
    if drawing:
        caption_rows = max(rows - len(drawing), _CAPTION_ROWS)
        return [*drawing, *_caption(translated(card).text, cells, caption_rows)]
    return text_card(card, room, cells, rows)


def _caption(text: str, cells: int, rows: int) -> list[Line]:
    return [centred(line, cells) for line in wrap(text, cells, "bold", most=rows)]


def picture(card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    """The card's picture, as large as fits and centred in `cells`. Empty if it can't be shown."""
    if not room.colours:
        return []
    if room.cell:
        lines = _strips(card, room.cell, cells, rows)
    else:
        lines = _in_half_blocks(card, cells, rows, room.colours, room.unicode)
    return [centred(line, cells) for line in lines]


def _strips(card: Card, cell: tuple[int, int], cells: int, rows: int) -> tuple[Line, ...]:
    """The blank cells on which `pixels` will paint the picture."""
    cell_width, cell_height = cell
    size = size_within(card, cells * cell_width, rows * cell_height)
    if size is None:
        return ()
    width, height = size
    blanks = " " * ceil(width / cell_width)
    strips = [Strip(Picture(card, size), row) for row in range(ceil(height / cell_height))]
    return tuple([Span(blanks, _UNDER_PIXELS, pixels=strip)] for strip in strips)


@lru_cache(8)
def _in_half_blocks(
    card: Card, cells: int, rows: int, colours: int, unicode: bool
) -> tuple[Line, ...]:
    grid = list(picture_of(card, cells, 2 * rows) or ())
    if not has_many_colours(colours):
        grid = [tuple(map(among_sixteen, row)) for row in grid]
    if len(grid) % 2 == 1:
        # A line holds two rows of pixels, and a photo may have an odd number.
        grid.append(grid[-1])
    pairs = zip(grid[::2], grid[1::2], strict=True)
    return tuple(_half_blocks(tops, bottoms, unicode) for tops, bottoms in pairs)


def _half_blocks(tops: _Pixels, bottoms: _Pixels, unicode: bool) -> Line:
    """A span for each run of equal cells. With no half block, a cell shows its upper pixel."""
    line = []
    for (top, bottom), run in groupby(zip(tops, bottoms, strict=True)):
        cells = len(list(run))
        if unicode and top != bottom:
            line.append(Span("▀" * cells, f"{top} bg:{bottom}"))
        else:
            line.append(Span(" " * cells, f"bg:{top}"))
    return line
