"""Reads the sheets of an ODS file, whose XML holds each cell's text as the sheet shows it.

No library for this format does that job. odfdo and python-calamine need compiled code, and give a
cell's value, 1.1 for "110%". odfpy gives only the elements, and leaves repeated rows, hidden sheets
and a cell's text to its caller. So defusedxml parses the file, and only rows with text are made.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from lanplay.decks.readers.cells import changed_beyond_repair, shows_an_error
from lanplay.decks.readers.collector import Cell
from lanplay.decks.readers.rows import too_large
from lanplay.decks.readers.sheets import EMPTY, Line, UnreadSheet

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_LIBREOFFICE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_MAX_COLUMNS = 16_384
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
# As in XLSX, only these forms are sure to be what was typed.
_TYPED_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
# In a column that is too narrow, or with too many digits.
_UNREADABLE_NUMBER = re.compile(r"#+|.*\dE[+-]?\d+")


def ods_sheets(archive: bytes) -> Iterator[UnreadSheet]:
    with ZipFile(BytesIO(archive)) as parts:
        content = fromstring(parts.read("content.xml"))
    (book,) = content.findall(f"{_OFFICE}body/{_OFFICE}spreadsheet")
    hiding_styles = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if style.find(f"*[@{_TABLE}display='false']") is not None
    }
    for sheet in book.findall(f"{_TABLE}table"):
        is_hidden = sheet.get(f"{_TABLE}style-name") in hiding_styles
        name = sheet.get(f"{_TABLE}name", "")
        yield UnreadSheet(name, is_hidden, _lines(sheet), _hidden_columns(sheet))


def _hidden_columns(sheet: Element) -> frozenset[int]:
    hidden: set[int] = set()
    place = 0
    for column in sheet.iter(f"{_TABLE}table-column"):
        end = min(place + _repeats(column, "columns"), _MAX_COLUMNS)
        if _is_hidden(column):
            hidden.update(range(place, end))
        place = end
    return frozenset(hidden)


def _lines(sheet: Element) -> Iterator[Line]:
    first = 1
    for row in sheet.iter(f"{_TABLE}table-row"):
        end = first + _repeats(row, "rows")
        if cells := _cells(row):
            for number in range(first, end):
                yield Line(number, cells, _is_hidden(row))
        first = end


def _cells(row: Element) -> list[Cell]:
    """Up to the last that isn't empty."""
    cells: list[Cell] = []
    gap = 0
    for element in row:
        repeats = _repeats(element, "columns")
        cell = _cell(element)
        if cell.is_empty:
            gap += repeats
            continue
        if len(cells) + gap + repeats > _MAX_COLUMNS:
            raise too_large()
        cells += [EMPTY] * gap + [cell] * repeats
        gap = 0
    return cells


def _cell(element: Element) -> Cell:
    if element.tag != f"{_TABLE}table-cell":
        # The other kind of cell is one that a merged cell covers.
        return EMPTY
    # A comment has paragraphs too, but they lie deeper.
    shown = "\n".join(map(_text, element.findall(f"{_TEXT}p")))
    if element.get(f"{_LIBREOFFICE}value-type") == "error":
        return shows_an_error(shown)
    kind = element.get(f"{_OFFICE}value-type", "string")
    if kind == "string":
        return Cell(shown or element.get(f"{_OFFICE}string-value", ""))
    if kind == "float" and not shown:
        return Cell(element.get(f"{_OFFICE}value", ""))
    is_a_new_date = kind in ("date", "time") and not _TYPED_DATE_OR_TIME.fullmatch(shown)
    if not shown or is_a_new_date or _UNREADABLE_NUMBER.fullmatch(shown):
        return changed_beyond_repair(shown or kind)
    return Cell(shown)


def _text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        if child.tag.startswith(_TEXT):
            pieces.append(_SPACES.get(child.tag) or _text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _repeats(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}-repeated", "1")))


def _is_hidden(row_or_column: Element) -> bool:
    """By hand, or by a filter."""
    return row_or_column.get(f"{_TABLE}visibility", "visible") != "visible"
