"""Turns prompt_toolkit's key presses into the names that pages know: "enter", "up" or "7"."""

from collections.abc import Callable
from functools import partial

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from lanplay.ui.key_codes import is_text

_NAMED_KEYS = ("enter", "escape", "up", "down", "pageup", "pagedown", "c-c")
# These belong to the text field while there is one, with all of prompt_toolkit's editing keys.
_EDITING_KEYS = ("left", "right")


def key_bindings(
    press: Callable[[str], None], paste: Callable[[str], None], field: Buffer
) -> KeyBindings:
    bindings = KeyBindings()

    def on_named_key(name: str, event: KeyPressEvent) -> None:
        press(name)

    for name in _NAMED_KEYS:
        bindings.add(name, eager=True)(partial(on_named_key, name))
    for name in _EDITING_KEYS:
        bindings.add(name, filter=~has_focus(field))(partial(on_named_key, name))
    bindings.add("c-j")(partial(on_named_key, "enter"))

    @bindings.add(Keys.Any)
    def on_character(event: KeyPressEvent) -> None:
        if is_text(event.data):
            press(event.data)

    @bindings.add(Keys.BracketedPaste)
    def on_paste(event: KeyPressEvent) -> None:
        paste(event.data)

    @bindings.add("c-l")
    def redraw(event: KeyPressEvent) -> None:
        # `renderer.clear` would first leave our screen, and so wipe the shell's.
        event.app.renderer.erase(leave_alternate_screen=False)
        event.app.output.erase_screen()
        event.app.output.cursor_goto(0, 0)

    return bindings
