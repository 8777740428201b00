"""The data folder: where it is, the installation's key, and what the player has told us.

Trouble with the disk must not stop an evening. If the folder can't be written, `Home` moves to a
temporary one. If a write is refused, it is kept and tried again later. Either way the player gets
a notice, and `problem` says whether closing the window would cost them their seat.
"""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.files import check_writable, set_aside, write_whole
from lanplay.storage.paths import read_at_most
from lanplay.storage.small_file import Layout, SmallFile, turn_at_small_files
from lanplay.storage.stand_ins import make_stand_in

# Where the packages are, unless the player names another folder.
PACKAGES = "packages"

_KEY_FORMAT = 1
_KEY = re.compile(rf"\s*lanplay\s+key\s+{_KEY_FORMAT}\s+([0-9a-fA-F]{{64}})\s*")
_MAX_KEY_BYTES = 64 * 1024
_SETTINGS = Layout("settings.json")


def data_folder() -> Path:
    if chosen := os.environ.get("LANPLAY_HOME"):
        return Path(os.path.expanduser(chosen)).absolute()
    import platformdirs

    return platformdirs.user_data_path("lanplay", appauthor=False)


def _read_seed(path: Path) -> bytes | None:
    """None if the file holds no key. Raises OSError."""
    # An editor may have added a byte-order mark.
    text = read_at_most(path, _MAX_KEY_BYTES).decode("utf-8-sig", "replace")
    found = _KEY.fullmatch(text)
    if found is None:
        return None
    return bytes.fromhex(found[1])


def stored_seed() -> bytes | None:
    """The key, if there is one. It changes nothing, and so needs no lock."""
    try:
        return _read_seed(data_folder() / "key")
    except OSError:
        return None


def stored_settings() -> dict[str, object]:
    """It changes nothing, and leaves any notice to the next launch."""
    return SmallFile(data_folder(), _SETTINGS, notify=lambda _: None).peek()


class Home:
    """The data folder. Trouble with it becomes a notice, so that the evening can go on."""

    def __init__(self) -> None:
        # Those that nobody has been told yet.
        self.notices: list[str] = []
        self._listener: Callable[[str], None] = self.notices.append
        self._usual = data_folder()
        self.path = self._usual
        # For each file that the disk has refused, by its name: the way to try again.
        self._unsaved: dict[str, Callable[[], None]] = {}
        self._unsaved_settings: dict[str, object] = {}
        self._key_files: set[str] = set()
        self._refusal = OSError()
        self._why_moved = OSError()
        try:
            check_writable(self.path)
        except OSError as error:
            self._move(error)
        self._settings = SmallFile(self.path, _SETTINGS, self.notify)

    def notify(self, notice: str) -> None:
        self._listener(notice)

    def pass_notices_to(self, listener: Callable[[str], None]) -> None:
        """The listener gets the notices so far, and each later one as it comes."""
        self._listener = listener
        while self.notices:
            listener(self.notices.pop(0))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Two processes with one key could sign two messages for one place."""
        from lanplay.storage.lock import hold

        with hold(self.path):
            yield

    def seed(self) -> bytes:
        path = self.path / "key"
        try:
            seed = _read_seed(path)
        except FileNotFoundError:
            return self.new_seed()
        except OSError as error:
            raise LanplayError(
                tr("Can't read {path}: {cause}. Move it away.", path=str(path), cause=cause(error))
            ) from None
        if seed is not None:
            return seed
        with contextlib.suppress(OSError):
            set_aside(path, "unreadable")
        self.notify(tr("This laptop's key was unreadable, so it has a new one."))
        return self.new_seed()

    def new_seed(self) -> bytes:
        seed = os.urandom(32)
        self.save_keys("key", partial(self._write_key, seed))
        return seed

    def settings(self) -> dict[str, object]:
        if self.is_temporary:
            return stored_settings() | self._settings.read()
        return self._settings.read()

    def save_keys(self, name: str, write: Callable[[], None]) -> None:
        """For a file without which a seat is lost. While `write` raises OSError, it is retried."""
        self._key_files.add(name)
        self._save(name, write)

    def remember(self, **changes: object) -> None:
        known = self.settings() | self._unsaved_settings
        if any(known.get(name) != value for name, value in changes.items()):
            self._unsaved_settings |= changes
            self._save(_SETTINGS.name, self._write_settings)

    @property
    def is_temporary(self) -> bool:
        return self.path != self._usual

    @property
    def has_saved_key(self) -> bool:
        return self._key_files.isdisjoint(self._unsaved)

    @property
    def problem(self) -> str | None:
        """Why the next launch would come back to a game as a stranger, if it would."""
        if self.is_temporary:
            return tr(
                "Closing this window gives up your seat: {folder} can't be written "
                "({cause}). Set LANPLAY_HOME to a folder that you can write to.",
                folder=str(self._usual),
                cause=cause(self._why_moved),
            )
        if not self.has_saved_key:
            return tr(
                "Closing this window gives up your seat: your key can't be saved "
                "({cause}). Free some space, and this mends itself.",
                cause=cause(self._refusal),
            )
        return None

    def save_the_rest(self) -> None:
        """Tries again whatever the disk has refused."""
        for name, write in list(self._unsaved.items()):
            try:
                write()
                del self._unsaved[name]
            except OSError as error:
                self._refusal = error

    def _write_key(self, seed: bytes) -> None:
        """The key before it is set aside, since it may still hold a seat somewhere."""
        path = self.path / "key"
        # untranslated: the file's format
        text = f"lanplay key {_KEY_FORMAT}\n{seed.hex()}\n"
        with turn_at_small_files(self.path):
            if os.path.lexists(path):
                set_aside(path, "old")
            write_whole(path, text.encode())

    def _write_settings(self) -> None:
        self._settings.put(**self._unsaved_settings)
        self._unsaved_settings.clear()

    def _save(self, name: str, write: Callable[[], None]) -> None:
        was_told = name in self._unsaved
        self._unsaved[name] = write
        self.save_the_rest()
        if name in self._unsaved and not was_told:
            self.notify(
                tr(
                    "Can't save to {folder} ({cause}). Free some space.",
                    folder=str(self.path),
                    cause=cause(self._refusal),
                )
            )

    def _move(self, error: OSError) -> None:
        self._why_moved = error
        usual = str(self._usual)
        why = cause(error)
        advice = tr("Set LANPLAY_HOME to a folder that you can write to.")
        try:
            self.path = make_stand_in(self._usual)
        except OSError:
            problem = tr("Can't write to {folder} ({cause}).", folder=usual, cause=why)
            raise LanplayError(f"{problem} {advice}") from None
        moved = tr(
            "Can't write to {folder} ({cause}), so this run uses {other}.",
            folder=usual,
            cause=why,
            other=str(self.path),
        )
        self.notify(f"{moved} {advice}")
