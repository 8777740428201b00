"""The checks, in order: the offline bundle, a table of Windows and Linux players, and the suite."""

import argparse
import contextlib
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from lanplay.cli.bundle.command import make_bundle
from lanplay.errors import LanplayError
from tools.benchmark import BenchmarkError
from tools.benchmark.lan import Host, lan
from tools.wine import WineError, supplies
from tools.wine.windows import Windows, windows_path

_CHECKS = ("table", "suite")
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
    options, for_pytest = parser.parse_known_args()
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        parser.error("Wine runs Windows Python only on x86-64 Linux")
    # As after Ctrl-C, Wine is shut down on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="lanplay-wine-") as scratch:
            folder = (options.keep or Path(scratch)).resolve()
            _check(folder, [options.only] if options.only else list(_CHECKS), for_pytest)
    except (WineError, BenchmarkError, LanplayError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _check(folder: Path, checks: list[str], for_pytest: list[str]) -> None:
    began = time.monotonic()

    def report(done: str) -> None:
        print(f"[{time.monotonic() - began:4.0f} s] {done}", flush=True)

    folder.mkdir(parents=True, exist_ok=True)
    supplies.install_programs()
    supplies.install_python(folder / "python")
    python = folder / "python" / "python.exe"
    with lan(3) as (first, *others):
        windows = Windows(first, folder)
        with windows.switched_on():
            report(f"Wine is running, with Python {supplies.WINDOWS.version} for Windows.")
            if "table" in checks:
                guest = folder / "guest"
                shutil.rmtree(guest, ignore_errors=True)
                guest.mkdir()
                lanplay = _install_from_bundle(windows, python, guest)
                report("A bundle that was made on Linux has installed itself on Windows.")
                _play_mixed_table(windows, lanplay, others, guest)
                report("It found two Linux players by mDNS, and all three saw one fair game.")
            if "suite" in checks:
                _run_suite(windows, python, folder, for_pytest)
                report("The README's two commands have passed.")


def _install_from_bundle(windows: Windows, python: Path, guest: Path) -> Path:
    """Returns the installed program."""
    bundle, home = guest / "lanplay-offline.zip", guest / "Zoë's games"
    make_bundle(bundle, [supplies.WINDOWS.system], [supplies.WINDOWS.python])
    _finish(windows.start(python, windows_path(bundle), "--into", windows_path(home)), _STEP_S)
    return home / "Scripts" / "lanplay.exe"


def _play_mixed_table(windows: Windows, lanplay: Path, others: list[Host], guest: Path) -> None:
    """Nobody is given an address or an interface."""
    bot = ["bot", "--json", "--players", str(len(others) + 1), "--cards", "3"]
    inherited = {name: value for name, value in os.environ.items() if name != "LANPLAY_INTERFACE"}
    with contextlib.ExitStack() as running:
        players = [windows.start(lanplay, *bot, LANPLAY_HOME=windows_path(guest / "data"))]
        for host in others:
            player = subprocess.Popen(
                host.command([sys.executable, "-m", "lanplay", *bot]),
                env=inherited | {"LANPLAY_HOME": str(guest / host.address)},
                stdout=subprocess.PIPE,
                text=True,
            )
            running.enter_context(player)
            running.callback(player.kill)
            players.append(player)
        endings = [_ending(_finish(player, _STEP_S, echo=False)) for player in players]
    if len(set(endings)) != 1 or endings[0][0] != "fair":
        raise WineError(f"The players didn't all see one fair game: {endings}")


def _ending(printed: list[str]) -> tuple[str, str]:
    for event in map(json.loads, printed):
        if event["event"] == "over":
            return event["verdict"], event["fingerprint"]
    raise WineError("A player left before the game was over:\n" + "".join(printed))


def _run_suite(windows: Windows, python: Path, folder: Path, for_pytest: list[str]) -> None:
    clone, wheels = folder / "clone", folder / "wheels"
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
    try:
        failure = process.wait(limit_s) and f"exited with {process.returncode}"
    except subprocess.TimeoutExpired:
        failure = f"hasn't ended after {limit_s} s"
    reader.join(10)
    if failure:
        raise WineError(f"{'' if echo else ''.join(printed)}{process.args!r} {failure}.")
    return printed


if __name__ == "__main__":
    sys.exit(main())
