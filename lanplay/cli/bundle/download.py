"""Fetches wheels for other systems with pip, so that the user's index and proxy settings hold."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from lanplay.cli.bundle.targets import Target
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.text import harmless

_TIMEOUT_SECONDS = 900
# untranslated: pip's words
_NO_WHEEL = re.compile("No matching distribution|requires a different Python")
# Out of reach of an index, pip ends with the same words as for a missing wheel.
# untranslated: pip's words
_NO_CONNECTION = re.compile("Retrying|Could not fetch URL")


def find_pip() -> list[str]:
    for command in _pip_commands():
        try:
            if _run([*command, "--version"]).returncode == 0:
                return command
        except (OSError, subprocess.TimeoutExpired):
            continue
    raise LanplayError(tr("Making a bundle needs pip or uv, and neither was found. Install one."))


def download(pip: list[str], requirements: list[str], target: Target, folder: Path) -> bool:
    """Fetches just these, or returns False if the index lacks a wheel for one of them."""
    command = [*pip, "download", "--dest", str(folder), "--only-binary", ":all:"]
    # pip would choose dependencies by this machine's markers, whatever --platform says.
    command += ["--no-deps", "--no-input", "--retries", "2", "--disable-pip-version-check"]
    command += ["--implementation", "cp", "--python-version", target.version, "--abi", target.abi]
    command += [f"--platform={platform}" for platform in target.system.platforms]
    try:
        result = _run([*command, *requirements])
    except subprocess.TimeoutExpired:
        raise LanplayError(
            tr(
                "A download took too long. Making a bundle needs the internet:"
                " check the connection and try again."
            )
        ) from None
    if result.returncode == 0:
        return True
    if _NO_CONNECTION.search(result.stdout):
        raise unreachable()
    if _NO_WHEEL.search(result.stdout):
        return False
    last_line = harmless(result.stdout.strip().rpartition("\n")[2])
    raise LanplayError(tr("pip failed with: {error}\nFix that, and try again.", error=last_line))


def unreachable() -> LanplayError:
    return LanplayError(
        tr(
            "The package index can't be reached. Making a bundle needs the internet:"
            " check the connection and try again. If you use a mirror, set PIP_INDEX_URL."
        )
    )


def _pip_commands() -> Iterator[list[str]]:
    yield [sys.executable, "-m", "pip"]
    # uv's environments have no pip, but most Pythons carry a wheel of it, which runs as it is.
    bundled = Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    for folder in (bundled, Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled)):
        for wheel in folder.glob("pip-*.whl"):
            yield [sys.executable, str(wheel / "pip")]
    # Told which Python to use, uv won't download one of its own.
    through_uv = ["uv", "tool", "run", "--python", sys.executable, "--from", "pip", "python"]
    for name, *arguments in (["pip3"], ["pip"], [*through_uv, "-m", "pip"]):
        if program := shutil.which(name):
            yield [program, *arguments]


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=_TIMEOUT_SECONDS,
    )
