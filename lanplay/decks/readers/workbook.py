"""Reads a spreadsheet: XLSX, ODS or XLS. Only the library for its own format is imported.

A small workbook can unpack to gigabytes, or declare a billion empty cells. So its archive is
unpacked here, within limits, before a library sees it, and the cells are counted as they come.
Of all its sheets, one is chosen, and its rows are read like those of any other table.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from lanplay.decks.readers.collector import BadFile, Collector, first_few, not_a_deck, quoted
from lanplay.decks.readers.decider import Decider
from lanplay.decks.readers.headers import find_header
from lanplay.decks.readers.rows import MAX_ROWS, Grid, Row, too_large
from lanplay.decks.readers.sheets import UnreadSheet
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


@dataclass(frozen=True)
class _Sheet:
    """A sheet with its rows that aren't empty."""

    name: str
    is_hidden: bool
    grid: Grid


def parse_workbook(data: bytes, decider: Decider, into: Collector) -> Grid:
    sheets = _load(data)
    if not sheets:
        return Grid([])
    chosen = _choose_sheet(sheets, decider)
    others = [quoted(sheet.name) for sheet in sheets if sheet.name != chosen.name]
    if others:
        read = quoted(chosen.name)
        into.note(tr("Read only the sheet {read}, not {rest}.", read=read, rest=first_few(others)))
    return chosen.grid


def _choose_sheet(sheets: list[_Sheet], decider: Decider) -> _Sheet:
    numbered = dict(enumerate(sheets, start=1))
    visible = {number: sheet for number, sheet in numbered.items() if not sheet.is_hidden}
    number = decider.decide(
        "sheet",
        _best_sheet(visible or numbered),
        likely=list(visible),
        possible=numbered,
        labels={number: quoted(sheet.name) for number, sheet in numbered.items()},
    )
    return numbered[number]


def _best_sheet(sheets: dict[int, _Sheet]) -> int:
    """The first that has a header, or else the first that is more than a cover sheet."""
    for number, sheet in sheets.items():
        if find_header(sheet.grid.rows):
            return number
    most_rows = max(len(sheet.grid.rows) for sheet in sheets.values())
    return next(number for number, sheet in sheets.items() if len(sheet.grid.rows) > most_rows / 2)


def _load(data: bytes) -> list[_Sheet]:
    """The sheets that aren't empty."""
    try:
        # openpyxl warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            return _read_sheets(_open(data))
    except BadFile:
        raise
    except ImportError as error:
        cause = tr("this copy of lanplay lacks {library}, which reads it.", library=str(error.name))
        raise BadFile(cause, advice=tr("Save it as .csv or plain text.")) from None
    except Exception:  # On a damaged file, the libraries raise a dozen unrelated types.
        raise not_a_deck(tr("it is damaged, has a password, is huge or is no workbook.")) from None


def _open(data: bytes) -> Iterator[UnreadSheet]:
    is_archive = data.startswith(b"PK")
    if not is_archive:
        from lanplay.decks.readers.xls import xls_sheets

        return xls_sheets(data)
    archive = _uncompressed(data)
    _check_tags(archive)
    if _is_xlsx(archive):
        from lanplay.decks.readers.xlsx import xlsx_sheets

        return xlsx_sheets(archive)
    from lanplay.decks.readers.ods import ods_sheets

    return ods_sheets(archive)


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


def _read_sheets(unread: Iterable[UnreadSheet]) -> list[_Sheet]:
    sheets = []
    cells_seen = 0
    chars_seen = 0
    for sheet in unread:
        rows: list[Row] = []
        for line in sheet.lines:
            # One more for the row itself, which may have no cells.
            cells_seen += len(line.cells) + 1
            # A file may hold a long text once, and show it in every cell.
            chars_seen += sum(len(cell.text) for cell in line.cells)
            if cells_seen > _MAX_CELLS or chars_seen > MAX_UNPACKED_BYTES or len(rows) > MAX_ROWS:
                raise too_large()
            row = Row(*line)
            if row.cells:
                rows.append(row)
        if rows:
            sheets.append(_Sheet(sheet.name, sheet.is_hidden, Grid(rows, sheet.hidden_columns)))
    return sheets
