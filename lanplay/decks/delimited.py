"""Reads a text file as a table, or as one card a line."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from lanplay.decks import table
from lanplay.decks.collector import BadFile, Cell, Collector, quoted
from lanplay.decks.table import MAX_CELLS, MAX_ROWS, Row
from lanplay.sentences import tr

_SEPARATORS = ",;\t|"
# Decoding refuses NUL, so splitting at it leaves every row as one cell.
_NO_SEPARATOR = "\0"
_MAX_LINES_IN_A_ROW = 100


def read_text(text: str, suffix: str, into: Collector) -> None:
    # A spreadsheet may pad its export with empty rows, which shouldn't count toward the limit.
    content = text.rstrip(_SEPARATORS + " \n")
    if content.count("\n") >= MAX_ROWS or sum(map(content.count, _SEPARATORS)) > MAX_CELLS:
        raise table.too_large()
    text = content + text[len(content) :].partition("\n")[0][:100]
    if layouts := list(_layouts(text)):
        separator, header = max(layouts, key=lambda layout: layout[1].width)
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


def _layouts(text: str) -> Iterator[tuple[str, Row]]:
    """Each separator that gives a header, and that header."""
    for separator in _NO_SEPARATOR + _SEPARATORS:
        rows = list(islice(_split(text, separator), 2 * table.MAX_TITLE_ROWS))
        if header := table.find_header(rows):
            # "Call, text, or write" is a card, unless the rows below it have columns too.
            is_spaced = f"{separator} " in text.split("\n", header.number)[header.number - 1]
            as_wide = [row.width >= header.width for row in rows if row.number > header.number]
            is_likely = header is rows[0] or re.search("(?i)text|trait", header.words)
            if not is_spaced or (is_likely and 2 * sum(as_wide) >= max(len(as_wide), 1)):
                yield separator, header


def _has_columns(text: str, separator: str) -> bool:
    """People put a comma before a space or in a number. A spreadsheet pads its rows with them."""
    tight = [separator in re.sub(r"[,;|] |\d,\d", "", row) for row in text.split("\n") if row]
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
            cells, at = list(_typed_cells(rest[0], separator)), at + 1
        number += 1
        if (row := Row(number, cells)).cells:
            yield row


def _typed_cells(line: str, separator: str) -> Iterator[Cell]:
    cell = rf' *"((?:[^"]|"")*+)"[{separator}\n]|([^{separator}\n]*)[{separator}\n]'
    fault = tr('a quotation mark (") opens a cell and is never closed. Close it or remove it.')
    for in_quotes, bare in re.findall(cell, line):
        is_open = bare.lstrip().startswith('"') and bare.count('"') % 2
        yield Cell(bare or in_quotes.replace('""', '"'), fault=fault if is_open else "")
