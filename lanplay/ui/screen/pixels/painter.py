"""Keeps the pictures on the terminal in step with the page.

prompt_toolkit writes only the cells that have changed, so a picture stays for as long as its blank
cells do, and a key press doesn't send it again. One that must go is taken away before a frame's
text is written, and a new one is put on afterwards. Between frames prompt_toolkit leaves the cursor
at the top left, and so does this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from prompt_toolkit.output import Output

from lanplay.ui.screen.cells import Line, Picture, text_width, width
from lanplay.ui.screen.pixels import kitty
from lanplay.ui.screen.pixels.inquiry import Graphics, Protocol

_HOME = "\x1b[H"


@dataclass(frozen=True)
class Placement:
    """The cells that show a picture, counted from 0. A long message may leave it fewer rows."""

    picture: Picture
    top: int
    left: int
    columns: int
    # Which of the picture's own rows of cells these are.
    rows: range


class Painter:
    """For each frame, `prepare` is called before its text is written, and `paint` after."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._graphics: Graphics | None = None
        self._wanted: list[Placement] = []
        # Each with the number by which kitty's protocol knows it.
        self._shown: dict[Placement, int] = {}
        self._numbers = count(1)

    @property
    def shows_a_picture(self) -> bool:
        return bool(self._shown)

    def prepare(self, lines: Sequence[Line], graphics: Graphics | None) -> None:
        if graphics:
            self._wanted = _placements(lines)
        else:
            self._wanted = []
        for placement in list(self._shown):
            if placement not in self._wanted or graphics != self._graphics:
                self._remove(placement)
        self._graphics = graphics

    def clear(self) -> None:
        """Takes every picture away, before all text is redrawn or the screen is given back."""
        self._wanted = []
        if not self._shown:
            return
        for placement in list(self._shown):
            self._remove(placement)
        # A resize may have moved a picture from where we put it.
        self._output.erase_screen()

    def paint(self) -> None:
        new = [placement for placement in self._wanted if placement not in self._shown]
        if not new or self._graphics is None:
            return
        from lanplay.ui.screen.pixels.encoding import commands

        for placement in new:
            number = next(self._numbers)
            self._shown[placement] = number
            for part in commands(placement.picture, placement.rows, self._graphics, number):
                self._write_at(placement.top + part.row, placement.left + part.column, part.text)
        self._output.write_raw(_HOME)
        self._output.flush()

    def _remove(self, placement: Placement) -> None:
        number = self._shown.pop(placement)
        if self._graphics and self._graphics.protocol is Protocol.KITTY:
            self._output.write_raw(kitty.delete(number))
            return
        # Sixels have no command for it. Writing over them works in more terminals than erasing.
        for row in range(len(placement.rows)):
            self._write_at(placement.top + row, placement.left, " " * placement.columns)
        self._output.write_raw(_HOME)

    def _write_at(self, row: int, column: int, text: str) -> None:
        self._output.write_raw(f"\x1b[{row + 1};{column + 1}H{text}")


def _placements(lines: Sequence[Line]) -> list[Placement]:
    """Where the page wants pictures. Strips that stand below one another are joined."""
    placements: list[Placement] = []
    for strip in _strips(lines):
        for at, above in enumerate(placements):
            if _continues(above, strip):
                placements[at] = replace(above, rows=range(above.rows.start, strip.rows.stop))
                break
        else:
            placements.append(strip)
    return placements


def _continues(above: Placement, strip: Placement) -> bool:
    is_right_below = strip.left == above.left and strip.top == above.top + len(above.rows)
    is_its_next_row = strip.picture == above.picture and strip.rows.start == above.rows.stop
    return is_right_below and is_its_next_row


def _strips(lines: Sequence[Line]) -> Iterator[Placement]:
    for top, line in enumerate(lines):
        for at, span in enumerate(line):
            if span.pixels:
                picture, row = span.pixels
                left = width(line[:at])
                yield Placement(picture, top, left, text_width(span.text), range(row, row + 1))
