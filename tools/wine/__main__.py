"""The checks, in order: a guest with the Windows package, at a table with Linux, and the suite."""

import argparse
import contextlib
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from lanplay.cli.bundle.command import make_package
from lanplay.cli.bundle.pins import PYTHON
from lanplay.errors import LanplayError
from lanplay.storage.packages import SYSTEMS
from tools.benchmark import BenchmarkError
from tools.benchmark.lan import Host, lan
from tools.bots import NoFairGame, bot_arguments, check_one_fair_game, environment
from tools.packages import PackageError
from tools.packages.guest import LANPLAY, fetch, sharing, started, try_own_files
from tools.wine import WineError, supplies
from tools.wine.windows import Windows, windows_path

_CHECKS = ("table", "suite")
[_SYSTEM] = [system for system in SYSTEMS if system.family == "windows"]
# Guards against a hang, and no measures of speed.
_STEP_S = 600
_SUITE_S = 3600


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.wine",
        description="Checks lanplay on Windows Python, under Wine, on a network of its own."
        " It needs x86-64 Linux and micromamba, and installs the rest, Wine with apt.",
        epilog="Any other argument goes to pytest.",
        allow_abbrev=False,
    )
    parser.add_argument("--only", choices=_CHECKS, help="run just this check")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work here, and reuse it")
    about = "what `lanplay bundle FOLDER` has made; default: make the one for Windows"
    parser.add_argument("--packages", type=Path, metavar="FOLDER", help=about)
    options, for_pytest = parser.parse_known_args()
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        parser.error("Wine runs Windows Python only on x86-64 Linux")
    # As after Ctrl-C, Wine is shut down on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="lanplay-wine-") as scratch:
            folder = (options.keep or Path(scratch)).resolve()
            checks = [check for check in _CHECKS if options.only in (None, check)]
            _check(folder, checks, options.packages, for_pytest)
    except (WineError, BenchmarkError, LanplayError, PackageError, NoFairGame) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _check(folder: Path, checks: list[str], packages: Path | None, for_pytest: list[str]) -> None:
    began = time.monotonic()

    def report(done: str) -> None:
        print(f"[{time.monotonic() - began:4.0f} s] {done}", flush=True)

    folder.mkdir(parents=True, exist_ok=True)
    supplies.install_programs()
    with lan(3) as (first, *others):
        windows = Windows(first, folder)
        with windows.switched_on():
            report("Wine is running.")
            if "table" in checks:
                if packages is None:
                    packages = make_package(_SYSTEM, folder, step=lambda: None).parent
                _spend_an_evening(windows, others, packages.resolve(), folder / "guest", report)
            if "suite" in checks:
                supplies.install_python(folder / "python")
                _run_suite(windows, folder / "python" / "python.exe", folder, for_pytest)
                report(f"The README's two commands have passed, with Python {PYTHON} for Windows.")


def _spend_an_evening(
    windows: Windows, others: list[Host], packages: Path, guest: Path, report: Callable[[str], None]
) -> None:
    shutil.rmtree(guest, ignore_errors=True)
    home = guest / "Zoë's games (2)"
    home.mkdir(parents=True)
    # Wine has neither curl.exe nor tar.exe, so Linux's tools fetch and unpack for that laptop.
    with sharing(others[0], [*LANPLAY, "share", packages], guest / "sharer") as url:
        fetch(windows.host, f"{url}/{_SYSTEM.file_name}", home / _SYSTEM.file_name)
    with zipfile.ZipFile(home / _SYSTEM.file_name) as archive:
        archive.extractall(home)
    supplies.fill_gaps_in_wine_8(home / "lanplay" / "python")
    report("The Windows laptop has fetched its package from a Linux one.")

    def start(launcher: str, arguments: Sequence[str]) -> subprocess.Popen[str]:
        variables = {"LANPLAY_HOME": windows_path(guest / "data"), "PYTHONHOME": "C:\\gone"}
        line = ["/c", f"lanplay\\{launcher}", *arguments]
        return windows.start(Path("cmd"), *line, cwd=home, **variables)

    def run(arguments: Sequence[str]) -> list[str]:
        return _finish(start(_SYSTEM.launcher, arguments), _STEP_S, echo=False)

    bot = bot_arguments(len(others) + 1)
    with contextlib.ExitStack() as running:
        players = [start(_SYSTEM.double_click, bot)]
        # A launcher that fails would wait for a key.
        assert players[0].stdin
        players[0].stdin.close()
        for host in others:
            player = started(host.command([*LANPLAY, *bot]), environment(guest / host.address))
            players.append(running.enter_context(player))
        outputs = [_finish(players[0], _STEP_S, echo=False)]
        check_one_fair_game(outputs)
        outputs += [_finish(player, _STEP_S, echo=False) for player in players[1:]]
    check_one_fair_game(outputs)
    report("It found two Linux players by mDNS, and all three saw one fair game.")
    try_own_files(run, guest / "my files", windows_path)
    report("It read photos and spreadsheets.")


def _run_suite(windows: Windows, python: Path, folder: Path, for_pytest: list[str]) -> None:
    clone = folder / "clone"
    wheels = folder / "wheels"
    supplies.copy_project(clone)
    supplies.fetch_wheels(wheels)
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": windows_path(wheels)}
    # Most of what is installed, such as mypy, is never imported there.
    offline["PIP_COMPILE"] = "no"
    test = windows.start(python, "run.py", "test", *for_pytest, cwd=clone, **offline)
    _finish(test, _SUITE_S)
    demo = windows.start(python, "run.py", "demo", "--cards", "2", cwd=clone, **offline)
    _finish(demo, _STEP_S, echo=False)


def _finish(process: subprocess.Popen[str], limit_s: int, echo: bool = True) -> list[str]:
    """Waits for it to succeed, and returns the lines that it printed."""
    printed: list[str] = []

    def read() -> None:
        for line in process.stdout or ():
            printed.append(line)
            if echo:
                print(line, end="", flush=True)

    # In a thread, since a stuck child of the process can keep the pipe open after it is killed.
    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    failure = ""
    try:
        if process.wait(limit_s) != 0:
            failure = f"exited with {process.returncode}"
    except subprocess.TimeoutExpired:
        failure = f"hasn't ended after {limit_s} s"
    reader.join(10)
    if not failure:
        return printed
    message = f"{process.args!r} {failure}."
    if not echo:
        message = "".join(printed) + message
    raise WineError(message)


if __name__ == "__main__":
    sys.exit(main())
