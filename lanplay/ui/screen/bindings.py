"""Turns prompt_toolkit's key presses into the names that pages know: "enter", "up" or "7"."""

from collections.abc import Callable
from functools import partial

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from lanplay.ui.stdin import SurrogatePairs

_NAMED_KEYS = ("enter", "up", "down", "pageup", "pagedown", "c-c")
# These belong to the text field while there is one, with all of prompt_toolkit's editing keys.
_EDITING_KEYS = ("left", "right")
# A keypad that another program left in application mode sends Esc, O and one of these.
_KEYPAD = {"M": "enter", **dict(zip("pqrstuvwxy", "0123456789", strict=True))}


def key_bindings(
    press: Callable[[str], None], paste: Callable[[str], None], field: Buffer
) -> KeyBindings:
    bindings = KeyBindings()
    surrogates = SurrogatePairs()

    def on_named_key(name: str, event: KeyPressEvent) -> None:
        press(name)

    for name in _NAMED_KEYS:
        bindings.add(name, eager=True)(partial(on_named_key, name))
    for name in _EDITING_KEYS:
        bindings.add(name, filter=~has_focus(field))(partial(on_named_key, name))
    for letter, name in _KEYPAD.items():
        bindings.add("escape", "O", letter)(partial(on_named_key, name))
    bindings.add("escape")(partial(on_named_key, "escape"))
    bindings.add("c-j")(partial(on_named_key, "enter"))

    @bindings.add(Keys.Any)
    def on_character(event: KeyPressEvent) -> None:
        character = surrogates.whole(event.data)
        if character:
            press(character)

    @bindings.add(Keys.BracketedPaste)
    def on_paste(event: KeyPressEvent) -> None:
        paste(event.data)

    @bindings.add("c-l")
    def redraw(event: KeyPressEvent) -> None:
        event.app.renderer.clear()

    return bindings
