r"""Mends the arguments that Windows PowerShell garbles.

It completes a folder's name as '.\My photos\', and passes that on as ".\My photos\". There, \" is
a quotation mark rather than the end of one. So the name arrives with that mark at its end, and
until the next such name, all that was inside quotation marks is outside them, and the reverse.
"""

import os
import re

_GARBLED = re.compile(r'(?P<flag>--[\w-]+=)?(?P<folder>[^"]+)"(?P<swallowed>| .*)', re.DOTALL)
# No argument can hold this, so it can stand in for a space that is part of one.
_INNER_SPACE = "\0"


def mended(argv: list[str]) -> list[str]:
    """Only what begins with the name of a folder is touched, so it is safe on any system."""
    for place, argument in enumerate(argv):
        garbled = _GARBLED.fullmatch(argument)
        if garbled and os.path.isdir(garbled["folder"]) and not os.path.lexists(argument):
            folder = (garbled["flag"] or "") + garbled["folder"]
            later = argv[place + 1 :]
            if garbled["swallowed"]:
                later = _turned_inside_out([garbled["swallowed"], *later])
            return [*argv[:place], folder, *mended(later)]
    return argv


def _turned_inside_out(pieces: list[str]) -> list[str]:
    """The spaces in these pieces part arguments, and the gaps between them are spaces."""
    ends = (count for count, piece in enumerate(pieces, start=1) if piece.endswith('"'))
    count = next(ends, len(pieces))
    words = _INNER_SPACE.join(pieces[:count]).split(" ")
    return [word.replace(_INNER_SPACE, " ") for word in words if word] + pieces[count:]
