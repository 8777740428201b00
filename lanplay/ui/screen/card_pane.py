"""A card, as large as the room allows."""

from functools import lru_cache
from itertools import groupby

from lanplay.decks.cards import Card
from lanplay.decks.pictures import picture_of
from lanplay.decks.translated import translated
from lanplay.ui.screen.blocks import (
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
# A photo grows with the window, until the people beside it would be cramped or it is only blur.
_BESIDE_A_PHOTO = 55
_WIDEST_PHOTO = 120


def card_columns(room: Room, card: Card | None = None) -> int:
    usual = 48 if room.columns >= 96 and room.rows >= 26 else 32
    if card is None or card.photo is None or not room.colours:
        return usual
    at_full_height = 2 * (room.rows - 2) * card.photo.width // card.photo.height
    return max(usual, min(at_full_height, room.columns - _BESIDE_A_PHOTO, _WIDEST_PHOTO))


def card_pane(card: Card | None, room: Room, rows: int) -> list[Line]:
    """At most `rows` lines, unless a picture's caption needs its second."""
    cells = card_columns(room, card)
    inner = cells - 4
    if card is None:
        return boxed(middled([centred([Span("lanplay", "dim")], inner)], rows - 2), cells)
    if card.photo and room.colours:
        caption = [centred(line, cells) for line in wrap(card.text, cells, "bold", most=2)]
        photo = _picture(card, cells, 2 * (rows - len(caption)), 1, room.colours, room.unicode)
        return [*map(list, photo), *caption]
    if lines := picture(card, cells, room):
        caption = wrap(translated(card).text, cells, "bold", most=max(rows - len(lines), 2))
        return [*lines, *(centred(line, cells) for line in caption)]
    return text_card(card, room, cells, rows)


def thumbnail(card: Card, room: Room) -> list[Line]:
    lines = picture(card, THUMBNAIL, room)
    return middled(lines, THUMBNAIL // 2) if lines else []


def picture(card: Card, size: int, room: Room, times: int = 1) -> list[Line]:
    """In a square of `size` pixels, each drawn `times` as large. Empty if it can't be shown."""
    if card.photo:
        # A photo can be scaled to any size.
        size, times = size * times, 1
    return list(map(list, _picture(card, size, size, times, room.colours, room.unicode)))


@lru_cache(8)
def _picture(
    card: Card, width: int, height: int, times: int, colours: int, unicode: bool
) -> tuple[Line, ...]:
    """Empty where it can't be shown, and the description has to do."""
    grid = picture_of(card, width, height) if colours else None
    if grid is None:
        return ()
    if colours <= 16:
        grid = tuple(tuple(map(among_sixteen, row)) for row in grid)
    grid = tuple(tuple(p for p in row for _ in range(times)) for row in grid for _ in range(times))
    # A line holds two rows of pixels, and a photo may have an odd number.
    grid += grid[-1:] * (len(grid) % 2)
    lines = []
    for tops, bottoms in zip(grid[::2], grid[1::2], strict=True):
        line = []
        for (top, bottom), run in groupby(zip(tops, bottoms, strict=True)):
            cells = len(list(run))
            halves = unicode and top != bottom
            line.append(
                Span("▀" * cells, f"{top} bg:{bottom}")
                if halves
                else Span(" " * cells, f"bg:{top}")
            )
        lines.append(centred(line, width * times))
    return tuple(lines)
