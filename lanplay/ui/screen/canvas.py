"""The prompt_toolkit control that shows a page's finished lines, and passes its clicks on."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from lanplay.ui.screen.cells import Action, Line

if TYPE_CHECKING:
    from prompt_toolkit.key_binding.key_bindings import NotImplementedOrNone

_SCROLLS = {MouseEventType.SCROLL_UP: "up", MouseEventType.SCROLL_DOWN: "down"}


class Canvas(UIControl):
    """Calls `draw` with the columns and rows for each frame. The wheel acts as the arrow keys."""

    def __init__(
        self,
        draw: Callable[[int, int], Sequence[Line]],
        click: Callable[[Action], None],
        press: Callable[[str], None],
    ) -> None:
        self._draw = draw
        self._click = click
        self._press = press
        self._lines: Sequence[Line] = ()

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        self._lines = self._draw(width, height)
        return UIContent(self._fragments, len(self._lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> "NotImplementedOrNone":
        kind = mouse_event.event_type
        if kind in _SCROLLS:
            self._press(_SCROLLS[kind])
            return None
        if kind is MouseEventType.MOUSE_UP:
            action = self._action_at(*mouse_event.position)
            if action:
                self._click(action)
                return None
        # This spares a redraw for every move of the pointer.
        return NotImplemented

    def _fragments(self, row: int) -> StyleAndTextTuples:
        fragments: StyleAndTextTuples = [(span.style, span.text) for span in self._lines[row]]
        # A click beyond a line's end is reported at its last character, so that is a blank.
        fragments.append(("", " "))
        return fragments

    def _action_at(self, characters: int, row: int) -> Action | None:
        """What a click does. prompt_toolkit gives its place in characters, and not in cells."""
        if row >= len(self._lines):
            return None
        for span in self._lines[row]:
            characters -= len(span.text)
            if characters < 0:
                return span.click
        return None
