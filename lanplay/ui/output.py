"""Printing that survives a closed pipe, a full disk, and a terminal that lacks a character.

A command runs inside `guarded_output`, where `print` never raises. A character that the stream
can't encode becomes the nearest one in ASCII, and a write that fails is only noted. At a point of
its choosing, the command calls `check_output`, which raises if output was lost that somebody
wanted. A reader who has merely gone away, as `head` does, is no error.
"""

import codecs
import contextlib
import errno
import io
import os
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any, TextIO, cast

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause

_NEAREST = "lanplay-nearest"
_FEWEST_COLUMNS = 20
# What a write gives when the reader has gone: `head` has seen enough, or the window was closed.
_READER_GONE = {errno.EPIPE, errno.ECONNRESET}
if os.name == "nt":
    _READER_GONE.add(errno.EINVAL)
# Each character of ASCII, and those that it stands in for.
_STAND_INS = {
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
}
_LOOK_ALIKES = {char: stand_in for stand_in, chars in _STAND_INS.items() for char in chars}


def nearest_ascii(char: str) -> str:
    if char in _LOOK_ALIKES:
        return _LOOK_ALIKES[char]
    for part in unicodedata.normalize("NFKD", char):
        if part.isascii():
            return part
    return "?"


def _replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(map(nearest_ascii, lacking)), error.end


def in_c_locale() -> bool:
    """Whether the locale is C. Python writes UTF-8 even then, which the terminal may not read."""
    for_characters = os.environ.get("LC_CTYPE", "")
    if for_characters in ("C.UTF-8", "C.utf8"):
        # Python itself puts one of these in place of C.
        for_characters = ""
    named = os.environ.get("LC_ALL") or for_characters or os.environ.get("LANG")
    return sys.platform != "win32" and named in ("C", "POSIX")


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a standard stream is one. On Windows, `isatty` is true of NUL too."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        mode = ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return True


class _Outlet:
    """Stands in for a standard stream, and notes a failed write instead of raising.

    So no `print` can stop a command half way, or have its error taken for that of a file.
    """

    def __init__(self, stream: TextIO) -> None:
        self.failure: OSError | None = None
        self._stream = stream
        self._was_terminal = stream.isatty()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def check(self) -> None:
        self.flush()
        if self.failure is None:
            return
        reader_has_gone = self._was_terminal or self.failure.errno in _READER_GONE
        if not reader_has_gone:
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
    codecs.register_error(_NEAREST, _replace_with_ascii)
    with contextlib.ExitStack() as stack:
        if sys.stdout is not None:
            stack.enter_context(contextlib.redirect_stdout(_guarded(sys.stdout)))
        # With no stderr, `print` would send complaints to stdout.
        stderr = sys.stderr or io.StringIO()
        stack.enter_context(contextlib.redirect_stderr(_guarded(stderr)))
        yield


def _guarded(stream: TextIO) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=_encoding_for(stream), errors=_NEAREST)
    return cast(TextIO, _Outlet(stream))


def _encoding_for(stream: TextIO) -> str:
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        # Before 3.15, Python writes a legacy code page to a pipe, and Git Bash reads it as UTF-8.
        return "utf-8"
    if stream.isatty() and in_c_locale():
        return "ascii"
    return stream.encoding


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
    """Prints a line. Returns False once the output has failed, as when its reader has gone."""
    # One write, so that the lines of two threads can't mix.
    print(text + "\n", end="", flush=True)
    has_failed = isinstance(sys.stdout, _Outlet) and sys.stdout.failure is not None
    return not has_failed


def say_in_place(text: str) -> None:
    """Prints on one row, which the next call overwrites. With no text, it wipes that row."""
    # Not at the top, since JSON mode needs none of it, and would take a twentieth longer to start.
    import wcwidth

    columns = _columns()
    if text:
        row = wcwidth.clip(text, 0, columns)
    else:
        row = " " * columns
    print(row, end="\r", flush=True)


def say_in_rows(text: str) -> None:
    """Wraps at spaces. A terminal would break a word, and a screen reader would read the halves."""
    if is_terminal(sys.stdout):
        text = "\n".join(map(_wrapped, text.split("\n")))
    say(text)


def _wrapped(line: str) -> str:
    import wcwidth

    rows = wcwidth.wrap(
        line, _columns(), line_break="ascii", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(rows)


def _columns() -> int:
    """The usable width. Writing in the last column makes some terminals move to the next row."""
    return max(shutil.get_terminal_size().columns - 1, _FEWEST_COLUMNS)
