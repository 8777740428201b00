"""What a package says of its licences, beyond the files that each of its parts brings."""

from collections.abc import Sequence
from pathlib import Path

from lanplay.cli.bundle.pins import Pin

# The HEIC decoder's wheels name the GPL and the LGPL, but lack their texts.
_TEXTS = ("lanplay.txt", "GPL-2.0.txt", "GPL-3.0.txt", "LGPL-3.0.txt")
_FOLDER = Path(__file__).with_name("licences")


def notices(parts: Sequence[Pin]) -> dict[str, bytes]:
    rows = [f"  {part.name:<20}{part.version:<16}{part.file}" for part in parts]
    versions = {part.name: part.version for part in parts}
    page = (_FOLDER / "README.txt").read_text("ascii")
    page = page.format(parts="\n".join(rows), **versions)
    texts = {name: (_FOLDER / name).read_bytes() for name in _TEXTS}
    return {"README.txt": page.encode(), **texts}
