"""Large letters, for the words that should be read from across the room.

At size 1 a pixel is one column by half a row, so a line of letters takes three rows, with the
gap below it. A line with accents or a cedilla is taller by what those need. Every size is a whole
multiple of that.
"""

from collections.abc import Sequence
from functools import lru_cache

from lanplay.ui.screen.cells import (
    Line,
    Span,
    is_blank,
)
from lanplay.ui.screen.font import glyphs
from lanplay.ui.screen.page import Room

_HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
LINE_ROWS = 3
_ROWS_FOR_SIZE_2 = 26
_ROWS_FOR_SIZE_3 = 38


def _largest_size(room: Room) -> int:
    return 1 + (room.rows >= _ROWS_FOR_SIZE_2) + (room.rows >= _ROWS_FOR_SIZE_3)


def banner(texts: Sequence[str], style: str, room: Room, cells: int) -> list[Line]:
    """The first of the texts that can be drawn in that width. Nothing, if none can."""
    for text in texts:
        for size in range(_largest_size(room), 0, -1):
            if fits(text, size, cells) and (room.unicode or size % 2 == 0):
                lines = letters(text, style, size)
                while lines and is_blank(lines[-1]):
                    lines.pop()
                return lines
    return []


def paragraph(text: str, style: str, room: Room, cells: int, rows: int, largest: int) -> list[Line]:
    """The text broken into lines, as large as fits. Nothing, if it can't be drawn there."""
    for size in range(largest, 0, -1):
        lines = _broken(text, size, cells) if room.unicode else []
        narrowest = cells
        while lines and len(_broken(text, size, narrowest - 1)) == len(lines):
            narrowest -= 1
        # Lines of equal length look better than a full one and a single word.
        for broken in (_broken(text, size, narrowest), lines) if lines else ():
            drawn = _in_cells([row for line in broken for row in _pixels(line)], style, size)
            if len(drawn) <= rows:
                return drawn
    return []


def fits(text: str, size: int, cells: int) -> bool:
    return 0 < columns_of(text) * size <= cells


@lru_cache(1024)
def columns_of(text: str) -> int:
    """At size 1. It is 0 if there is a character that we have no letter for."""
    return max(sum(glyph.width + 1 for glyph in glyphs(text)) - 1, 0)


def rows_of(texts: Sequence[str], size: int) -> int:
    """For texts that stand side by side."""
    return len(_pixels("", texts)) * size // 2


def letters(text: str, style: str, size: int, neighbours: Sequence[str] = ()) -> list[Line]:
    """One line of letters, with the gap below it. It leaves room for its neighbours' marks too."""
    return _in_cells(_pixels(text, neighbours), style, size)


def _pixels(text: str, neighbours: Sequence[str] = ()) -> list[str]:
    """The last row is the gap."""
    on_the_line = [glyph for each in (text, *neighbours) for glyph in glyphs(each)]
    above = max((len(glyph.above) for glyph in on_the_line), default=0)
    below = max((len(glyph.below) for glyph in on_the_line), default=0)
    height, columns = above + 2 * LINE_ROWS + below, []
    for glyph in glyphs(text):
        blank = ["." * glyph.width] * height
        rows = [*blank[: above - len(glyph.above)], *glyph.above, *glyph.body, *glyph.below]
        columns.append(rows + blank[len(rows) :])
    return [".".join(column[y] for column in columns) for y in range(height)]


def _in_cells(pixels: Sequence[str], style: str, size: int) -> list[Line]:
    """A cell is two pixels high. An odd row at the end is only the gap, and is left out."""
    rows = ["".join(pixel * size for pixel in row) for row in pixels for _ in range(size)]
    return [[Span(_halved(*pair), style)] for pair in zip(rows[::2], rows[1::2], strict=False)]


def _broken(text: str, size: int, cells: int) -> list[str]:
    """Empty if some word can't be drawn in that width. A no-break space joins two words."""
    lines: list[str] = []
    for word in filter(None, text.split(" ")):
        if not fits(word, size, cells):
            return []
        if lines and fits(f"{lines[-1]} {word}", size, cells):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _halved(top: str, bottom: str) -> str:
    if len(top) != len(bottom):
        # One line's gap shares its cells with the top of the next.
        top = "." * len(bottom)
    return "".join(_HALVES[upper + lower] for upper, lower in zip(top, bottom, strict=True))
