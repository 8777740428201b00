"""Large letters, for the words that should be read from across the room.

At size 1 a pixel is one column by half a row, so a line of letters takes three rows, with the
gap below it. A line with accents or a cedilla is taller by what those need. Every size is a whole
multiple of that.
"""

from collections.abc import Sequence
from functools import lru_cache

from lanplay.ui.screen.cells import Line, Span, is_blank
from lanplay.ui.screen.font import Glyph, glyphs
from lanplay.ui.screen.page import Room

_HALVES = {(".", "."): " ", ("#", "."): "▀", (".", "#"): "▄", ("#", "#"): "█"}
LINE_ROWS = 3
_ROWS_FOR_SIZE_2 = 26
_ROWS_FOR_SIZE_3 = 38


def _largest_size(room: Room) -> int:
    if room.rows >= _ROWS_FOR_SIZE_3:
        return 3
    if room.rows >= _ROWS_FOR_SIZE_2:
        return 2
    return 1


def banner(texts: Sequence[str], style: str, room: Room, cells: int) -> list[Line]:
    """The first of the texts that can be drawn in that width. Nothing, if none can."""
    for text in texts:
        for size in range(_largest_size(room), 0, -1):
            needs_half_blocks = size % 2 == 1
            if needs_half_blocks and not room.unicode:
                continue
            if fits(text, size, cells):
                lines = letters(text, style, size)
                while lines and is_blank(lines[-1]):
                    lines.pop()
                return lines
    return []


def with_gap_below(lines: Sequence[Line]) -> list[Line]:
    """A banner with a blank row below. One of size 1 ends in half a row, and needs none."""
    if len(lines) > LINE_ROWS:
        return [*lines, []]
    return list(lines)


def paragraph(text: str, style: str, room: Room, cells: int, rows: int, largest: int) -> list[Line]:
    """The text broken into lines, as large as fits. Nothing, if it can't be drawn there."""
    if not room.unicode:
        return []
    for size in range(largest, 0, -1):
        full_lines = broken(text, size, cells)
        if not full_lines:
            continue
        # Lines of equal length look better than a full one and a single word.
        for lines in (_balanced(text, size, cells), full_lines):
            pixels = []
            for line in lines:
                pixels += _pixels(line)
            if len(pixels) * size // 2 <= rows:
                return _in_cells(pixels, style, size)
    return []


def fits(text: str, size: int, cells: int) -> bool:
    return 0 < columns_of(text) * size <= cells


@lru_cache(1024)
def columns_of(text: str) -> int:
    """The text's width at size 1, or 0 if the font lacks one of its characters."""
    widths = [glyph.width for glyph in glyphs(text)]
    if not widths:
        return 0
    gaps = len(widths) - 1
    return sum(widths) + gaps


def rows_of(texts: Sequence[str], size: int) -> int:
    """The height of a line on which these texts stand side by side."""
    pixel_rows = len(_pixels("", neighbours=texts))
    return pixel_rows * size // 2


def letters(text: str, style: str, size: int, neighbours: Sequence[str] = ()) -> list[Line]:
    """One line of large letters, with the gap below it.

    `neighbours` are the other texts on that line. Room is left for their accents too, so that all
    stand on one baseline.
    """
    return _in_cells(_pixels(text, neighbours), style, size)


def _pixels(text: str, neighbours: Sequence[str] = ()) -> list[str]:
    """The rows of pixels of one line of letters. The last row is the gap below it."""
    on_the_line = list(glyphs(text))
    for neighbour in neighbours:
        on_the_line += glyphs(neighbour)
    above = max((len(glyph.above) for glyph in on_the_line), default=0)
    below = max((len(glyph.below) for glyph in on_the_line), default=0)
    height = above + 2 * LINE_ROWS + below
    drawn = [_on_the_baseline(glyph, above, height) for glyph in glyphs(text)]
    return [".".join(letter[y] for letter in drawn) for y in range(height)]


def _on_the_baseline(glyph: Glyph, above: int, height: int) -> list[str]:
    """The glyph, padded to `height` rows of pixels, of which `above` come before its body."""
    empty = "." * glyph.width
    rows = [empty] * (above - len(glyph.above))
    rows += [*glyph.above, *glyph.body, *glyph.below]
    rows += [empty] * (height - len(rows))
    return rows


def _in_cells(pixels: Sequence[str], style: str, size: int) -> list[Line]:
    """Enlarges the pixels, and draws two rows of them in each row of cells.

    An odd row at the end is only the gap, and is left out.
    """
    enlarged: list[str] = []
    for row in pixels:
        wider = row.replace("#", "#" * size).replace(".", "." * size)
        enlarged += [wider] * size
    pairs = zip(enlarged[::2], enlarged[1::2], strict=False)
    return [[Span(_in_half_blocks(top, bottom), style)] for top, bottom in pairs]


def broken(text: str, size: int, cells: int) -> list[str]:
    """The text, broken into lines that fit in `cells` at this size.

    It is empty if some word can't be drawn in that width. A no-break space joins two words.
    """
    lines: list[str] = []
    for word in filter(None, text.split(" ")):
        if not fits(word, size, cells):
            return []
        if lines and fits(f"{lines[-1]} {word}", size, cells):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _balanced(text: str, size: int, cells: int) -> list[str]:
    """The text, broken at the narrowest width that takes no more lines. It must fit `cells`."""
    lines = broken(text, size, cells)
    while True:
        widest = max(map(columns_of, lines)) * size
        narrower = broken(text, size, widest - 1)
        if len(narrower) != len(lines):
            return lines
        lines = narrower


def _in_half_blocks(top: str, bottom: str) -> str:
    if len(top) != len(bottom):
        # One line's gap shares its cells with the top of the next.
        top = "." * len(bottom)
    return "".join([_HALVES[pair] for pair in zip(top, bottom, strict=True)])
