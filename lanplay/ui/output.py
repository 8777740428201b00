"""Printing that survives a closed pipe and a terminal that lacks a character."""

import codecs
import contextlib
import io
import os
import sys
import unicodedata

_NEAREST = "lanplay-nearest"
_LOOK_ALIKES = dict(
    zip("“”‘’–—…·✓●○▸◂─│╭╮╰╯█▀♪◆↑↓←→", "\"\"''--.-+*o><-|++++##~@^v<>", strict=True)
)


def nearest_ascii(char: str) -> str:
    plain = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _LOOK_ALIKES.get(char) or plain[:1] or "?"


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(nearest_ascii, error.object[error.start : error.end])), error.end


def prepare_output() -> None:
    codecs.register_error(_NEAREST, _replace)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_NEAREST)


def say(text: str) -> bool:
    """False once nobody is listening."""
    try:
        sys.stdout.write(text + "\n")
        sys.stdout.flush()
    except (OSError, ValueError):
        # Otherwise Python complains again, when it flushes at exit.
        with contextlib.suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True
