"""Makes a real bundle with real pip, from a local folder of stand-in wheels, and installs it."""

import errno
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib import metadata
from itertools import product
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from lanplay.cli.bundle import command, download, run
from lanplay.cli.bundle.repack import repack
from lanplay.cli.bundle.targets import SYSTEMS, Target, possible_pythons
from lanplay.errors import LanplayError
from lanplay.i18n.language import codes
from tests.i18n.pseudo import PSEUDO, speaking, untranslated

HERE = Target(SYSTEMS[0], sys.version_info[:2])

# On one worker, so that the archive is made once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("bundle")]


def use_index(patch, folder):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        patch.delenv(name)
    patch.setenv("PIP_CONFIG_FILE", os.devnull)
    patch.setenv("PIP_NO_INDEX", "1")
    patch.setenv("PIP_FIND_LINKS", folder.as_uri())
    patch.setattr(command, "SYSTEMS", (HERE.system,))
    patch.setattr(command, "possible_pythons", lambda allowed: [HERE.python])


@pytest.fixture(scope="module")
def index(tmp_path_factory, make_wheel):
    folder = tmp_path_factory.mktemp("index")
    pips = [
        *Path(sysconfig.get_path("stdlib")).glob("ensurepip/_bundled/pip-*.whl"),
        *Path("/usr/share/python-wheels").glob("pip-*.whl"),
    ]
    if not pips:
        pytest.skip("this Python carries no wheel of pip")
    shutil.copy(pips[0], folder)
    for need in map(Requirement, metadata.requires("lanplay")):
        make_wheel(folder, need.name, metadata.version(need.name))
    return folder


@pytest.fixture(scope="module")
def archive(tmp_path_factory, index):
    stick = tmp_path_factory.mktemp("usb stick")
    with pytest.MonkeyPatch.context() as patch:
        use_index(patch, index)
        assert run(str(stick)) == 0
    assert os.listdir(stick) == ["lanplay-offline.zip"]
    return stick / "lanplay-offline.zip"


@pytest.fixture
def unpacked(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "unpacked")
    return tmp_path / "unpacked"


def install(bundle, tmp_path):
    environment = os.environ | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    # A guest's own pip settings must not matter.
    environment |= {"PIP_USER": "1", "PATH": str(tmp_path / ".local" / "bin")}
    arguments = [sys.executable, "-S", bundle]
    return subprocess.run(arguments, env=environment, capture_output=True, encoding="utf-8")


def edit_manifest(bundle, **changes):
    path = bundle / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_archive_installs_with_one_command_over_an_earlier_install(archive, tmp_path):
    home = tmp_path / "lanplay-app"
    (home / "lib").mkdir(parents=True)
    for name in ("lanplay-bundle.txt", "my deck.txt", "lib/stale.py"):
        (home / name).touch()
    result = install(archive, tmp_path)
    assert result.returncode == 0, result.stderr
    assert (home / "my deck.txt").exists() and not (home / "lib/stale.py").exists()
    script = "import lanplay.decks.builtin as b; print(len(b.builtin_deck('orangino').cards))"
    python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    assert subprocess.check_output([python, "-I", "-c", script], text=True) == "220\n"
    if sys.platform != "win32":
        assert (tmp_path / ".local/bin/lanplay").samefile(home / "bin/lanplay")


def test_the_large_decoders_are_left_out(unpacked):
    names = {wheel.name.split("-")[0] for wheel in unpacked.glob("wheels/*")}
    assert {"babel", "openpyxl"} <= names
    assert names.isdisjoint({"pillow", "pillow_heif", "python_calamine"})


def test_a_folder_with_any_name_is_named_to_the_guest(archive, tmp_path):
    (tmp_path / "Łucja" / "lanplay-app" / "bin").mkdir(parents=True)
    assert "Łucja" in install(archive, tmp_path / "Łucja").stderr


def test_the_guest_is_told_what_they_need(unpacked):
    page = (unpacked / "README.txt").read_text()
    assert HERE.version in page and "python3 lanplay-offline.zip" in page


def test_the_page_for_the_guest_is_translated():
    with speaking(PSEUDO):
        guide = command._guide("я", "")
    assert untranslated(guide) == {"Linux", "macOS", "Windows", "py"}


def test_a_damaged_copy_is_refused(unpacked, tmp_path):
    next(unpacked.glob("wheels/trio-*")).write_bytes(b"")
    result = install(unpacked, tmp_path)
    assert result.returncode == 2 and "Copy all of it again" in result.stderr


