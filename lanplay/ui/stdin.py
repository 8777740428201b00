"""Standard input, without blocking trio."""

import contextlib
import os
import stat
import sys
from collections.abc import Callable

import trio

MAX_LINE_BYTES = 64 * 1024


async def read_some() -> bytes:
    """Empty at the end of input."""
    if sys.stdin is None:
        # It was closed at the launch, and some file of ours may have its number by now.
        return b""
    try:
        # A file needs no waiting. On macOS, the wait for its end would never return.
        if sys.platform != "win32" and not stat.S_ISREG(os.fstat(0).st_mode):
            # Linux refuses to wait for /dev/null.
            with contextlib.suppress(PermissionError):
                await trio.lowlevel.wait_readable(0)
                return os.read(0, MAX_LINE_BYTES)
        # Unbuffered: a thread that is left holding the buffer's lock would abort Python's exit.
        with open(0, "rb", buffering=0, closefd=False) as raw:
            return await trio.to_thread.run_sync(raw.read, MAX_LINE_BYTES, abandon_on_cancel=True)
    except OSError:
        return b""


async def read_lines(take: Callable[[bytes | None], None]) -> None:
    """Until the end of input. A line that is too long is given as None."""
    pending, too_long = b"", False
    while chunk := await read_some():
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            take(None if too_long or len(line) > MAX_LINE_BYTES else line)
            too_long = False
        if len(pending) > MAX_LINE_BYTES:
            pending, too_long = b"", True
    if pending or too_long:
        take(None if too_long else pending)


class SurrogatePairs:
    """A Windows console sends an emoji as two key presses, each with half of it."""

    def __init__(self) -> None:
        self._first = ""

    def whole(self, key: str) -> str:
        """Empty until there is something printable."""
        first, self._first = self._first, ""
        if "\ud800" <= key < "\udc00":
            self._first = key
        elif first and "\udc00" <= key <= "\udfff":
            return (first + key).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return key if key.isprintable() else ""
