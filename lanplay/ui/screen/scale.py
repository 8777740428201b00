"""Everyone's place on the scale, and how far it is from the self-image."""

from collections.abc import Sequence

from lanplay.games.base import Layout, Option, Result
from lanplay.i18n.sentences import sentence, tr, tr_as
from lanplay.session.view import PlayView
from lanplay.ui.screen.cells import (
    Line,
    Span,
    clip,
    flow,
    padded,
    text_width,
    widest,
    width,
)
from lanplay.ui.screen.reveal import why_missing
from lanplay.ui.wording.game import label_of

_SELF = Span("♦", "bold orange")
_MATCH = Span("●", "bold green")
_OTHER = Span("○", "bold")
# While the focus player's number is unknown, a mark neither matches nor differs.
_UNJUDGED = Span("■", "bold")
# Kept for winnings even before there are any, so that the scale stays in its place.
_REMARK_CELLS = 14


def legend(result: Result, cells: int) -> list[Line]:
    own = tr_as("legend", "in focus") if result.focus else tr_as("legend", "own view")
    parts = [
        (_SELF, own),
        (_MATCH, tr_as("legend", "a match")),
        (_OTHER, tr_as("legend", "differs")),
    ]
    if result.focus and not result.picks.get(result.focus):
        parts = [(_UNJUDGED, tr_as("legend", "the panel's numbers"))]
    elif result.converts:
        shown = {pick for name, pick in result.picks.items() if name not in result.converts}
        parts = parts if len(shown - {None}) > 1 else parts[:2]
    # No-break spaces keep each mark on one row with its words.
    entries = [(mark, f" {text}".replace(" ", "\N{NO-BREAK SPACE}")) for mark, text in parts]
    line = [span for mark, text in entries for span in (Span("   "), mark, Span(text, "dim"))]
    return flow(line[1:], cells)


def scale(result: Result, play: PlayView, cells: int) -> list[Line]:
    if result.layout is Layout.MUTUAL or result.focus is None:
        return _side_by_side(result, cells)
    names = [result.focus, *result.picks, *result.passed]
    remarks = max(width([_remark(result, play, name)]) for name in names)
    column, step = _measures(result, cells, widest(names) + 2, max(remarks, _REMARK_CELLS), 11)
    own = _number(result, result.focus)
    panel = sorted(
        (name for name in (*result.picks, *result.passed) if name != result.focus),
        key=lambda name: abs((_number(result, name) or 9) - (own or 0)),
    )
    lines = [_heading(result.options, column, step)]
    for name in (result.focus, *panel):
        in_focus, number = name == result.focus, _number(result, name)
        if number is None:
            marks = [Span(why_missing(result, name).center(_gaps(result) * step + 1), "dim")]
        else:
            marks = _marks(result, number, own, in_focus, step, name in result.converts)
        label = Span(padded(name, column) + "  ", "bold" if in_focus else "")
        lines.append([label, *marks, _remark(result, play, name)])
    return lines


def _remark(result: Result, play: PlayView, name: str) -> Span:
    if name in result.converts:
        # Translators: They were talked round to the focus player's number.
        return Span("   " + tr("came over"), "green")
    return _winnings(play, name)


def _winnings(play: PlayView, name: str) -> Span:
    """In words, since a bare number beside the scale would read as a rating."""
    score, unit = play.standing.scores.get(name), play.standing.unit
    return Span(f"   {sentence(unit(n=score))}" if score and unit else "", "yellow")


def _measures(result: Result, cells: int, wanted: int, after: int, least: int) -> tuple[int, int]:
    """The cells for the names, and from one step of the scale to the next.

    The names get from `least` to `wanted`, and `after` are kept free behind the scale. The steps
    shrink if the words at its ends need the room.
    """
    low, high = _ends(result.options)
    least, after = max(least, text_width(low)), max(after, text_width(high) + 2)
    shared = cells - after - 3
    step = max(min(12 if cells < 56 else 18, shared - least) // _gaps(result), 2)
    return max(min(wanted, shared - _gaps(result) * step), least), step


def _ends(options: Sequence[Option]) -> tuple[str, str]:
    return label_of(options[0]), label_of(options[-1])


def _gaps(result: Result) -> int:
    return max(len(result.options) - 1, 1)


def _number(result: Result, name: str, question: int = 0) -> int | None:
    """Their place on the scale, from 1."""
    pick = result.picks.get(name)
    return result.options.index(pick[question]) + 1 if pick else None


def _side_by_side(result: Result, cells: int) -> list[Line]:
    pair, own_view = (*result.picks, *result.passed), tr_as("legend", "own view")
    around = text_width(_view_of("")) + 2
    least = max(text_width(own_view) + 2, around + 3)
    column, step = _measures(result, cells, widest(pair) + around + 3, 11, least)
    lines = [_heading(result.options, column, step)]
    for name in pair:
        own = _number(result, name)
        lines.append([Span(clip(name, cells), "bold")])
        for rater in (name, *(other for other in pair if other != name)):
            is_own = rater == name
            number = own if is_own else _number(result, rater, question=1)
            label = own_view if is_own else _view_of(clip(rater, column - around))
            missing = Span(why_missing(result, rater), "dim")
            marks = _marks(result, number, own, is_own, step) if number else [missing]
            lines.append([Span(padded(f"  {label}", column) + "  "), *marks])
        lines.append([])
    return lines[:-1]


def _view_of(name: str) -> str:
    return tr("{name}'s view", name=name)


def _heading(options: Sequence[Option], column: int, step: int) -> Line:
    numbers = (" " * (step - 1)).join(str(option.number) for option in options)
    low, high = _ends(options)
    return [
        Span(low.rjust(column) + "  ", "dim"),
        Span(numbers, "bold"),
        Span(f"  {high}", "dim"),
    ]


def _marks(
    result: Result, number: int, own: int | None, is_own: bool, step: int, came_over: bool = False
) -> Line:
    """A line runs from the mark to the self-image, so that a big gap looks big."""
    row = [Span(char, "dim") for char in (" " * (step - 1)).join("·" * len(result.options))]
    at = (number - 1) * step
    if own is not None and own != number:
        anchor = (own - 1) * step
        for cell in range(min(at, anchor), max(at, anchor)):
            row[cell] = Span("─", "green" if came_over else "dim")
        row[anchor] = _MATCH if came_over else Span("┤" if at < anchor else "├", "dim")
    if own is None:
        row[at] = _UNJUDGED
    elif came_over:
        row[at] = Span("►" if number < own else "◄", "green")
    else:
        row[at] = _SELF if is_own else _MATCH if number == own else _OTHER
    return row
