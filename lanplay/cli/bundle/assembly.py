"""Chooses what goes into a package, and where.

    lanplay, Play.*    the launchers
    licences/          those of all that is inside, and where its source is
    python/            conda-forge's Python, with lanplay and its libraries installed in it

Files are left out or moved, but never changed. `python -m tools.packages` checks that every library
which the rest of them load is still there.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from lanplay.cli.bundle.notices import notices
from lanplay.cli.bundle.pins import PYTHON, CondaPackage, Wheel
from lanplay.cli.bundle.supplies import Files
from lanplay.i18n.language import codes, load
from lanplay.storage.package_contents import Manifest, game_files
from lanplay.storage.packages import System

_LAUNCHERS = Path(__file__).with_name("launchers")


@dataclass(frozen=True)
class _Layout:
    """Where one family of systems has the parts of Python."""

    program: str
    standard_library: str
    # What to keep of all the rest. A library comes under several names, and is loaded by one.
    others: tuple[str, ...]


_LAYOUTS = {
    "linux": _Layout(
        f"bin/python{PYTHON}",
        f"lib/python{PYTHON}/",
        ("lib/lib*.so.[0-9]", "lib/libbz2.so.1.0"),
    ),
    "macos": _Layout(
        f"bin/python{PYTHON}",
        f"lib/python{PYTHON}/",
        ("lib/lib*[a-z].[0-9].dylib", "lib/libbz2.dylib"),
    ),
    "windows": _Layout(
        "python.exe",
        "Lib/",
        ("DLLs/*.pyd", "python3*.dll", "Library/bin/*.dll"),
    ),
}
# Windows looks for libraries beside the program.
_WINDOWS_LIBRARIES = "Library/bin/"

_UNUSED_FOLDERS = (
    *("__pycache__", "test", "config-*", "instrumented", "site-packages"),
    *("curses", "dbm", "idlelib", "pydoc_data", "sqlite3", "tkinter", "turtledemo", "venv"),
)
_UNUSED_FILES = (
    *("_test*", "_ctypes_test*", "_xxtest*", "xx*", "*.orig"),
    # These load libraries that we don't bring.
    *("_curses*", "_sqlite3*", "_tkinter*", "_uuid*", "_zstd*", "readline*"),
    # The parts of Microsoft's runtime that nothing here loads.
    *("concrt140*", "msvcp140_*", "vcamp140*", "vccorlib140*", "vcruntime140_threads*"),
)
_UNUSED_IN_WHEELS = (
    *("*.pyi", "*.pxd", "*.c", "*.data/*", "*.dist-info/RECORD"),
    *("trio/_tests/*", "trio/_core/_tests/*"),
    # One wheel of zeroconf serves every system, as there is none for Intel Macs. Its compiled
    # parts only make it faster.
    "zeroconf/*.so",
)
_LICENCES_IN_WHEELS = ("licenses/*", "sboms/*", "LICEN[CS]E*", "COPYING*", "NOTICE*", "AUTHORS*")
_BABEL_LOCALES = "babel/locale-data/"


def assemble(
    system: System, conda_packages: Mapping[CondaPackage, Files], wheels: Mapping[Wheel, Files]
) -> tuple[Manifest, Files]:
    layout = _LAYOUTS[system.family]
    python: Files = {}
    libraries = game_files()
    licences = notices([*conda_packages, *wheels])
    for package, content in conda_packages.items():
        python |= _part_of_python(layout, content)
        licences |= _within(package.name, _from_within("info/licenses/", content))
    for wheel, content in wheels.items():
        installed, its_licences = _split_wheel(content)
        libraries |= installed
        licences |= _within(wheel.name, its_licences)
    python |= _within(f"{layout.standard_library}site-packages", libraries)

    launchers = _launchers(system)
    files = launchers | _within("licences", licences) | _within("python", python)
    programs = [*launchers, f"python/{layout.program}"]
    return Manifest.of(system.name, files, programs), files


def _part_of_python(layout: _Layout, package: Files) -> Files:
    wanted = (layout.program, f"{layout.standard_library}*", *layout.others)
    return {
        path.removeprefix(_WINDOWS_LIBRARIES): content
        for path, content in package.items()
        if _matches(path, wanted) and not _is_unused(path)
    }


def _is_unused(path: str) -> bool:
    *folders, file = path.split("/")
    in_unused_folder = any(_matches(folder, _UNUSED_FOLDERS) for folder in folders)
    return in_unused_folder or _matches(file, _UNUSED_FILES)


def _split_wheel(wheel: Files) -> tuple[Files, Files]:
    """The wheel's files that are installed, and its licences."""
    installed = {}
    licences = {}
    for path, content in wheel.items():
        top, _, rest = path.partition("/")
        if top.endswith(".dist-info") and _matches(rest, _LICENCES_IN_WHEELS):
            licences[rest.removeprefix("licenses/")] = content
        elif top.endswith(".data") and rest.startswith(("platlib/", "purelib/")):
            _, _, in_site_packages = rest.partition("/")
            installed[in_site_packages] = content
        elif not _matches(path, _UNUSED_IN_WHEELS) and not _is_unspoken_locale(path):
            installed[path] = content
    return installed, licences


def _is_unspoken_locale(path: str) -> bool:
    """Whether it is one of Babel's locales that we don't need. All thousand would add 10 MB."""
    if not path.startswith(_BABEL_LOCALES) or not path.endswith(".dat"):
        return False
    # en_GB inherits from en_001, and every locale from root.
    needed = {"root", "en_001", *codes(), *(load(code).locale for code in codes())}
    return path.removeprefix(_BABEL_LOCALES).removesuffix(".dat") not in needed


def _launchers(system: System) -> Files:
    newline = "\r\n" if system.family == "windows" else "\n"
    launchers = {}
    for name in (system.launcher, system.double_click):
        script = (_LAUNCHERS / name).read_text("ascii").replace("@PYTHON@", PYTHON)
        launchers[name] = script.replace("\n", newline).encode()
    return launchers


def _matches(path: str, patterns: Iterable[str]) -> bool:
    """`*` matches `/` too."""
    return any(fnmatchcase(path, pattern) for pattern in patterns)


def _within(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": content for path, content in files.items()}


def _from_within(folder: str, files: Files) -> Files:
    return {path.removeprefix(folder): files[path] for path in files if path.startswith(folder)}
