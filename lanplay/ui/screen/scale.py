"""Everyone's place on the scale, and how far it is from the self-image.

The self-image is the number that the focus player gave themselves. A line runs to it from each
mark that differs, so that a big gap looks big:

    not at all  1   2   3   4  very well
    Ada         ·   ·   ♦   ·
    Bo          ·   ·   ●   ·
    Cy          ○───────┤   ·

Where two players rate each other, each gets such a block, with their own view and the other's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import wcwidth

from lanplay.games.base import Layout, Option, Result
from lanplay.i18n.sentences import labelled, tr, tr_as
from lanplay.session.view import PlayView
from lanplay.ui.screen.blocks import stacked
from lanplay.ui.screen.cells import Line, Span, clip, flow, padded, text_width, widest
from lanplay.ui.screen.people_pane import total_label
from lanplay.ui.screen.reveal import why_missing
from lanplay.ui.wording.game import label_of

_SELF = Span("♦", "bold orange")
_MATCH = Span("●", "bold green")
_OTHER = Span("○", "bold")
# While the focus player's number is unknown, a mark neither matches nor differs.
_UNJUDGED = Span("■", "bold")
# Kept for winnings even before there are any, so that the scale stays in its place.
_REMARK_CELLS = 17
# The same, where two players rate each other and there are no remarks.
_MARGIN_CELLS = 11
_LEAST_NAME_CELLS = 11
_LEAST_CELLS_BEFORE_A_REMARK = 23
_LEAST_STEP_CELLS = 2
# From the first step to the last: in a narrow pane, and in one of at least `_WIDE_CELLS`.
_SHORT_SCALE_CELLS = 12
_LONG_SCALE_CELLS = 18
_WIDE_CELLS = 56
# Further up than any scale goes, so that those with no number come last.
_OFF_THE_SCALE = 9
# Where two players rate each other, each pick answers these two questions.
_ABOUT_ONESELF = 0
ABOUT_THE_OTHER = 1


class _Measures(NamedTuple):
    """The cells for the names, and from one step of the scale to the next."""

    column: int
    step: int


def legend(result: Result, cells: int) -> list[Line]:
    line: Line = []
    for mark, meaning in _meanings(result):
        if line:
            line.append(Span("   "))
        # No-break spaces keep each mark on one row with its words.
        words = f" {meaning}".replace(" ", "\N{NO-BREAK SPACE}")
        line += [mark, Span(words, "dim")]
    return flow(line, cells)


def _meanings(result: Result) -> list[tuple[Span, str]]:
    """Each mark that the scale may show, and the words for it."""
    if not result.focus:
        meanings = [(_SELF, tr_as("legend", "own view"))]
    elif result.picks.get(result.focus):
        meanings = [(_SELF, tr_as("legend", "in focus"))]
    else:
        return [(_UNJUDGED, tr_as("legend", "the panel's numbers"))]
    meanings.append((_MATCH, tr_as("legend", "a match")))
    if not _have_all_come_over(result):
        meanings.append((_OTHER, tr_as("legend", "differs")))
    return meanings


def _have_all_come_over(result: Result) -> bool:
    """Whether everyone who differed from the focus player was talked round."""
    if not result.converts:
        return False
    kept_picks = set()
    for name, pick in result.picks.items():
        if pick is not None and name not in result.converts:
            kept_picks.add(pick)
    return len(kept_picks) <= 1


def scale(result: Result, play: PlayView, cells: int) -> list[Line]:
    if result.layout is Layout.MUTUAL or result.focus is None:
        return _mutual(result, cells)
    names = [result.focus, *_panel_nearest_first(result, result.focus)]
    remark_cells = widest(_remark(result, play, name, cells).text for name in names)
    column, step = _measures(
        result,
        cells,
        wanted=widest(names) + 2,
        least=_LEAST_NAME_CELLS,
        after=max(remark_cells, _REMARK_CELLS),
    )
    own = _number(result, result.focus)
    lines = [_heading(result.options, column, step)]
    for name in names:
        is_in_focus = name == result.focus
        number = _number(result, name)
        if number is None:
            scale_cells = _gaps(result) * step + 1
            marks = [Span(wcwidth.center(why_missing(result, name), scale_cells), "dim")]
        else:
            came_over = name in result.converts
            marks = _marks(result, number, own, is_in_focus, step, came_over)
        style = "bold" if is_in_focus else ""
        label = Span(padded(name, column) + "  ", style)
        lines.append([label, *marks, _remark(result, play, name, cells)])
    return lines


def _panel_nearest_first(result: Result, focus: str) -> list[str]:
    """Everyone but the focus player, with those nearest to the self-image first.

    While the self-image is unknown, they go from the lowest number to the highest.
    """
    own = _number(result, focus) or 0

    def distance(name: str) -> int:
        number = _number(result, name) or _OFF_THE_SCALE
        return abs(number - own)

    panel = [name for name in (*result.picks, *result.passed) if name != focus]
    return sorted(panel, key=distance)


def _remark(result: Result, play: PlayView, name: str, cells: int) -> Span:
    if name in result.converts:
        # Translators: They were talked round to the focus player's number.
        return Span("   " + tr("came over"), "green")
    return _winnings(play, name, cells - _LEAST_CELLS_BEFORE_A_REMARK)


def _winnings(play: PlayView, name: str, cells: int) -> Span:
    """A player's total so far, in words: a bare number beside the scale would read as a rating."""
    score = play.standing.scores.get(name)
    unit = play.standing.unit
    if not (score and unit):
        return Span("")
    # Translators: Their total so far. {score} is such as "3 coins". Keep it short.
    text = "   " + tr("{score} in all", score=unit(n=score))
    if text_width(text) > cells:
        text = "   " + labelled(total_label(), str(score))
    return Span(text, "yellow")


