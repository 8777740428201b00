"""Splits a text into rows of cells, with the csv module.

People who type such a file don't escape their quotation marks, so those that are part of a card are
hidden from it first.
"""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from lanplay.decks.readers.collector import Cell, not_a_deck
from lanplay.decks.readers.rows import MAX_CELLS, MAX_ROWS, Row, too_large
from lanplay.i18n.sentences import tr

SEPARATORS = ",;\t|"
# `clean_lines` leaves none of these in a text. So splitting at the first keeps each row in one
# cell, and the others can stand in for a quotation mark or a comma that is part of a card.
NO_SEPARATOR = "\0"
_HIDDEN_QUOTE = "\u2028"
_HIDDEN_COMMA = "\u2029"
_COMMAS = ",;，、"
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d),(?=\d{3}\b)")
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
# What DOS and some exports put after the last line.
_END_MARKS = "\x1a\0"
_MAX_LAST_ROW_PADDING = 100

# The file's own limit bounds a cell, and a long one gets its message from the collector.
csv.field_size_limit(2**31 - 1)


def clean_lines(text: str) -> str:
    """The text with a line feed for every kind of line ending. Refuses one that holds NUL."""
    text = _LINE_END.sub("\n", text.rstrip(_END_MARKS))
    before, nul, _ = text.partition("\0")
    if nul:
        raise not_a_deck(tr("this is not text."), row=before.count("\n") + 1)
    return _within_limits(text)


def _within_limits(text: str) -> str:
    """Drops the empty rows that a spreadsheet may pad its export with, and bounds the rest."""
    content = text.rstrip(SEPARATORS + " \n")
    line_ends = content.count("\n")
    separators = sum(content.count(separator) for separator in SEPARATORS)
    if line_ends >= MAX_ROWS or separators > MAX_CELLS:
        raise too_large()
    # The last row keeps its own separators, which may be empty cells or the end of a card.
    padding = text[len(content) :]
    rest_of_last_row, _, _ = padding.partition("\n")
    return content + rest_of_last_row[:_MAX_LAST_ROW_PADDING]


def split_at_commas(text: str) -> list[Row]:
    """A row for each item between commas, or between whatever the text uses in their place."""
    comma = max(_COMMAS, key=text.count)
    if text.count(comma) > MAX_ROWS:
        raise too_large()
    rows = split(_COMMA_IN_A_NUMBER.sub(_HIDDEN_COMMA, text), comma)
    return [Row(row.number, [cell]) for row in rows for cell in row.cells.values()]


def has_commas(line: str) -> bool:
    return any(comma in line for comma in _COMMAS)


def split(text: str, separator: str) -> Iterator[Row]:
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
    text = field.replace(_HIDDEN_QUOTE, '"').replace(_HIDDEN_COMMA, ",")
    opens_with_quote = field.lstrip(" \xa0").startswith(_HIDDEN_QUOTE)
    if opens_with_quote and field.count(_HIDDEN_QUOTE) % 2 == 1:
        fault = tr('a quotation mark (") opens a cell and is never closed. Close it or remove it.')
        return Cell(text, fault=fault)
    return Cell(text)
