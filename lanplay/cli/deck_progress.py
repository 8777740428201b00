"""Reads a deck for a command, with a progress bar on the terminal while photos load.

prompt_toolkit is imported only when the first photo is about to be read, so that a deck of texts
doesn't wait for it.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from lanplay.decks.readers.files import Reading, read_deck
from lanplay.i18n.sentences import tr
from lanplay.ui.output import is_terminal

if TYPE_CHECKING:
    from prompt_toolkit.shortcuts.progress_bar import Formatter, ProgressBarCounter


def read_deck_with_bar(source: str) -> Reading:
    if not _can_draw():
        return read_deck(source)
    with ExitStack() as stack:
        counter = None

        def show(done: int, total: int) -> None:
            nonlocal counter
            if counter is None:
                counter = stack.enter_context(_progress_bar(total))
            while counter.items_completed < done:
                counter.item_completed()

        return read_deck(source, show)


def _can_draw() -> bool:
    # On Windows, prompt_toolkit finds the console through standard output, wherever it draws.
    if sys.platform == "win32" and not is_terminal(sys.stdout):
        return False
    return is_terminal(sys.stderr)


@contextmanager
def _progress_bar(total: int) -> Iterator["ProgressBarCounter[object]"]:
    """A bar on standard error, which is erased at the end.

    Standard input may already hold commands for the game, so the bar must not read it. It is given
    an empty pipe instead, and doesn't ask where the cursor is, since the answer would come there.
    """
    from prompt_toolkit.input import create_pipe_input
    from prompt_toolkit.output import create_output
    from prompt_toolkit.output.vt100 import Vt100_Output
    from prompt_toolkit.shortcuts import ProgressBar

    output = create_output(sys.stderr)
    if isinstance(output, Vt100_Output):
        output.enable_cpr = False
    with (
        create_pipe_input() as no_keys,
        ProgressBar(formatters=_formatters(), input=no_keys, output=output) as bar,
    ):
        bar.app.erase_when_done = True
        yield bar(total=total)


def _formatters() -> list["Formatter"]:
    """The parts of the line, in the order that the player's language gives them."""
    from prompt_toolkit.shortcuts.progress_bar import Bar, Progress, Text, TimeLeft

    moving_parts: dict[str, list[Formatter]] = {
        "<bar>": [Progress(), Text(" "), Bar()],
        "<time>": [TimeLeft()],
    }
    # Translators: {time} is such as 00:12.
    line = tr("Reading photos: {bar} {time} left", bar="<bar>", time="<time>")
    formatters: list[Formatter] = []
    for part in re.split("(<bar>|<time>)", line):
        formatters += moving_parts.get(part, [Text(part)])
    return formatters
