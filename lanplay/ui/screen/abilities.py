"""What a terminal can show: how many colours, and whether anything but ASCII."""

import os

from prompt_toolkit.output import ColorDepth, Output

from lanplay.ui.output import in_c_locale, nearest_ascii
from lanplay.ui.screen.cells import (
    text_width,
)

_FEW_COLOURS = ("linux", "ansi", "vt100", "vt220", "xterm-color", "xterm-16color", "eterm-color")
_COLOURS = {ColorDepth.DEPTH_1_BIT: 0, ColorDepth.DEPTH_4_BIT: 16, ColorDepth.DEPTH_24_BIT: 1 << 24}


def colour_depth(output: Output) -> ColorDepth:
    # NO_COLOR, or prompt_toolkit's own variable.
    chosen = ColorDepth.from_env()
    if chosen:
        return chosen
    claim = os.environ.get("COLORTERM")
    if claim in ("truecolor", "24bit"):
        return ColorDepth.DEPTH_24_BIT
    if not claim and os.environ.get("TERM") in _FEW_COLOURS:
        return ColorDepth.DEPTH_4_BIT
    return output.get_default_color_depth()


def colour_count(depth: ColorDepth) -> int:
    return _COLOURS.get(depth, 256)


def takes_unicode(output: Output) -> bool:
    # A Windows console reports UTF-8, whatever its code page.
    return output.encoding().lower().startswith("utf") and not in_c_locale()


def in_ascii(text: str) -> str:
    """Keeps the width, so that columns stay in line."""
    parts = []
    for char in text:
        if char.isascii():
            parts.append(char)
        else:
            parts.append(nearest_ascii(char) * text_width(char))
    return "".join(parts)
