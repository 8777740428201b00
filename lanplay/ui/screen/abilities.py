"""What a terminal can show: how many colours, and whether anything but ASCII."""

import os

from prompt_toolkit.output import ColorDepth, Output

from lanplay.ui.output import in_c_locale, nearest_ascii
from lanplay.ui.screen.cells import text_width

_SIXTEEN_COLOUR_TERMS = (
    "linux",
    "ansi",
    "vt100",
    "vt220",
    "xterm-color",
    "xterm-16color",
    "eterm-color",
)
# Terminals that have true colour. Not all set COLORTERM, and ssh and sudo don't pass it on.
_TRUE_COLOUR_TERMS = ("xterm-kitty", "xterm-ghostty", "alacritty", "foot", "wezterm", "contour")
# tmux passes true colour on, or else takes the nearest colours itself.
_TRUE_COLOUR_PROGRAMS = ("iTerm.app", "WezTerm", "ghostty", "vscode", "tmux")
# Windows Terminal, which a program under WSL knows only by this, and Konsole.
_TRUE_COLOUR_VARIABLES = ("WT_SESSION", "KONSOLE_VERSION")
_FIRST_APPLE_TERMINAL_WITH_TRUE_COLOUR = 464
_COLOUR_COUNTS = {
    ColorDepth.DEPTH_1_BIT: 0,
    ColorDepth.DEPTH_4_BIT: 16,
    ColorDepth.DEPTH_8_BIT: 256,
    ColorDepth.DEPTH_24_BIT: 1 << 24,
}


def colour_depth(output: Output) -> ColorDepth:
    # NO_COLOR, or prompt_toolkit's own variable.
    chosen = ColorDepth.from_env()
    if chosen:
        return chosen
    claim = os.environ.get("COLORTERM")
    if claim in ("truecolor", "24bit"):
        return ColorDepth.DEPTH_24_BIT
    if not claim and os.environ.get("TERM") in _SIXTEEN_COLOUR_TERMS:
        return ColorDepth.DEPTH_4_BIT
    if _is_known_for_true_colour():
        return ColorDepth.DEPTH_24_BIT
    return output.get_default_color_depth()


def _is_known_for_true_colour() -> bool:
    if os.environ.get("STY"):
        # GNU screen has none, and inherits the variables of the terminal around it.
        return False
    program = os.environ.get("TERM_PROGRAM")
    if program == "Apple_Terminal":
        build, _, _ = os.environ.get("TERM_PROGRAM_VERSION", "").partition(".")
        return build.isdecimal() and int(build) >= _FIRST_APPLE_TERMINAL_WITH_TRUE_COLOUR
    term = os.environ.get("TERM", "")
    return (
        program in _TRUE_COLOUR_PROGRAMS
        or term.startswith(_TRUE_COLOUR_TERMS)
        or term.endswith("-direct")
        or os.environ.get("LC_TERMINAL") == "iTerm2"
        or any(os.environ.get(name) for name in _TRUE_COLOUR_VARIABLES)
    )


def colour_count(depth: ColorDepth) -> int:
    return _COLOUR_COUNTS[depth]


def takes_unicode(output: Output) -> bool:
    # A Windows console reports UTF-8, whatever its code page.
    return output.encoding().lower().startswith("utf") and not in_c_locale()


def in_ascii(text: str) -> str:
    """The text in the nearest ASCII characters. It keeps its width, so columns stay in line."""
    parts = []
    for char in text:
        if char.isascii():
            parts.append(char)
        else:
            parts.append(nearest_ascii(char) * text_width(char))
    return "".join(parts)
