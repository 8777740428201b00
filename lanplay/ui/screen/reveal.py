"""The reveal: a countdown, the verdict in large letters, and who picked whom."""

from collections.abc import Mapping, Sequence

from lanplay.games.base import Layout, Option, Result, results_in
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.view import PlayView
from lanplay.ui.screen.blocks import (
    middled,
)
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

_MOODS = {True: "green", False: "red", None: "orange"}


def countdown(number: int, cells: int, rows: int, size: int = 4) -> list[Line]:
    lines = [*letters(str(number), "orange", size), [Span(tr("Every pick is in"), "bold")]]
    return middled([centred(line, cells) for line in lines], rows)


def favourite(result: Result) -> Option:
    return next(iter(voters(result)))


def headline(result: Result, room: Room, cells: int) -> list[Line]:
    wins = result.scored and result.layout is Layout.PEOPLE
    colour = favourite(result).colour if wins else _MOODS[result.scored]
    return banner(sentences(result.headlines), colour, room, cells)


def verdict(result: Result, cells: int) -> list[Line]:
    style = f"bold {_MOODS[result.scored]}"
    said, reason = sentence(result.verdict), sentence(result.reason)
    if text_width(f"{said} {reason}") <= cells:
        return [[Span(said, style), Span(f" {reason}")]]
    return wrap(said, cells, style, most=4) + wrap(reason, cells, most=4)


def track(play: PlayView, cells: int) -> Line:
    """A mark for each card: won, missed or still to come. A long game shows where it is now."""
    played = [
        Span("● ", "green") if result.scored else Span("× ", "red")
        for result in results_in(play.log)
    ]
    to_come = [Span("· ", "dim")] * ((play.standing.track or 0) - len(played))
    most = cells // 2
    first = max(min(len(played) + 3, len(played + to_come)) - most, 0)
    return (played + to_come)[first : first + most]


def who_picked_whom(result: Result, cells: int, rows: int) -> list[Line]:
    """One row for each voter, with lines that run together towards what they picked."""
    colours = {label_of(option): option.colour for option in result.options}
    column = min(widest([*result.picks, *result.passed]), (cells - 13) // 2)

    def voter(name: str) -> Line:
        return [Span("● ", colours.get(name, "")), Span(padded(name, column) + " ")]

    groups: list[list[Line]] = []
    for chosen, names in voters(result).items():
        won = result.scored and not groups
        style = f"bold {chosen.colour}" if won else "dim"
        joints = _joints(len(names))
        group = [[*voter(n), Span(j, style)] for n, j in zip(names, joints, strict=True)]
        label = Span(f" {clip(label_of(chosen), cells - column - 13)} ", "bold")
        if won:
            label = Span(label.text, f"bold reverse {chosen.colour}")
        group[0] += [Span("─► ", style), label, Span(f" {len(names)}", "bold" if won else "dim")]
        groups.append(group)
    # A split takes a row for each member, where there is room.
    is_roomy = len(result.picks) + len(result.passed) + len(result.split) <= rows
    odd: list[Line] = []
    for name, pick in result.picks.items():
        if name in result.split and is_roomy:
            # Translators: The two members of a team picked differently. Their picks follow.
            lead = [*voter(name), Span(tr("split:") + " ", "dim")]
            one, other = _split(result.split[name], cells - width(lead))
            odd += [[*lead, *one], [Span(" " * width(lead)), *other]]
        elif name in result.split:
            one, other = _split(result.split[name], (cells - column - 5) // 2)
            odd.append([*voter(name), *one, Span(", "), *other])
        elif not pick:
            odd.append([*voter(name), Span(why_missing(result, name), "dim")])
    odd += [[*voter(name), Span(why_missing(result, name), "dim")] for name in result.passed]
    groups += [odd] if odd else []
    gap: list[Line] = [[]] if sum(map(len, groups)) + len(groups) - 1 <= rows else []
    return [line for group in groups for line in (*gap, *group)][len(gap) :]


def why_missing(result: Result, name: str) -> str:
    if name in result.passed:
        return tr_as("in place of a pick", "passed")
    if name in result.picks:
        return tr_as("in place of a pick", "withheld")
    return tr_as("in place of a pick", "sealed")


def _split(picks: Mapping[str, Option], cells: int) -> list[Line]:
    each = (cells - 3) // 2
    return [
        [Span(clip(name, each)), Span(" ► ", "dim"), Span(clip(label_of(chosen), each), "bold")]
        for name, chosen in picks.items()
    ]


def _joints(count: int) -> Sequence[str]:
    return ["──"] if count == 1 else ["─┬", *["─┤"] * (count - 2), "─╯"]
