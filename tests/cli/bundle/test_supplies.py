"""The pins, the cache, and what an install asks for on each kind of Python."""

import io
import re
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from hatchling.build import prepare_metadata_for_build_wheel
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lanplay.cli.bundle import pip, supplies
from lanplay.cli.bundle.pins import Wheel, wheels_for
from lanplay.errors import LanplayError
from lanplay.storage.package_contents import digest
from lanplay.storage.packages import SYSTEMS

ROOT = Path(__file__).parents[3]


@pytest.fixture
def required(tmp_path, monkeypatch):
    """Gives the names that an installer would hear of from our build backend."""

    def required(bits):
        with monkeypatch.context() as patch:
            patch.chdir(ROOT)
            patch.setattr(sys, "maxsize", 2 ** (bits - 1) - 1)
            info = tmp_path / prepare_metadata_for_build_wheel(str(tmp_path))
        lines = message_from_bytes((info / "METADATA").read_bytes()).get_all("Requires-Dist")
        return {Requirement(line).name for line in lines}

    return required


def test_a_32_bit_python_goes_without_the_heic_decoder_and_nothing_else(required):
    """On a 64-bit Windows, its markers are those of a 64-bit Python."""
    assert required(bits=64) - required(bits=32) == {"pillow-heif"}


def test_the_packages_hold_every_dependency_as_it_is_locked(required):
    locked = set(re.findall("sha256:(\\w+)", (ROOT / "requirements.lock").read_text("utf-8")))
    names = required(bits=64)
    for system in SYSTEMS:
        wheels = wheels_for(system)
        missing = names - {canonicalize_name(wheel.name) for wheel in wheels}
        stale = {wheel.file for wheel in wheels if wheel.sha256 not in locked}
        assert not missing | stale, "Run `python -m tools.pins`."


def test_the_packages_hold_our_licence():
    copy = ROOT / "lanplay/cli/bundle/licences/lanplay.txt"
    assert copy.read_bytes() == (ROOT / "LICENSE").read_bytes()


class Index:
    """Stands in for pip. It has one wheel."""

    def __init__(self):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("dice.py", "sides = 6")
        self.content = file.getvalue()
        self.wheel = Wheel("dice-1.0-py3-none-any.whl", digest(self.content))
        self.downloads = 0

    def download(self, wheels, folder):
        self.downloads += 1
        (folder / self.wheel.file).write_bytes(self.content)


@pytest.fixture
def index(tmp_path, monkeypatch):
    index = Index()
    monkeypatch.setattr(pip, "download", index.download)
    monkeypatch.setattr(supplies, "cache_folder", lambda: tmp_path / "cache")
    return index


def test_a_file_is_fetched_once_and_again_if_it_is_damaged(index):
    expected = {index.wheel: {"dice.py": b"sides = 6"}}
    assert supplies.read_wheels([index.wheel]) == supplies.read_wheels([index.wheel]) == expected
    assert index.downloads == 1
    (supplies.cache_folder() / index.wheel.file).write_bytes(b"")
    assert supplies.read_wheels([index.wheel]) == expected


def test_another_file_of_that_name_is_refused_and_not_kept(index):
    index.content += b"changed"
    with pytest.raises(LanplayError, match="is not the file that it should be"):
        supplies.read_wheels([index.wheel])
    assert list(supplies.cache_folder().iterdir()) == []
