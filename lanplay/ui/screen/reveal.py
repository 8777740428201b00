"""The reveal: a countdown, the verdict in large letters, and who picked whom.

Voters are grouped by their pick, with the favourite first:

    ● Ada ─┬─►  Cy  2
    ● Bo  ─╯
    ● Cy  ───►  Bo  1
"""

from collections.abc import Mapping, Sequence

from lanplay.games.base import Layout, Option, Result, results_in
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.view import PlayView
from lanplay.ui.screen.blocks import middled, stacked_within
from lanplay.ui.screen.cells import (
    Line,
    Span,
    centred,
    clip,
    padded,
    text_width,
    widest,
    width,
    wrap,
)
from lanplay.ui.screen.lettering import banner, letters
from lanplay.ui.screen.page import Room
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import voters

# By whether the table scored. None is for a card that is neither won nor missed.
_MOODS = {True: "green", False: "red", None: "orange"}
# What a voter's row needs besides its two names: the dot, the arrow and the count.
_TRIM_CELLS = 13
_CARDS_SHOWN_AHEAD = 3


def shown_result(play: PlayView) -> Result | None:
    """The picks that are in sight: the panel's while the focus player's is sealed, or all."""
    return play.early or play.result


def countdown(number: int, cells: int, rows: int, size: int = 4) -> list[Line]:
    lines = [*letters(str(number), "orange", size), [Span(tr("Every pick is in"), "bold")]]
    return middled([centred(line, cells) for line in lines], rows)


def favourite(result: Result) -> Option:
    return next(iter(voters(result)))


def headline(result: Result, room: Room, cells: int) -> list[Line]:
    if result.scored and result.layout is Layout.PEOPLE:
        colour = favourite(result).colour
    else:
        colour = _MOODS[result.scored]
    return banner(sentences(result.headlines), colour, room, cells)


def verdict(result: Result, cells: int) -> list[Line]:
    style = f"bold {_MOODS[result.scored]}"
    said = sentence(result.verdict)
    reason = sentence(result.reason)
    if text_width(f"{said} {reason}") <= cells:
        return [[Span(said, style), Span(f" {reason}")]]
    return wrap(said, cells, style, most=4) + wrap(reason, cells, most=4)


def track(play: PlayView, cells: int) -> Line:
    """A mark for each card: won, missed or still to come. A long game shows where it is now."""
    marks = []
    for result in results_in(play.log):
        if result.scored:
            marks.append(Span("● ", "green"))
        else:
            marks.append(Span("× ", "red"))
    played = len(marks)
    to_come = (play.standing.track or 0) - played
    marks += [Span("· ", "dim")] * to_come
    most = cells // 2
    must_reach = min(played + _CARDS_SHOWN_AHEAD, len(marks))
    first = max(must_reach - most, 0)
    return marks[first : first + most]


def who_picked_whom(result: Result, cells: int, rows: int) -> list[Line]:
    """One row for each voter, with lines that run together towards what they picked."""
    column = min(widest([*result.picks, *result.passed]), (cells - _TRIM_CELLS) // 2)
    groups = [_group(result, chosen, column, cells) for chosen in voters(result)]
    others = _without_one_pick(result, column, cells, rows)
    if others:
        groups.append(others)
    return stacked_within(groups, rows)


def colour_of(result: Result, name: str) -> str:
    """A voter's colour, if they are one of the options too."""
    colours = {label_of(option): option.colour for option in result.options}
    return colours.get(name, "")


def _voter(result: Result, name: str, column: int) -> Line:
    return [Span("● ", colour_of(result, name)), Span(padded(name, column) + " ")]


def _group(result: Result, chosen: Option, column: int, cells: int) -> list[Line]:
    """The rows of those who picked `chosen`, joined by lines that point to it."""
    names = voters(result)[chosen]
    has_won = result.scored and chosen == favourite(result)
    if has_won:
        line_style = f"bold {chosen.colour}"
        label_style = f"bold reverse {chosen.colour}"
        count_style = "bold"
    else:
        line_style = "dim"
        label_style = "bold"
        count_style = "dim"
    lines = []
    for name, joint in zip(names, _joints(len(names)), strict=True):
        lines.append([*_voter(result, name, column), Span(joint, line_style)])
    label = clip(label_of(chosen), cells - column - _TRIM_CELLS)
    lines[0] += [
        Span("─► ", line_style),
        Span(f" {label} ", label_style),
        Span(f" {len(names)}", count_style),
    ]
    return lines


def _without_one_pick(result: Result, column: int, cells: int, rows: int) -> list[Line]:
    """The rows of teams that were split, and of those who withheld their pick or passed."""
    # A split takes a row for each member, where there is room.
    is_roomy = len(result.picks) + len(result.passed) + len(result.split) <= rows
    lines = []
    for name in (*result.picks, *result.passed):
        voter = _voter(result, name, column)
        if name in result.split and is_roomy:
            # Translators: The two members of a team picked differently. Their picks follow.
            lead = [*voter, Span(tr("split:") + " ", "dim")]
            one, other = _members_picks(result.split[name], cells - width(lead))
            lines.append([*lead, *one])
            lines.append([Span(" " * width(lead)), *other])
        elif name in result.split:
            one, other = _members_picks(result.split[name], (cells - column - 5) // 2)
            lines.append([*voter, *one, Span(", "), *other])
        elif not result.picks.get(name):
            lines.append([*voter, Span(why_missing(result, name), "dim")])
    return lines


def why_missing(result: Result, name: str) -> str:
    if name in result.passed:
        return tr_as("in place of a pick", "passed")
    if name in result.picks:
        return tr_as("in place of a pick", "withheld")
    return tr_as("in place of a pick", "sealed")


def _members_picks(picks: Mapping[str, Option], cells: int) -> list[Line]:
    arrow = Span(" ► ", "dim")
    name_cells = (cells - width([arrow])) // 2
    lines = []
    for name, chosen in picks.items():
        member = Span(clip(name, name_cells))
        pick = Span(clip(label_of(chosen), name_cells), "bold")
        lines.append([member, arrow, pick])
    return lines


def _joints(count: int) -> Sequence[str]:
    """For each of so many voters, the piece of line that joins them to the others."""
    if count == 1:
        return ["──"]
    between = ["─┤"] * (count - 2)
    return ["─┬", *between, "─╯"]
