"""Asks the terminal whether it shows real pixels, and how large its cells are.

The answers come in with the keys, at any time or never. Every terminal that answers at all gives
its device attributes, and answers come in order, so each round of questions ends with that one.
The first round asks only what is safe everywhere. The second goes only to a terminal with pixels.
"""

import os
import re
import struct
import sys
import time
from enum import Enum, auto
from typing import NamedTuple

from prompt_toolkit.output import Output

_ASK_ATTRIBUTES = "\x1b[c"
# Offers an image of one pixel, which is checked but not shown. A terminal that doesn't know this
# kind of sequence prints it, so it is written in the last cell, which is blank, and erased.
_LAST_CELL = "\x1b[9999;9999H"
_ASK_KITTY = f"{_LAST_CELL}\x1b_Gi=1,a=q,t=d,f=24,s=1,v=1;AAAA\x1b\\{_LAST_CELL}\x1b[K\x1b[H"
_ASK_CELL_SIZE = "\x1b[16t"
_ASK_SIXEL_COLOURS = "\x1b[?1;1;0S"

_KITTY_AGREES = "\x1b_Gi=1;OK\x1b\\"
_ATTRIBUTES = re.compile(r"\x1b\[\?(?P<numbers>[0-9;]*)c")
# A VT220 or later, with feature 4. What follows an earlier model's number is no list of features.
_HAS_SIXEL = re.compile(r"6[0-9](;[0-9]*)*;4(;[0-9]*)*")
_CELL_SIZE = re.compile(r"\x1b\[6;(?P<height>[0-9]{1,4});(?P<width>[0-9]{1,4})t")
_SIXEL_COLOURS = re.compile(r"\x1b\[\?1;0;(?P<count>[0-9]{1,9})S")

_MOST_COLOURS = 256
_LEAST_COLOURS = 16
# A cell of any other size is a mistake, and could make us build an enormous image.
_CELL_WIDTHS = range(3, 65)
_CELL_HEIGHTS = range(6, 129)
# kitty's protocol stretches an image over its cells, so a guess is good enough there.
_USUAL_CELL = (10, 20)


class Protocol(Enum):
    """A way of sending pixels."""

    KITTY = auto()
    SIXEL = auto()


class Graphics(NamedTuple):
    """How a terminal takes pixels."""

    protocol: Protocol
    # The width and height of a cell, in pixels.
    cell: tuple[int, int]
    # How many one sixel image may have.
    colours: int


class Inquiry:
    """What the terminal has said so far. `graphics` is None until it is known to have pixels."""

    def __init__(self, output: Output) -> None:
        self.graphics: Graphics | None = None
        self._output = output
        self._has_begun = False
        self._open_rounds = 0
        self._asked_s = 0.0
        self._protocol: Protocol | None = None
        self._knows_kitty = False
        self._stated_cell: tuple[int, int] | None = None
        self._colours = _MOST_COLOURS

    def expects_an_answer(self, patience_s: float) -> bool:
        """Whether an answer may yet come. After we have left, it would be typed into the shell."""
        return self._open_rounds > 0 and time.monotonic() < self._asked_s + patience_s

    def begin(self) -> None:
        """Asks the first round, unless that has been done. Call it between two frames."""
        if not self._has_begun:
            self._has_begun = True
            self._ask(_ASK_KITTY)

    def measure(self) -> None:
        """Asks the second round. Call it again after a resize, which may be a change of font."""
        if self._protocol is Protocol.KITTY:
            self._ask(_ASK_CELL_SIZE)
        elif self._protocol is Protocol.SIXEL:
            self._ask(_ASK_CELL_SIZE + _ASK_SIXEL_COLOURS)

    def hear(self, sequence: str) -> None:
        """Takes any whole sequence from the input, and ignores those that answer nothing."""
        if not self._open_rounds:
            return
        if sequence == _KITTY_AGREES:
            self._knows_kitty = True
        elif size := _CELL_SIZE.fullmatch(sequence):
            self._stated_cell = _plausible(int(size["width"]), int(size["height"]))
        elif colours := _SIXEL_COLOURS.fullmatch(sequence):
            self._colours = min(int(colours["count"]), _MOST_COLOURS)
        elif attributes := _ATTRIBUTES.fullmatch(sequence):
            self._end_the_round(attributes["numbers"])

    def _ask(self, questions: str) -> None:
        self._open_rounds += 1
        self._asked_s = time.monotonic()
        self._output.write_raw(questions + _ASK_ATTRIBUTES)
        self._output.flush()

    def _end_the_round(self, attributes: str) -> None:
        self._open_rounds -= 1
        if self._protocol is not None:
            self.graphics = self._conclusion(self._protocol)
            return
        # Where there are both, kitty's has more colours, and can take a picture away.
        if self._knows_kitty:
            self._protocol = Protocol.KITTY
        elif _HAS_SIXEL.fullmatch(attributes):
            self._protocol = Protocol.SIXEL
        self.measure()

    def _conclusion(self, protocol: Protocol) -> Graphics | None:
        cell = self._stated_cell or _cell_by_the_window(self._output)
        if protocol is Protocol.KITTY:
            return Graphics(protocol, cell or _USUAL_CELL, self._colours)
        if cell is None or self._colours < _LEAST_COLOURS:
            return None
        return Graphics(protocol, cell, self._colours)


def is_in_a_multiplexer() -> bool:
    """Whether we run in tmux or its like, whose answers can't be trusted.

    tmux claims sixels whatever terminal it is shown in, and takes kitty's query for a title.
    """
    has_its_variable = any(os.environ.get(name) for name in ("TMUX", "STY", "ZELLIJ"))
    return has_its_variable or os.environ.get("TERM", "").startswith(("tmux", "screen"))


def _cell_by_the_window(output: Output) -> tuple[int, int] | None:
    """A cell's size, worked out from the size of the window in pixels.

    xterm doesn't answer our question, but gives the system that size, with a thin border.
    """
    if sys.platform == "win32":
        return None
    import fcntl
    import termios

    try:
        size = fcntl.ioctl(output.fileno(), termios.TIOCGWINSZ, bytes(8))
    except OSError:
        return None
    rows, columns, width, height = struct.unpack("4H", size)
    return _plausible(width // max(columns, 1), height // max(rows, 1))


def _plausible(width: int, height: int) -> tuple[int, int] | None:
    if width in _CELL_WIDTHS and height in _CELL_HEIGHTS:
        return width, height
    return None
