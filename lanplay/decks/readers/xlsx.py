"""Reads the sheets of an XLSX file with openpyxl, which is slow to load.

It is used in its read-only mode, since the other one makes a cell for each of the billions that
a merged range may name. That mode doesn't tell what is hidden, so the sheet's XML is asked.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from defusedxml.ElementTree import iterparse
from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import MAX_COLUMN, SHEET_MAIN_NS

from lanplay.decks.readers.cells import as_typed, lost, shows_an_error
from lanplay.decks.readers.collector import Cell
from lanplay.decks.readers.sheets import EMPTY, Line, UnreadSheet
from lanplay.i18n.sentences import tr

_TRUE = ("1", "true")


def xlsx_sheets(archive: bytes) -> Iterator[UnreadSheet]:
    # openpyxl gives either a cell's formula or its result, so the book is opened once for each.
    formula_book = load_workbook(BytesIO(archive), read_only=True, data_only=False)
    reader = ExcelReader(BytesIO(archive), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    for formulas, results in zip(formula_book.worksheets, reader.wb.worksheets, strict=True):
        hidden_rows, hidden_columns = _hidden(reader.archive.read(parts[results.title]))
        lines = _lines(formulas, results, hidden_rows)
        is_hidden = results.sheet_state != "visible"
        yield UnreadSheet(results.title, is_hidden, lines, hidden_columns)


def _hidden(sheet: bytes) -> tuple[frozenset[int], frozenset[int]]:
    """The numbers of its hidden rows, and the places of its hidden columns."""
    rows = set()
    columns: set[int] = set()
    number = 0
    for _, element in iterparse(BytesIO(sheet)):
        is_hidden = element.get("hidden") in _TRUE
        if element.tag == f"{{{SHEET_MAIN_NS}}}row":
            number = int(float(element.get("r", number + 1)))
            if is_hidden:
                rows.add(number)
        elif element.tag == f"{{{SHEET_MAIN_NS}}}col" and is_hidden:
            # Ranges are in order, so starting after those before bounds the work.
            first = max(int(element.attrib["min"]) - 1, len(columns))
            columns.update(range(first, min(int(element.attrib["max"]), MAX_COLUMN)))
        element.clear()
    return frozenset(rows), frozenset(columns)


def _lines(formulas: Any, results: Any, hidden_rows: frozenset[int]) -> Iterator[Line]:
    # Some programs declare too small a size, and openpyxl would silently stop there.
    formulas.reset_dimensions()
    results.reset_dimensions()
    for number, (formula_row, result_row) in enumerate(zip(formulas, results, strict=True), 1):
        cells = list(map(_cell, formula_row, result_row))
        yield Line(number, cells, number in hidden_rows)


def _cell(formula: Any, result: Any) -> Cell:
    is_error = result.data_type == "e"
    if is_error:
        return shows_an_error(str(result.value))
    if isinstance(result.value, str):
        return Cell(unescape(result.value))
    if result.value is not None:
        return as_typed(result.value, result.number_format)
    is_formula = formula.data_type == "f"
    gave_empty_text = result.data_type == "str"
    if is_formula and not gave_empty_text:
        return lost(tr("the cell holds a formula with no saved result."))
    return EMPTY
