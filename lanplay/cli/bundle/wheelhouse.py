"""Works out which wheels each target needs, and gathers them in one folder."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import Tag
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from lanplay.cli.bundle.targets import Target, accepted_tags

# Puts wheels for these requirements into the folder, or returns False if one has none.
Fetch = Callable[[list[str], Target, Path], bool]


class NoWheel(Exception):
    """The message is the requirement that can't be met."""


@dataclass(frozen=True)
class Wheel:
    """One wheel file, and what its name and metadata say about it."""

    path: Path
    name: str
    version: Version
    tags: frozenset[Tag]
    pythons: SpecifierSet
    requires: tuple[Requirement, ...]

    @classmethod
    def read(cls, path: Path) -> "Wheel":
        name, version, _, tags = parse_wheel_filename(path.name)
        with zipfile.ZipFile(path) as archive:
            info = next(p for p in zipfile.Path(archive).iterdir() if p.suffix == ".dist-info")
            fields = metadata.PathDistribution(info).metadata
        pythons = SpecifierSet(",".join(fields.get_all("Requires-Python", [])))
        requires = tuple(map(Requirement, fields.get_all("Requires-Dist", [])))
        return cls(path, name, version, tags, pythons, requires)

    @property
    def is_compiled(self) -> bool:
        return all(tag.platform != "any" for tag in self.tags)

    def meets(self, need: Requirement, target: Target) -> bool:
        return (
            self.name == canonicalize_name(need.name)
            and need.specifier.contains(self.version, prereleases=True)
            and self.pythons.contains(target.markers["python_full_version"])
            and not self.tags.isdisjoint(accepted_tags(target))
        )

    def needs(self, target: Target, extras: set[str]) -> Iterator[Requirement]:
        environments = [target.markers | {"extra": extra} for extra in {"", *extras}]
        for need in self.requires:
            if need.marker is None or any(map(need.marker.evaluate, environments)):
                yield need


class Wheelhouse:
    """The wheels at hand, from which each target's set is chosen."""

    def __init__(self, folder: Path, fetch: Fetch) -> None:
        self._folder = folder
        self._fetch = fetch
        self._wheels: dict[Path, Wheel] = {}
        self._asked_for_portable: set[str] = set()
        self._take_stock()

    def gather(self, root: Wheel, target: Target) -> list[Wheel]:
        """The root and all that it needs on the target. Raises NoWheel."""
        chosen = {root.name: root}
        seen: set[Requirement] = set()
        wanted = list(root.needs(target, set()))
        while wanted:
            seen.update(wanted)
            self._fetch_together([need for need in wanted if not self._find(need, target)], target)
            further: list[Requirement] = []
            for need in wanted:
                wheel = chosen.get(canonicalize_name(need.name)) or self.get(need, target)
                if not wheel.meets(need, target):
                    raise NoWheel(f"{need.name}{need.specifier}")
                chosen[wheel.name] = wheel
                further += wheel.needs(target, need.extras)
            wanted = [need for need in further if need not in seen]
        return list(chosen.values())

    def get(self, need: Requirement, target: Target, *, newest: bool = False) -> Wheel:
        loose = f"{need.name}{need.specifier}"
        for request in dict.fromkeys([loose] if newest else [_pinned(need), loose]):
            if not self._find(need, target) and self._fetch([request], target, self._folder):
                self._take_stock()
        if wheel := self._find(need, target):
            self._fetch_portable(wheel, target)
            return self._find(need, target) or wheel
        raise NoWheel(loose)

    def _fetch_portable(self, wheel: Wheel, target: Target) -> None:
        """Some projects compile only for speed. One copy in plain Python then serves everyone."""
        if wheel.is_compiled and wheel.name not in self._asked_for_portable:
            self._asked_for_portable.add(wheel.name)
            anywhere = replace(target, system=replace(target.system, platforms=("any",)))
            if self._fetch([f"{wheel.name}=={wheel.version}"], anywhere, self._folder):
                self._take_stock()

    def _fetch_together(self, needs: list[Requirement], target: Target) -> None:
        """Only saves time, since pip is slow to start: `get` fetches whatever this leaves."""
        requests = {canonicalize_name(need.name): _pinned(need) for need in needs}
        if len(requests) > 1 and self._fetch(list(requests.values()), target, self._folder):
            self._take_stock()

    def _find(self, need: Requirement, target: Target) -> Wheel | None:
        fitting = (wheel for wheel in self._wheels.values() if wheel.meets(need, target))
        return min(fitting, key=lambda wheel: wheel.is_compiled, default=None)

    def _take_stock(self) -> None:
        for path in sorted(set(self._folder.glob("*.whl")) - self._wheels.keys()):
            self._wheels[path] = Wheel.read(path)


def _pinned(need: Requirement) -> str:
    """The version that runs on this machine, since that one is known to work with the game."""
    for installed in metadata.distributions(name=need.name):
        if need.specifier.contains(installed.version, prereleases=True):
            return f"{need.name}=={installed.version}"
    return f"{need.name}{need.specifier}"
