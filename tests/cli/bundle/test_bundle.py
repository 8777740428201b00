"""`lanplay bundle` with made-up supplies. `python -m tools.packages` checks the real packages."""

import errno
import os
import sys
import tarfile
import zipfile

import pytest

from lanplay.cli import main
from lanplay.cli.bundle import command
from lanplay.cli.bundle.assembly import assemble
from lanplay.cli.bundle.pins import CondaPackage, Wheel
from lanplay.cli.bundle.programs import fetch_with
from lanplay.storage import package_contents
from lanplay.storage.packages import SYSTEMS, packages_at_hand

LINUX, _, MAC, _, WINDOWS = SYSTEMS
PYTHON = CondaPackage("any/python-3.14.4-h0_0.conda", "")
HEIF = Wheel("pillow_heif-1.9.0-py3-none-any.whl", "")


def files_named(names):
    return {name: name.encode() for name in names.split()}


@pytest.fixture(autouse=True)
def supplies(monkeypatch):
    python = files_named("bin/python3.14 python.exe")
    monkeypatch.setattr(command, "read_conda_packages", lambda packages: {PYTHON: python})
    monkeypatch.setattr(command, "read_wheels", lambda wheels: {HEIF: {}})
    # Packing the real game would only take longer.
    monkeypatch.setattr("lanplay.cli.bundle.assembly.game_files", lambda: files_named("game.py"))


def test_all_five_go_into_the_data_folder_where_they_are_found(capsys):
    assert main(["bundle"]) == 0
    packages = packages_at_hand()
    assert [package.system for package in packages] == list(SYSTEMS)
    assert not any(package.is_outdated for package in packages)
    assert capsys.readouterr().out.rstrip().endswith("lanplay share")


def test_systems_are_chosen_and_a_new_folder_is_made(tmp_path):
    stick = tmp_path / "USB stick" / "games"
    assert main(["bundle", str(stick), "--for", WINDOWS.name, "--for", MAC.name]) == 0
    assert sorted(os.listdir(stick)) == [MAC.file_name, WINDOWS.file_name]
    with tarfile.open(stick / MAC.file_name) as archive:
        programs = {entry.name for entry in archive if entry.mode & 0o111}
    assert programs == {"lanplay/lanplay", "lanplay/Play.command", "lanplay/python/bin/python3.14"}
    with zipfile.ZipFile(stick / WINDOWS.file_name) as archive:
        script = archive.read("lanplay/lanplay.cmd")
    assert script.count(b"\n") == script.count(b"\r\n") > 0


def test_the_builders_language_and_clock_leave_no_trace(tmp_path, monkeypatch):
    main(["bundle", str(tmp_path / "one")])
    monkeypatch.setattr("time.time", lambda: 2e9)
    main(["bundle", str(tmp_path / "other"), "--lang", "sv"])
    for system in SYSTEMS:
        one, other = (tmp_path / name / system.file_name for name in ("one", "other"))
        assert one.read_bytes() == other.read_bytes()


def test_an_unknown_system_is_refused_with_the_known_ones(capsys):
    assert main(["bundle", "--for", "windows"]) == 2
    assert "--for takes one of: linux-x86_64, " in capsys.readouterr().err


def test_a_file_is_no_folder(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert main(["bundle", str(tmp_path / "notes")]) == 2
    assert "notes can't be written" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_full_disk_leaves_the_earlier_package_and_no_draft(tmp_path, monkeypatch, capsys):
    stick = tmp_path / "stick"
    main(["bundle", str(stick), "--for", LINUX.name])
    earlier = (stick / LINUX.file_name).read_bytes()

    def fill_the_disk(file, entries, modified):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(package_contents, "_write_tar", fill_the_disk)
    assert main(["bundle", str(stick), "--for", LINUX.name]) == 2
    assert "MB free" in capsys.readouterr().err
    assert [path.read_bytes() for path in stick.iterdir()] == [earlier]


def test_a_failed_download_gives_the_reason_and_the_next_step(monkeypatch, capsys):
    failing = [sys.executable, "-c", "raise SystemExit('Retrying...\\nNo route to host')"]
    monkeypatch.setattr(command, "read_wheels", lambda wheels: fetch_with(failing))
    assert main(["bundle"]) == 2
    assert "(No route to host). Making packages needs the internet" in capsys.readouterr().err


def paths_in(system, python="", wheel=""):
    _, files = assemble(system, {PYTHON: files_named(python)}, {HEIF: files_named(wheel)})
    return set(files)


def test_a_library_is_kept_once_by_the_name_that_it_is_loaded_by():
    names = "lib/libz.dylib lib/libz.1.dylib lib/libz.1.3.2.dylib lib/libpython3.14.dylib"
    assert {path for path in paths_in(MAC, names) if "dylib" in path} == {"python/lib/libz.1.dylib"}


def test_on_windows_the_libraries_lie_where_they_are_looked_for():
    paths = paths_in(WINDOWS, "Library/bin/ffi-8.dll", "pillow_heif-1.9.0.data/platlib/x265.dll")
    assert {"python/ffi-8.dll", "python/Lib/site-packages/x265.dll"} <= paths


def test_only_the_locales_of_our_languages_are_kept():
    names = [f"babel/locale-data/{name}.dat" for name in ("root", "en_GB", "sv", "sv_FI", "ja")]
    paths = paths_in(LINUX, wheel=" ".join(names))
    kept = {path.rpartition("/")[2] for path in paths if path.endswith(".dat")}
    assert kept == {"root.dat", "en_GB.dat", "sv.dat"}


def test_every_licence_is_there_with_the_way_to_the_source():
    python = files_named("info/licenses/LICENSE")
    wheel = files_named("pillow_heif-1.9.0.dist-info/licenses/LICENSES_bundled.txt")
    _, files = assemble(LINUX, {PYTHON: python}, {HEIF: wheel})
    assert {"licences/python/LICENSE", "licences/pillow_heif/LICENSES_bundled.txt"} <= set(files)
    assert b"GNU LESSER GENERAL PUBLIC LICENSE" in files["licences/LGPL-3.0.txt"]
    assert b"pillow_heif/tree/v1.9.0" in files["licences/README.txt"]
    assert b"python-3.14.4-h0_0.conda" in files["licences/README.txt"]
