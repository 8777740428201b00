"""Ties the inquiry and the painter to prompt_toolkit's frames."""

from collections.abc import Sequence

from prompt_toolkit.application import Application
from prompt_toolkit.output import Output

from lanplay.ui.screen.cells import Line
from lanplay.ui.screen.page import Ui
from lanplay.ui.screen.pixels.inquiry import Graphics, Inquiry, is_in_a_multiplexer
from lanplay.ui.screen.pixels.painter import Painter

# A terminal with fewer has no pixels, and may be one that prints our questions.
_LEAST_COLOURS = 256


class Projector:
    """All that the full screen knows of real pixels. It lives on prompt_toolkit's thread."""

    def __init__(self, ui: Ui, output: Output, colours: int) -> None:
        self._ui = ui
        self._may_ask = colours >= _LEAST_COLOURS and not is_in_a_multiplexer()
        self._inquiry = Inquiry(output)
        self._painter = Painter(output)

    @property
    def cell(self) -> tuple[int, int] | None:
        """For a `Room`: the size of a cell in pixels, if pictures are to be made of those."""
        graphics = self._graphics
        if graphics is None:
            return None
        return graphics.cell

    def expects_an_answer(self, patience_s: float) -> bool:
        return self._inquiry.expects_an_answer(patience_s)

    def hear(self, app: Application[None], sequence: str) -> None:
        before = self._inquiry.graphics
        self._inquiry.hear(sequence)
        if self._inquiry.graphics == before:
            return
        if self._painter.shows_a_picture:
            # It was made for cells of another size, and may have covered some text.
            app.renderer.erase(leave_alternate_screen=False)
        app.invalidate()

    def before_a_frame(self, app: Application[None]) -> None:
        """Takes the pictures away before the last frame, which only gives the screen back."""
        if app.is_done:
            self._painter.clear()

    def before_the_text(self, app: Application[None], lines: Sequence[Line]) -> None:
        # As after a resize, or Ctrl-L.
        is_drawn_afresh = app.renderer.last_rendered_screen is None
        if is_drawn_afresh:
            self._painter.clear()
            self._inquiry.measure()
        self._painter.prepare(lines, self._graphics)

    def after_the_text(self, app: Application[None]) -> None:
        """Paints the pictures, and begins the inquiry.

        That waits until we are seated, so that the launch isn't held up.
        """
        if app.is_done:
            return
        self._painter.paint()
        is_seated = self._ui.view.lobby is not None or self._ui.view.play is not None
        if is_seated and self._may_ask and self._ui.taste.pixels:
            self._inquiry.begin()

    @property
    def _graphics(self) -> Graphics | None:
        if not self._ui.taste.pixels:
            return None
        return self._inquiry.graphics
