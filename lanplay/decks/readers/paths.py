"""From what a player typed, or a terminal pasted, to a file that is safe to open."""

import os
import re
from pathlib import Path

from lanplay.decks.readers.collector import BadFile
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.paths import is_possible, read_at_most

# PowerShell puts "& " before the quotation marks.
_IN_QUOTES = re.compile(r"""(?:& )?(?P<quote>["'])(?P<path>.+)(?P=quote)""")
_FILE_URL = re.compile("file://[^/]*(?P<path>/.*)")


def typed_path(typed: str, folder: Path = Path()) -> Path:
    """The path meant by what was typed, or by dragging a file onto the terminal.

    Each terminal quotes a dragged path in its own way, and a real name may hold quotation marks or
    backslashes too. So several spellings are tried, and the first that exists is taken.
    """
    bare = _unwrapped(typed)
    if not is_possible(bare):
        raise BadFile(tr("no file can have this name. Type it again, or drag it here."))
    with_apostrophes = bare.replace("'\\''", "'")
    without_backslashes = re.sub(r"\\(.)", r"\1", bare)
    for spelling in (bare, typed, with_apostrophes, without_backslashes):
        path = folder / os.path.expanduser(spelling)
        if os.path.exists(path):
            return path
    return folder / os.path.expanduser(bare)


def _unwrapped(typed: str) -> str:
    """The path alone, out of any quotation marks or file URL."""
    bare = typed.strip()
    if in_quotes := _IN_QUOTES.fullmatch(bare):
        bare = in_quotes["path"]
    if url := _FILE_URL.fullmatch(bare):
        from urllib.request import url2pathname

        bare = url2pathname(url["path"])
    return bare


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
