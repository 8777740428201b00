"""Writing files that only their owner can read, and that a crash can't leave half-written."""

import contextlib
import os
import sys
from pathlib import Path

# Without it, Windows would turn each newline byte into two.
_BINARY = getattr(os, "O_BINARY", 0)


def make_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def open_private(path: Path | str, flags: int) -> int:
    return os.open(path, flags | _BINARY, 0o600)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Not every file system has the stronger call.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    getattr(os, "fdatasync", os.fsync)(descriptor)


def sync_folder(path: Path) -> None:
    """Makes a new name durable. Windows can't open a folder, and logs its names itself."""
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_whole(path: Path, data: bytes) -> None:
    draft = make_folder(path.parent) / f".{os.urandom(8).hex()}.tmp"
    try:
        with open(draft, "xb", opener=open_private) as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        os.replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)


def read_at_most(path: Path, most_bytes: int) -> bytes:
    """One byte more than the limit, so that the caller can tell. A pipe or device is refused."""
    if path.exists() and not path.is_file():
        raise OSError(0, "it is not an ordinary file")
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, most_bytes) + 1)


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
