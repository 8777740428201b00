"""Tells a drop or a paste from typing, where the terminal sends both as plain keystrokes.

The Windows 10 console and VS Code do. A burst is the text that comes with no pause in it. It is a
paste if it is a path, or has several lines, since nobody types those so fast. Text is held back
only while it may still turn out to be one, so a number and the typing in a field never wait.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lanplay.ui.card_lists import lines_of
from lanplay.ui.dropped import begins_like_a_path, is_dropped, may_become_a_path

# No field takes more.
MAX_PASTED_CHARS = 60_000
_LINE_AND_ITS_END = re.compile(r"[^\r\n]{2}[\r\n]")
_LINE_ENDS = ("\r", "\n")
# Only so much of a burst is looked up as a file's name.
_LONGEST_NAME_CHARS = 260


@dataclass(frozen=True)
class Pasted:
    """Text that is not to be taken as keys."""

    text: str


class Bursts:
    """Gives each character back as a key, or many of them as one `Pasted`."""

    def __init__(self, is_in_a_field: Callable[[], bool]) -> None:
        self._is_in_a_field = is_in_a_field
        self._burst = ""
        # How much of the burst has been given back already.
        self._given = 0

    def feed(self, text: str) -> list[str | Pasted]:
        if not text:
            return []
        # One character too many is kept, so that the field refuses it and doesn't take a part.
        most_chars = self._given + MAX_PASTED_CHARS + 1
        self._burst = (self._burst + text)[:most_chars]
        if self._may_be_pasted():
            return []
        return self._as_keys()

    def end(self) -> list[str | Pasted]:
        """Ends the burst, and gives back what was held.

        Call it at a pause, or a key that is no text.
        """
        held = self._burst[self._given :]
        given: list[str | Pasted]
        if not held:
            given = []
        elif self._has_several_lines():
            given = [Pasted(held)]
        elif is_dropped(self._burst):
            given = [Pasted(held.rstrip("\r\n"))]
            if held.endswith(_LINE_ENDS):
                given.append("\r")
        else:
            given = self._as_keys()
        self._burst = ""
        self._given = 0
        return given

    def _may_be_pasted(self) -> bool:
        burst = self._burst
        if begins_like_a_path(burst) or _LINE_AND_ITS_END.search(burst):
            return True
        if self._is_in_a_field():
            return False
        return may_become_a_path(burst) or is_dropped(burst[:_LONGEST_NAME_CHARS])

    def _has_several_lines(self) -> bool:
        """Whether the burst is a pasted list.

        Lines of one character don't count: single keys with Enter between them are quick play at a
        shared keyboard.
        """
        lines_of_text = [line for line in lines_of(self._burst) if len(line) > 1]
        return len(lines_of_text) > 1

    def _as_keys(self) -> list[str | Pasted]:
        held = self._burst[self._given :]
        self._given = len(self._burst)
        return list(held.replace("\r\n", "\r"))
