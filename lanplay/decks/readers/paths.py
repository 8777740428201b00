"""From what a player typed, or a terminal pasted, to a file that is safe to open."""

import os
import re
from pathlib import Path

from lanplay.decks.readers.collector import BadFile
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.paths import is_possible, read_at_most


def typed_path(typed: str, folder: Path = Path()) -> Path:
    """The path meant by what was typed, or by dragging a file onto the terminal."""
    bare = typed.strip()
    # PowerShell puts "& " before the quotes, and macOS escapes with backslashes instead.
    if in_quotes := re.fullmatch(r"""(?:& )?(["'])(.+)\1""", bare):
        bare = in_quotes[2]
    if url := re.fullmatch("file://[^/]*(/.*)", bare):
        from urllib.request import url2pathname

        bare = url2pathname(url[1])
    if not is_possible(bare):
        raise BadFile(tr("no file can have this name. Type it again, or drag it here."))
    readings = (bare, typed, bare.replace("'\\''", "'"), re.sub(r"\\(.)", r"\1", bare))
    paths = [folder / os.path.expanduser(reading) for reading in readings]
    return next(filter(os.path.exists, paths), paths[0])


def read_file(path: Path, max_bytes: int) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise BadFile(tr("it is larger than {n} MiB. Save a smaller copy.", n=max_bytes >> 20))
        return read_at_most(path, max_bytes)
    except FileNotFoundError:
        raise BadFile(tr("there is no such file. Check the name.")) from None
    except OSError as error:
        advice = tr("Check the name and that you may read it, and close it in other programs.")
        raise BadFile(tr("it can't be read ({why}).", why=cause(error)), advice=advice) from None
