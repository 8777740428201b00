"""Guards for any path that a player can name or replace: decks, transcripts, the data folder."""

import os
from pathlib import Path

from lanplay.i18n.sentences import tr


class NotAFile(OSError):
    """The path is a folder, a pipe or a device."""


def is_possible(name: str) -> bool:
    """False for the names on which opening a file would fail with more than an OSError."""
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeError:
        return False


def read_at_most(path: Path, most_bytes: int) -> bytes:
    """Reads up to a byte past the limit, so the caller can tell a long file. Raises OSError."""
    # Asked before opening, because opening a pipe or a device can wait forever.
    if path.exists() and not path.is_file():
        raise NotAFile(0, tr("it is a folder, a pipe or a device"))
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, most_bytes) + 1)
