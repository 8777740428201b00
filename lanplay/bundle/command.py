"""Makes the bundle: gathers the wheels, and adds the installer and a page for the guest."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from packaging.requirements import Requirement

from lanplay.bundle.download import download, find_pip, unreachable
from lanplay.bundle.repack import REPACKED, repack
from lanplay.bundle.targets import TARGETS, Target
from lanplay.bundle.wheelhouse import NoWheel, Wheel, Wheelhouse
from lanplay.errors import LanplayError

DEFAULT_DESTINATION = "lanplay-offline.zip"

_GUIDE = """\
The guest needs only Python, installed beforehand, in one of these versions:
{systems}
That means a 64-bit Python, on macOS 11 or later, or on a Linux from 2019 or later (not Alpine).
The Python that comes with macOS is too old. No pip, python3-venv or admin rights are needed.

To install, open a terminal in the folder that holds {name}, and type:
  Linux, macOS:  python3 {argument}
  Windows:       py {argument}
"""


def run(destination: str | None) -> int:
    try:
        path = Path(os.path.abspath(os.path.expanduser(destination or DEFAULT_DESTINATION)))
        # A folder that is there already, such as a USB stick, is where the bundle should go.
        if path.is_dir() and not (path / "manifest.json").exists():
            path /= DEFAULT_DESTINATION
        if os.path.lexists(path):
            raise LanplayError(f"{path} already exists. Delete it, or give another name.")
        # Made beside its destination, so that a bad place fails early and none is left half made.
        with tempfile.TemporaryDirectory(prefix=".lanplay-", dir=path.parent) as scratch:
            made = Path(scratch, "bundle")
            guide = _fill(made, path.name, TARGETS)
            if path.suffix.lower() == ".zip":
                made = Path(shutil.make_archive(str(made), "zip", made))
            size = sum(file.stat().st_size for file in [made, *made.rglob("*")])
            made.rename(path)
    except OSError as error:
        raise LanplayError(
            f"The bundle can't be written to {destination or 'this folder'} ({error.strerror})."
            " Choose a folder that you can write to, with 100 MB free."
        ) from None
    print(f"\nMade {path} ({size / 1e6:.0f} MB). Bring it on a USB stick.\n\n{guide}", end="")
    return 0


def _fill(folder: Path, name: str, targets: Sequence[Target]) -> str:
    """Writes the whole bundle, and returns its page for the guest."""
    wheels = folder / "wheels"
    wheels.mkdir(parents=True)
    print("Packing this copy of lanplay, and fetching what it needs on each system.", flush=True)
    game = {own: Wheel.read(repack(own, wheels)) for own in REPACKED}["lanplay"]
    house = Wheelhouse(wheels, partial(download, find_pip()))
    try:
        # The guest's Python may have no pip and no way to get one, as on Debian and Ubuntu.
        pip = house.get(Requirement("pip"), min(targets, key=lambda target: target.python))
    except NoWheel:
        raise unreachable() from None
    served = _gather(house, game, targets)
    used = {pip.path, *(wheel.path for needed in served.values() for wheel in needed)}
    for spare in set(wheels.iterdir()) - used:
        spare.unlink()

    systems = _table(targets, served)
    manifest = {
        "game": game.path.name,
        "pip": pip.path.name,
        "pythons": list(dict.fromkeys(target.version for target in served)),
        "systems": systems,
        "sha256": {
            path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(used)
        },
    }
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    # Python runs a folder or a zip file that holds a __main__.py, so nothing needs unpacking.
    shutil.copyfile(Path(__file__).with_name("installer.py"), folder / "__main__.py")
    guide = _GUIDE.format(systems=systems, name=name, argument=f'"{name}"' if " " in name else name)
    page = f"lanplay {game.version}, to install with no internet.\n\n{guide}"
    page += "If you have unpacked it, give the name of the unpacked folder instead.\n"
    (folder / "README.txt").write_text(page, encoding="utf-8")
    return guide


def _gather(house: Wheelhouse, game: Wheel, targets: Sequence[Target]) -> dict[Target, list[Wheel]]:
    served = {}
    for number, target in enumerate(targets, start=1):
        step = f"[{number:>2}/{len(targets)}] {target.system.name}, Python {target.version}: "
        print(step, end="", flush=True)
        try:
            served[target] = house.gather(game, target)
            print(f"{len(served[target])} packages", flush=True)
        except NoWheel as missing:
            print(f"left out, as there is no wheel of {missing}", flush=True)
        except LanplayError:
            print("stopped", flush=True)
            raise
    if not served:
        raise LanplayError(
            "The package index lacks what lanplay needs for every system."
            " Check pip's settings with `pip config list`, and try again."
        )
    return served


def _table(targets: Sequence[Target], served: dict[Target, list[Wheel]]) -> str:
    lines = []
    for system in dict.fromkeys(target.system for target in targets):
        versions = ", ".join(target.version for target in served if target.system == system)
        lines.append(f"  {system.name:<24}{versions or 'not in this bundle'}")
    return "\n".join(lines)