def test_another_python_is_told_which_ones_fit(unpacked, tmp_path):
    edit_manifest(unpacked, pythons=["4.0"])
    assert f"This is Python {HERE.version}. Run this with" in install(unpacked, tmp_path).stderr


def test_a_bundle_for_other_systems_changes_nothing(unpacked, tmp_path):
    hashes = json.loads((unpacked / "manifest.json").read_text())["sha256"]
    edit_manifest(unpacked, sha256={k: v for k, v in hashes.items() if "trio" not in k})
    assert "doesn't fit this laptop" in install(unpacked, tmp_path).stderr
    assert not (tmp_path / "lanplay-app").exists()


def test_somebody_elses_folder_is_left_alone(archive, tmp_path):
    (tmp_path / "lanplay-app" / "bin").mkdir(parents=True)
    assert "holds other files" in install(archive, tmp_path).stderr


def test_a_repacked_wheel_has_the_code_and_nothing_of_this_machine(tmp_path):
    names = zipfile.ZipFile(repack("lanplay", tmp_path)).namelist()
    assert {"lanplay/decks/data/traits.json", "lanplay_protocol/__init__.py"} <= set(names)
    for code, domain in product(codes()[1:], ("lanplay", "cards")):
        assert f"lanplay/i18n/locale/{code}/LC_MESSAGES/{domain}.mo" in names
    assert any(name.endswith("licenses/LICENSE") for name in names)
    names += zipfile.ZipFile(repack("zeroconf", tmp_path)).namelist()
    assert not [n for n in names if n.endswith((".pyc", ".so", ".pyd", "direct_url.json"))]


def test_each_python_and_system_with_wheels_is_served_and_the_rest_are_named(
    index, tmp_path, monkeypatch, capsys
):
    """The newest is one that was not out when this was written."""
    future = sys.version_info.minor + 5

    def fetch(pip, requests, target, folder):
        for wheel in index.iterdir():
            shutil.copy(wheel, folder)
        return True

    real_gather = command.Wheelhouse.gather

    def gather(house, root, target):
        if target.system != HERE.system or target.python > (3, future):
            raise command.NoWheel("fast>=1")
        return real_gather(house, root, target)

    monkeypatch.setattr(command, "find_pip", list)
    monkeypatch.setattr(command, "download", fetch)
    monkeypatch.setattr(command.Wheelhouse, "gather", gather)
    run(str(tmp_path / "folder"))
    progress = capsys.readouterr().out
    assert "Python 3.14 on macOS, Intel: left out, as there is no wheel of fast>=1" in progress
    assert f"3.{future + 2}" not in progress
    manifest = json.loads((tmp_path / "folder" / "manifest.json").read_text())
    assert manifest["pythons"] == [f"3.{minor}" for minor in range(11, future + 1)]
    assert "not in this bundle" in (tmp_path / "folder" / "README.txt").read_text()
    assert len(list(tmp_path.glob("folder/wheels/zeroconf-*"))) == 1


def test_the_search_for_pythons_starts_at_the_oldest_that_the_game_allows():
    assert possible_pythons(SpecifierSet(">=3.12"))[:2] == [(3, 12), (3, 13)]


def test_a_forbidden_folder_is_tried_once_and_nothing_private_is_asked_for(tmp_path, monkeypatch):
    """On Windows, `tempfile` tries for hours, and what it makes is for its maker alone."""
    modes = []

    def forbid(path, mode=0o777):
        modes.append(mode)
        assert len(modes) == 1
        raise PermissionError(errno.EACCES, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "mkdir", forbid)
        with pytest.raises(LanplayError, match=r"can't be written .*Access is denied"):
            run(str(tmp_path))
    assert modes == [0o777]


def test_with_no_index_nothing_is_left_behind(tmp_path, monkeypatch):
    use_index(monkeypatch, tmp_path)
    with pytest.raises(LanplayError, match="needs the internet"):
        run(str(tmp_path / "out"))
    assert os.listdir(tmp_path) == []


def test_a_lost_connection_is_not_taken_for_a_missing_wheel(tmp_path):
    pip = [sys.executable, "-c", "exit('Retrying...\\nERROR: No matching distribution found')"]
    with pytest.raises(LanplayError, match="can't be reached"):
        download.download(pip, ["trio"], HERE, tmp_path)


@pytest.mark.parametrize(("name", "cause"), [("old.zip", "exists"), ("no/new", "can't be written")])
def test_a_bad_destination_is_refused(tmp_path, name, cause):
    (tmp_path / "old.zip").touch()
    with pytest.raises(LanplayError, match=cause):
        run(str(tmp_path / name))
