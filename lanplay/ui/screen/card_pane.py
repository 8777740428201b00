"""A card, as large as the room allows.

A picture is drawn in half blocks: each cell holds two pixels, the upper in the colour of its
character and the lower in that of its background. So pixels are about square, and a picture of 32
by 32 takes 32 columns and 16 rows. Where it can't be drawn, a `text_card` describes it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from lanplay.decks.cards import Card
from lanplay.decks.pictures import picture_of
from lanplay.decks.translated import translated
from lanplay.ui.screen.blocks import (
    BOX_CELLS,
    BOX_ROWS,
    boxed,
    middled,
)
from lanplay.ui.screen.cells import (
    Line,
    Span,
    centred,
    wrap,
)
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.palette import among_sixteen
from lanplay.ui.screen.text_card import text_card

THUMBNAIL = 24
_SMALL_CARD = 32
_LARGE_CARD = 48
_COLUMNS_FOR_A_LARGE_CARD = 96
_ROWS_FOR_A_LARGE_CARD = 26
_CAPTION_ROWS = 2
# A photo grows with the window, until the people beside it would be cramped or it is only blur.
_BESIDE_A_PHOTO = 55
_WIDEST_PHOTO = 120

# A colour for each pixel of a row.
_Pixels = Sequence[str]


def card_columns(room: Room, card: Card | None = None) -> int:
    is_roomy = room.columns >= _COLUMNS_FOR_A_LARGE_CARD and room.rows >= _ROWS_FOR_A_LARGE_CARD
    usual = _LARGE_CARD if is_roomy else _SMALL_CARD
    if card is None or card.photo is None or not room.colours:
        return usual
    full_height = 2 * (room.rows - _CAPTION_ROWS)
    full_width = full_height * card.photo.width // card.photo.height
    most = min(room.columns - _BESIDE_A_PHOTO, _WIDEST_PHOTO)
    return max(usual, min(full_width, most))


def card_pane(card: Card | None, room: Room, rows: int) -> list[Line]:
    """At most `rows` lines, unless a picture's caption needs its second."""
    cells = card_columns(room, card)
    if card is None:
        logo = centred([Span("lanplay", "dim")], cells - BOX_CELLS)
        return boxed(middled([logo], rows - BOX_ROWS), cells)
    if card.photo and room.colours:
        caption = _caption(card.text, cells, _CAPTION_ROWS)
        height = 2 * (rows - len(caption))
        photo = _picture(card, cells, height, 1, room.colours, room.unicode)
        return [*map(list, photo), *caption]
    drawing = picture(card, cells, room)
    if drawing:
        caption_rows = max(rows - len(drawing), _CAPTION_ROWS)
        return [*drawing, *_caption(translated(card).text, cells, caption_rows)]
    return text_card(card, room, cells, rows)


def _caption(text: str, cells: int, rows: int) -> list[Line]:
    return [centred(line, cells) for line in wrap(text, cells, "bold", most=rows)]


def thumbnail(card: Card, room: Room) -> list[Line]:
    lines = picture(card, THUMBNAIL, room)
    if not lines:
        return []
    return middled(lines, THUMBNAIL // 2)


def picture(card: Card, size: int, room: Room, times: int = 1) -> list[Line]:
    """In a square of `size` pixels, each drawn `times` as large. Empty if it can't be shown."""
    if card.photo:
        # A photo can be scaled to any size.
        size *= times
        times = 1
    lines = _picture(card, size, size, times, room.colours, room.unicode)
    return [list(line) for line in lines]


@lru_cache(8)
def _picture(
    card: Card, columns: int, height: int, times: int, colours: int, unicode: bool
) -> tuple[Line, ...]:
    """Empty where it can't be shown. These lines are cached, so callers take copies."""
    if not colours:
        return ()
    grid = picture_of(card, columns, height)
    if grid is None:
        return ()
    if colours <= 16:
        grid = tuple(tuple(map(among_sixteen, row)) for row in grid)
    rows = _enlarged(grid, times)
    if len(rows) % 2 == 1:
        # A line holds two rows of pixels, and a photo may have an odd number.
        rows.append(rows[-1])
    lines = []
    for tops, bottoms in zip(rows[::2], rows[1::2], strict=True):
        lines.append(centred(_half_blocks(tops, bottoms, unicode), columns * times))
    return tuple(lines)


def _enlarged(grid: Sequence[_Pixels], times: int) -> list[_Pixels]:
    rows: list[_Pixels] = []
    for row in grid:
        wider = [pixel for pixel in row for _ in range(times)]
        rows += [wider] * times
    return rows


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
