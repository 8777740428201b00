"""The checks, in order: what is in each package, a guest's evening, and a second build."""

import argparse
import platform
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from lanplay.cli.bundle.pins import Pin, conda_packages_for, wheels_for
from lanplay.storage.package_contents import TOP_FOLDER
from lanplay.storage.packages import SYSTEMS, System
from tools.benchmark import BenchmarkError
from tools.bots import GAME_S, NoFairGame
from tools.packages import PackageError
from tools.packages.binaries import binaries_in, loading_faults
from tools.packages.linux import spend_an_evening
from tools.packages.signatures import signature_faults

_MOST_MB = {"linux": 55, "macos": 35, "windows": 35}
# Leaves 120 of Windows' 260 characters to the folder that the guest chooses.
_LONGEST_PATH = 140
_THIS_PROCESSOR = {"x86_64": "x86_64", "aarch64": "arm64"}.get(platform.machine())


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.packages",
        description="Checks the five packages that `lanplay bundle FOLDER` has made from this"
        " source. It needs Linux, iproute2 and curl, and plays on a network of its own.",
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--contents-only", action="store_true", help="run none of them")
    options = parser.parse_args()
    began = time.monotonic()

    def report(done: str) -> None:
        print(f"[{time.monotonic() - began:4.0f} s] {done}", flush=True)

    folder = options.folder.resolve()
    try:
        for system in SYSTEMS:
            report(_check_contents(system, folder / system.file_name))
        if not options.contents_only:
            with tempfile.TemporaryDirectory(prefix="lanplay-packages-") as scratch:
                _check_as_a_guest(folder, Path(scratch), report)
    except (PackageError, NoFairGame, BenchmarkError, OSError, subprocess.SubprocessError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _check_as_a_guest(folder: Path, scratch: Path, report: Callable[[str], None]) -> None:
    [system] = [each for each in SYSTEMS if each.name == f"linux-{_THIS_PROCESSOR}"]
    launcher = spend_an_evening(system, folder, scratch, report)
    _check_same(folder / system.file_name, scratch / system.file_name)
    report("The guest passed on a package with the same contents.")
    [windows] = [each for each in SYSTEMS if each.family == "windows"]
    again = [str(launcher), "bundle", str(scratch), "--for", windows.name]
    subprocess.run(again, check=True, stdout=subprocess.DEVNULL, timeout=GAME_S)
    _check_same(folder / windows.file_name, scratch / windows.file_name)
    report("The guest's copy, with its own Python, built the same package for Windows.")


def _check_contents(system: System, path: Path) -> str:
    """Returns what was found."""
    files = _files_in(path)
    binaries = binaries_in(system, files)
    megabytes = path.stat().st_size / 1e6
    faults = [*loading_faults(system, files), *_name_faults(files), *_licence_faults(system, files)]
    if system.family == "macos":
        for name, content in binaries.items():
            faults += signature_faults(name, content)
    faults += _blind_spots(system, binaries)
    if megabytes > _MOST_MB[system.family]:
        faults.append(f"it has {megabytes:.0f} MB")
    if faults:
        raise PackageError("\n  ".join([f"{path.name}:", *faults]))
    return f"{path.name}: {megabytes:.0f} MB. Its {len(binaries)} binaries have all that they load."


def _blind_spots(system: System, binaries: dict[str, bytes]) -> Iterator[str]:
    """Does some harm on purpose, since a new format could make a check see nothing at all."""
    [name] = [name for name in binaries if "/_ssl." in name]
    content = binaries[name]
    if not any(loading_faults(system, {name: content})):
        yield "a missing library would go unnoticed"
    if system.name == "macos-arm64":
        changed = bytearray(content)
        changed[len(changed) // 4] ^= 1
        if not any(signature_faults(name, bytes(changed))):
            yield "a changed file would go unnoticed"


def _name_faults(files: dict[str, bytes]) -> Iterator[str]:
    seen = set()
    for name in files:
        if name.lower() in seen:
            yield f"{name} differs from another file only in case"
        seen.add(name.lower())
        if len(name) > _LONGEST_PATH:
            yield f"{name} is too long"


def _licence_faults(system: System, files: dict[str, bytes]) -> Iterator[str]:
    parts: list[Pin] = [*conda_packages_for(system), *wheels_for(system)]
    for part in parts:
        if not any(name.startswith(f"licences/{part.name}/") for name in files):
            yield f"{part.name} has no licence"
    if b"Source code:" not in files.get("licences/pillow_heif/LICENSES_bundled.txt", b""):
        yield "nothing says where the source of the HEIC decoder is"


def _files_in(path: Path) -> dict[str, bytes]:
    files = {}
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as zipped:
            files = {name: zipped.read(name) for name in zipped.namelist()}
    else:
        with tarfile.open(path) as tarred:
            for entry in tarred:
                if file := tarred.extractfile(entry):
                    files[entry.name] = file.read()
    return {name.removeprefix(f"{TOP_FOLDER}/"): content for name, content in files.items()}


def _check_same(one: Path, other: Path) -> None:
    first = _files_in(one)
    second = _files_in(other)
    different = [name for name in first | second if first.get(name) != second.get(name)]
    if different:
        raise PackageError(f"Two packages of {one.name} differ in: {', '.join(different)}")


if __name__ == "__main__":
    sys.exit(main())
