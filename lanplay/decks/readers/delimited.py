"""Reads a text file as a table, or as one card a line."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from lanplay.decks.readers import table
from lanplay.decks.readers.collector import BadFile, Cell, Collector, quoted
from lanplay.decks.readers.table import MAX_CELLS, MAX_ROWS, Row
from lanplay.i18n.sentences import tr

_SEPARATORS = ",;\t|"
# Decoding refuses NUL, so splitting at it leaves every row as one cell.
_NO_SEPARATOR = "\0"
# Stands in for a quotation mark that is part of a card. Decoding leaves none of these in a text.
_TYPED_MARK = "\u2028"
# The file's own limit bounds a cell, and a long one gets its message from the collector.
csv.field_size_limit(2**31 - 1)


def read_text(text: str, suffix: str, into: Collector) -> None:
    # A spreadsheet may pad its export with empty rows, which shouldn't count toward the limit.
    content = text.rstrip(_SEPARATORS + " \n")
    if content.count("\n") >= MAX_ROWS or sum(map(content.count, _SEPARATORS)) > MAX_CELLS:
        raise table.too_large()
    text = content + text[len(content) :].partition("\n")[0][:100]
    if layouts := list(_layouts(text)):
        _, separator, header = max(layouts, key=lambda layout: layout[0])
        rows = list(_split(text, separator))
        for row in rows:
            is_card = row.number > header.number and not any(c.fault for c in row.cells.values())
            if is_card and (last := max(row.cells)) >= header.width:
                cause = tr("{text} is beyond the last column.", text=quoted(row.cells[last].text))
                advice = tr("Put quotation marks around a cell with {mark}.", mark=repr(separator))
                raise BadFile(cause, row.number, advice)
    elif suffix in (".csv", ".tsv"):
        separator = next((s for s in _SEPARATORS if _has_columns(text, s)), _NO_SEPARATOR)
        rows = list(_split(text, separator))
    else:
        lines = (Row(number, [Cell(line)]) for number, line in enumerate(text.split("\n"), 1))
        rows = [row for row in lines if row.cells]
    if not layouts and rows[1:] and any(all(s in r.words for r in rows) for s in _SEPARATORS):
        note = tr("This may be a table, but each line is one card.")
        into.note(f"{note} {table.header_advice()}")
    table.read_rows(rows, into)


def _layouts(text: str) -> Iterator[tuple[int, str, Row]]:
    """Each separator that gives a header, with how many of its columns are sure to be real."""
    for separator in _NO_SEPARATOR + _SEPARATORS:
        rows = list(islice(_split(text, separator), 2 * table.MAX_TITLE_ROWS))
        if header := table.find_header(rows):
            # "Call, text, or write" is a card, unless the rows below it have columns too.
            is_spaced = any(at and cell.text[0] == " " for at, cell in header.cells.items())
            used = [min(row.width, header.width) for row in rows if row.number > header.number]
            is_likely = header is rows[0] or re.search("(?i)text|trait", header.words)
            if not is_spaced or (is_likely and 2 * used.count(header.width) >= max(len(used), 1)):
                is_usual = header.headed("text", usual=True) or header.headed("trait")
                yield header.width if is_usual else max(used, default=0), separator, header


def _has_columns(text: str, separator: str) -> bool:
    """People put a comma before a space or in a number. A spreadsheet pads its rows with them."""
    tight = [separator in re.sub(r"[,;|] |\d,\d", "", row) for row in text.split("\n") if row]
    return 2 * sum(tight) > len(tight) or f"{separator}{separator}\n" in text + "\n"


def _split(text: str, separator: str) -> Iterator[Row]:
    """The rows that aren't empty, numbered as a spreadsheet would."""
    in_cell = rf"[^{separator}\n]"
    # In threes: unquoted text, the spaces before a quoted cell, and that cell after its first mark.
    parts = re.split(rf'(?<!{in_cell})([ \xa0]*+)"((?:[^"]++|"")*+")[ \xa0]*+(?!{in_cell})', text)
    # The csv module would drop the marks of `"Oops" is my motto`, and miss one after a space.
    parts[::3] = (unquoted.replace('"', _TYPED_MARK) for unquoted in parts[::3])
    parts[1::3] = (f'"{spaces}' for spaces in parts[1::3])
    for number, texts in enumerate(csv.reader(StringIO("".join(parts)), delimiter=separator), 1):
        if (row := Row(number, list(map(_with_marks, texts)))).cells:
            yield row


def _with_marks(text: str) -> Cell:
    fault = ""
    if text.lstrip(" \xa0").startswith(_TYPED_MARK) and text.count(_TYPED_MARK) % 2:
        fault = tr('a quotation mark (") opens a cell and is never closed. Close it or remove it.')
    return Cell(text.replace(_TYPED_MARK, '"'), fault=fault)
