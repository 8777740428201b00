"""Plays with the Linux package on a sealed LAN, as a guest whose laptop has no Python."""

import contextlib
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from lanplay.i18n.language import codes
from lanplay.storage.packages import System
from lanplay.ui.export.guests_page import line_to_paste
from tools.benchmark.lan import Host, lan
from tools.bots import GAME_S, bot_arguments, check_one_fair_game, environment, event_in
from tools.packages import PackageError
from tools.packages.guest import LANPLAY, fetch, sharing, started, try_own_files

# All that the guest's laptop has, besides a shell.
_PROGRAMS = ("curl", "tar", "gzip", "dirname", "readlink", "timeout")
# Against a hang. It ends all that the command has started.
_GUARD = ("timeout", str(GAME_S))


class Guest:
    """A laptop on the LAN, whose owner works in a folder with an awkward name."""

    def __init__(self, host: Host, scratch: Path) -> None:
        self.host = host
        self.folder = scratch / "Zoë's games & 100% fun"
        self.launcher = self.folder / "lanplay" / "lanplay"
        programs = scratch / "bin"
        for folder in (self.folder, programs):
            folder.mkdir()
        for name in _PROGRAMS:
            program = shutil.which(name)
            if not program:
                raise PackageError(f"This needs `{name}`. Install it.")
            (programs / name).symlink_to(program)
        self.variables = {"PATH": str(programs), "HOME": str(self.folder)}
        # Left by a Python that has been removed.
        self.variables |= {"PYTHONHOME": "/gone", "PYTHONPATH": "/gone"}

    def shell(self, line: str) -> list[str]:
        script = f"exec 2>&1; cd {shlex.quote(str(self.folder))} && {line}"
        return self.host.command([*_GUARD, "/bin/sh", "-c", script])

    def run(self, arguments: Sequence[str]) -> list[str]:
        done = subprocess.run(
            self.host.command([self.launcher, *arguments]),
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=GAME_S,
        )
        if done.returncode:
            raise PackageError(f"The package failed at {arguments}:\n{done.stdout}{done.stderr}")
        return done.stdout.splitlines()


def spend_an_evening(
    system: System, packages: Path, scratch: Path, report: Callable[[str], None]
) -> Path:
    """Returns the guest's launcher. The package that the guest passes on is left in `scratch`."""
    with lan(2) as (host, other):
        guest = Guest(other, scratch)
        with sharing(host, [*LANPLAY, "share", packages], scratch / "sharer") as url:
            seconds = _fetch_and_play(host, guest, line_to_paste(system, url), scratch)
        report(f"A guest with no Python was at the table {seconds:.1f} s after pasting the line.")
        report("Both laptops saw one fair game.")
        try_own_files(guest.run, guest.folder / "my files")
        for code in codes():
            # A keepsake has lists, numbers and a date, so it needs that language's data of Babel's.
            guest.run(["--lang", code, "history", "export", "1", str(scratch / f"{code}.html")])
        report("The package read photos and spreadsheets, and exported in every language.")
        with sharing(other, [guest.launcher, "share"], scratch / "passer") as url:
            fetch(host, f"{url}/{system.file_name}", scratch / system.file_name)
    return guest.launcher


def _fetch_and_play(host: Host, guest: Guest, line: str, scratch: Path) -> float:
    """Returns the seconds from the start of the download until the guest sees the host."""
    bot = bot_arguments(2)
    with contextlib.ExitStack() as stack:
        hosts_bot = host.command([*_GUARD, *LANPLAY, *bot])
        waiting = stack.enter_context(started(hosts_bot, environment(scratch / "host")))
        assert waiting.stdout
        # The host is in the lobby before the guest begins.
        waiting.stdout.readline()
        began = time.monotonic()
        pasted = guest.shell(f"{line} {shlex.join(bot)}")
        arriving = stack.enter_context(started(pasted, guest.variables))
        assert arriving.stdout
        seconds = 0.0
        printed = []
        for event in arriving.stdout:
            printed.append(event)
            if not seconds and _shows_company(event):
                seconds = time.monotonic() - began
        # The guest's is judged first, as the host would wait for ever for one who failed.
        check_one_fair_game([printed])
        check_one_fair_game([printed, waiting.stdout.readlines()])
    return seconds


def _shows_company(line: str) -> bool:
    return len(event_in(line).get("players", ())) > 1
