"""Colours for each theme. They only ever decorate: a word or a shape carries the meaning."""

from functools import cache

_NAMES = ("red", "blue", "yellow", "green", "purple", "orange", "grey", "dim")
_SHADES = {
    # Mid-tones, which read on any background.
    None: ("#d75f5f", "#0087d7", "#af8700", "#00875f", "#af5fd7", "#d75f00", "#808080", "#808080"),
    "dark": (
        "#ff5f5f",
        "#5fafff",
        "#ffd75f",
        "#5fd787",
        "#d787ff",
        "#ff8700",
        "#bcbcbc",
        "#949494",
    ),
    "light": (
        "#d70000",
        "#005fd7",
        "#af8700",
        "#008700",
        "#8700d7",
        "#d75f00",
        "#585858",
        "#626262",
    ),
}
_SIXTEEN = ("red", "blue", "brightyellow", "green", "magenta", "yellow", "brightblack", "default")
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


@cache
def resolve(style: str, theme: str | None, colours: int) -> str:
    """Our words for a style, as prompt_toolkit's."""
    shades = _SHADES[theme] if colours > 16 else tuple(f"ansi{name}" for name in _SIXTEEN)
    named = dict(zip(_NAMES, shades, strict=True))
    return " ".join(named.get(word, word) for word in style.split())


@cache
def among_sixteen(colour: str) -> str:
    wanted = bytes.fromhex(colour[1:])

    def distance(name: str) -> int:
        return sum((a - b) ** 2 for a, b in zip(wanted, _ANSI[name], strict=True))

    return "ansi" + min(_ANSI, key=distance)
