"""Finding packages, and a copy that packs its own again."""

import dataclasses
import os
import shutil
import sys

import pytest

from lanplay.errors import LanplayError
from lanplay.storage.package_contents import Manifest, game_files, read_manifest, write_package
from lanplay.storage.packages import SYSTEMS, default_folder, packages_at_hand

LINUX, MAC, WINDOWS = SYSTEMS[0], SYSTEMS[2], SYSTEMS[4]
FILES = {"lanplay": b"#!/bin/sh\n", "python/lib/game.py": b"cards = 1\n"}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", str(tmp_path / "data"))


def make(folder, system, files=FILES, **changes):
    folder.mkdir(parents=True, exist_ok=True)
    manifest = dataclasses.replace(Manifest.of(system.name, files, ["lanplay"]), **changes)
    write_package(folder / system.file_name, manifest, files.__getitem__)
    return folder / system.file_name


def unpack(archive, folder):
    safely = {} if archive.suffix == ".zip" else {"filter": "tar"}
    shutil.unpack_archive(archive, folder, **safely)
    return folder / "lanplay"


@pytest.fixture
def run_from(tmp_path, monkeypatch):
    def start(archive):
        root = unpack(archive, tmp_path / "guest")
        monkeypatch.setattr(sys, "prefix", str(root / "python"))
        return root

    return start


def test_a_copy_that_was_installed_has_only_what_was_made(tmp_path):
    assert packages_at_hand() == []
    made = [make(default_folder(), system) for system in (MAC, WINDOWS)]
    assert [package.path for package in packages_at_hand()] == made
    assert packages_at_hand(tmp_path / "no such folder") == []


@pytest.mark.parametrize("system", [LINUX, WINDOWS], ids=lambda system: system.name)
def test_a_package_passes_on_what_it_came_with_and_nothing_of_its_owner(tmp_path, run_from, system):
    original = make(tmp_path, system)
    root = run_from(original)
    (root / "my photo.jpg").write_bytes(b"private")
    [package] = packages_at_hand()
    assert package.system == system and package.path.parent == default_folder()
    assert package.path.read_bytes() == original.read_bytes()


def test_it_is_packed_only_once(tmp_path, run_from):
    root = run_from(make(tmp_path, LINUX))
    first = packages_at_hand()
    (root / "lanplay").unlink()
    assert packages_at_hand() == first


def test_it_is_not_packed_if_the_chosen_folder_has_it(tmp_path, run_from):
    on_a_stick = make(tmp_path / "stick", LINUX)
    run_from(on_a_stick)
    assert [package.path for package in packages_at_hand(on_a_stick.parent)] == [on_a_stick]
    assert not default_folder().exists()


@pytest.mark.parametrize("harm", [os.remove, lambda path: path.write_bytes(b"cards = 2\n")])
def test_a_changed_copy_is_not_passed_on(tmp_path, run_from, harm):
    harm(run_from(make(tmp_path, LINUX)) / "python/lib/game.py")
    with pytest.raises(LanplayError, match=r"game\.py is missing or has been changed"):
        packages_at_hand()
    assert os.listdir(default_folder()) == []
    make(default_folder(), MAC)
    assert [package.system for package in packages_at_hand()] == [MAC]


def test_those_of_another_lanplay_are_marked_and_our_own_is_renewed(tmp_path, run_from):
    for system in (LINUX, WINDOWS):
        make(default_folder(), system, game="earlier")
    original = make(tmp_path, LINUX)
    run_from(original)
    ours, other = packages_at_hand()
    assert (ours.is_outdated, other.is_outdated) == (False, True)
    assert ours.path.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("system", [LINUX, WINDOWS], ids=lambda system: system.name)
@pytest.mark.parametrize("length", [0, 1, 30, 120])
def test_a_cut_archive_has_no_manifest(tmp_path, system, length):
    path = make(tmp_path, system)
    assert read_manifest(path).system == system.name
    path.write_bytes(path.read_bytes()[:length])
    assert read_manifest(path) is None


def test_a_draft_that_a_kill_left_goes_and_one_in_use_stays(tmp_path):
    abandoned, in_use = tmp_path / ".lanplay-1.tmp", tmp_path / ".lanplay-2.tmp"
    abandoned.touch()
    in_use.touch()
    os.utime(abandoned, (1e9, 1e9))
    make(tmp_path, LINUX)
    assert list(tmp_path.glob(".*")) == [in_use]


def test_a_change_that_keeps_the_size_still_makes_python_compile_again(tmp_path):
    times = set()
    for content in (b"cards = 1\n", b"cards = 2\n"):
        archive = make(tmp_path, LINUX, FILES | {"python/lib/game.py": content})
        times.add((unpack(archive, tmp_path) / "python/lib/game.py").stat().st_mtime)
    assert len(times) == 2


def test_the_game_is_its_code_cards_and_compiled_languages():
    names = set(game_files())
    assert {"lanplay/decks/data/traits.json", "lanplay_protocol/__init__.py"} <= names
    assert "lanplay/i18n/locale/sv/LC_MESSAGES/lanplay.mo" in names
    assert not [name for name in names if name.endswith((".pyc", ".po"))]
