"""A card, as large as the room allows."""

from functools import lru_cache
from itertools import groupby

from lanplay.cards import TRAIT_COLOURS, Card
from lanplay.decks.pictures import pixels
from lanplay.ui.screen.cells import Line, Span, boxed, centred, middled, wrap
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.palette import among_sixteen

THUMBNAIL = 24
_SORTS = {"quote": "Who would say it?", "song": "♪ A song title ♪"}


def card_columns(room: Room) -> int:
    return 48 if room.columns >= 96 and room.rows >= 26 else 32


def card_pane(card: Card | None, room: Room, rows: int) -> list[Line]:
    """At most `rows` lines."""
    cells = card_columns(room)
    inner = cells - 4
    if card is None:
        return boxed(middled([centred([Span("lanplay", "dim")], inner)], rows - 2), cells)
    picture = _picture(card.id, cells, room.colours, room.unicode) if card.kind == "picture" else ()
    if picture:
        caption = wrap(card.text, cells, "bold", most=rows - len(picture))
        return [*map(list, picture), *(centred(line, cells) for line in caption)]
    parts = [part for part in _parts(card, inner) if part]
    if card.kind == "trait" and cells > 32:
        parts[1][:0] = banner([card.text], card.colour, room, inner)
    lines = [line for part in parts for line in ([], *part)][1:]
    if len(lines) > rows - 2:
        lines = [line for part in parts for line in part]
    if len(lines) > rows - 2:
        lines[rows - 3 :] = [[Span("… press ? for the rest", "dim")]]
    lines = middled([centred(line, inner) for line in lines], rows - 2)
    return boxed(lines, cells, card.colour or "dim")


def thumbnail(card: Card, room: Room) -> list[Line]:
    """Empty unless it is a picture that can be shown."""
    if card.kind != "picture":
        return []
    return list(_picture(card.id, THUMBNAIL, room.colours, room.unicode))


def _parts(card: Card, cells: int) -> list[list[Line]]:
    if card.kind == "trait":
        side = f"{card.colour}: {TRAIT_COLOURS[card.colour]}"
        name = wrap(card.text, cells, "bold")
        return [wrap(side, cells, card.colour), name, wrap(card.detail, cells)]
    if sort := _SORTS.get(card.detail):
        return [wrap(f"“{card.text}”", cells, "bold"), wrap(sort, cells, "dim")]
    return [wrap(card.text, cells, "bold"), wrap(card.detail, cells)]


@lru_cache(8)
def _picture(card_id: str, size: int, colours: int, unicode: bool) -> tuple[Line, ...]:
    """Empty where it can't be shown, and the description has to do."""
    grid = pixels(card_id, size) if colours else None
    if grid is None:
        return ()
    if colours <= 16:
        grid = tuple(tuple(map(among_sixteen, row)) for row in grid)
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
        lines.append(line)
    return tuple(lines)
