"""Locks between processes that share a data folder. The system frees one when its holder dies."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause

# A process that was just killed may hold on for a moment.
_PATIENCE_S = 0.5
_TURN_S = 2.0
# Often enough to slip in between two turns of a busy process.
_POLL_S = 0.002


class AlreadyRunning(LanplayError):
    """Another process is playing with this data folder's key."""


@contextlib.contextmanager
def hold(folder: Path, patience_s: float = _PATIENCE_S) -> Iterator[None]:
    """Makes this the only process that uses the folder's keys and journals."""
    lock = filelock.FileLock(folder / "lock", timeout=patience_s, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise AlreadyRunning(
            tr(
                "lanplay is already running on this laptop. Go back to its window. For a second "
                "player here, press g there to add a guest, or set LANPLAY_HOME to another folder."
            )
        ) from None
    except OSError as error:
        raise LanplayError(
            tr(
                "Can't lock {folder}: {cause}. Set LANPLAY_HOME to a folder on a local disk.",
                folder=str(folder),
                cause=cause(error),
            )
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def take_turns(path: Path) -> Iterator[None]:
    """For a moment's work. Raises OSError if the turn never comes."""
    lock = filelock.FileLock(path, timeout=_TURN_S, mode=0o600)
    try:
        turn = lock.acquire(poll_interval=_POLL_S)
    except filelock.Timeout:
        raise OSError(0, tr("another lanplay is using it"), str(path)) from None
    with turn:
        yield
