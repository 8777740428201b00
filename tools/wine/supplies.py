"""Fetches all that Windows will need, on Linux, since Wine itself never sees a real network."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from lanplay.cli.bundle.pins import PYTHON
from tools.wine import WineError

ROOT = Path(__file__).resolve().parents[2]
# What Windows would say, where it differs from this machine.
_MARKERS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.0",
}
_PIP = [sys.executable, "-m", "pip"]
_LINKER = "x86_64-w64-mingw32-ld"
_DEBIAN_PACKAGES = (("wine", "wine"), ("wine", "wine64"), (_LINKER, "binutils-mingw-w64-x86-64"))


def install_programs() -> None:
    missing = [package for name, package in _DEBIAN_PACKAGES if not shutil.which(name)]
    if not missing:
        return
    if not shutil.which("apt-get"):
        raise WineError(f"This needs what Debian calls {', '.join(missing)}. Install that.")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    _run("apt-get", "update", "-qq")
    _run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing)


def install_python(folder: Path) -> None:
    """conda-forge's build, laid out as python.org's installer would leave it."""
    # This file is written last.
    if (folder / "Lib" / "sitecustomize.py").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    if not shutil.which("micromamba"):
        raise WineError("This needs micromamba, to fetch Python for Windows. Install it.")
    wanted = ["--channel", "conda-forge", "--platform", "win-64", f"python={PYTHON}"]
    places = ["--root-prefix", str(folder.parent / "mamba"), "--prefix", str(folder)]
    _run("micromamba", "create", "--yes", "--quiet", *places, *wanted)
    # On Linux, micromamba puts pip in `lib`, which Windows can't tell from `Lib`.
    shutil.rmtree(folder / "lib", ignore_errors=True)
    # OpenSSL and the like must load whatever PATH a test sets.
    for library in (folder / "Library" / "bin").glob("*.dll"):
        shutil.copy(library, folder / "DLLs")
    # Wine aborts a program that calls CopyFile2. Without that function, shutil copies by hand.
    with (folder / "Lib" / "shutil.py").open("a") as source:
        source.write('\nvars(_winapi).pop("CopyFile2", None)\n')
    fill_gaps_in_wine_8(folder)


def fill_gaps_in_wine_8(folder: Path) -> None:
    """Adds to the Python in that folder, and changes none of its files or lanplay's."""
    # Rust's wheels take random bytes from a library that Wine lacks. This one passes the call on.
    exports = folder / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    _run(_LINKER, "--shared", "--entry=0", "-o", exports.with_suffix(".dll"), exports)
    shutil.copy(Path(__file__).with_name("mend_trio.py"), folder / "Lib" / "sitecustomize.py")


def fetch_wheels(folder: Path) -> None:
    """What `run.py` will ask pip for: the lock file's packages, and what builds the project."""
    lines = (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    locked = [Requirement(line.rstrip(" \\")) for line in lines if line[:1].isalnum()]
    # pip would judge the markers by this machine.
    pins = [
        f"{need.name}{need.specifier}"
        for need in locked
        if need.marker is None or need.marker.evaluate(_MARKERS)
    ]
    target = ["--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:"]
    _run(*_PIP, "download", "--dest", folder, "--no-deps", *target, *pins)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    # These are pure Python. hatchling asks for `editables` only once it runs.
    builders = [*project["build-system"]["requires"], "editables"]
    _run(*_PIP, "download", "--dest", folder, *builders)


def copy_project(folder: Path) -> None:
    """The files as they are now, committed or not. An earlier copy's `.venv` stays."""
    for earlier in folder.glob("[!.]*/"):
        shutil.rmtree(earlier)
    listed = _run("git", "-C", ROOT, "ls-files", "-z", "-c", "-o", "--exclude-standard")
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)


def _run(*argv: str | Path) -> str:
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise WineError(f"{argv[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
