"""The systems that a bundle serves, and what each one accepts."""

import sys
from dataclasses import dataclass
from functools import cache

from packaging import tags
from packaging.specifiers import SpecifierSet

Python = tuple[int, int]

# Only a bound on the search, for the day when no dependency is compiled for one version of Python.
_PYTHONS_AHEAD = 10


@dataclass(frozen=True)
class System:
    """An operating system and processor that a guest may bring."""

    name: str
    sys_platform: str
    machine: str
    # In order of preference.
    platforms: tuple[str, ...]


@dataclass(frozen=True)
class Target:
    """A system with one version of Python."""

    system: System
    python: Python

    @property
    def version(self) -> str:
        return "{}.{}".format(*self.python)

    @property
    def abi(self) -> str:
        return "cp{}{}".format(*self.python)

    @property
    def markers(self) -> dict[str, str]:
        """Every marker, since one that is left out would take this machine's value."""
        platform = self.system.sys_platform
        return {
            "implementation_name": "cpython",
            "implementation_version": f"{self.version}.0",
            "os_name": "nt" if platform == "win32" else "posix",
            "platform_machine": self.system.machine,
            "platform_python_implementation": "CPython",
            "platform_release": "0",
            "platform_system": "Windows" if platform == "win32" else platform.title(),
            "platform_version": "0",
            "python_full_version": f"{self.version}.0",
            "python_version": self.version,
            "sys_platform": platform,
        }


@cache
def accepted_tags(target: Target) -> frozenset[tags.Tag]:
    platforms = target.system.platforms
    native = tags.cpython_tags(target.python, [target.abi], platforms)
    return frozenset([*native, *tags.compatible_tags(target.python, target.abi, platforms)])


def possible_pythons(allowed: SpecifierSet) -> list[Python]:
    """Oldest first, and far beyond this one: the package index shows which of them exist."""
    major, newest = sys.version_info.major, sys.version_info.minor + _PYTHONS_AHEAD
    return [(major, minor) for minor in range(newest + 1) if f"{major}.{minor}.0" in allowed]


def _linux(name: str, machine: str) -> System:
    # Oldest first: a wheel for an old C library runs on every newer one.
    baselines = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
    return System(name, "linux", machine, tuple(f"{base}_{machine}" for base in baselines))


def _macos(name: str, machine: str) -> System:
    return System(name, "darwin", machine, tuple(tags.mac_platforms((11, 0), machine)))


# untranslated: names of products
SYSTEMS = (
    _linux("Linux, Intel/AMD", "x86_64"),
    _linux("Linux, Arm", "aarch64"),
    _macos("macOS, Apple silicon", "arm64"),
    _macos("macOS, Intel", "x86_64"),
    System("Windows, Intel/AMD", "win32", "AMD64", ("win_amd64",)),
    System("Windows, Arm", "win32", "ARM64", ("win_arm64",)),
)
