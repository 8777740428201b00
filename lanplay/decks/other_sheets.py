"""Loads ODS and XLS in a second process, since a file of 1 KB can make calamine take gigabytes."""

import pickle
import subprocess
import sys
from io import BytesIO
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

_MAX_BYTES = 512 * 1024 * 1024
_MAX_S = 10


def load(data: bytes) -> Any:
    """Each sheet's name, whether it is hidden, and its rows of values."""
    command = [sys.executable, "-P", __file__]
    child = subprocess.run(command, input=data, capture_output=True, timeout=_MAX_S, check=True)
    return pickle.loads(child.stdout)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_BYTES, _MAX_BYTES))
    book, sheets = CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read())), []
    for about in book.sheets_metadata:
        rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
        sheets.append((about.name, about.visible != SheetVisibleEnum.Visible, rows))
    pickle.dump(sheets, sys.stdout.buffer)
