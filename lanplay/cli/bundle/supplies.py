"""Gives the contents of pinned files, and fetches those that the cache lacks.

The cache holds them as they were published, and each is checked against its hash whenever it is
used. So a second build needs no network, and a damaged file is simply fetched again.
"""

import contextlib
import io
import posixpath
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import platformdirs

from lanplay.cli.bundle import pip
from lanplay.cli.bundle.pins import CondaPackage, Pin, Wheel, builders_wheels
from lanplay.cli.bundle.programs import download_failed, fetch_with, last_line
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.storage.files import replace, unlocked_draft_in
from lanplay.storage.package_contents import digest

# What an archive holds, by path.
Files = dict[str, bytes]
_Pinned = TypeVar("_Pinned", Wheel, CondaPackage)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("lanplay", appauthor=False) / "supplies"


def read_wheels(wheels: Sequence[Wheel]) -> dict[Wheel, Files]:
    _stock_up(wheels, pip.download)
    contents = {}
    for wheel in wheels:
        with zipfile.ZipFile(cache_folder() / wheel.file) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            contents[wheel] = {entry.filename: archive.read(entry) for entry in entries}
    return contents


def read_conda_packages(packages: Sequence[CondaPackage]) -> dict[CondaPackage, Files]:
    """Each package's files. A link is given the content of the file that it leads to."""
    _stock_up(packages, _download_conda_packages)
    paths = [str(cache_folder() / package.file) for package in packages]
    done = subprocess.run([*_conda_client(), "read", *paths], capture_output=True)
    if done.returncode:
        raise LanplayError(
            tr(
                "What was downloaded can't be unpacked ({why}). Delete {path}, and try again.",
                why=last_line(done.stderr.decode(errors="replace")),
                path=str(cache_folder()),
            )
        )
    contents: dict[CondaPackage, Files] = {package: {} for package in packages}
    for name, content in _files_of_tar(done.stdout).items():
        number, _, path = name.partition("/")
        contents[packages[int(number)]][path] = content
    return contents


def _files_of_tar(stream: bytes) -> Files:
    files = {}
    links = {}
    with tarfile.open(fileobj=io.BytesIO(stream)) as archive:
        for entry in archive:
            if entry.issym():
                links[entry.name] = posixpath.join(posixpath.dirname(entry.name), entry.linkname)
            elif file := archive.extractfile(entry):
                files[entry.name] = file.read()
    linked = {name: files[target] for name, target in links.items() if target in files}
    return files | linked


def _stock_up(pins: Sequence[_Pinned], download: Callable[[Sequence[_Pinned], Path], None]) -> None:
    missing = [pin for pin in pins if not _is_in(cache_folder(), pin)]
    if not missing:
        return
    with _scratch() as scratch:
        download(missing, scratch)
        for pin in missing:
            if not _is_in(scratch, pin):
                raise download_failed(tr("{name} is not the file that it should be", name=pin.file))
            (cache_folder() / pin.file).parent.mkdir(exist_ok=True)
            replace(scratch / pin.file, cache_folder() / pin.file)


def _is_in(folder: Path, pin: Pin) -> bool:
    path = folder / pin.file
    return path.is_file() and digest(path.read_bytes()) == pin.sha256


def _download_conda_packages(packages: Sequence[CondaPackage], folder: Path) -> None:
    fetch_with([*_conda_client(), "fetch", str(folder), *(package.file for package in packages)])


def _conda_client() -> list[str]:
    """The command that starts `conda_client.py`. Its py-rattler is installed at the first use."""
    wheels = builders_wheels()
    rattler = cache_folder() / f"{wheels[0].name}-{wheels[0].version}"
    if not rattler.exists():
        with _scratch() as scratch:
            pip.install(wheels, scratch)
            try:
                replace(scratch, rattler)
            except OSError:
                # Another build may have got there first.
                if not rattler.exists():
                    raise
    return [sys.executable, "-P", str(Path(__file__).with_name("conda_client.py")), str(rattler)]


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    """A folder within the cache, so that what is complete can be moved into place at once."""
    scratch = unlocked_draft_in(cache_folder())
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
