"""Fetches wheels with pip, so that the user's settings for an index or a proxy hold."""

import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from lanplay.cli.bundle.pins import PYTHON, Wheel
from lanplay.cli.bundle.programs import fetch_with
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr

_START_S = 300


def download(wheels: Sequence[Wheel], folder: Path) -> None:
    """Downloads exactly these wheels, whatever system they are for."""
    target = ["--implementation", "cp", "--python-version", PYTHON]
    platforms = sorted({wheel.platform for wheel in wheels})
    target += [f"--platform={platform}" for platform in platforms]
    _pip(["download", "--dest", str(folder), *target], wheels, folder)


def install(wheels: Sequence[Wheel], folder: Path) -> None:
    """Installs the one wheel that suits this Python, into a folder of its own."""
    # The pip that we found may run on another Python than ours.
    target = ["--python-version", "{}.{}".format(*sys.version_info)]
    _pip(["install", "--target", str(folder), "--no-user", *target], wheels, folder)


def _pip(arguments: list[str], wheels: Sequence[Wheel], folder: Path) -> None:
    requirements = folder / "requirements.txt"
    requirements.write_text(_requirements(wheels), encoding="utf-8")
    exactly = ["--no-deps", "--only-binary=:all:", "--require-hashes", "-r", str(requirements)]
    quietly = ["--quiet", "--no-input", "--retries", "2", "--disable-pip-version-check"]
    fetch_with([*find_pip(), *arguments, *exactly, *quietly])


def _requirements(wheels: Sequence[Wheel]) -> str:
    """pip takes no file name, but it chooses only among the files whose hashes are given."""
    hashes = defaultdict(list)
    for wheel in wheels:
        hashes[f"{wheel.name}=={wheel.version}"].append(f"--hash=sha256:{wheel.sha256}")
    return "\n".join(" ".join([release, *allowed]) for release, allowed in hashes.items())


@cache
def find_pip() -> list[str]:
    for command in _pip_commands():
        try:
            subprocess.run(
                [*command, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_START_S,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            continue
        return command
    raise LanplayError(tr("Making packages needs pip or uv, and neither was found. Install one."))


def _pip_commands() -> Iterator[list[str]]:
    yield [sys.executable, "-m", "pip"]
    # uv's environments and our packages have no pip, but most Pythons carry a wheel of it, which
    # runs as it is.
    bundled = Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    from_the_system = Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled)
    for folder in (bundled, from_the_system):
        for wheel in folder.glob("pip-*.whl"):
            yield [sys.executable, str(wheel / "pip")]
    # Told which Python to use, uv won't download one of its own.
    through_uv = ["uv", "tool", "run", "--python", sys.executable, "--from", "pip", "python"]
    for name, *arguments in ([*through_uv, "-m", "pip"], ["pip3"], ["pip"]):
        if program := shutil.which(name):
            yield [program, *arguments]
