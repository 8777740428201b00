"""Packages: lanplay with a Python of its own, in one archive for each system.

`lanplay bundle` makes them, and `packages_at_hand` finds those that can be handed to a guest. A
copy that runs from a package doesn't need the archive that it came in, which its owner has probably
deleted: it packs the files that its manifest lists again, which gives the same contents.
"""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.files import make_folder
from lanplay.storage.home import PACKAGES, data_folder
from lanplay.storage.package_contents import (
    MANIFEST,
    Manifest,
    digest,
    game_digest,
    read_manifest,
    write_package,
)

Family = Literal["linux", "macos", "windows"]

_DOUBLE_CLICK = {"linux": "Play.sh", "macos": "Play.command", "windows": "Play.cmd"}
_LAUNCHER = {"linux": "lanplay", "macos": "lanplay", "windows": "lanplay.cmd"}
_ARCHIVE_SUFFIX = {"linux": "tar.gz", "macos": "tar.gz", "windows": "zip"}


@dataclass(frozen=True)
class System:
    """What a guest's laptop runs. Its package unpacks to a folder `lanplay`."""

    family: Family
    processor: Literal["x86_64", "arm64"]
    # The same in every language.
    title: str

    @property
    def name(self) -> str:
        return f"{self.family}-{self.processor}"

    @property
    def file_name(self) -> str:
        return f"lanplay-{self.name}.{_ARCHIVE_SUFFIX[self.family]}"

    @property
    def launcher(self) -> str:
        """The file in that folder for a terminal, which takes all of lanplay's arguments."""
        return _LAUNCHER[self.family]

    @property
    def double_click(self) -> str:
        """The file in that folder for a file manager."""
        return _DOUBLE_CLICK[self.family]


# untranslated: names of products
SYSTEMS = (
    System("linux", "x86_64", "Linux (Intel, AMD)"),
    System("linux", "arm64", "Linux (Arm)"),
    System("macos", "arm64", "macOS (Apple silicon)"),
    System("macos", "x86_64", "macOS (Intel)"),
    # Windows on Arm runs this one too.
    System("windows", "x86_64", "Windows"),
)


@dataclass(frozen=True)
class Package:
    """An archive on this laptop."""

    system: System
    path: Path
    # It holds another lanplay than the one that is running, so the two may not share a table.
    is_outdated: bool = False


def default_folder() -> Path:
    return data_folder() / PACKAGES


def packages_at_hand(folder: Path | None = None) -> list[Package]:
    """Those in the folder, and the one that this copy runs from, in the order of `SYSTEMS`.

    The first call in a package may take some seconds, so keep it off the event loop. Raises
    LanplayError if that package is the only one, and can't be packed again.
    """
    found = {package.system: package for package in packages_in(folder or default_folder())}
    manifest = _own_manifest()
    for system in SYSTEMS:
        is_lacking = system not in found or found[system].is_outdated
        if is_lacking and manifest and manifest.system == system.name:
            try:
                found[system] = _own_package(system, manifest)
            except LanplayError:
                if not found:
                    raise
    return [found[system] for system in SYSTEMS if system in found]


def packages_in(folder: Path) -> list[Package]:
    packages = []
    for system in SYSTEMS:
        path = folder / system.file_name
        if _is_file(path):
            manifest = read_manifest(path)
            is_outdated = manifest is not None and manifest.game != game_digest()
            packages.append(Package(system, path, is_outdated))
    return packages


def _own_package(system: System, manifest: Manifest) -> Package:
    """The one that this copy runs from. It is packed once, into the default folder."""
    path = default_folder() / system.file_name
    if read_manifest(path) != manifest:
        try:
            make_folder(path.parent)
            write_package(path, manifest, partial(_unchanged_file, _own_root(), manifest))
        except OSError as error:
            raise LanplayError(
                tr(
                    "The package can't be written to {path} ({cause})."
                    " It needs a folder that you can write to, with 60 MB free.",
                    path=str(path),
                    cause=cause(error),
                )
            ) from None
    return Package(system, path)


def _own_root() -> Path:
    """In a package, Python's folder lies beside the manifest."""
    return Path(sys.prefix).parent


def _own_manifest() -> Manifest | None:
    try:
        return Manifest.decode((_own_root() / MANIFEST).read_bytes())
    except OSError:
        return None


def _unchanged_file(root: Path, manifest: Manifest, name: str) -> bytes:
    try:
        content = (root / name).read_bytes()
    except OSError:
        content = None
    if content is None or digest(content) != manifest.files[name]:
        raise LanplayError(
            tr(
                "This copy can't be passed on, as {path} is missing or has been changed."
                " Unpack its package again.",
                path=str(root / name),
            )
        )
    return content


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
