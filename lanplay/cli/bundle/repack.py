"""Turns an installed distribution back into a wheel that runs on every system."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr

# Distributions to repack, with their import packages. lanplay is on no index. zeroconf publishes
# no wheel for Intel Macs, and its compiled parts are optional, so one small copy serves everyone.
REPACKED = {"lanplay": ("lanplay", "lanplay_protocol"), "zeroconf": ("zeroconf",)}

# The decoders of photos, .xls and .ods: a copy for each system would fill hundreds of megabytes.
# Only a deck's owner needs them, and is told when they are missing.
_LEFT_OUT = re.compile(rb"(?m)^Requires-Dist: (pillow|pillow-heif|python-calamine)(?![\w.-]).*\n")
_COMPILED = (".so", ".pyd", ".pyc")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: lanplay\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def repack(name: str, folder: Path) -> Path:
    try:
        distribution = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        raise _not_installed(name) from None
    stem = f"{name}-{distribution.version}"
    info = f"{stem}.dist-info"
    files = dict(pair for package in REPACKED[name] for pair in _package_files(package))
    files |= {f"{info}/{path}": content for path, content in _info_files(distribution)}
    if f"{info}/METADATA" not in files:
        raise _not_installed(name)
    files[f"{info}/METADATA"] = _LEFT_OUT.sub(b"", files[f"{info}/METADATA"])
    files[f"{info}/WHEEL"] = _WHEEL
    files[f"{info}/RECORD"] = _record(files, f"{info}/RECORD")
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def _package_files(package: str) -> Iterator[tuple[str, bytes]]:
    # Found as an import would find it: an editable install lists none of its files.
    spec = util.find_spec(package)
    if spec is None or spec.origin is None:
        raise _not_installed(package)
    root = Path(spec.origin).parent
    for file in sorted(root.rglob("*")):
        path = file.relative_to(root)
        litter = any(part.startswith(".") or part == "__pycache__" for part in path.parts)
        if file.is_file() and not litter and file.suffix not in _COMPILED:
            yield f"{package}/{path.as_posix()}", file.read_bytes()


def _info_files(distribution: metadata.Distribution) -> Iterator[tuple[str, bytes]]:
    """Leaves out what the installer added, which names folders on this machine."""
    for file in distribution.files or []:
        top, _, path = file.as_posix().partition("/")
        kept = path.startswith(("METADATA", "entry_points.txt", "licenses/", "LICEN", "COPYING"))
        if top.endswith(".dist-info") and kept:
            yield path, file.read_binary()


def _record(files: dict[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        writer.writerow([path, f"sha256={digest.decode()}", len(content)])
    writer.writerow([own_path, "", ""])
    return text.getvalue().encode()


def _not_installed(name: str) -> LanplayError:
    return LanplayError(
        tr(
            "A bundle is made from the installed game, but {name} isn't fully installed here."
            " Install lanplay from its clone with pip, pipx or uv, and run that copy.",
            name=name,
        )
    )
