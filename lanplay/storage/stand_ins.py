"""The temporary folders that stand in for a data folder that can't be written.

Each one's name tells which data folder it stands in for, so that its games can be deleted later.
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path
from zlib import crc32

# `mkdtemp` ends each name with eight characters.
_RANDOM_PART = "[a-z0-9_]" * 8


def make_stand_in(home: Path) -> Path:
    """Raises OSError."""
    return Path(tempfile.mkdtemp(prefix=_prefix(home)))


def stand_ins_for(home: Path) -> list[Path]:
    return _own_folders(_prefix(home))


def unmarked_stand_ins() -> list[Path]:
    """The stand-ins of earlier releases, whose names don't tell which folder they were for."""
    return _own_folders("lanplay-")


def _prefix(home: Path) -> str:
    return f"lanplay-{crc32(os.fsencode(os.path.realpath(home))):08x}-"


def _own_folders(prefix: str) -> list[Path]:
    found: list[Path] = []
    with contextlib.suppress(OSError):
        found += filter(_is_own_folder, Path(tempfile.gettempdir()).glob(prefix + _RANDOM_PART))
    return sorted(found)


def _is_own_folder(path: Path) -> bool:
    """Except on Windows, other users can put anything among the temporary files."""
    if path.is_symlink() or not path.is_dir():
        return False
    if sys.platform == "win32":
        return True
    return path.stat().st_uid == os.getuid()
