"""The script that `xls` runs in a second process. It imports nothing of lanplay's.

It finds the workbook in a scratch file, and overwrites that with the sheets, as plain values.
"""

import pickle
import sys
from pathlib import Path

import xlrd

# What a cell holds, and its number format, which is None for an error.
Value = tuple[object, str | None]
# Its number, its values by the places of their columns, and whether it is hidden.
Row = tuple[int, dict[int, Value], bool]
# Its name, whether it is hidden, its rows that aren't empty, and its hidden columns.
Sheet = tuple[str, bool, list[Row], list[int]]

_MAX_BYTES = 512 * 1024 * 1024


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_BYTES, _MAX_BYTES))


def _replace_with_its_sheets(file: Path) -> None:
    book = xlrd.open_workbook(
        file_contents=file.read_bytes(),
        formatting_info=True,
        ragged_rows=True,
        # Some programs let sectors overlap, and spreadsheets open their files all the same.
        ignore_workbook_corruption=True,
    )
    file.write_bytes(pickle.dumps([_sheet(book, sheet) for sheet in book.sheets()]))


def _sheet(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> Sheet:
    rows = []
    for index, cells in enumerate(sheet.get_rows()):
        values = {place: _value(book, cell) for place, cell in enumerate(cells) if cell.value != ""}
        is_hidden = index in sheet.rowinfo_map and bool(sheet.rowinfo_map[index].hidden)
        if values:
            rows.append((index + 1, values, is_hidden))
    hidden_columns = [place for place, column in sheet.colinfo_map.items() if column.hidden]
    return sheet.name, bool(sheet.visibility), rows, hidden_columns


def _value(book: xlrd.Book, cell: xlrd.sheet.Cell) -> Value:
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return cell.value, ""
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value), ""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(int(cell.value), "#"), None
    style = book.xf_list[cell.xf_index or 0]
    number_format = book.format_map[style.format_key].format_str or ""
    if cell.ctype != xlrd.XL_CELL_DATE:
        return cell.value, number_format
    try:
        moment = xlrd.xldate_as_datetime(float(cell.value), book.datemode)
    except OverflowError:
        return cell.value, number_format
    is_a_time_of_day = 0 <= float(cell.value) < 1
    if is_a_time_of_day:
        return moment.time(), number_format
    return moment, number_format


if __name__ == "__main__":
    _limit_memory()
    _replace_with_its_sheets(Path(sys.argv[1]))
