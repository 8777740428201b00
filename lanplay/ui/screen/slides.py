"""Pages that turn by themselves, since little fits in large letters and nobody sits at a TV."""

from collections.abc import Hashable, Sequence
from math import inf

from lanplay.ui.screen.blocks import blank, filled
from lanplay.ui.screen.cells import Line, Span

SLIDE_S = 10.0
# For the dots that count the slides.
DOTS_ROWS = 1


class Slideshow:
    """Which slide is up, and since when. It starts afresh with each new subject."""

    def __init__(self) -> None:
        self._subject: Hashable = None
        self._number = 0
        self._since_s = 0.0
        self.has_several = False

    @property
    def turns_at_s(self) -> float:
        if not self.has_several:
            return inf
        return self._since_s + SLIDE_S

    def turn(self, by: int, now_s: float) -> None:
        self._number += by
        self._since_s = now_s

    def shown(
        self, subject: Hashable, slides: Sequence[list[Line]], rows: int, now_s: float
    ) -> list[Line]:
        """The present slide in so many rows, the last of which is for the dots."""
        if subject != self._subject or not self.has_several:
            self._subject = subject
            self._number = 0
            self._since_s = now_s
        elif now_s >= self.turns_at_s:
            self.turn(1, now_s)
        self.has_several = len(slides) > 1
        if not slides:
            return blank(rows)
        if not self.has_several:
            return filled(slides[0], rows)
        self._number %= len(slides)
        dots = [Span("○ ", "dim")] * len(slides)
        dots[self._number] = Span("● ", "orange")
        return [*filled(slides[self._number], rows - DOTS_ROWS), dots]


def in_slides(sections: Sequence[tuple[Line, Sequence[list[Line]]]], rows: int) -> list[list[Line]]:
    """Packs sections into slides of at most `rows`.

    A section is a heading and its blocks. A block is never split, and a slide that goes on with a
    section repeats its heading.
    """
    slides: list[list[Line]] = []
    for heading, blocks in sections:
        lead = [[], heading]
        for block in blocks:
            if slides and len(slides[-1]) + len(lead) + len(block) <= rows:
                slides[-1] += [*lead, *block]
            else:
                slides.append([heading, *block])
            lead = [[]]
    return slides
