"""Tables and sentences for a television, in the largest letters that fit.

A full table has to make do with smaller letters, more columns or shorter names, and as a last
resort with ordinary text. So does whatever we have no letters for.
"""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from lanplay.ui.screen.blocks import beside, blank, middled, stacked
from lanplay.ui.screen.cells import Line, Span, fit, text_width, wrap
from lanplay.ui.screen.lettering import columns_of, letters, paragraph, rows_of
from lanplay.ui.screen.page import Room

# Between two blocks.
WIDE_GAP = 4
_MOST_COLUMNS = 4
_ORDINARY_TEXT = 0

# A few words that stand side by side. Rows line up like a table's.
Row = Sequence[Span]


class Attempt(NamedTuple):
    """A size of letters, and at most how many letters a name has."""

    size: int
    longest: int | None = None


LARGE_ATTEMPTS = (Attempt(2), Attempt(1), Attempt(1, 12), Attempt(1, 8), Attempt(1, 6))
ATTEMPTS = (*LARGE_ATTEMPTS, Attempt(_ORDINARY_TEXT, 12))


def words(text: str, style: str, cells: int, rows: int) -> list[Line]:
    """In the smallest of the large letters, or else as ordinary text."""
    return large_words(text, style, cells, rows) or wrap(text, cells, f"bold {style}", most=rows)


def large_words(text: str, style: str, cells: int, rows: int) -> list[Line]:
    """Empty if they don't fit."""
    return paragraph(text, style, Room(cells, rows), cells, rows, largest=1)


def table(
    entries: Sequence[Row], cells: int, rows: int, attempts: Sequence[Attempt] = ATTEMPTS
) -> list[Line]:
    """By the first attempt that fits, in as few columns as it takes. Empty if none does."""
    if not entries:
        return []
    for size, longest in attempts:
        cut = [[_shortened(span, longest) for span in row] for row in entries]
        for count in range(1, _MOST_COLUMNS + 1):
            length = ceil(len(cut) / count)
            columns = [cut[start : start + length] for start in range(0, len(cut), length)]
            if _fit_side_by_side(columns, size, cells, rows):
                return _side_by_side(columns, size)
    return []


def _fit_side_by_side(columns: Sequence[Sequence[Row]], size: int, cells: int, rows: int) -> bool:
    tallest = max(sum(_height_of(entry, size) for entry in column) for column in columns)
    inked = sum(_width_of(column, size) for column in columns)
    gaps = (len(columns) - 1) * _gap_between_columns(size)
    return tallest <= rows and inked + gaps <= cells


def _side_by_side(columns: Sequence[Sequence[Row]], size: int) -> list[Line]:
    lines: list[Line] = []
    used = 0
    for column in columns:
        gap = _gap_between_columns(size) if lines else 0
        widths = _widths_of_the_words(column, size)
        drawn = stacked(_drawn_row(entry, size, widths) for entry in column)
        lines = beside(lines, used, drawn, gap)
        used += gap + _width_of(column, size)
    return lines


def _gap_between_words(size: int) -> int:
    return 2 * size + 1


def _gap_between_columns(size: int) -> int:
    return 2 * _gap_between_words(size)


def _widths_of_the_words(column: Sequence[Row], size: int) -> list[int]:
    """Each but the last has the gap after it."""
    gap = _gap_between_words(size)
    below_each_other = zip_longest(*column, fillvalue=Span(""))
    *others, last = (max(_cells_of(span.text, size) for span in each) for each in below_each_other)
    return [*(cells + gap for cells in others), last]


def _width_of(column: Sequence[Row], size: int) -> int:
    return sum(_widths_of_the_words(column, size))


def _shortened(span: Span, longest: int | None) -> Span:
    """What is dim is no name but a word of ours, and stays whole."""
    if span.style == "dim":
        return span
    return span._replace(text=span.text[:longest])


def _drawn_row(entry: Row, size: int, widths: Sequence[int]) -> list[Line]:
    texts = [span.text for span in entry]
    height = _height_of(entry, size)
    lines = blank(height)
    for span, cells in zip(entry, widths, strict=False):
        if _is_large(span.text, size):
            word = letters(span.text, span.style, size, neighbours=texts)
        else:
            word = middled([[Span(span.text, f"bold {span.style}")]], height)
        for line, part in zip(lines, word, strict=True):
            line.extend(fit(part, cells))
    return lines


def _is_large(text: str, size: int) -> bool:
    """Whatever we have no letters for stays ordinary text."""
    return size != _ORDINARY_TEXT and columns_of(text) > 0


def _cells_of(text: str, size: int) -> int:
    if _is_large(text, size):
        return columns_of(text) * size
    return text_width(text)


def _height_of(entry: Row, size: int) -> int:
    if size == _ORDINARY_TEXT:
        return 1
    return rows_of([span.text for span in entry], size)
