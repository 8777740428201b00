"""Plain mode's lines on their way to the terminal.

Lines only append, with one exception. A secret that is shown at a shared keyboard is put on a row
by itself, and is erased before the next line is written or the next person takes the keyboard.
"""

from collections.abc import Callable

from lanplay.ui.output import say_in_place, say_in_rows
from lanplay.ui.plain.printer import Printer


class Writer:
    """Writes through the printer, and remembers whether a secret is on the screen."""

    def __init__(self, printer: Printer, stand_in: Callable[[str], object] | None = None) -> None:
        """`stand_in` takes the terminal's place, and is called at once, with no printer between."""
        self._printer = printer
        self._stand_in = stand_in
        self._print = stand_in or printer.deferring(say_in_rows)
        self._print_in_place = stand_in or printer.deferring(say_in_place)
        self._shows_a_secret = False

    def write(self, text: str) -> None:
        self.wipe_secret()
        self._print(text)

    def write_secret(self, text: str) -> None:
        self.wipe_secret()
        self._shows_a_secret = True
        self._print_in_place(text)

    def wipe_secret(self) -> None:
        if self._shows_a_secret:
            self._shows_a_secret = False
            self._print_in_place("")

    def write_result_of(self, slow_job: Callable[[], str]) -> None:
        """The job runs on the printer's thread, where it can't hold up the heartbeats."""
        if self._stand_in:
            self._stand_in(slow_job())
        else:
            self._printer.defer(lambda: say_in_rows(slow_job()))
