"""The ways in which lanplay is told to stop, each as a signal that leaves time to clean up.

When its console is closed, Windows calls a handler in a new thread, and ends the process as soon as
that returns. Python's own handler returns at once, so no `finally` would run. Ours raises a signal,
and then holds Windows up until the command has finished.
"""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

STOP_SIGNALS: tuple[int, ...] = tuple(
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
)
# By the shell's custom, a signal's exit code is this plus its number.
EXIT_BY_SIGNAL = 128
# The console is closed, its user logs off, or the system shuts down.
_CLOSING_EVENTS = (2, 5, 6)
# Windows waits for 5 s.
_CLEAN_UP_S = 4.5


@contextlib.contextmanager
def time_to_clean_up() -> Iterator[None]:
    """Wraps a whole command, and does nothing but on Windows. Other systems send SIGHUP."""
    with contextlib.ExitStack() as stack:
        if sys.platform == "win32":
            import ctypes

            finished = threading.Event()
            handler_type = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)
            handler = handler_type(lambda event: _on_console_event(event, finished))
            set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
            set_handler(handler, True)
            stack.callback(set_handler, handler, False)
            # This comes first, since a handler can't be removed while it is running.
            stack.callback(finished.set)
        yield


def _on_console_event(event: int, finished: threading.Event) -> bool:
    """False leaves the event, such as Ctrl-C, to Python."""
    if event not in _CLOSING_EVENTS:
        return False
    # A game takes Ctrl-C for a question. A command that awaits no signal unwinds only for Ctrl-C.
    is_awaited = callable(signal.getsignal(signal.SIGTERM))
    if is_awaited:
        signal.raise_signal(signal.SIGTERM)
    else:
        signal.raise_signal(signal.SIGINT)
    finished.wait(_CLEAN_UP_S)
    return True
