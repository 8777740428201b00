"""The log for bug reports. It never holds a pick, a secret or a key's private half."""

import contextlib
import logging
import os
from pathlib import Path
from typing import TextIO

from lanplay.storage.files import open_private
from lanplay.text import harmless

MAX_LOG_BYTES = 1024 * 1024
MAX_ENTRY_CHARS = 16 * 1024
# untranslated: the file's format
_HEADER = "lanplay log 1\n"


class _PrivateLog(logging.Handler):
    """Keeps this file and the one before it. A log that can't be written is no reason to stop."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.setFormatter(logging.Formatter("%(asctime)s %(process)d %(name)s: %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        first, *rest = self._entry(record).split("\n")
        # Only a line of ours starts at the margin, whatever a name holds.
        text = "\n    ".join(map(harmless, (first, *rest))) + "\n"
        # Opened for each line: bots share the folder, and Windows can't rename an open file.
        with contextlib.suppress(OSError):
            with self._open() as file:
                if file.tell() == 0:
                    text = _HEADER + text
                # It is full already only if the last renaming failed.
                if file.tell() <= MAX_LOG_BYTES:
                    file.write(text)
                full = file.tell() > MAX_LOG_BYTES
            if full:
                os.replace(self._path, _older(self._path))

    # untranslated: for the log
    def _entry(self, record: logging.LogRecord) -> str:
        try:
            text = self.format(record)
        except (TypeError, ValueError):
            text = f"{record.name}: a line that doesn't fit its format: {record.msg}"
        if len(text) <= MAX_ENTRY_CHARS:
            return text
        # A traceback says the most at its end.
        half = MAX_ENTRY_CHARS // 2
        return f"{text[:half]} … {text[-half:]}"

    def _open(self) -> TextIO:
        return open(self._path, "a", encoding="utf-8", opener=open_private)


def log_path(home: Path) -> Path:
    return home / "lanplay.log"


def log_files(home: Path) -> list[Path]:
    return [log_path(home), _older(log_path(home))]


def _older(log: Path) -> Path:
    return log.with_suffix(".old.log")


def start_log(home: Path) -> None:
    # On the root logger, so that no library's warning falls through to the player's screen.
    logging.basicConfig(handlers=[_PrivateLog(log_path(home))], level=logging.WARNING, force=True)
    logging.getLogger("lanplay").setLevel(logging.INFO)
    logging.captureWarnings(True)
