"""Printing that survives a closed pipe, a full disk, and a terminal that lacks a character."""

import codecs
import contextlib
import errno
import io
import os
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any, TextIO, cast

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause

_NEAREST = "lanplay-nearest"
_FEWEST_COLUMNS = 20
# What a write gives when the reader has gone: `head` has seen enough, or the window was closed.
_READER_GONE = {errno.EPIPE, errno.ECONNRESET, errno.EINVAL if os.name == "nt" else errno.EPIPE}
_LOOK_ALIKES = {
    char: stand_in
    for stand_in, chars in {
        '"': "“”„«»",
        "'": "‘’",
        "-": "–—─",
        ".": "…·░",
        "+": "√╭╮╰╯┬┤├",
        "*": "●■",
        "x": "×",
        "@": "♦",
        ">": "►→",
        "<": "◄←",
        "^": "↑",
        "v": "↓",
        "|": "│",
        "#": "█▀▄",
        "~": "♪",
        "s": "ß",
        "o": "○œ",
        "O": "Œ",
        "!": "¡",
    }.items()
    for char in chars
}


def nearest_ascii(char: str) -> str:
    plain = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _LOOK_ALIKES.get(char) or plain[:1] or "?"


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(nearest_ascii, error.object[error.start : error.end])), error.end


def in_c_locale() -> bool:
    """There Python writes UTF-8 all the same, though the terminal may not read it."""
    own = os.environ.get("LC_CTYPE", "")
    # Python itself puts one of these in place of C.
    own = "" if own in ("C.UTF-8", "C.utf8") else own
    named = os.environ.get("LC_ALL") or own or os.environ.get("LANG")
    return sys.platform != "win32" and named in ("C", "POSIX")


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a standard stream is one. On Windows, `isatty` is true of NUL too."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return True


class _Outlet:
    """Stands in for a standard stream, and notes a failed write instead of raising.

    So no `print` can stop a command half way, or have its error taken for that of a file.
    """

    def __init__(self, stream: TextIO) -> None:
        self.failure: OSError | None = None
        self._stream, self._was_terminal = stream, stream.isatty()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def check(self) -> None:
        self.flush()
        if self.failure and not self._was_terminal and self.failure.errno not in _READER_GONE:
            raise _lost(tr("The output can't be written ({cause}).", cause=cause(self.failure)))

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.failure = self.failure or error
            # Otherwise Python complains again, when it flushes at exit.
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextlib.contextmanager
def guarded_output() -> Iterator[None]:
    """Inside, printing never raises. `check_output` tells whether anything was lost."""
    codecs.register_error(_NEAREST, _replace)
    with contextlib.ExitStack() as stack:
        if sys.stdout is not None:
            stack.enter_context(contextlib.redirect_stdout(_guarded(sys.stdout)))
        # With no stderr, `print` would send complaints to stdout.
        stack.enter_context(contextlib.redirect_stderr(_guarded(sys.stderr or io.StringIO())))
        yield


def _guarded(stream: TextIO) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=_encoding_for(stream), errors=_NEAREST)
    return cast(TextIO, _Outlet(stream))


def _encoding_for(stream: TextIO) -> str:
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        # Before 3.15, Python writes a legacy code page to a pipe, and Git Bash reads it as UTF-8.
        return "utf-8"
    return "ascii" if stream.isatty() and in_c_locale() else stream.encoding


def check_output() -> None:
    """Raises LanplayError if output was lost, unless it is only that its reader has gone."""
    if sys.stdout is None:
        raise _lost(tr("The output is closed."))
    if isinstance(sys.stdout, _Outlet):
        sys.stdout.check()


def _lost(what: str) -> LanplayError:
    # Translators: "it" is the output.
    advice = tr("Send it to a terminal, a pipe, or a file on a disk with free space.")
    return LanplayError(f"{what} {advice}")


def say(text: str) -> bool:
    """False once nobody is listening."""
    # One write, so that the lines of two threads can't mix.
    print(text + "\n", end="", flush=True)
    return not (isinstance(sys.stdout, _Outlet) and sys.stdout.failure)


def say_in_place(text: str) -> None:
    """On one row, which the next call overwrites. With no text, it wipes that row."""
    columns = max(shutil.get_terminal_size().columns - 1, _FEWEST_COLUMNS)
    print(text[:columns] or " " * columns, end="\r", flush=True)


def say_in_rows(text: str) -> None:
    """A terminal would break a long line in mid-word, and a screen reader would read the halves."""
    if is_terminal(sys.stdout):
        columns = max(shutil.get_terminal_size().columns - 1, _FEWEST_COLUMNS)
        rows = textwrap.TextWrapper(columns, break_long_words=False, break_on_hyphens=False)
        text = "\n".join(map(rows.fill, text.split("\n")))
    say(text)
