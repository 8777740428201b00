"""Writing files that only their owner can read, and that a crash can't leave half-written.

A file is written under a random name, as a *draft*, flushed to the disk, and only then renamed.
A kill may leave the draft behind, and `drafts` sweeps those up at the next launch.
"""

import contextlib
import os
import shutil
import sys
import time
from pathlib import Path

from lanplay.scratch import patiently

# Without it, Windows would turn each newline byte into two.
_BINARY = getattr(os, "O_BINARY", 0)
# On Windows, 0o700 from an administrator's terminal would lock the player's usual account out.
# Any other mode inherits the permissions of the user's profile, which is private already.
_FOLDER_MODE = 0o777 if sys.platform == "win32" else 0o700
# The names of the files that are being written.
DRAFTS = "." + "[0-9a-f]" * 16 + ".tmp"
# Longer than the slowest download or packing goes without writing.
_ABANDONED_AFTER_S = 3600


def make_folder(path: Path) -> Path:
    # `parents=True` would give the folders above it the default mode.
    if path.parent != path and not path.parent.exists():
        make_folder(path.parent)
    path.mkdir(mode=_FOLDER_MODE, exist_ok=True)
    return path


def check_writable(folder: Path) -> None:
    """Raises OSError. On Windows, `tempfile` would retry a forbidden folder for hours."""
    draft = _draft_in(folder)
    os.close(open_private(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    discard(draft)


def is_writable(folder: Path) -> bool:
    try:
        check_writable(folder)
    except OSError:
        return False
    return True


def _draft_in(folder: Path) -> Path:
    return make_folder(folder) / f".{os.urandom(8).hex()}.tmp"


def unlocked_draft_in(folder: Path) -> Path:
    """A name for a large file or folder that is made under no lock, perhaps in a shared place."""
    discard_abandoned_drafts(folder)
    return folder / f".lanplay-{os.urandom(8).hex()}.tmp"


def discard_abandoned_drafts(folder: Path) -> None:
    """Deletes the old drafts of `unlocked_draft_in`. A young one may be another process's."""
    with contextlib.suppress(OSError):
        for draft in list(folder.glob(".lanplay-*.tmp")):
            if time.time() - draft.stat().st_mtime < _ABANDONED_AFTER_S:
                continue
            if draft.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
            else:
                discard(draft)


def open_private(path: Path | str, flags: int) -> int:
    return os.open(path, flags | _BINARY, 0o600)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Not every file system has the stronger call.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    flush = getattr(os, "fdatasync", os.fsync)
    flush(descriptor)


def sync_folder(path: Path) -> None:
    """Makes a new name durable. Windows can't open a folder, and logs its names itself."""
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    patiently(lambda: os.replace(source, target))


def remove(path: Path) -> None:
    """Raises OSError if it is still there."""
    patiently(lambda: path.unlink(missing_ok=True))


def discard(path: Path) -> None:
    """For a file of our own making, whose removal is never worth an error."""
    with contextlib.suppress(OSError):
        remove(path)


def free_name(path: Path, label: str) -> Path:
    """`NAME.label`, or if that is taken `NAME.label-2`, and so on."""
    free = path.with_name(f"{path.name}.{label}")
    number = 1
    while os.path.lexists(free):
        number += 1
        free = path.with_name(f"{path.name}.{label}-{number}")
    return free


def set_aside(path: Path, label: str) -> Path:
    """Gives it a free name, which works even on a full disk. Raises OSError."""
    aside = free_name(path, label)
    replace(path, aside)
    return aside


def write_whole(path: Path, data: bytes) -> None:
    draft = _draft_in(path.parent)
    try:
        with open(draft, "xb", opener=open_private) as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        replace(draft, path)
    finally:
        discard(draft)
    sync_folder(path.parent)
