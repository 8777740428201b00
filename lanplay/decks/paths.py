"""From what a player typed, or a terminal pasted, to a file that is safe to open."""

import os
import re
import stat
from pathlib import Path

from lanplay.decks.collector import BadFile
from lanplay.sentences import tr
from lanplay.system_errors import cause


def typed_path(typed: str, folder: Path = Path()) -> Path:
    """The path meant by what was typed, or by dragging a file onto the terminal."""
    bare = typed.strip()
    # PowerShell puts "& " before the quotes, and macOS escapes with backslashes instead.
    if in_quotes := re.fullmatch(r"""(?:& )?(["'])(.+)\1""", bare):
        bare = in_quotes[2]
    if url := re.fullmatch("file://[^/]*(/.*)", bare):
        from urllib.request import url2pathname

        bare = url2pathname(url[1])
    try:
        os.access(bare, os.F_OK)
    except ValueError:  # A NUL, or a character that the system's file names can't hold.
        raise BadFile(tr("no file can have this name. Type it again, or drag it here.")) from None
    readings = (bare, typed, bare.replace("'\\''", "'"), re.sub(r"\\(.)", r"\1", bare))
    paths = [folder / os.path.expanduser(reading) for reading in readings]
    return next(filter(os.path.exists, paths), paths[0])


def read_file(path: Path, max_bytes: int) -> bytes:
    try:
        # Asked before opening, because opening a pipe or a device can wait forever.
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise BadFile(tr("this is a folder, a pipe or a device. Name a saved file."))
        if status.st_size > max_bytes:
            raise BadFile(tr("it is larger than {n} MiB. Save a smaller copy.", n=max_bytes >> 20))
        with path.open("rb") as file:
            return file.read(max_bytes)
    except FileNotFoundError:
        raise BadFile(tr("there is no such file. Check the name.")) from None
    except OSError as error:
        advice = tr("Check the name and that you may read it, and close it in other programs.")
        raise BadFile(tr("it can't be read ({why}).", why=cause(error)), advice=advice) from None
