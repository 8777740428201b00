"""Arranging blocks of lines: side by side, one above another, or in a box.

A block is a list of `Line`s, and an empty line is a blank row. Pages are built from the inside out
with these functions. A page that is short of room makes a few arrangements, from the airiest to
the tightest, and takes the `first_that_fits`.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from lanplay.ui.screen.cells import ANY_ROWS, Line, Span, fit, text_width, width, wrap

# The usual number of cells between two columns.
GAP = 3
# What a box takes from its content.
BOX_CELLS = 4
BOX_ROWS = 2


def blank(rows: int) -> list[Line]:
    """So many blank rows, and none if the number is negative."""
    return [[] for _ in range(rows)]


def block_width(lines: Iterable[Line]) -> int:
    """The width of the widest line, or 0 if there is none."""
    return max(map(width, lines), default=0)


def filled(lines: Sequence[Line], rows: int) -> list[Line]:
    """The lines, with enough blank rows below them to be `rows` tall."""
    return [*lines, *blank(rows - len(lines))]


def middled(lines: Sequence[Line], rows: int) -> list[Line]:
    """The lines, with enough blank rows above and below them to be `rows` tall."""
    above = blank((rows - len(lines)) // 2)
    return filled([*above, *lines], rows)


def beside(left: Sequence[Line], cells: int, right: Sequence[Line], gap: int = GAP) -> list[Line]:
    """Two blocks side by side, of which the left is made `cells` wide."""
    pairs = zip_longest(left, right, fillvalue=[Span("")])
    return [[*fit(one, cells), Span(" " * gap), *other] for one, other in pairs]


def in_two_columns(lines: Sequence[Line], cells: int, gap: int = GAP) -> list[Line]:
    """The first half of the lines, `cells` wide, beside the second half."""
    split = (len(lines) + 1) // 2
    return beside(lines[:split], cells, lines[split:], gap)


def stacked(blocks: Iterable[Sequence[Line]], gap: int = 0) -> list[Line]:
    """The blocks one above another, with `gap` blank rows between them."""
    lines: list[Line] = []
    for at, block in enumerate(blocks):
        if at > 0:
            lines += blank(gap)
        lines += block
    return lines


def stacked_within(blocks: Sequence[Sequence[Line]], rows: int) -> list[Line]:
    """The blocks one above another, with a blank row between them if `rows` allows."""
    airy = stacked(blocks, gap=1)
    if len(airy) <= rows:
        return airy
    return stacked(blocks)


def spaced(lines: Sequence[Line]) -> list[Line]:
    return stacked([[line] for line in lines], gap=1)


def first_that_fits(layouts: Iterable[list[Line]], rows: int) -> list[Line]:
    """The first layout that is at most `rows` tall, or nothing if all are taller."""
    for lines in layouts:
        if len(lines) <= rows:
            return lines
    return []


def hanging(lead: Span, text: str, cells: int, style: str = "", most: int = ANY_ROWS) -> list[Line]:
    """A wrapped text, whose further rows begin below its first word."""
    indent = width([lead])
    rows = wrap(text, cells - indent, style, most)
    return beside([[lead]], indent, rows, gap=0)


def boxed(lines: Sequence[Line], cells: int, style: str = "dim") -> list[Line]:
    edge = "─" * (cells - 2)
    side = Span("│", style)
    space = Span(" ")
    inside = [[side, space, *fit(line, cells - BOX_CELLS), space, side] for line in lines]
    return [[Span(f"╭{edge}╮", style)], *inside, [Span(f"╰{edge}╯", style)]]


def ruled(heading: str, cells: int) -> Line:
    rule = "─" * (cells - text_width(heading) - 1)
    return [Span(heading + " ", "bold"), Span(rule, "dim")]
