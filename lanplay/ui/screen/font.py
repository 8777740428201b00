"""The pixels of the large letters: capitals, digits, punctuation, and marks above and below.

A shape is written as its rows of pixels, from the top, with a space between them. # is ink. An
accented letter has no shape of its own: Unicode splits it into a letter and a mark, and the mark is
set above or below. So a few marks serve many languages.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

# Five rows of pixels each.
# untranslated: pixels
_SHAPES = {
    "A": ".#. #.# ### #.# #.#",
    "B": "##. #.# ##. #.# ##.",
    "C": ".## #.. #.. #.. .##",
    "D": "##. #.# #.# #.# ##.",
    "E": "### #.. ##. #.. ###",
    "F": "### #.. ##. #.. #..",
    "G": ".### #... #.## #..# .###",
    "H": "#.# #.# ### #.# #.#",
    "I": "### .#. .#. .#. ###",
    "J": "..# ..# ..# #.# .#.",
    "K": "#..# #.#. ##.. #.#. #..#",
    "L": "#.. #.. #.. #.. ###",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "##. #.# ##. #.. #..",
    "Q": ".##. #..# #..# #.#. .#.#",
    "R": "##. #.# ##. #.# #.#",
    "S": ".## #.. .#. ..# ##.",
    "T": "### .#. .#. .#. .#.",
    "U": "#..# #..# #..# #..# .##.",
    "V": "#.# #.# #.# #.# .#.",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#.# #.# .#. #.# #.#",
    "Y": "#.# #.# .#. .#. .#.",
    "Z": "### ..# .#. #.. ###",
    "ß": ".##. #..# #.#. #..# #.#.",
    "Æ": ".#### #.#.. ####. #.#.. #.###",
    "Œ": ".##### #..#.. #..##. #..#.. .#####",
    "Ø": ".###. #..## #.#.# ##..# .###.",
    "Ł": ".#.. .##. ##.. .#.. .###",
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# ..# ..#",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "!": "# # # . #",
    "¡": "# . # # #",
    "¿": ".#. ... .#. #.. .##",
    "«": "..... .#..# #..#. .#..# .....",
    "»": "..... #..#. .#..# #..#. .....",
    "‹": ".. .# #. .# ..",
    "›": ".. #. .# #. ..",
    "„": "... ... ... #.# #.#",
    " ": ". . . . .",
    "?": "##. ..# .#. ... .#.",
    ".": ". . . . #",
    ",": ".. .. .. .# #.",
    ":": ". # . # .",
    ";": ".. .# .. .# #.",
    "'": "# # . . .",
    '"': "#.# #.# ... ... ...",
    "-": ".. .. ## .. ..",
    "+": "... .#. ### .#. ...",
    "/": "..# ..# .#. #.. #..",
    "%": "#.# ..# .#. #.. #.#",
    "&": ".#.. #.#. .#.. #.#. .#.#",
    "(": ".# #. #. #. .#",
    ")": "#. .# .# .# #.",
    "►": "#.. ##. ### ##. #..",
    "◄": "..# .## ### .## ..#",
    "♦": "..#.. .###. ##### .###. ..#..",
    "·": ". . # . .",
    "√": "..... ....# ...#. #.#.. .#...",
}
# Under a mark, U is wider. Otherwise the dots of Ü would stand on its stems, and look like them.
# untranslated: pixels
_MARKED_SHAPES = {"U": "#...# #...# #...# #...# .###."}
# Each has two shapes: for a letter of an odd width, and one of an even width.
# Only the ring touches its letter.
_MARKS_ABOVE = {
    "\N{COMBINING GRAVE ACCENT}": ("#.. .#. ...", ".#.. ..#. ...."),
    "\N{COMBINING ACUTE ACCENT}": ("..# .#. ...", "..#. .#.. ...."),
    "\N{COMBINING CIRCUMFLEX ACCENT}": (".#. #.# ...", ".##. #..# ...."),
    "\N{COMBINING TILDE}": (".## ##. ...", ".#.# #.#. ...."),
    "\N{COMBINING DIAERESIS}": ("#.# ...", "#..# ...."),
    "\N{COMBINING RING ABOVE}": ("### #.# ###", ".##. #..# .##."),
    "\N{COMBINING CARON}": ("#.# .#. ...", "#..# .##. ...."),
    "\N{COMBINING BREVE}": ("#.# ### ...", "#..# #### ...."),
    "\N{COMBINING MACRON}": ("### ...", "#### ...."),
    "\N{COMBINING DOT ABOVE}": (".#. ...", ".##. ...."),
    "\N{COMBINING DOUBLE ACUTE ACCENT}": ("#.# #.# ...", "#..# #..# ...."),
}
_MARKS_BELOW = {
    "\N{COMBINING CEDILLA}": ("..# .#.", "..#. .#.."),
    "\N{COMBINING COMMA BELOW}": ("... .#.", ".... .##."),
    "\N{COMBINING OGONEK}": (".#. ..#", ".#.. ..#."),
}
_STAND_INS = str.maketrans("‘’‚“”–—Đ", "'',\"\"--D")


class Glyph(NamedTuple):
    """One character, as rows in which # is ink. All its rows are equally wide."""

    body: tuple[str, ...]
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.body[0])


@lru_cache(1024)
def glyphs(text: str) -> tuple[Glyph, ...]:
    """A glyph for each character of the text, in capitals.

    There are none at all if the font lacks one of the letters. A mark that it lacks is only left
    off.
    """
    # Python would make ß into SS.
    capitals = "ß".join(part.upper() for part in text.split("ß"))
    found: list[Glyph] = []
    chars = unicodedata.normalize("NFKD", capitals.translate(_STAND_INS))
    for char, following in pairwise(chars + " "):
        if char in _MARKED_SHAPES and following in _MARKS_ABOVE:
            found.append(_glyph(_MARKED_SHAPES[char]))
        elif char in _SHAPES:
            found.append(_glyph(_SHAPES[char]))
        elif not unicodedata.combining(char):
            return ()
        elif found:
            found[-1] = _with_mark(found[-1], char)
    return tuple(found)


def _with_mark(letter: Glyph, mark: str) -> Glyph:
    if mark in _MARKS_ABOVE:
        return letter._replace(above=_mark(_MARKS_ABOVE[mark], letter.width))
    if mark in _MARKS_BELOW:
        return letter._replace(below=_mark(_MARKS_BELOW[mark], letter.width))
    return letter


@cache
def _glyph(shape: str) -> Glyph:
    return Glyph(tuple(shape.split()))


def _mark(shapes: tuple[str, str], width: int) -> tuple[str, ...]:
    """The rows of an accent, centred on a letter of this width."""
    for_odd_widths, for_even_widths = shapes
    if width % 2 == 0:
        rows = for_even_widths.split()
    else:
        rows = for_odd_widths.split()
    return tuple(row.center(width, ".")[:width] for row in rows)
