"""A card, as large as the room allows."""

from functools import lru_cache
from itertools import groupby

from lanplay.cards import TRAIT_COLOURS, Card
from lanplay.decks.pictures import pixels
from lanplay.ui.screen.cells import Line, Span, boxed, centred, middled, wrap
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.palette import among_sixteen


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
    if card.kind == "trait":
        name = wrap(card.text, inner, "bold", most=(rows - 2) // 2)
        side = wrap(f"● {card.colour}: {TRAIT_COLOURS[card.colour]}", inner, card.colour, most=1)
        detail = wrap(card.detail, inner, most=rows - 4 - len(name))
        gap: list[Line] = [[]] if len(name + detail) + 5 <= rows else []
        lines, style = [*name, *gap, *detail, [], *side], card.colour
    else:
        quoted = card.detail in ("quote", "song")
        text = wrap(f"“{card.text}”" if quoted else card.text, inner, "bold", most=rows - 2)
        sort = {"quote": "Who would say it?", "song": "♪ A song title ♪"}.get(card.detail)
        detail = wrap(sort or card.detail, inner, "dim" * quoted, most=rows - 3 - len(text))
        lines, style = [*text, [], *detail] if detail else text, "dim"
    return boxed(middled([centred(line, inner) for line in lines], rows - 2), cells, style)


@lru_cache(4)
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
