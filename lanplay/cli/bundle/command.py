"""Makes the bundle: gathers the wheels, and adds the installer and a page for the guest."""

import contextlib
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from packaging.requirements import Requirement

from lanplay.cli.bundle.download import download, find_pip, unreachable
from lanplay.cli.bundle.repack import REPACKED, repack
from lanplay.cli.bundle.targets import SYSTEMS, Python, System, Target, possible_pythons
from lanplay.cli.bundle.wheelhouse import NoWheel, Wheel, Wheelhouse
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.i18n.system_errors import cause

DEFAULT_DESTINATION = "lanplay-offline.zip"


def run(destination: str | None) -> int:
    try:
        path = Path(os.path.abspath(os.path.expanduser(destination or DEFAULT_DESTINATION)))
        # A folder that is there already, such as a USB stick, is where the bundle should go.
        if path.is_dir() and not (path / "manifest.json").exists():
            path /= DEFAULT_DESTINATION
        if os.path.lexists(path):
            raise LanplayError(
                tr("{path} already exists. Delete it, or give another name.", path=str(path))
            )
        guide = make_bundle(path, SYSTEMS)
        size = sum(file.stat().st_size for file in [path, *path.rglob("*")])
    except OSError as error:
        raise LanplayError(
            tr(
                "The bundle can't be written to {path} ({cause})."
                " Choose a folder that you can write to, with 100 MB free.",
                path=destination or DEFAULT_DESTINATION,
                cause=cause(error),
            )
        ) from None
    made = tr(
        "Made {path} ({size} MB). Bring it on a USB stick.", path=str(path), size=round(size / 1e6)
    )
    print(f"\n{made}\n\n{guide}", end="")
    return 0


def make_bundle(path: Path, systems: Sequence[System], pythons: Sequence[Python] = ()) -> str:
    """Returns its page for the guest. By default it serves every Python that has wheels."""
    with _scratch_beside(path) as scratch:
        made = scratch / "bundle"
        guide = _fill(made, path.name, systems, pythons)
        if path.suffix.lower() == ".zip":
            made = Path(shutil.make_archive(str(made), "zip", made))
        made.rename(path)
    return guide


@contextlib.contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """There, a bad place fails early, and no bundle is left half made.

    On Windows, `tempfile` would retry a forbidden folder for hours. Its folders are also private
    to their maker, and a bundle moved out of one would stay so, even on a guest's laptop.
    """
    scratch = path.with_name(f".lanplay-{os.urandom(8).hex()}")
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _fill(folder: Path, name: str, systems: Sequence[System], pythons: Sequence[Python]) -> str:
    """Writes the whole bundle, and returns its page for the guest."""
    wheels = folder / "wheels"
    wheels.mkdir(parents=True)
    print(
        tr("Packing this copy of lanplay, and fetching what it needs on each system."), flush=True
    )
    game = {own: Wheel.read(repack(own, wheels)) for own in REPACKED}["lanplay"]
    pythons = pythons or possible_pythons(game.pythons)
    house = Wheelhouse(wheels, partial(download, find_pip()))
    try:
        # The guest's Python may have no pip and no way to get one, as on Debian and Ubuntu.
        # The one installed here may be older than the guest's Python, and not run on it.
        pip = house.get(Requirement("pip"), Target(systems[0], pythons[0]), newest=True)
    except NoWheel:
        raise unreachable() from None
    served = _gather(house, game, systems, pythons)
    used = {pip.path, *(wheel.path for needed in served.values() for wheel in needed)}
    for spare in set(wheels.iterdir()) - used:
        spare.unlink()

    # untranslated: the installer, which speaks only English, shows it
    table = _table(systems, served, "not in this bundle")
    manifest = {
        "game": game.path.name,
        "pip": pip.path.name,
        "pythons": list(dict.fromkeys(target.version for target in served)),
        "systems": table,
        "sha256": {
            path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(used)
        },
    }
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    # Python runs a folder or a zip file that holds a __main__.py, so nothing needs unpacking.
    shutil.copyfile(Path(__file__).with_name("installer.py"), folder / "__main__.py")
    guide = _guide(name, _table(systems, served, tr("not in this bundle")))
    title = tr("lanplay {version}, to install with no internet.", version=str(game.version))
    unpacked = tr("If you have unpacked it, give the name of the unpacked folder instead.")
    (folder / "README.txt").write_text(f"{title}\n\n{guide}{unpacked}\n", encoding="utf-8")
    return guide


def _guide(name: str, table: str) -> str:
    argument = f'"{name}"' if " " in name else name
    # untranslated: commands of the shell
    commands = f"  Linux, macOS:  python3 {argument}\n  Windows:       py {argument}\n"
    lines = (
        tr("The guest needs only Python, installed beforehand, in one of these versions:"),
        table,
        tr(
            "That means a 64-bit Python, on macOS 11 or later, or on a Linux from 2019 or later"
            " (not Alpine)."
        ),
        tr(
            "The Python that comes with macOS is too old. No pip, python3-venv or admin rights"
            " are needed."
        ),
        "",
        tr("To install, open a terminal in the folder that holds {name}, and type:", name=name),
        commands,
    )
    return "\n".join(lines)


def _gather(
    house: Wheelhouse, game: Wheel, systems: Sequence[System], pythons: Sequence[Python]
) -> dict[Target, list[Wheel]]:
    """Goes up through the Pythons, until one is too new to have wheels for any system."""
    served: dict[Target, list[Wheel]] = {}
    for python in pythons:
        targets = [Target(system, python) for system in systems]
        found = {target: needed for target in targets if (needed := _serve(house, game, target))}
        if not found and python > sys.version_info[:2]:
            break
        served |= found
    if not served:
        raise LanplayError(
            tr(
                "The package index lacks what lanplay needs for every system."
                " Check pip's settings with `pip config list`, and try again."
            )
        )
    return served


def _serve(house: Wheelhouse, game: Wheel, target: Target) -> list[Wheel]:
    """All that the target needs, or nothing if a wheel is missing."""
    label = tr("Python {version} on {system}", version=target.version, system=target.system.name)
    print(f"{label}: ", end="", flush=True)
    try:
        needed = house.gather(game, target)
    except NoWheel as missing:
        print(tr("left out, as there is no wheel of {package}", package=str(missing)), flush=True)
        return []
    except LanplayError:
        print(tr("stopped"), flush=True)
        raise
    print(tr_plural("{n} package", "{n} packages", len(needed)), flush=True)
    return needed


def _table(systems: Sequence[System], served: dict[Target, list[Wheel]], missing: str) -> str:
    lines = []
    for system in systems:
        versions = ", ".join(target.version for target in served if target.system == system)
        lines.append(f"  {system.name:<24}{versions or missing}")
    return "\n".join(lines)
