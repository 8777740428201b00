"""Reads a text file as a table, or as one card a line.

The hard part is that a comma may divide two columns, or be part of a card. The header decides: the
top of the file is split at each separator in turn, and the one that gives the best header wins.
With no header, a .csv or .tsv file is read as a spreadsheet saves one column, and any other file
line by line, exactly as it was typed.

The csv module does the splitting. People who type such a file don't escape their quotation marks,
so those that are part of a card are hidden from it first.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import islice

from lanplay.decks.readers.collector import BadFile, Cell, Collector, not_a_deck, quoted
from lanplay.decks.readers.headers import MAX_TITLE_ROWS, find_header, header_advice
from lanplay.decks.readers.rows import MAX_CELLS, MAX_ROWS, Row, too_large
from lanplay.decks.readers.table import read_rows
from lanplay.i18n.sentences import tr

_SEPARATORS = ",;\t|"
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
# What DOS and some exports put after the last line.
_END_MARKS = "\x1a\0"
# `_clean_lines` leaves neither of these in a text. So splitting at the first keeps each row in one
# cell, and the second can stand in for a quotation mark that is part of a card.
_NO_SEPARATOR = "\0"
_HIDDEN_QUOTE = "\u2028"
# A comma before a space or inside a number is punctuation.
_PUNCTUATION = re.compile(r"[,;|] |\d,\d")
# Enough for the longest title, the header, and some cards below it.
_SAMPLE_ROWS = 2 * MAX_TITLE_ROWS
_MAX_LAST_ROW_PADDING = 100

# The file's own limit bounds a cell, and a long one gets its message from the collector.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Layout:
    """A separator under which the file has a header."""

    separator: str
    header: Row
    # How many of the header's columns are sure to be real.
    sure_columns: int


def read_text(text: str, suffix: str, into: Collector) -> None:
    text = _clean_lines(text)
    text = _within_limits(text)
    layout = _best_layout(text)
    if layout:
        rows = list(_split(text, layout.separator))
        _check_widths(rows, layout)
    else:
        rows = _rows_without_header(text, suffix)
        _note_possible_table(rows, into)
    read_rows(rows, into)


def _clean_lines(text: str) -> str:
    """The text with a line feed for every kind of line ending. Refuses one that holds NUL."""
    text = _LINE_END.sub("\n", text.rstrip(_END_MARKS))
    before, nul, _ = text.partition("\0")
    if nul:
        raise not_a_deck(tr("this is not text."), row=before.count("\n") + 1)
    return text


def _within_limits(text: str) -> str:
    """Drops the empty rows that a spreadsheet may pad its export with, and bounds the rest."""
    content = text.rstrip(_SEPARATORS + " \n")
    line_ends = content.count("\n")
    separators = sum(content.count(separator) for separator in _SEPARATORS)
    if line_ends >= MAX_ROWS or separators > MAX_CELLS:
        raise too_large()
    # The last row keeps its own separators, which may be empty cells or the end of a card.
    padding = text[len(content) :]
    rest_of_last_row, _, _ = padding.partition("\n")
    return content + rest_of_last_row[:_MAX_LAST_ROW_PADDING]


def _best_layout(text: str) -> _Layout | None:
    """The layout with the most columns. In a tie, not splitting at all comes first."""
    layouts = []
    for separator in _NO_SEPARATOR + _SEPARATORS:
        if layout := _try_separator(text, separator):
            layouts.append(layout)
    return max(layouts, key=lambda layout: layout.sure_columns, default=None)


def _try_separator(text: str, separator: str) -> _Layout | None:
    sample = list(islice(_split(text, separator), _SAMPLE_ROWS))
    header = find_header(sample)
    if header is None or _is_a_sentence(header, sample):
        return None
    if header.columns_for("text", usual=True) or header.columns_for("trait"):
        return _Layout(separator, header, sure_columns=header.width)
    # Under a less usual word, only the columns that some card reaches count.
    widest = max(_widths_below(header, sample), default=0)
    return _Layout(separator, header, sure_columns=min(widest, header.width))


def _is_a_sentence(header: Row, sample: list[Row]) -> bool:
    """Whether what looks like a header is a card such as "Call, text, or write".

    It is if a space follows a separator, unless it is a likely header and the rows below it have
    its columns too.
    """
    later_cells = [cell for column, cell in header.cells.items() if column > 0]
    if not any(cell.text.startswith(" ") for cell in later_cells):
        return False
    is_first_row = header is sample[0]
    has_usual_word = bool(re.search("(?i)text|trait", header.words))
    if not (is_first_row or has_usual_word):
        return True
    widths = _widths_below(header, sample)
    full_rows = sum(width >= header.width for width in widths)
    has_columns_below = full_rows > 0 and full_rows >= len(widths) / 2
    return not has_columns_below


def _widths_below(header: Row, rows: list[Row]) -> list[int]:
    return [row.width for row in rows if row.number > header.number]


def _check_widths(rows: list[Row], layout: _Layout) -> None:
    """Refuses a row that is wider than the header, as a separator inside a card makes it."""
    for row in rows:
        if row.number <= layout.header.number:
            continue
        # An unclosed quotation mark is the better explanation, and the collector gives it.
        if any(cell.fault for cell in row.cells.values()):
            continue
        last = max(row.cells)
        if last >= layout.header.width:
            mark = repr(layout.separator)
            cause = tr("{text} is beyond the last column.", text=quoted(row.cells[last].text))
            advice = tr("Put quotation marks around a cell with {mark}.", mark=mark)
            raise BadFile(cause, row.number, advice)


def _rows_without_header(text: str, suffix: str) -> list[Row]:
    if suffix in (".csv", ".tsv"):
        return list(_split(text, _spreadsheets_separator(text)))
    lines = enumerate(text.split("\n"), start=1)
    rows = (Row(number, [Cell(line)]) for number, line in lines)
    return [row for row in rows if row.cells]


def _spreadsheets_separator(text: str) -> str:
    """The first separator that is used as a spreadsheet would, and not as people punctuate."""
    lines = [_PUNCTUATION.sub("", line) for line in text.split("\n") if line]
    for separator in _SEPARATORS:
        divided_lines = sum(separator in line for line in lines)
        divides_most_lines = divided_lines > len(lines) / 2
        pads_a_row = f"{separator}{separator}\n" in text + "\n"
        if divides_most_lines or pads_a_row:
            return separator
    return _NO_SEPARATOR


def _note_possible_table(rows: list[Row], into: Collector) -> None:
    if len(rows) < 2:
        return
    for separator in _SEPARATORS:
        if all(separator in row.words for row in rows):
            doubt = tr("This may be a table, but each line is one card.")
            into.note(f"{doubt} {header_advice()}")
            return


def _split(text: str, separator: str) -> Iterator[Row]:
    """The rows that aren't empty, numbered as a spreadsheet would."""
    strict_csv = _hide_typed_quotes(text, separator)
    records = csv.reader(StringIO(strict_csv), delimiter=separator)
    for number, fields in enumerate(records, start=1):
        row = Row(number, [_cell(field) for field in fields])
        if row.cells:
            yield row


