"""The data folder: where it is, the installation's key, and what the player has told us."""

import contextlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.storage.files import cause, make_folder, read_at_most, write_whole

_KEY = re.compile(rb"lanplay key (\d+)\r?\n([0-9a-f]{64})\s*")
_KEY_FORMAT = _SETTINGS_FORMAT = 1
_MAX_SMALL_FILE_BYTES = 64 * 1024


def data_folder() -> Path:
    if chosen := os.environ.get("LANPLAY_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("lanplay", appauthor=False)


class Home:
    def __init__(self) -> None:
        self.notices: list[str] = []
        self.path = self._usual = data_folder()
        try:
            tempfile.TemporaryFile(dir=make_folder(self.path)).close()
        except OSError as error:
            self._move(error)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Two processes with one key could sign two messages for one place."""
        from lanplay.storage.lock import hold

        with hold(self.path):
            yield

    def seed(self) -> bytes:
        path = self.path / "key"
        try:
            found = _KEY.fullmatch(read_at_most(path, _MAX_SMALL_FILE_BYTES))
        except FileNotFoundError:
            return self.new_seed()
        except OSError as error:
            raise LanplayError(f"Can't read {path}: {cause(error)}. Move it away.") from None
        if found and int(found[1]) == _KEY_FORMAT:
            return bytes.fromhex(found[2].decode())
        with contextlib.suppress(OSError):
            os.replace(path, path.with_name("key.unreadable"))
        self.notices.append("This laptop's key was unreadable, so it has a new one.")
        return self.new_seed()

    def new_seed(self) -> bytes:
        seed = os.urandom(32)
        self._write("key", f"lanplay key {_KEY_FORMAT}\n{seed.hex()}\n")
        return seed

    def settings(self) -> dict[str, object]:
        """A damaged file only means that the name is asked again."""
        for folder in (self.path, self._usual):
            with contextlib.suppress(OSError, ValueError, RecursionError):
                found = json.loads(read_at_most(folder / "settings.json", _MAX_SMALL_FILE_BYTES))
                if isinstance(found, dict):
                    return found
        return {}

    def remember(self, **changes: object) -> None:
        known = self.settings()
        if any(known.get(name) != value for name, value in changes.items()):
            self._write("settings.json", json.dumps({"format": _SETTINGS_FORMAT} | known | changes))

    def _write(self, name: str, text: str) -> None:
        try:
            write_whole(self.path / name, text.encode())
        except OSError as error:
            self.notices.append(f"Can't save to {self.path} ({cause(error)}). Free some space.")

    def _move(self, error: OSError) -> None:
        problem = f"Can't write to {self.path} ({cause(error)})"
        advice = "Set LANPLAY_HOME to a folder that you can write to."
        try:
            self.path = Path(tempfile.mkdtemp(prefix="lanplay-"))
        except OSError:
            raise LanplayError(f"{problem}. {advice}") from None
        self.notices.append(f"{problem}, so this run uses {self.path}. {advice}")
