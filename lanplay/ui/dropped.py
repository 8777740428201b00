"""Files that are dragged onto the terminal, which then types or pastes their paths.

Each terminal has its own way: bare, in quotation marks, with backslashes before spaces, or as file
URLs. This module knows such text when it sees it, and cuts it into one piece for each file. The
deck reader takes each piece out of its quoting.
"""

import os
import re

_DRIVE = r"[A-Za-z]:[\\/]"
# PowerShell puts "& " before the quotation marks.
_START = rf"""(?:& )?["']?(?:/|~/|\\\\|{_DRIVE}|file://)"""
_ABSOLUTE = re.compile(_START + r"\S")
_START_SO_FAR = re.compile(
    r"""&|(?:& )?["']?(?:/|~/?|\\{1,2}|[A-Za-z](?::[\\/]?)?|fi|fil|file(?::/{0,2})?)?"""
)
_BETWEEN_ABSOLUTE_PATHS = re.compile(
    "|".join(
        (
            r"\s*\n\s*",
            rf"(?<![\\&])\s+(?={_START})",
            # A Windows console puts nothing between one drop and the next.
            rf'(?<=")(?="{_DRIVE})',
            r"(?<=\w)(?=[A-Z]:\\)",
            r'(?<=\w")(?=[A-Z]:\\)',
        )
    )
)
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\.|\S)+""")


def begins_like_a_path(text: str) -> bool:
    return _ABSOLUTE.match(text) is not None


def may_become_a_path(text: str) -> bool:
    """Whether more keys could make it the start of a path, as `:\\` would after `C`."""
    return _START_SO_FAR.fullmatch(text) is not None


def is_dropped(text: str) -> bool:
    """Whether it is a path rather than keys or a command. A bare word never is."""
    text = text.strip()
    if begins_like_a_path(text):
        return True
    has_a_folder_or_suffix = re.search(r"\w[./\\]\w", text) is not None
    return has_a_folder_or_suffix and _exists(text)


def each_path(text: str) -> list[str]:
    """Cuts the text into one or more paths, still quoted. A name that exists is never cut."""
    text = text.strip()
    if _exists(text):
        return [text]
    paths = _BETWEEN_ABSOLUTE_PATHS.split(text)
    if len(paths) > 1:
        return paths
    words = _WORD.findall(text)
    if words and all(map(_exists, words)):
        return words
    return [text]


def _exists(typed: str) -> bool:
    from lanplay.decks.readers.collector import BadFile
    from lanplay.decks.readers.paths import typed_path

    try:
        return os.path.exists(typed_path(typed))
    except (BadFile, OSError):
        # No file can have this name. On Windows, two file URLs together raise OSError.
        return False
