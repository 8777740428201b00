"""Standard input, without blocking trio.

It may be a terminal, a pipe, a file or the null device. trio can wait for some of those, on some
systems. The rest are read in a thread.
"""

import contextlib
import os
import stat
import sys
from collections.abc import Callable

import trio

# Its file descriptor.
STDIN = 0
MAX_LINE_BYTES = 64 * 1024


async def read_some() -> bytes:
    """Empty at the end of input."""
    if sys.stdin is None:
        # It was closed at the launch, and some file of ours may have its number by now.
        return b""
    try:
        # A file needs no waiting. On macOS, the wait for its end would never return.
        if sys.platform != "win32" and not _is_file():
            # Linux refuses to wait for /dev/null.
            with contextlib.suppress(PermissionError):
                await trio.lowlevel.wait_readable(STDIN)
                return os.read(STDIN, MAX_LINE_BYTES)
        # Unbuffered: a thread that is left holding the buffer's lock would abort Python's exit.
        with open(STDIN, "rb", buffering=0, closefd=False) as raw:
            return await trio.to_thread.run_sync(raw.read, MAX_LINE_BYTES, abandon_on_cancel=True)
    except OSError:
        return b""


def _is_file() -> bool:
    return stat.S_ISREG(os.fstat(STDIN).st_mode)


async def read_lines(take: Callable[[bytes | None], None]) -> None:
    """Gives each line to `take`, until the input ends. One that is too long is given as None."""
    pending = b""
    # Whether the start of the pending line has been dropped, to keep memory bounded.
    is_cut = False
    while chunk := await read_some():
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if is_cut or len(line) > MAX_LINE_BYTES:
                take(None)
            else:
                take(line)
            is_cut = False
        if len(pending) > MAX_LINE_BYTES:
            pending = b""
            is_cut = True
    if is_cut:
        take(None)
    elif pending:
        take(pending)
