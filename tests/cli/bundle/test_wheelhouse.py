import shutil

import pytest
from packaging.markers import default_environment
from packaging.requirements import Requirement
from packaging.version import Version

from lanplay.cli.bundle.targets import SYSTEMS, Target
from lanplay.cli.bundle.wheelhouse import NoWheel, Wheel, Wheelhouse


def target(sys_platform, machine, python):
    (system,) = (s for s in SYSTEMS if (s.sys_platform, s.machine) == (sys_platform, machine))
    return Target(system, python)


LINUX = target("linux", "x86_64", (3, 11))
INTEL_MAC = target("darwin", "x86_64", (3, 13))
WINDOWS = target("win32", "AMD64", (3, 14))


@pytest.fixture
def index(tmp_path):
    (tmp_path / "index").mkdir()
    return tmp_path / "index"


@pytest.fixture
def gather(tmp_path, index, make_wheel):
    def fetch(requests, target, folder):
        # Like pip, it takes the newest, and a compiled wheel if there is one.
        offered = sorted(map(Wheel.read, index.iterdir()), key=lambda w: (w.version, w.is_compiled))
        fitting = [[w for w in offered if w.meets(Requirement(r), target)] for r in requests]
        if all(fitting):
            for *_, newest in fitting:
                shutil.copy(newest.path, folder)
        return all(fitting)

    def gather(target, *requires):
        root = make_wheel(tmp_path, "game", fields=[f"Requires-Dist: {r}" for r in requires])
        wheels = house.gather(Wheel.read(root), target)
        return {wheel.path.stem.removesuffix("-py3-none-any") for wheel in wheels[1:]}

    house = Wheelhouse(tmp_path, fetch)
    return gather


def test_no_marker_falls_back_on_this_machine():
    assert WINDOWS.markers.keys() == default_environment().keys()


def test_markers_are_evaluated_for_the_target(gather, index, make_wheel):
    conditions = {
        "nt": "os_name == 'nt' and implementation_name != 'pypy'",
        "windows": "platform_system == 'Windows'",
        "intelmac": "platform_system == 'Darwin' and platform_machine == 'x86_64'",
        "old": "python_version < '3.13'",
        "docs": "extra == 'docs'",
    }
    make_wheel(index, "loop", fields=[f"Requires-Dist: {n}; {c}" for n, c in conditions.items()])
    for name in conditions:
        make_wheel(index, name)
    assert gather(LINUX, "loop") == {"loop-1.0", "old-1.0"}
    assert gather(INTEL_MAC, "loop") == {"loop-1.0", "intelmac-1.0"}
    assert gather(WINDOWS, "loop") == {"loop-1.0", "nt-1.0", "windows-1.0"}
    assert gather(INTEL_MAC, "loop[docs]") == {"loop-1.0", "intelmac-1.0", "docs-1.0"}


def test_each_target_gets_its_own_compiled_wheel_or_none(gather, index, make_wheel):
    for tag in ("cp38-abi3-macosx_10_10_universal2", "cp311-cp311-manylinux_2_28_x86_64"):
        make_wheel(index, "fast", tag=tag)
    assert gather(LINUX, "fast") == {"fast-1.0-cp311-cp311-manylinux_2_28_x86_64"}
    assert gather(INTEL_MAC, "fast") == {"fast-1.0-cp38-abi3-macosx_10_10_universal2"}
    with pytest.raises(NoWheel, match="fast>=1"):
        gather(WINDOWS, "fast>=1")


def test_one_portable_wheel_is_preferred_to_a_compiled_one_for_each(gather, index, make_wheel):
    for tag in ("cp311-cp311-manylinux_2_28_x86_64", "cp314-cp314-win_amd64", "py3-none-any"):
        make_wheel(index, "quick", tag=tag)
    assert gather(LINUX, "quick") == gather(WINDOWS, "quick") == {"quick-1.0"}


def test_the_installed_version_is_preferred_where_it_has_a_wheel(gather, index, make_wheel):
    installed = Version(pytest.__version__)
    make_wheel(index, "pytest", installed, fields=["Requires-Python: >=3.12"])
    make_wheel(index, "pytest", "999")
    assert gather(WINDOWS, "pytest") == {f"pytest-{installed}"}
    assert gather(LINUX, "pytest") == {"pytest-999"}


def test_the_newest_version_can_be_asked_for_instead(tmp_path):
    asked = []
    house = Wheelhouse(tmp_path, lambda requests, target, folder: asked.extend(requests))
    with pytest.raises(NoWheel):
        house.get(Requirement("pytest"), LINUX, newest=True)
    assert asked == ["pytest"]


def test_a_cycle_ends_and_a_conflict_is_reported(gather, index, make_wheel):
    make_wheel(index, "hen", fields=["Requires-Dist: egg"])
    make_wheel(index, "egg", fields=["Requires-Dist: hen"])
    assert gather(LINUX, "hen") == {"hen-1.0", "egg-1.0"}
    with pytest.raises(NoWheel, match="hen>1"):
        gather(LINUX, "hen", "hen>1")