def _hide_typed_quotes(text: str, separator: str) -> str:
    """Leaves only the quotation marks that enclose a whole cell, each at the cell's very edge.

    The csv module would drop the marks of `"Oops" is my motto`, and miss one after a space.
    """
    cell_start = rf"(?<![^{separator}\n])"
    cell_end = rf"(?![^{separator}\n])"
    spaces = r"[ \xa0]*+"
    content = r'(?:[^"]++|"")*+'
    quoted_cell = f'{cell_start}(?P<spaces>{spaces})"(?P<content>{content})"{spaces}{cell_end}'
    pieces = []
    position = 0
    for cell in re.finditer(quoted_cell, text):
        unquoted = text[position : cell.start()]
        pieces.append(unquoted.replace('"', _HIDDEN_QUOTE))
        pieces.append(f'"{cell["spaces"]}{cell["content"]}"')
        position = cell.end()
    pieces.append(text[position:].replace('"', _HIDDEN_QUOTE))
    return "".join(pieces)


def _cell(field: str) -> Cell:
    """Gives the field its hidden quotation marks back."""
    text = field.replace(_HIDDEN_QUOTE, '"')
    opens_with_quote = field.lstrip(" \xa0").startswith(_HIDDEN_QUOTE)
    if opens_with_quote and field.count(_HIDDEN_QUOTE) % 2 == 1:
        fault = tr('a quotation mark (") opens a cell and is never closed. Close it or remove it.')
        return Cell(text, fault=fault)
    return Cell(text)
