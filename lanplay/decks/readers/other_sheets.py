"""Loads ODS and XLS in a second process, since a file of 1 KB can make calamine take gigabytes."""

import pickle
import sys
from pathlib import Path
from subprocess import DEVNULL, check_call
from tempfile import TemporaryDirectory
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

_MAX_BYTES = 512 * 1024 * 1024
_MAX_S = 10


def load(data: bytes) -> Any:
    """Each sheet's name, whether it is hidden, and its rows of values."""
    # No pipes: on Windows, a child that is killed as it starts can hold them open for ever.
    with TemporaryDirectory() as folder:
        (file := Path(folder, "sheets")).write_bytes(data)
        command = [sys.executable, "-P", __file__, str(file)]
        check_call(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, timeout=_MAX_S)
        return pickle.loads(file.read_bytes())


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_BYTES, _MAX_BYTES))
    book, sheets = CalamineWorkbook.from_path(sys.argv[1]), []
    for about in book.sheets_metadata:
        rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
        sheets.append((about.name, about.visible != SheetVisibleEnum.Visible, rows))
    Path(sys.argv[1]).write_bytes(pickle.dumps(sheets))
