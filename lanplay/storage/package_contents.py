"""What is in a package, and writing it so that the same files always give the same contents.

An archive's first file is its manifest, which lists every other with its hash. Order, times, owners
and modes all follow from the manifest, and nothing comes from the machine that packs it. There are
no links, which Windows and USB sticks can't hold.
"""

import contextlib
import gzip
import hashlib
import io
import json
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import IO

import lanplay
import lanplay_protocol
from lanplay.storage.files import discard, replace, unlocked_draft_in

MANIFEST = "manifest.json"
TOP_FOLDER = "lanplay"

_FORMAT = 1
_MOST_MANIFEST_BYTES = 4 * 1024 * 1024
# The highest level takes much longer, and saves little.
_COMPRESSION_LEVEL = 6
_NEW_YEAR_2020 = 1_577_836_800
_UNIX = 3
_FILE_MODE = 0o644
_PROGRAM_MODE = 0o755
_DAMAGE = (
    *(OSError, EOFError, KeyError, ValueError, RuntimeError),
    *(zlib.error, tarfile.TarError, zipfile.BadZipFile),
)
_LITTER = ("__pycache__", "Thumbs.db", "desktop.ini")
# Only the compiled catalogues are read.
_UNUSED_SUFFIXES = (".po", ".pyc")

Read = Callable[[str], bytes]


@dataclass(frozen=True)
class Manifest:
    """All that a package holds. Paths are within its top folder."""

    system: str
    # The `game_digest` of the lanplay inside.
    game: str
    # The SHA-256 of each, by path.
    files: Mapping[str, str]
    # Those that may be run.
    programs: list[str]

    @classmethod
    def of(cls, system: str, files: Mapping[str, bytes], programs: Collection[str]) -> "Manifest":
        digests = {name: digest(content) for name, content in files.items()}
        return cls(system, game_digest(), digests, sorted(programs))

    def encode(self) -> bytes:
        return json.dumps({"format": _FORMAT, **asdict(self)}, indent=1, sort_keys=True).encode()

    @classmethod
    def decode(cls, content: bytes) -> "Manifest | None":
        """None if it is damaged, or of another format."""
        try:
            fields = json.loads(content)
        except (ValueError, RecursionError):
            return None
        match fields:
            case {
                "system": str(system),
                "game": str(game),
                "files": dict(files),
                "programs": list(programs),
            } if fields.get("format") == _FORMAT:
                return cls(system, game, files, programs)
        return None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def game_files() -> dict[str, bytes]:
    """The lanplay that is running, by its paths among the installed libraries."""
    files = {}
    for package in (lanplay, lanplay_protocol):
        root = Path(package.__path__[0])
        for file in root.rglob("*"):
            path = file.relative_to(root.parent)
            is_litter = any(part.startswith(".") or part in _LITTER for part in path.parts)
            if not is_litter and file.suffix not in _UNUSED_SUFFIXES and file.is_file():
                files[path.as_posix()] = file.read_bytes()
    return files


@cache
def game_digest() -> str:
    """Tells any two states of the source apart, which the version number doesn't."""
    digests = {name: digest(content) for name, content in game_files().items()}
    return digest(json.dumps(digests, sort_keys=True).encode())


def read_manifest(path: Path) -> Manifest | None:
    """An archive's manifest, or None if it has none that can be read."""
    try:
        with _first_file(path) as file:
            if file is None:
                return None
            return Manifest.decode(file.read(_MOST_MANIFEST_BYTES))
    except _DAMAGE:
        return None


@contextlib.contextmanager
def _first_file(path: Path) -> Iterator[IO[bytes] | None]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as zipped, zipped.open(f"{TOP_FOLDER}/{MANIFEST}") as file:
            yield file
    else:
        with tarfile.open(path, "r:gz") as tarred:
            first = tarred.next()
            if first and first.isfile():
                yield tarred.extractfile(first)
            else:
                yield None


def write_package(path: Path, manifest: Manifest, read: Read) -> None:
    """Replaces the archive whole, or not at all. `read` gives each listed file. Raises OSError."""
    entries = _entries(manifest, read)
    modified = _time_of(manifest)
    draft = unlocked_draft_in(path.parent)
    try:
        with draft.open("xb") as file:
            if path.suffix == ".zip":
                _write_zip(file, entries, modified)
            else:
                _write_tar(file, entries, modified)
        replace(draft, path)
    finally:
        discard(draft)


@dataclass(frozen=True)
class _Entry:
    """One file of an archive."""

    name: str
    content: bytes
    mode: int


def _entries(manifest: Manifest, read: Read) -> Iterator[_Entry]:
    yield _Entry(f"{TOP_FOLDER}/{MANIFEST}", manifest.encode(), _FILE_MODE)
    for name in sorted(manifest.files):
        mode = _PROGRAM_MODE if name in manifest.programs else _FILE_MODE
        yield _Entry(f"{TOP_FOLDER}/{name}", read(name), mode)


def _time_of(manifest: Manifest) -> int:
    """The time of every file: an even second in 2020 or 2021, which the contents choose.

    Python judges its compiled files by their source's time and size. With one time for all
    versions, a package that is unpacked over an older one could run some of the old code.
    """
    return _NEW_YEAR_2020 + 2 * int(digest(manifest.encode())[:6], 16)


def _write_tar(file: IO[bytes], entries: Iterator[_Entry], modified: int) -> None:
    with (
        gzip.GzipFile("", "wb", _COMPRESSION_LEVEL, file, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.PAX_FORMAT) as archive,
    ):
        for entry in entries:
            header = tarfile.TarInfo(entry.name)
            header.size = len(entry.content)
            header.mode = entry.mode
            header.mtime = modified
            archive.addfile(header, io.BytesIO(entry.content))


def _write_zip(file: IO[bytes], entries: Iterator[_Entry], modified: int) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for entry in entries:
            header = zipfile.ZipInfo(entry.name, time.gmtime(modified)[:6])
            header.create_system = _UNIX
            header.external_attr = (stat.S_IFREG | entry.mode) << 16
            archive.writestr(header, entry.content, zipfile.ZIP_DEFLATED, _COMPRESSION_LEVEL)
