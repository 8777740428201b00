"""Reads a spreadsheet: XLSX, ODS or XLS. Import this late, since openpyxl is slow to load."""

import re
import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from openpyxl import load_workbook

from lanplay.decks.readers.cells import as_typed, lost
from lanplay.decks.readers.collector import BadFile, Cell, Collector, first_few, quoted
from lanplay.decks.readers.decoding import not_a_deck
from lanplay.decks.readers.table import Row, find_header, read_rows, too_large
from lanplay.i18n.sentences import tr

MAX_UNPACKED_BYTES = 32 * 1024 * 1024
_MAX_PARTS = 1_000
_MAX_SHEETS = 100
# Parsing costs time and memory by the tag, however few bytes each one takes.
_MAX_TAGS = 1_000_000
# Counts the empty cells and rows in between too, which cost nothing in the file.
_MAX_CELLS = 3_000_000
_OTHER_DOCUMENTS = {"word/": "Word", "Index": "Numbers/Pages"}
# A sheet's name, whether it is hidden, and its rows.
_Sheet = tuple[str, bool, Iterable[list[Cell]]]


def read_workbook(data: bytes, into: Collector) -> None:
    try:
        # openpyxl warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            data, parts = _unpack(data) if data.startswith(b"PK") else (data, [])
            reader = _xlsx_sheets if "[Content_Types].xml" in parts else _xls_or_ods_sheets
            sheets = list(_with_rows(reader(data)))
    except BadFile:
        raise
    except ImportError:
        raise not_a_deck(tr("this copy of lanplay can't read .xls or .ods.")) from None
    except Exception:  # On a damaged file, the libraries raise a dozen unrelated types.
        raise not_a_deck(tr("it is damaged, has a password, is huge or is no workbook.")) from None
    if sheets:
        name, _, rows = min(sheets, key=lambda sheet: (sheet[1], not find_header(sheet[2])))
        if rest := first_few([quoted(other) for other, _, _ in sheets if other != name]):
            into.note(tr("Read only the sheet {read}, not {rest}.", read=quoted(name), rest=rest))
        read_rows(rows, into)


def _unpack(data: bytes) -> tuple[bytes, list[str]]:
    """An uncompressed copy and its parts' names. A library would ignore a part's stated size."""
    with ZipFile(BytesIO(data)) as source, ZipFile(copy := BytesIO(), "w") as target:
        parts = source.infolist()
        if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise too_large()
        for part in parts:
            if kind := _OTHER_DOCUMENTS.get(part.filename[:5]):
                raise not_a_deck(tr("its format is {kind}.", kind=kind))
            if part.compress_type > ZIP_DEFLATED:  # Later methods ignore the bound on a read.
                raise BadZipFile
            target.writestr(part.filename, source.open(part).read(part.file_size))
    data = copy.getvalue()
    if data.count(b"<") > _MAX_TAGS or len(re.findall(rb"<(?:\w+:)?sheet\s", data)) > _MAX_SHEETS:
        raise too_large()
    return data, target.namelist()


def _with_rows(sheets: Iterable[_Sheet]) -> Iterator[tuple[str, bool, list[Row]]]:
    cells_seen = 0
    for name, is_hidden, lines in sheets:
        rows = []
        for number, cells in enumerate(lines, start=1):
            if (cells_seen := cells_seen + len(cells) + 1) > _MAX_CELLS:
                raise too_large()
            if (row := Row(number, cells)).cells:
                rows.append(row)
        if rows:
            yield name, is_hidden, rows


def _xlsx_sheets(data: bytes) -> Iterator[_Sheet]:
    """Not through calamine, which drops number formats: 007 would be read as 7."""
    # openpyxl gives either a cell's formula or its result, never both.
    books = (load_workbook(BytesIO(data), read_only=True, data_only=only) for only in (False, True))
    for formulas, results in zip(*(cast(Any, book.worksheets) for book in books), strict=True):
        # Some programs declare too small a size, and openpyxl would silently stop there.
        formulas.reset_dimensions()
        results.reset_dimensions()
        rows = (list(map(_cell, *pair)) for pair in zip(formulas, results, strict=True))
        yield results.title, results.sheet_state != "visible", rows


def _cell(formula: Any, result: Any) -> Cell:
    if result.data_type == "e":
        return lost(tr("the cell shows the error {error}.", error=quoted(str(result.value))))
    # A formula whose result is empty text has the type "str"; one never calculated hasn't.
    if result.value is None and formula.data_type == "f" and result.data_type != "str":
        return lost(tr("the cell holds a formula with no saved result."))
    return Cell() if result.value is None else as_typed(result.value, result.number_format)


def _xls_or_ods_sheets(data: bytes) -> Iterator[_Sheet]:
    from lanplay.decks.readers.other_sheets import load

    for name, is_hidden, rows in load(data):
        yield name, is_hidden, ([as_typed(value, "") for value in row] for row in rows)
