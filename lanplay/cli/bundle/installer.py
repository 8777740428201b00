"""Installs lanplay from the bundle around this file, with no network.

This runs on the guest's laptop as the bundle's __main__.py. So it imports nothing of lanplay's,
and keeps to what a Python that is too old can still parse, in order to tell the guest so.
"""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
import zlib
from pathlib import Path
from typing import Any

# Marks a folder as made by this installer, and so as safe to replace.
_MARK = "lanplay-bundle.txt"
_DAMAGED = "This copy of the bundle is damaged or incomplete. Copy all of it again."


class Refusal(Exception):
    """Names the cause and the next step."""


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if os.name == "nt" and isinstance(stream, io.TextIOWrapper):
            # In a pipe, as in Git Bash, the legacy code page may lack the guest's own name.
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = argparse.ArgumentParser(description="Installs lanplay, with no internet.")
    parser.add_argument("--into", default="~/lanplay-app", help="where (default: %(default)s)")
    home = Path(os.path.abspath(os.path.expanduser(parser.parse_args().into)))
    try:
        install(Path(__file__).parent, home)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except OSError as error:
        print(f"Installing failed: {error}. Choose another folder with --into.", file=sys.stderr)
    except KeyboardInterrupt:
        print("Stopped. Run the same command to start again.", file=sys.stderr)
    else:
        print(f"Installed. To remove it, delete {home}. To play, type:\n\n  {_launcher(home)}\n")
        return 0
    return 2


def install(bundle: Path, home: Path) -> None:
    try:
        manifest = json.loads(_read(bundle, "manifest.json"))
    except ValueError:
        raise Refusal(_DAMAGED) from None
    version = "{}.{}".format(*sys.version_info)
    if version not in manifest["pythons"]:
        raise Refusal(
            f"This is Python {version}. Run this with one of these:\n{manifest['systems']}"
        )
    if home.exists() and not (home / _MARK).exists() and any(home.iterdir()):
        raise Refusal(f"{home} holds other files. Choose another folder with --into.")
    with tempfile.TemporaryDirectory() as scratch:
        wheels = Path(scratch)
        print("Checking the bundle...", flush=True)
        for name, digest in manifest["sha256"].items():
            content = _read(bundle, f"wheels/{name}")
            if hashlib.sha256(content).hexdigest() != digest:
                raise Refusal(_DAMAGED)
            (wheels / name).write_bytes(content)
        # A rehearsal, so that a bundle that doesn't fit leaves an earlier install alone.
        if error := _pip(sys.executable, wheels, manifest, "download", "--dest", scratch):
            raise Refusal(
                f"The bundle doesn't fit this laptop ({error}).\n"
                f"It needs a 64-bit Python, in one of these versions:\n{manifest['systems']}"
            )
        print(f"Installing into {home}...", flush=True)
        _make_environment(home)
        if error := _pip(str(_program(home, "python")), wheels, manifest, "install"):
            raise Refusal(f"Installing failed ({error}). Check for free space, and try again.")


def _make_environment(home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True)
    (home / _MARK).write_text("Delete this folder to remove lanplay.\n")
    # Only what an earlier install made: the guest may keep a deck in this folder too.
    for part in ("bin", "lib", "Scripts", "Lib"):
        shutil.rmtree(home / part, ignore_errors=True)
    try:
        # Without pip this doesn't need ensurepip, which Debian and Ubuntu leave out.
        venv.create(home, symlinks=os.name != "nt", with_pip=False)
    except ValueError as problem:
        raise Refusal(f"{problem} Choose another folder with --into.") from None


def _read(bundle: Path, name: str) -> bytes:
    try:
        if bundle.is_dir():
            return (bundle / name).read_bytes()
        with zipfile.ZipFile(bundle) as archive:
            return archive.read(name)
    except (OSError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise Refusal(_DAMAGED) from None


def _pip(python: str, wheels: Path, manifest: dict[str, Any], *arguments: str) -> str | None:
    """Runs the bundle's own pip, deaf to this laptop's settings. Returns its error, if any."""
    command = [python, "-I", str(wheels / manifest["pip"] / "pip"), *arguments, "--no-index"]
    command += ["--find-links", wheels.as_uri(), "--no-cache-dir", "--disable-pip-version-check"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    result = subprocess.run(
        [*command, str(wheels / manifest["game"])],
        env={**environment, "PIP_CONFIG_FILE": os.devnull},
        capture_output=True,
        errors="replace",
    )
    if result.returncode == 0:
        return None
    return result.stderr.strip().rpartition("\n")[2] or "pip gave no reason"


def _program(home: Path, name: str) -> Path:
    return home / "Scripts" / f"{name}.exe" if os.name == "nt" else home / "bin" / name


def _launcher(home: Path) -> str:
    """The shortest command that starts the game. Links it onto the PATH where that is usual."""
    program = _program(home, "lanplay")
    if os.name == "nt":
        quoted = f'"{program}"   (in PowerShell, with & and a space in front)'
        return quoted if " " in str(program) else str(program)
    link = Path.home() / ".local" / "bin" / "lanplay"
    if str(link.parent) in os.get_exec_path():
        try:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(program)
        except OSError:
            pass  # Linked by an earlier run, or another copy has the name and keeps it.
        if os.path.realpath(link) == os.path.realpath(program):
            return "lanplay"
    return shlex.quote(str(program))


if __name__ == "__main__":
    sys.exit(main())
