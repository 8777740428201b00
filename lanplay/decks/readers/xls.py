"""Reads the sheets of an XLS file, in a second process with limits on its time and memory.

The sectors of a small damaged file can form a ring, which xlrd would follow for ever.
"""

import pickle
import sys
from collections.abc import Iterator
from subprocess import DEVNULL, check_call

from lanplay.decks.readers import xls_process
from lanplay.decks.readers.cells import as_typed, shows_an_error
from lanplay.decks.readers.sheets import EMPTY, Line, UnreadSheet
from lanplay.scratch import scratch_folder

_MAX_S = 10


def xls_sheets(data: bytes) -> Iterator[UnreadSheet]:
    for name, is_hidden, rows, hidden_columns in _load(data):
        yield UnreadSheet(name, is_hidden, map(_line, rows), frozenset(hidden_columns))


def _load(data: bytes) -> list[xls_process.Sheet]:
    # No pipes: on Windows, a child that is killed as it starts can hold them open for ever.
    with scratch_folder() as folder:
        file = folder / "sheets"
        file.write_bytes(data)
        command = [sys.executable, "-P", xls_process.__file__, str(file)]
        check_call(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, timeout=_MAX_S)
        return list(pickle.loads(file.read_bytes()))


def _line(row: xls_process.Row) -> Line:
    number, values, is_hidden = row
    cells = [EMPTY] * (max(values) + 1)
    for place, (value, number_format) in values.items():
        if number_format is None:
            cells[place] = shows_an_error(str(value))
        else:
            cells[place] = as_typed(value, number_format)
    return Line(number, cells, is_hidden)
