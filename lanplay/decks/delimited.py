"""Reads a text file as a table, or as one card a line."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from lanplay.decks import table
from lanplay.decks.collector import BadFile, Cell, Collector, quoted
from lanplay.decks.table import Row
from lanplay.sentences import tr

_SEPARATORS = ",;\t|"
# Decoding refuses NUL, so splitting at it leaves every row as one cell.
_NO_SEPARATOR = "\0"
_MAX_ROWS = 100_000
_MAX_LINES_IN_A_ROW = 100


def read_text(text: str, suffix: str, into: Collector) -> None:
    # A spreadsheet may pad its export with empty rows, which shouldn't count toward the limit.
    content = text.rstrip(_SEPARATORS + " \n")
    if content.count("\n") >= _MAX_ROWS or sum(map(content.count, _SEPARATORS)) > table.MAX_CELLS:
        raise table.too_large()
    text = content + text[len(content) :].partition("\n")[0]
    if layouts := list(_layouts(text)):
        separator, header = max(layouts, key=lambda layout: layout[1].width)
        rows = list(_split(text, separator))
        for row in rows:
            if row.number > header.number and (last := max(row.cells)) >= header.width:
                cause = tr("{text} is beyond the last column.", text=quoted(row.cells[last].text))
                advice = tr("Put quotation marks around a cell with {mark}.", mark=repr(separator))
                raise BadFile(cause, row.number, advice)
    elif suffix in (".csv", ".tsv"):
        separator = next((s for s in _SEPARATORS if _has_columns(text, s)), _NO_SEPARATOR)
        rows = list(_split(text, separator))
    else:
        lines = (Row(number, [Cell(line)]) for number, line in enumerate(text.split("\n"), 1))
        rows = [row for row in lines if row.cells]
        if rows[1:] and any(all(s in row.words.strip() for row in rows) for s in _SEPARATORS):
            note = tr("This may be a table, but each line is one card.")
            into.note(f"{note} {table.header_advice()}")
    table.read_rows(rows, into)


def _layouts(text: str) -> Iterator[tuple[str, Row]]:
    """Each separator that gives a header, and that header."""
    for separator in _NO_SEPARATOR + _SEPARATORS:
        rows = list(islice(_split(text, separator), 2 * table.MAX_TITLE_ROWS))
        if header := table.find_header(rows):
            # "Call, text, or write" is a card, unless the rows below it have columns too.
            is_spaced = f"{separator} " in text.split("\n", header.number)[header.number - 1]
            as_wide = [row.width >= header.width for row in rows if row.number > header.number]
            if not is_spaced or 2 * sum(as_wide) >= max(len(as_wide), 1):
                yield separator, header


def _has_columns(text: str, separator: str) -> bool:
    """People put a space after a comma. A spreadsheet doesn't, and pads its rows with them."""
    tight = [separator in row.replace(f"{separator} ", "") for row in text.split("\n") if row]
    return 2 * sum(tight) > len(tight) or f"{separator}{separator}\n" in text + "\n"


def _split(text: str, separator: str) -> Iterator[Row]:
    """The rows that aren't empty, numbered as a spreadsheet would."""
    # A space after a closing quotation mark is invisible, so it mustn't make a line invalid.
    stray_spaces = rf'(?:(?<=[^"]")|(?<="""))[ \xa0]+(?=[{re.escape(separator)}\n]|\Z)'
    lines = [line + "\n" for line in re.sub(stray_spaces, "", text).split("\n")]
    at = number = 0
    while rest := lines[at : at + _MAX_LINES_IN_A_ROW]:
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, at = list(map(Cell, next(reader))), at + reader.line_num
        except csv.Error:  # The line was typed, such as `"Oops" is my motto`, and keeps its marks.
            cells, at = list(map(_as_typed, rest[0].split(separator))), at + 1
        number += 1
        if (row := Row(number, cells)).cells:
            yield row


def _as_typed(text: str) -> Cell:
    fault = tr('a quotation mark (") opens a cell and is never closed. Close it or remove it.')
    return Cell(text, fault=fault if text.lstrip().startswith('"') and text.count('"') % 2 else "")
