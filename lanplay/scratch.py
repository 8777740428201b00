"""Files that live for a moment, on a system where a virus scanner may be holding them.

Windows can't replace or remove an open file, and scanners open each new one for a while.
`tempfile.TemporaryDirectory` then raises, or leaves its files behind for good.
"""

import atexit
import contextlib
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

_PAUSES_S: tuple[float, ...] = ()
if sys.platform == "win32":
    _PAUSES_S = (0.01, 0.03, 0.1, 0.3)
_Result = TypeVar("_Result")


def patiently(act: Callable[[], _Result]) -> _Result:
    """Gives a scanner a moment to let go of the file that `act` needs."""
    for pause_s in _PAUSES_S:
        with contextlib.suppress(PermissionError):
            return act()
        time.sleep(pause_s)
    return act()


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder. If it can't be removed afterwards, it is when the process ends."""
    folder = Path(tempfile.mkdtemp(prefix="lanplay-scratch-"))
    try:
        yield folder
    finally:
        try:
            patiently(lambda: shutil.rmtree(folder))
        except OSError:
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
