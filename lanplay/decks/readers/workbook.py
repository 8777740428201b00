"""Reads a spreadsheet: XLSX, ODS or XLS. Import this late, since openpyxl is slow to load.

A small workbook can unpack to gigabytes, or declare a billion empty cells. So its archive is
unpacked here, within limits, before a library sees it, and the cells are counted as they come.
Of all its sheets, one is chosen, and its rows are read like those of any other table.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from openpyxl import load_workbook

from lanplay.decks.readers.cells import as_typed, lost
from lanplay.decks.readers.collector import BadFile, Cell, Collector, first_few, not_a_deck, quoted
from lanplay.decks.readers.headers import find_header
from lanplay.decks.readers.rows import Row, too_large
from lanplay.decks.readers.table import read_rows
from lanplay.i18n.sentences import tr

MAX_UNPACKED_BYTES = 32 * 1024 * 1024
_MAX_PARTS = 1_000
_MAX_SHEETS = 100
# Parsing costs time and memory by the tag, however few bytes each one takes.
_MAX_TAGS = 1_000_000
# Counts the empty cells and rows in between too, which cost nothing in the file.
_MAX_CELLS = 3_000_000
_SHEET_TAG = re.compile(rb"<(?:\w+:)?sheet\s")
# Other documents are zip archives too. Each is known by how the name of some part begins.
_OTHER_DOCUMENTS = {"word/": "Word", "Index": "Numbers/Pages"}
# One for all, since a sheet may have millions.
_EMPTY = Cell()


@dataclass(frozen=True)
class _UnreadSheet:
    """A sheet as a library offers it. Its cells are made only as they are asked for."""

    name: str
    is_hidden: bool
    lines: Iterable[list[Cell]]


@dataclass(frozen=True)
class _Sheet:
    """A sheet with its rows that aren't empty."""

    name: str
    is_hidden: bool
    rows: list[Row]


def read_workbook(data: bytes, into: Collector) -> None:
    sheets = _load(data)
    if not sheets:
        return
    chosen = _best_sheet(sheets)
    others = [quoted(sheet.name) for sheet in sheets if sheet.name != chosen.name]
    if others:
        read = quoted(chosen.name)
        into.note(tr("Read only the sheet {read}, not {rest}.", read=read, rest=first_few(others)))
    read_rows(chosen.rows, into)


def _best_sheet(sheets: list[_Sheet]) -> _Sheet:
    """Prefers a visible sheet, and among those the first that has a header."""
    visible = [sheet for sheet in sheets if not sheet.is_hidden]
    candidates = visible or sheets
    for sheet in candidates:
        if find_header(sheet.rows):
            return sheet
    return candidates[0]


def _load(data: bytes) -> list[_Sheet]:
    """The sheets that aren't empty."""
    try:
        # openpyxl warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            return _read_sheets(_open(data))
    except BadFile:
        raise
    except ImportError:
        raise not_a_deck(tr("this copy of lanplay can't read .xls or .ods.")) from None
    except Exception:  # On a damaged file, the libraries raise a dozen unrelated types.
        raise not_a_deck(tr("it is damaged, has a password, is huge or is no workbook.")) from None


def _open(data: bytes) -> Iterator[_UnreadSheet]:
    is_archive = data.startswith(b"PK")
    if is_archive:
        data = _uncompressed(data)
        _check_tags(data)
        if _is_xlsx(data):
            return _xlsx_sheets(data)
    return _xls_or_ods_sheets(data)


def _uncompressed(archive: bytes) -> bytes:
    """A copy in which no part is larger than it claims. A library would ignore the claim."""
    copy = BytesIO()
    with ZipFile(BytesIO(archive)) as source, ZipFile(copy, "w") as target:
        parts = source.infolist()
        claimed_bytes = sum(part.file_size for part in parts)
        if len(parts) > _MAX_PARTS or claimed_bytes > MAX_UNPACKED_BYTES:
            raise too_large()
        for part in parts:
            _check_part(part)
            with source.open(part) as content:
                target.writestr(part.filename, content.read(part.file_size))
    return copy.getvalue()


def _check_part(part: ZipInfo) -> None:
    for prefix, kind in _OTHER_DOCUMENTS.items():
        if part.filename.startswith(prefix):
            raise not_a_deck(tr("its format is {kind}.", kind=kind))
    # With the later methods of compression, zipfile ignores the bound on a read.
    if part.compress_type > ZIP_DEFLATED:
        raise BadZipFile


def _check_tags(uncompressed: bytes) -> None:
    if uncompressed.count(b"<") > _MAX_TAGS:
        raise too_large()
    if len(_SHEET_TAG.findall(uncompressed)) > _MAX_SHEETS:
        raise too_large()


def _is_xlsx(archive: bytes) -> bool:
    with ZipFile(BytesIO(archive)) as parts:
        return "[Content_Types].xml" in parts.namelist()


def _read_sheets(unread: Iterable[_UnreadSheet]) -> list[_Sheet]:
    sheets = []
    cells_seen = 0
    for sheet in unread:
        rows = []
        for number, cells in enumerate(sheet.lines, start=1):
            # One more for the row itself, which may have no cells.
            cells_seen += len(cells) + 1
            if cells_seen > _MAX_CELLS:
                raise too_large()
            row = Row(number, cells)
            if row.cells:
                rows.append(row)
        if rows:
            sheets.append(_Sheet(sheet.name, sheet.is_hidden, rows))
    return sheets


def _xlsx_sheets(data: bytes) -> Iterator[_UnreadSheet]:
    """Uses openpyxl, since calamine drops number formats: 007 would be read as 7."""
    # openpyxl gives either a cell's formula or its result, so the book is opened once for each.
    formula_book = load_workbook(BytesIO(data), read_only=True, data_only=False)
    result_book = load_workbook(BytesIO(data), read_only=True, data_only=True)
    for formulas, results in zip(formula_book.worksheets, result_book.worksheets, strict=True):
        is_hidden = results.sheet_state != "visible"
        yield _UnreadSheet(results.title, is_hidden, _xlsx_lines(formulas, results))


def _xlsx_lines(formulas: Any, results: Any) -> Iterator[list[Cell]]:
    # Some programs declare too small a size, and openpyxl would silently stop there.
    formulas.reset_dimensions()
    results.reset_dimensions()
    for formula_row, result_row in zip(formulas, results, strict=True):
        yield list(map(_xlsx_cell, formula_row, result_row))


def _xlsx_cell(formula: Any, result: Any) -> Cell:
    is_error = result.data_type == "e"
    if is_error:
        return lost(tr("the cell shows the error {error}.", error=quoted(str(result.value))))
    if result.value is not None:
        return as_typed(result.value, result.number_format)
    is_formula = formula.data_type == "f"
    gave_empty_text = result.data_type == "str"
    if is_formula and not gave_empty_text:
        return lost(tr("the cell holds a formula with no saved result."))
    return _EMPTY


def _xls_or_ods_sheets(data: bytes) -> Iterator[_UnreadSheet]:
    from lanplay.decks.readers.other_sheets import load

    for name, is_hidden, rows in load(data):
        yield _UnreadSheet(name, is_hidden, map(_unformatted_cells, rows))


def _unformatted_cells(values: list[object]) -> list[Cell]:
    return [as_typed(value, number_format="") for value in values]
