"""A full-screen player on a pseudo-terminal."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyte

from tools.benchmark import BenchmarkError
from tools.benchmark.process import Process, rest, wait

COLUMNS = 112
ROWS = 36
# The emulator is slow enough to delay our reading, so a redraw gets this long before we look.
REDRAW_S = 0.15
# The screen ignores a key that comes too soon after a new question.
READING_S = 0.6
KEY_PRESS_GOAL_MS = 25
NEW_PICTURE_GOAL_MS = 100
_MOST_READS = 1000
_MOST_LOOKS = 100
_TERMINAL = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
_ASKS_FOR_ATTRIBUTES = b"\x1b[c"
# The emulator would take these for text.
_PIXELS = re.compile(rb"\x1b[P_][^\x1b]*\x1b\\")
_CELL_OF_10_BY_20 = b"\x1b[6;20;10t"
# No frame has a pause this long in it.
_STILL_S = 0.3


class Model(NamedTuple):
    """A kind of terminal: what it answers to any question, and what a picture on it is made of."""

    name: str
    answer: bytes
    picture: bytes


BLOCKS = Model("half blocks", b"", "▀".encode())
SIXEL = Model("sixel", _CELL_OF_10_BY_20 + b"\x1b[?62;4c", b"\x1bP")
KITTY = Model("kitty", b"\x1b_Gi=1;OK\x1b\\" + _CELL_OF_10_BY_20 + b"\x1b[?62c", b"\x1b_Ga=T")


class ScreenProcess(Process):
    """A full-screen player on a pseudo-terminal."""

    def __init__(self, name: str, argv: list[str], env: Mapping[str, str], model: Model) -> None:
        self._model = model
        ours, theirs = _open_terminal()
        coloured = {key: value for key, value in env.items() if key != "NO_COLOR"}
        try:
            super().__init__(name, argv, coloured | _TERMINAL, theirs)
        finally:
            os.close(theirs)
        self._input = self._output = ours
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)

    def __exit__(self, *_: object) -> None:
        self.kill()
        os.close(self._output)

    def read(self) -> None:
        super().read()
        _, data = self.unread[-1]
        if _ASKS_FOR_ATTRIBUTES in data:
            self.write(self._model.answer)

    def await_picture(self, others: Sequence[Process]) -> float:
        """When the last byte of the frame with a new picture arrived."""
        everyone = [self, *others]
        wait(everyone, lambda: self._model.picture in self._unread_bytes(), "a picture")
        rest(everyone, _STILL_S)
        return max(at_s for at_s, data in self.unread if self._is_of_a_picture(data))

    def _is_of_a_picture(self, data: bytes) -> bool:
        """Real pixels are over with the end of their last sequence."""
        if self._model is BLOCKS:
            return BLOCKS.picture in data
        return b"\x1b\\" in data

    def _unread_bytes(self) -> bytes:
        return b"".join(data for _, data in self.unread)

    def await_screen(self, text: str, others: Sequence[Process]) -> None:
        """Not timed. It keeps reading what the others print."""
        for _ in range(_MOST_LOOKS):
            rest([self, *others], _STILL_S)
            if text in self.text():
                return
        raise BenchmarkError(f"“{text}” never came on the screen of {self.describe()}")

    def await_text(self, text: str) -> float:
        """When the unread output that puts `text` on the screen arrived."""
        for _ in range(_MOST_READS):
            wait([self], lambda: self.unread, f"“{text}” on the screen")
            at_s, data = self.unread.pop(0)
            self._stream.feed(data)
            if any(text in line for line in self._screen.display):
                return at_s
        raise BenchmarkError(f"“{text}” never came on the screen of {self.describe()}")

    def text(self) -> str:
        self._stream.feed(_PIXELS.sub(b"", self._unread_bytes()))
        self.unread = []
        return "\n".join(self._screen.display)

    def describe(self) -> str:
        return f"{self.name}:\n{self.text()}"


def _open_terminal() -> tuple[int, int]:
    if sys.platform != "linux":
        raise NotImplementedError
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    return ours, theirs
