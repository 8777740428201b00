"""A reveal on a scale, across a television: each name stands under the number that they gave.

        1           2           3           4
    not at all   somewhat     mostly    very well
    ▀▀▀▀█▀▀▀▀▀▀▀▀▀▀▀█▀▀▀▀▀▀▀▀▀▀▀█▀▀▀▀▀▀▀▀▀▀▀█▀▀▀▀
       Cy                      ♦Ada
                                Bo

Where two players rate each other, each gets a band, with their own view and the other's.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lanplay.games.base import Layout, Option, Result
from lanplay.i18n.sentences import tr
from lanplay.ui.screen.blocks import beside, block_width, filled, stacked
from lanplay.ui.screen.cells import Line, Span, centred, fit, wrap
from lanplay.ui.screen.lettering import letters
from lanplay.ui.screen.reveal import why_missing
from lanplay.ui.screen.scale import ABOUT_THE_OTHER, arrow_towards
from lanplay.ui.screen.television_text import (
    ATTEMPTS,
    LARGE_ATTEMPTS,
    Attempt,
    Row,
    large_words,
    table,
)
from lanplay.ui.wording.game import label_of

# Between the names of two steps.
_MARGIN = 3
_MOST_LABEL_ROWS = 8
_MOST_ROWS_OF_THE_MISSING = 4

# Who stands at each step that anyone stands at.
_Band = dict[Option, list[Row]]


class _Sizes(NamedTuple):
    """One way to size the scale. With no `label_rows`, the steps' labels are ordinary text."""

    numbers: int
    label_rows: int
    names: Sequence[Attempt]


_FROM_LARGE_TO_SMALL = (
    _Sizes(numbers=2, label_rows=_MOST_LABEL_ROWS, names=LARGE_ATTEMPTS),
    _Sizes(numbers=1, label_rows=_MOST_LABEL_ROWS, names=LARGE_ATTEMPTS),
    _Sizes(numbers=1, label_rows=0, names=ATTEMPTS),
)


def large_scale(result: Result, cells: int, rows: int) -> list[Line]:
    """The scale with everyone's name.

    Its heading shrinks before the names give up large letters.
    """
    step = cells // len(result.options)
    missing = table(_missing(result), cells, _MOST_ROWS_OF_THE_MISSING)
    rows -= len(missing)
    bands = _bands(result)
    for sizes in _FROM_LARGE_TO_SMALL:
        heading = _heading(result, step, sizes.numbers, sizes.label_rows)
        names = _names(bands, result.options, step, rows - len(heading), sizes.names)
        if names:
            break
    return [*filled([*heading, *names], rows), *missing]


def _heading(result: Result, step: int, size: int, label_rows: int) -> list[Line]:
    """The numbers, their labels and the axis. The self-image's step stands out."""
    own = _self_image(result)
    numbers = []
    large_labels = []
    small_labels = []
    axis = []
    for option in result.options:
        style = "orange" if option == own else "dim"
        numbers.append(letters(str(option.number), style, size))
        large_labels.append(large_words(label_of(option), style, step - 1, label_rows))
        small_labels.append(wrap(label_of(option), step - _MARGIN, f"bold {style}", most=2))
        axis.append(Span("██".center(step, "▀"), style))
    if all(large_labels):
        labels = large_labels
    else:
        labels = small_labels
    return [*_across(numbers, step), *_across(labels, step), axis, []]


def _names(
    bands: Sequence[_Band],
    options: Sequence[Option],
    step: int,
    rows: int,
    attempts: Sequence[Attempt],
) -> list[Line]:
    """The bands of names, all in one size of letters. Empty if they don't fit."""
    band_rows = (rows + 1) // max(len(bands), 1) - 1
    for attempt in attempts:
        blocks = [_drawn_band(band, options, step, band_rows, attempt) for band in bands]
        if all(blocks):
            return stacked(blocks, gap=1)
    return []


def _drawn_band(
    band: _Band, options: Sequence[Option], step: int, rows: int, attempt: Attempt
) -> list[Line]:
    """The names under each step, or nothing if those of some step don't fit."""
    blocks = []
    for option in options:
        entries = band.get(option, [])
        block = table(entries, step - _MARGIN, rows, [attempt])
        if entries and not block:
            return []
        blocks.append(block)
    return _across(blocks, step)


def _across(blocks: Sequence[Sequence[Line]], step: int) -> list[Line]:
    """The blocks side by side, each in the middle of its step."""
    lines: list[Line] = []
    for at, block in enumerate(blocks):
        cells = block_width(block)
        middle = [centred(fit(line, cells), step) for line in block]
        lines = beside(lines, at * step, middle, gap=0)
    return lines


def _bands(result: Result) -> list[_Band]:
    if result.layout is Layout.MUTUAL:
        bands = [_two_views(result, name) for name in (*result.picks, *result.passed)]
    else:
        bands = [_panel(result)]
    return [band for band in bands if band]


def _panel(result: Result) -> _Band:
    """Where everyone stands, the focus player first. An arrow marks those who were talked round."""
    band: _Band = defaultdict(list)
    own = _self_image(result)
    if own:
        band[own].append([Span(f"♦{result.focus}", "orange")])
    for name in result.picks:
        rating = _answer(result, name)
        if rating is None or name == result.focus:
            continue
        if own and name in result.converts:
            arrow = arrow_towards(own.number, start=rating.number)
            band[rating].append([Span(arrow + name, "green")])
        else:
            band[rating].append(_rater(name, is_a_match=rating == own))
    return band


def _two_views(result: Result, name: str) -> _Band:
    """Where this player put themselves, and where the other one put them."""
    band: _Band = defaultdict(list)
    own = _answer(result, name)
    if own:
        band[own].append([Span(f"♦{name}", "orange")])
    for other in result.picks:
        rating = _answer(result, other, ABOUT_THE_OTHER)
        if rating and other != name:
            # Translators: Below a player's own rating, how {name} rated them. End on the name.
            rater = tr("by {name}", name=other)
            band[rating].append(_rater(rater, is_a_match=rating == own))
    return band


def _rater(name: str, is_a_match: bool) -> Row:
    if is_a_match:
        return [Span(name, "green")]
    return [Span(name)]


def _missing(result: Result) -> list[Row]:
    """A row for each player who has no place on the scale, with the reason."""
    everyone = [*result.picks, *result.passed]
    if result.focus:
        everyone.insert(0, result.focus)
    each_once = dict.fromkeys(everyone)
    names = [name for name in each_once if not result.picks.get(name)]
    return [[Span(name), Span(why_missing(result, name), "dim")] for name in names]


def _self_image(result: Result) -> Option | None:
    """The focus player's own number, if there is such a player and they have shown it."""
    if not result.focus:
        return None
    return _answer(result, result.focus)


def _answer(result: Result, name: str, question: int = 0) -> Option | None:
    pick = result.picks.get(name)
    if not pick:
        return None
    return pick[question]
