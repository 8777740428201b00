"""A progress bar on the terminal, for a command that takes a while.

prompt_toolkit is imported only when there is progress to show, so that quick work doesn't wait.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from lanplay.ui.output import is_terminal

if TYPE_CHECKING:
    from prompt_toolkit.shortcuts.progress_bar import Formatter, ProgressBarCounter


@contextmanager
def progress_bar(line: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes how many things are done, and of how many.

    `line` has "<bar>" and "<time>" where those go.
    """
    if not _can_draw():
        yield lambda done, total: None
        return
    with ExitStack() as stack:
        counter = None

        def show(done: int, total: int) -> None:
            nonlocal counter
            if counter is None:
                counter = stack.enter_context(_drawn_bar(line, total))
            while counter.items_completed < done:
                counter.item_completed()

        yield show


def _can_draw() -> bool:
    # On Windows, prompt_toolkit finds the console through standard output, wherever it draws.
    if sys.platform == "win32" and not is_terminal(sys.stdout):
        return False
    return is_terminal(sys.stderr)


@contextmanager
def _drawn_bar(line: str, total: int) -> Iterator["ProgressBarCounter[object]"]:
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
        ProgressBar(formatters=_formatters(line), input=no_keys, output=output) as bar,
    ):
        bar.app.erase_when_done = True
        yield bar(total=total)


def _formatters(line: str) -> list["Formatter"]:
    """The parts of the line, in the order that the player's language gives them."""
    from prompt_toolkit.shortcuts.progress_bar import Bar, Progress, Text, TimeLeft

    moving_parts: dict[str, list[Formatter]] = {
        "<bar>": [Progress(), Text(" "), Bar()],
        "<time>": [TimeLeft()],
    }
    formatters: list[Formatter] = []
    for part in re.split("(<bar>|<time>)", line):
        formatters += moving_parts.get(part, [Text(part)])
    return formatters
