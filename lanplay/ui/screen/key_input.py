"""The terminal's input, with nothing left in it but keys, pastes and the mouse.

prompt_toolkit reads the terminal, on every system. Each of its key presses carries the text that it
was made of, so that text is put together again here and goes through three steps:

1. `escapes` cuts it into characters and whole sequences.
2. `key_codes` says which key each is. The rest, such as the answer to a query, ends here.
3. `bursts` finds the drops and pastes that came as keystrokes.

prompt_toolkit calls `flush_keys` once nothing has come for a moment, and that is the pause which
the first and the last step go by.
"""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import groupby

from prompt_toolkit.input import Input
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from lanplay.ui.escapes import Splitter, without_sequences
from lanplay.ui.key_codes import is_text, key_of
from lanplay.ui.screen.bursts import Bursts, Pasted

# Only well-formed reports, since prompt_toolkit raises on any other.
# untranslated: a pattern, with its comment
_MOUSE_REPORT = re.compile(
    r"""\x1b\[ (?:
          < [0-9]{1,5} ; [0-9]{1,5} ; [0-9]{1,5} [Mm]
        |   [0-9]{1,5} ; [0-9]{1,5} ; [0-9]{1,5} M
        | M [ #`a] ..                                   # a press, a release or the wheel
    )""",
    re.VERBOSE,
)
# These carry something else than the terminal's own text.
_READY_MADE = (Keys.BracketedPaste, Keys.WindowsMouseEvent)


class KeyInput(Input):
    """Stands between prompt_toolkit's own input and the application."""

    def __init__(
        self,
        source: Input,
        now_s: Callable[[], float],
        is_in_a_field: Callable[[], bool],
        overhear: Callable[[str], None],
    ) -> None:
        """`overhear` is given every character and sequence, to look for answers among them."""
        self._overhear = overhear
        self._source = source
        self._now_s = now_s
        self._splitter = Splitter()
        self._bursts = Bursts(is_in_a_field)

    def read_keys(self) -> list[KeyPress]:
        return self._sifted(self._source.read_keys())

    def flush_keys(self) -> list[KeyPress]:
        presses = self._sifted(self._source.flush_keys())
        presses += self._presses(self._splitter.pause(self._now_s()))
        presses += map(_press_for, self._bursts.end())
        return presses

    def _sifted(self, raw: list[KeyPress]) -> list[KeyPress]:
        presses: list[KeyPress] = []
        for is_ready_made, group in groupby(raw, _is_ready_made):
            if is_ready_made:
                presses += map(_press_for, self._bursts.end())
                presses += map(_cleaned, group)
            else:
                text = "".join(press.data for press in group)
                presses += self._presses(self._splitter.feed(text, self._now_s()))
        return presses

    def _presses(self, pieces: list[str]) -> list[KeyPress]:
        for piece in pieces:
            self._overhear(piece)
        given: list[str | Pasted] = []
        keys = filter(None, map(_key_or_mouse_report, pieces))
        for can_be_pasted, group in groupby(keys, _can_be_pasted):
            if can_be_pasted:
                given += self._bursts.feed("".join(group))
            else:
                given += [*self._bursts.end(), *group]
        return list(map(_press_for, given))

    # The rest is the source's own.

    @property
    def closed(self) -> bool:
        return self._source.closed

    def fileno(self) -> int:
        return self._source.fileno()

    def typeahead_hash(self) -> str:
        return self._source.typeahead_hash()

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._source.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._source.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._source.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._source.detach()


def _is_ready_made(press: KeyPress) -> bool:
    return press.key in _READY_MADE


def _key_or_mouse_report(piece: str) -> str:
    if _MOUSE_REPORT.fullmatch(piece):
        return piece
    return key_of(piece)


def _can_be_pasted(key: str) -> bool:
    return is_text(key) or key in ("\t", "\r", "\n")


def _cleaned(press: KeyPress) -> KeyPress:
    if press.key is Keys.BracketedPaste:
        return KeyPress(Keys.BracketedPaste, without_sequences(press.data))
    return press


def _press_for(key: str | Pasted) -> KeyPress:
    if isinstance(key, Pasted):
        return KeyPress(Keys.BracketedPaste, key.text)
    if _MOUSE_REPORT.fullmatch(key):
        return KeyPress(Keys.Vt100MouseEvent, key)
    is_a_name = len(key) > 1
    if is_a_name:
        return KeyPress(Keys(key), "")
    control_key = ANSI_SEQUENCES.get(key)
    if isinstance(control_key, Keys):
        return KeyPress(control_key, key)
    return KeyPress(key, key)
