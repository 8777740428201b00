"""Chooses the files from which `lanplay bundle` makes each package, and writes their hashes.

python -m tools.pins             the wheels, from requirements.lock. It needs uv.
python -m tools.pins --python    also the newest Python and py-rattler. It needs micromamba too.
"""

import argparse
import json
import os
import posixpath
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from lanplay.cli.bundle.pins import FORMAT, PINS, PYTHON

ROOT = Path(__file__).resolve().parents[1]
_OLDEST_MACOS = "11.0"
_OLDEST_GLIBC = "2.28"
_GLIBC_TAG = _OLDEST_GLIBC.replace(".", "_")
# What conda and uv call each system.
_PLATFORMS = {
    "linux-x86_64": ("linux-64", f"x86_64-manylinux_{_GLIBC_TAG}"),
    "linux-arm64": ("linux-aarch64", f"aarch64-manylinux_{_GLIBC_TAG}"),
    "macos-arm64": ("osx-arm64", "aarch64-apple-darwin"),
    "macos-x86_64": ("osx-64", "x86_64-apple-darwin"),
    "windows-x86_64": ("win-64", "x86_64-pc-windows-msvc"),
}
# Of all that conda installs with Python, those that lanplay's modules load.
_CONDA_PACKAGES = (
    *("python", "openssl", "libffi", "libexpat", "libmpdec"),
    *("libzlib", "bzip2", "liblzma", "vc14_runtime"),
)

# File names, and their SHA-256.
Digests = dict[str, str]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pins", description=__doc__)
    parser.add_argument("--python", action="store_true", help="renew Python and py-rattler too")
    pins: dict[str, Any]
    if parser.parse_args().python:
        pins = _newest_python()
    else:
        pins = json.loads(PINS.read_bytes())
    _pin_wheels(pins)
    PINS.write_text(json.dumps(pins, indent=1) + "\n", encoding="utf-8", newline="\n")


def _newest_python() -> dict[str, Any]:
    """New pins of py-rattler and of each system's Python, with none of lanplay's wheels yet."""
    [rattler] = _resolve("-", "--universal", "--no-deps", wanted="py-rattler")
    pins = {"format": FORMAT, "builder": {"wheels": dict(_wheels_of(rattler))}}
    for system, (conda_platform, _) in _PLATFORMS.items():
        pins[system] = {"conda": _conda_packages(conda_platform)}
    return pins


def _pin_wheels(pins: dict[str, Any]) -> None:
    locked = ("pyproject.toml", "--constraint", "requirements.lock")
    zeroconf = None
    for system, (_, uv_platform) in _PLATFORMS.items():
        resolved = _resolve(*locked, "--python-platform", uv_platform)
        releases = {release["name"]: release for release in resolved}
        # The first system's wheel serves all, without its compiled parts.
        if zeroconf is None:
            zeroconf = releases["zeroconf"]
        releases["zeroconf"] = zeroconf
        pins[system]["wheels"] = dict(map(_best_wheel, releases.values()))


def _resolve(*arguments: str, wanted: str = "") -> list[dict[str, Any]]:
    command = ["uv", "pip", "compile", "--quiet", "--format", "pylock.toml", *arguments]
    lock = subprocess.check_output(
        [*command, "--python-version", PYTHON],
        input=wanted,
        text=True,
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": _OLDEST_MACOS},
    )
    releases: list[dict[str, Any]] = tomllib.loads(lock)["packages"]
    return releases


def _wheels_of(release: dict[str, Any]) -> list[tuple[str, str]]:
    """Each wheel's file name and hash."""
    wheels = release.get("wheels", [])
    return [(posixpath.basename(wheel["url"]), wheel["hashes"]["sha256"]) for wheel in wheels]


def _best_wheel(release: dict[str, Any]) -> tuple[str, str]:
    """Prefers a compiled one, which is faster."""
    wheels = _wheels_of(release)
    if not wheels:
        raise SystemExit(f"{release['name']} {release['version']} lacks a wheel for one system.")
    compiled = [(file, digest) for file, digest in wheels if not file.endswith("-any.whl")]
    return min(compiled or wheels)


def _conda_packages(platform: str) -> Digests:
    oldest = {"CONDA_OVERRIDE_OSX": _OLDEST_MACOS, "CONDA_OVERRIDE_GLIBC": _OLDEST_GLIBC}
    with tempfile.TemporaryDirectory() as scratch:
        command = ["micromamba", "create", "--dry-run", "--json", "--prefix", f"{scratch}/python"]
        command += ["--override-channels", "--channel", "conda-forge", "--platform", platform]
        plan = subprocess.check_output([*command, f"python={PYTHON}"], env=os.environ | oldest)
    records = json.loads(plan)["actions"]["LINK"]
    wanted = [record for record in records if record["name"] in _CONDA_PACKAGES]
    return dict(sorted((f"{each['subdir']}/{each['fn']}", each["sha256"]) for each in wanted))


if __name__ == "__main__":
    main()
