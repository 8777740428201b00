"""Sweeping up the drafts that a kill during a save leaves behind. One may hold a whole game."""

import contextlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.storage.archive import Archive
from lanplay.storage.files import DRAFTS, discard, discard_abandoned_drafts
from lanplay.storage.home import PACKAGES
from lanplay.storage.small_file import turn_at_small_files


def sweep_drafts(home: Path) -> None:
    """A draft is dead if we can take the lock under which it would be written."""
    archive = Archive(home)
    _sweep(home, DRAFTS, lambda: turn_at_small_files(home))
    _sweep(archive.folder, DRAFTS, archive.turn)
    _sweep(home / "journals", f"**/{DRAFTS}", lambda: _no_game_running(home))
    discard_abandoned_drafts(home / PACKAGES)


def _sweep(folder: Path, pattern: str, lock: Callable[[], AbstractContextManager[None]]) -> None:
    with contextlib.suppress(OSError, LanplayError):
        if drafts := list(folder.glob(pattern)):
            with lock():
                for draft in drafts:
                    discard(draft)


def _no_game_running(home: Path) -> AbstractContextManager[None]:
    # Slow to import, and mostly not needed.
    from lanplay.storage.lock import hold

    return hold(home, patience_s=0)
