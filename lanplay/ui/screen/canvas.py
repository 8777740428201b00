"""A window that copies finished lines straight into prompt_toolkit's screen.

Its usual way, a character at a time with wrapping and scrolling, was most of a redraw.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from prompt_toolkit.layout import Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from lanplay.ui.screen.cells import Action, Line

if TYPE_CHECKING:
    from prompt_toolkit.key_binding.key_bindings import NotImplementedOrNone

_SCROLLS = {MouseEventType.SCROLL_UP: "up", MouseEventType.SCROLL_DOWN: "down"}


class Canvas(Window):
    def __init__(
        self,
        draw: Callable[[int, int], Sequence[Line]],
        click: Callable[[Action], None],
        press: Callable[[str], None],
    ) -> None:
        super().__init__(always_hide_cursor=True)
        self._draw, self._click, self._press = draw, click, press
        self._lines: Sequence[Line] = ()

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        self._lines = self._draw(write_position.width, write_position.height)
        screen.height, screen.show_cursor = write_position.height, False
        screen.visible_windows_to_write_positions[self] = write_position
        for y, line in enumerate(self._lines):
            row, x = screen.data_buffer[y], 0
            for span in line:
                cells = _cells(span.text, span.style)
                if span.style or span.text.strip(" "):
                    row.update(enumerate(cells, x))
                x += len(cells)
        for y in range(write_position.height):
            mouse_handlers.mouse_handlers[y] = defaultdict(lambda: self._on_mouse)

    def _on_mouse(self, event: MouseEvent) -> "NotImplementedOrNone":
        if key := _SCROLLS.get(event.event_type):
            self._press(key)
        elif event.event_type is MouseEventType.MOUSE_UP and (action := self._at(*event.position)):
            self._click(action)
        else:
            # This spares a redraw for every move of the pointer.
            return NotImplemented
        return None

    def _at(self, x: int, y: int) -> Action | None:
        for span in self._lines[y] if 0 <= y < len(self._lines) else ():
            x -= len(_cells(span.text, span.style))
            if x < 0:
                return span.click
        return None


_char = lru_cache(2048)(Char)


@lru_cache(1024)
def _cells(text: str, style: str) -> tuple[Char, ...]:
    """A wide character is followed by an empty cell; an accent joins the character before it."""
    cells: list[Char] = []
    base = 0
    for char in (_char(letter, style) for letter in text):
        if char.width:
            base = len(cells)
            cells += [char, *[_char("", style)] * (char.width - 1)]
        elif cells:
            cells[base] = _char(cells[base].char + char.char, style)
    return tuple(cells)
