"""The very files from which each package is made. `python -m tools.pins` writes the list."""

import json
from dataclasses import dataclass
from pathlib import Path

from lanplay.storage.packages import System

PINS = Path(__file__).with_name("pins.json")
FORMAT = 1
PYTHON = "3.14"


@dataclass(frozen=True)
class Wheel:
    """A file on the Python package index, named NAME-VERSION-PYTHON-ABI-PLATFORMS.whl."""

    file: str
    sha256: str

    @property
    def name(self) -> str:
        name, *_ = self.file.split("-")
        return name

    @property
    def version(self) -> str:
        _, version, *_ = self.file.split("-")
        return version

    @property
    def platform(self) -> str:
        """The first of the platforms that its name lists."""
        *_, platforms = self.file.removesuffix(".whl").split("-")
        return platforms.split(".")[0]


@dataclass(frozen=True)
class CondaPackage:
    """A file of conda-forge's: Python itself, or a library that it loads."""

    # Its path within the channel: PLATFORM/NAME-VERSION-BUILD.conda. A name may have hyphens.
    file: str
    sha256: str

    @property
    def name(self) -> str:
        _, _, file_name = self.file.partition("/")
        name, _, _ = file_name.rsplit("-", 2)
        return name

    @property
    def version(self) -> str:
        _, version, _ = self.file.rsplit("-", 2)
        return version


Pin = Wheel | CondaPackage


def wheels_for(system: System) -> list[Wheel]:
    return [Wheel(*pin) for pin in _section(system.name, "wheels").items()]


def conda_packages_for(system: System) -> list[CondaPackage]:
    return [CondaPackage(*pin) for pin in _section(system.name, "conda").items()]


def builders_wheels() -> list[Wheel]:
    """py-rattler, for each kind of machine that may build. It goes into no package."""
    return [Wheel(*pin) for pin in _section("builder", "wheels").items()]


def _section(whose: str, kind: str) -> dict[str, str]:
    digests: dict[str, str] = json.loads(PINS.read_bytes())[whose][kind]
    return digests
