"""Large letters, for the few words that should be read from across the room."""

from lanplay.ui.screen.cells import Line, Span
from lanplay.ui.screen.page import Room

# Five rows of pixels each.
_GLYPHS = {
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
    " ": ". . . . .",
}
_HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
_ROWS_FOR_TALL = 26


def banner(texts: list[str], style: str, room: Room, cells: int) -> list[Line]:
    """The first of the texts that can be drawn in that width. Nothing, if none can."""
    for text in texts:
        rows = _pixel_rows(text)
        if rows and room.rows >= _ROWS_FOR_TALL and 2 * len(rows[0]) <= cells:
            return tall(text, style)
        if rows and room.unicode and len(rows[0]) <= cells:
            tops, bottoms = rows[::2], [*rows[1::2], "." * len(rows[0])]
            return [[Span(_halved(*pair), style)] for pair in zip(tops, bottoms, strict=True)]
    return []


def tall(text: str, style: str, scale: int = 1) -> list[Line]:
    ink = {ord("#"): "██" * scale, ord("."): "  " * scale}
    return [[Span(row.translate(ink), style)] for row in _pixel_rows(text) for _ in range(scale)]


def _pixel_rows(text: str) -> list[str]:
    if not set(text.upper()) <= _GLYPHS.keys():
        return []
    glyphs = [_GLYPHS[char].split() for char in text.upper()]
    return [".".join(row) for row in zip(*glyphs, strict=True)]


def _halved(top: str, bottom: str) -> str:
    return "".join(_HALVES[upper + lower] for upper, lower in zip(top, bottom, strict=True))
