"""A Windows laptop: one Wine installation, all of whose processes are in one network namespace."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tools.benchmark.lan import Host
from tools.wine import WineError

_LEFT_OUT = (
    # .NET, the browser and the crash dialog would each wait for a click.
    "mscoree",
    "mshtml",
    "winedbg.exe",
    "winemenubuilder.exe",
    # The desktop would keep the pipes of whichever program happened to start it.
    "explorer.exe",
    # Python's `platform` module asks WMI if it is there, and Wine 8 crashes in it.
    "wbemprox",
)
_BOOT_S = 300


def windows_path(path: Path) -> str:
    """Wine shows all of Linux's files as drive Z."""
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    """Starts Windows programs. They inherit none of this machine's settings, and no `CI`."""

    def __init__(self, host: Host, folder: Path) -> None:
        self.host = host
        self._folder = folder
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ",".join(_LEFT_OUT) + "=",
        }

    @contextlib.contextmanager
    def switched_on(self) -> Iterator[None]:
        """Wine's server opens every socket for its programs, so it too starts in the namespace."""
        (self._folder / "prefix").mkdir(exist_ok=True)
        try:
            self._control("wineserver", "--persistent")
            self._control("wine", "winecfg", "-v", "win10")
            yield
        finally:
            # This ends the programs of our own installation, and no other's.
            self._control("wineserver", "--kill")

    def start(
        self, program: Path, *arguments: str, cwd: Path | None = None, **variables: str
    ) -> subprocess.Popen[str]:
        """On pipes, since under Wine Python can't start with a Linux file as its output."""
        return subprocess.Popen(
            self.host.command(["wine", program, *arguments]),
            cwd=cwd or self._folder,
            env=self._environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def _control(self, *argv: str) -> None:
        # Not a pipe, which Wine's services would keep open for as long as they run.
        log = self._folder / "wine.log"
        with log.open("w") as output:
            failed = subprocess.call(
                self.host.command(argv),
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=_BOOT_S,
            )
        if failed:
            raise WineError(f"`{' '.join(argv)}` failed:\n{log.read_text()}")
