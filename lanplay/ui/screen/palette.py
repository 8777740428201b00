"""Colours for each theme. They only ever decorate: a word or a shape carries the meaning.

Pages write a style in words, like "bold orange". Just before it is drawn, `resolve` puts in the
shade that suits the player's background and the number of colours that their terminal has.
"""

from functools import lru_cache

# For any background (mid-tones), a dark one, a light one, and a terminal with 16 colours.
_SHADES = {
    "red": ("#d75f5f", "#ff5f5f", "#d70000", "ansired"),
    "blue": ("#0087d7", "#5fafff", "#005fd7", "ansibrightblue"),
    "yellow": ("#af8700", "#ffd75f", "#af8700", "ansiyellow"),
    "green": ("#00875f", "#5fd787", "#008700", "ansigreen"),
    "purple": ("#af5fd7", "#d787ff", "#8700d7", "ansimagenta"),
    "orange": ("#d75f00", "#ff8700", "#d75f00", "ansibrightred"),
    "grey": ("#808080", "#bcbcbc", "#585858", "ansidefault"),
    "dim": ("#808080", "#949494", "#626262", "ansidefault"),
}
# Enough for the largest photo, in which every cell has a style of its own.
_CACHED = 16_384
THEMES = (None, "dark", "light")
_SIXTEEN_COLOURS_COLUMN = len(THEMES)
# Roughly how terminals draw their 16 colours, as red, green and blue.
_ANSI = {
    "black": (0, 0, 0),
    "red": (190, 30, 30),
    "green": (30, 150, 60),
    "yellow": (190, 130, 30),
    "blue": (20, 40, 170),
    "magenta": (160, 50, 170),
    "cyan": (30, 170, 190),
    "gray": (200, 200, 200),
    "brightblack": (105, 105, 105),
    "brightred": (255, 100, 90),
    "brightgreen": (120, 230, 110),
    "brightyellow": (255, 235, 110),
    "brightblue": (90, 130, 255),
    "brightmagenta": (255, 140, 220),
    "brightcyan": (140, 220, 255),
    "white": (255, 255, 255),
}


def has_many_colours(colours: int) -> bool:
    """Whether a terminal with so many colours has more than the basic 16."""
    return colours > len(_ANSI)


@lru_cache(_CACHED)
def resolve(style: str, theme: str | None, colours: int) -> str:
    """Turns our words for a style into prompt_toolkit's."""
    if has_many_colours(colours):
        column = THEMES.index(theme)
    else:
        column = _SIXTEEN_COLOURS_COLUMN
    words = []
    for word in style.split():
        if word in _SHADES:
            words.append(_SHADES[word][column])
        else:
            words.append(word)
    return " ".join(words)


@lru_cache(_CACHED)
def among_sixteen(colour: str) -> str:
    """The nearest of a terminal's 16 colours to one like #ff8700."""
    wanted = bytes.fromhex(colour.removeprefix("#"))

    def distance(name: str) -> int:
        return sum((a - b) ** 2 for a, b in zip(wanted, _ANSI[name], strict=True))

    return "ansi" + min(_ANSI, key=distance)
