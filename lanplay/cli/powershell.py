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
        if garbled is None:
            continue
        means_the_folder = os.path.isdir(garbled["folder"]) and not os.path.lexists(argument)
        if not means_the_folder:
            continue
        flag = garbled["flag"] or ""
        later = argv[place + 1 :]
        if garbled["swallowed"]:
            later = _turned_inside_out([garbled["swallowed"], *later])
        return [*argv[:place], flag + garbled["folder"], *mended(later)]
    return argv


def _turned_inside_out(pieces: list[str]) -> list[str]:
    """The spaces in these pieces part arguments, and the gaps between them are spaces.

    The garbling ends with the next piece that ends in a quotation mark.
    """
    count = _count_garbled(pieces)
    words = _INNER_SPACE.join(pieces[:count]).split(" ")
    arguments = [word.replace(_INNER_SPACE, " ") for word in words if word]
    return arguments + pieces[count:]


def _count_garbled(pieces: list[str]) -> int:
    for count, piece in enumerate(pieces, start=1):
        if piece.endswith('"'):
            return count
    return len(pieces)
