"""Tables and sentences for a television, in the largest letters that fit.

A full table has to make do with smaller letters, more columns or shorter names, and as a last
resort with ordinary text. So does whatever we have no letters for.
"""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from lanplay.session.view import Person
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


def done_mark(person: Person, not_yet: str) -> Span:
    """A tick for someone who is ready or has sealed, and otherwise the sign `not_yet`."""
    if person.done:
        return Span("√", "green")
    return Span(not_yet, "dim")


def words(text: str, style: str, cells: int, rows: int) -> list[Line]:
    """The text in the smallest of the large letters, or else in ordinary ones."""
    return large_words(text, style, cells, rows) or wrap(text, cells, f"bold {style}", most=rows)


def large_words(text: str, style: str, cells: int, rows: int) -> list[Line]:
    """The text in the smallest of the large letters, or nothing if it doesn't fit."""
    return paragraph(text, style, Room(cells, rows), cells, rows, largest=1)


def table(
    entries: Sequence[Row], cells: int, rows: int, attempts: Sequence[Attempt] = ATTEMPTS
) -> list[Line]:
    """The entries as a table, by the first attempt that fits and in as few columns as it takes.

    It is empty if no attempt fits.
    """
    if not entries:
        return []
    for size, longest in attempts:
        shortened = [_with_shorter_names(entry, longest) for entry in entries]
        for count in range(1, _MOST_COLUMNS + 1):
            columns = _in_columns(shortened, count)
            if _fit_side_by_side(columns, size, cells, rows):
                return _side_by_side(columns, size)
    return []


def _in_columns(entries: Sequence[Row], count: int) -> list[Sequence[Row]]:
    length = ceil(len(entries) / count)
    return [entries[start : start + length] for start in range(0, len(entries), length)]


def _fit_side_by_side(columns: Sequence[Sequence[Row]], size: int, cells: int, rows: int) -> bool:
    tallest = max(_column_height(column, size) for column in columns)
    inked = sum(_column_width(column, size) for column in columns)
    gaps = (len(columns) - 1) * _gap_between_columns(size)
    return tallest <= rows and inked + gaps <= cells


def _side_by_side(columns: Sequence[Sequence[Row]], size: int) -> list[Line]:
    lines: list[Line] = []
    used = 0
    # The first column has no gap before it.
    gap = 0
    for column in columns:
        widths = _widths_of_the_words(column, size)
        drawn = stacked(_drawn_row(entry, size, widths) for entry in column)
        lines = beside(lines, used, drawn, gap)
        used += gap + _column_width(column, size)
        gap = _gap_between_columns(size)
    return lines


def _gap_between_words(size: int) -> int:
    return 2 * size + 1


def _gap_between_columns(size: int) -> int:
    return 2 * _gap_between_words(size)


def _widths_of_the_words(column: Sequence[Row], size: int) -> list[int]:
    """The width of each word's place in a column. All but the last include the gap after it."""
    widths = []
    for below_each_other in zip_longest(*column, fillvalue=Span("")):
        widest = max(_cells_of(span.text, size) for span in below_each_other)
        widths.append(widest)
    *others, last = widths
    return [*(width + _gap_between_words(size) for width in others), last]


def _column_width(column: Sequence[Row], size: int) -> int:
    return sum(_widths_of_the_words(column, size))


def _column_height(column: Sequence[Row], size: int) -> int:
    return sum(_row_height(entry, size) for entry in column)


def _with_shorter_names(entry: Row, longest: int | None) -> Row:
    """Cuts each name to so many letters. Dim text is a word of ours, and stays whole."""
    spans = []
    for span in entry:
        is_a_name = span.style != "dim"
        if is_a_name:
            span = span._replace(text=span.text[:longest])
        spans.append(span)
    return spans


def _drawn_row(entry: Row, size: int, widths: Sequence[int]) -> list[Line]:
    texts = [span.text for span in entry]
    height = _row_height(entry, size)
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
    """Whether the text is drawn in large letters. It isn't if the font lacks one of them."""
    return size != _ORDINARY_TEXT and columns_of(text) > 0


def _cells_of(text: str, size: int) -> int:
    if _is_large(text, size):
        return columns_of(text) * size
    return text_width(text)


def _row_height(entry: Row, size: int) -> int:
    if size == _ORDINARY_TEXT:
        return 1
    return rows_of([span.text for span in entry], size)