def _measures(result: Result, cells: int, wanted: int, least: int, after: int) -> _Measures:
    """Shares the width between the names and the steps of the scale.

    The names get from `least` to `wanted` cells, and `after` are kept free behind the scale. The
    steps shrink if the words at the scale's ends need the room.
    """
    low, high = _ends(result.options)
    least = max(least, text_width(low))
    after = max(after, text_width(high) + 2)
    # For the names and the steps. Two spaces and the last mark take the rest.
    shared = cells - after - 3
    scale_cells = min(_longest_scale(cells), shared - least)
    step = max(scale_cells // _gaps(result), _LEAST_STEP_CELLS)
    left_for_names = shared - _gaps(result) * step
    column = max(min(wanted, left_for_names), least)
    return _Measures(column, step)


def _longest_scale(cells: int) -> int:
    if cells >= _WIDE_CELLS:
        return _LONG_SCALE_CELLS
    return _SHORT_SCALE_CELLS


def _ends(options: Sequence[Option]) -> tuple[str, str]:
    return label_of(options[0]), label_of(options[-1])


def _gaps(result: Result) -> int:
    return max(len(result.options) - 1, 1)


def _number(result: Result, name: str, question: int = 0) -> int | None:
    """A player's place on the scale, from 1, or None if they have shown no pick."""
    pick = result.picks.get(name)
    if not pick:
        return None
    return result.options.index(pick[question]) + 1


def _mutual(result: Result, cells: int) -> list[Line]:
    """The scale for two who rate each other: a block for each, with both views of them."""
    pair = (*result.picks, *result.passed)
    own_view = tr_as("legend", "own view")
    # The indent, and the words around a rater's name.
    around = text_width(_view_of("")) + 2
    column, step = _measures(
        result,
        cells,
        wanted=widest(pair) + around + 3,
        least=max(text_width(own_view) + 2, around + 3),
        after=_MARGIN_CELLS,
    )

    def row(label: str, rater: str, rated: str) -> Line:
        is_own = rater == rated
        if is_own:
            number = _number(result, rater, _ABOUT_ONESELF)
        else:
            number = _number(result, rater, ABOUT_THE_OTHER)
        if number is None:
            marks = [Span(why_missing(result, rater), "dim")]
        else:
            marks = _marks(result, number, _number(result, rated), is_own, step)
        return [Span(padded(f"  {label}", column) + "  "), *marks]

    blocks = []
    for name in pair:
        block = [[Span(clip(name, cells), "bold")], row(own_view, name, name)]
        for other in pair:
            if other != name:
                label = _view_of(clip(other, column - around))
                block.append(row(label, other, name))
        blocks.append(block)
    return [_heading(result.options, column, step), *stacked(blocks, gap=1)]


def _view_of(name: str) -> str:
    return tr("{name}'s view", name=name)


def _heading(options: Sequence[Option], column: int, step: int) -> Line:
    between = " " * (step - 1)
    numbers = between.join(str(option.number) for option in options)
    low, high = _ends(options)
    return [
        Span(wcwidth.rjust(low, column) + "  ", "dim"),
        Span(numbers, "bold"),
        Span(f"  {high}", "dim"),
    ]


def _marks(
    result: Result, number: int, own: int | None, is_own: bool, step: int, came_over: bool = False
) -> Line:
    """One player's row of the scale, with a span for each cell. `own` is the self-image."""
    between = " " * (step - 1)
    dots = between.join("·" * len(result.options))
    row = [Span(char, "dim") for char in dots]
    at = (number - 1) * step
    if own is not None and own != number:
        anchor = (own - 1) * step
        style = "green" if came_over else "dim"
        for cell in range(min(at, anchor), max(at, anchor)):
            row[cell] = Span("─", style)
        row[anchor] = _end_of_the_line(number, own, came_over)
    row[at] = _mark(number, own, is_own, came_over)
    return row


def _mark(number: int, own: int | None, is_own: bool, came_over: bool) -> Span:
    if own is None:
        return _UNJUDGED
    if came_over:
        return Span(arrow_towards(own, start=number), "green")
    if is_own:
        return _SELF
    if number == own:
        return _MATCH
    return _OTHER


def arrow_towards(goal: int, start: int) -> str:
    """The arrow that points from one number on the scale to another."""
    if start < goal:
        return "►"
    return "◄"


def _end_of_the_line(number: int, own: int, came_over: bool) -> Span:
    if came_over:
        return _MATCH
    if number < own:
        return Span("┤", "dim")
    return Span("├", "dim")
