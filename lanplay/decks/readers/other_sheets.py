"""Loads ODS and XLS in a second process, since a file of 1 KB can make calamine take gigabytes.

That process runs this very file as a script, with limits on its time and memory. It finds the
workbook in a scratch file, and overwrites that with the sheets. It imports nothing of lanplay's.
"""

import os
import pickle
import sys
from pathlib import Path
from subprocess import DEVNULL, check_call
from tempfile import TemporaryDirectory

from python_calamine import CalamineWorkbook, SheetVisibleEnum

_MAX_BYTES = 512 * 1024 * 1024
_MAX_S = 10


def load(data: bytes) -> list[tuple[str, bool, list[list[object]]]]:
    """Each sheet's name, whether it is hidden, and its rows of values."""
    # No pipes: on Windows, a child that is killed as it starts can hold them open for ever.
    with TemporaryDirectory() as folder:
        file = Path(folder, "sheets")
        file.write_bytes(data)
        command = [sys.executable, "-P", __file__, str(file)]
        check_call(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, timeout=_MAX_S)
        return list(pickle.loads(file.read_bytes()))


def _limit_memory() -> None:
    # With no memory left, calamine would hang while it prints a backtrace.
    os.environ["RUST_BACKTRACE"] = "0"
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_BYTES, _MAX_BYTES))


def _replace_with_its_sheets(file: Path) -> None:
    book = CalamineWorkbook.from_path(str(file))
    sheets = []
    for about in book.sheets_metadata:
        is_hidden = about.visible != SheetVisibleEnum.Visible
        rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
        sheets.append((about.name, is_hidden, rows))
    file.write_bytes(pickle.dumps(sheets))


if __name__ == "__main__":
    _limit_memory()
    _replace_with_its_sheets(Path(sys.argv[1]))
