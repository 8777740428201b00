"""The reveal: a countdown, then who picked whom, or everyone's place on the scale."""

from collections.abc import Sequence

from lanplay.games.base import Option, Result, Standing
from lanplay.ui.screen.cells import Line, Span, centred, clip, middled, names_within, padded, wrap

_DIGITS = {
    1: ("  ██  ", "████  ", "  ██  ", "  ██  ", "██████"),
    2: ("██████", "    ██", "██████", "██    ", "██████"),
    3: ("██████", "    ██", "  ████", "    ██", "██████"),
}
_COINS_SHOWN = 6


def countdown(number: int, cells: int, rows: int) -> list[Line]:
    digit = [centred([Span(row, "orange")], cells) for row in _DIGITS[number]]
    return middled([*digit, [], centred([Span("All picks are in", "bold")], cells)], rows)


def verdict(result: Result, cells: int) -> list[Line]:
    style = {True: "bold green", False: "bold red", None: "bold"}[result.scored]
    return wrap(result.verdict, cells, style, most=2) + wrap(result.reason, cells, most=3)


def who_picked_whom(result: Result, cells: int, rows: int) -> list[Line]:
    voters = {
        option: [name for name, pick in result.picks.items() if pick == (option,)]
        for option in result.options
    }
    chosen = sorted(filter(voters.get, voters), key=lambda option: -len(voters[option]))
    withheld = [
        name for name, pick in result.picks.items() if not pick and name not in result.split
    ]
    odd = [
        (label, names)
        for label, names in (("Withheld", withheld), ("Split", sorted(result.split)))
        if names
    ]
    roomy = 3 * len(chosen) + len(odd) <= rows
    lines: list[Line] = []
    for option in chosen:
        votes = len(voters[option])
        bar = [Span("██" * votes, option.colour), Span(f" {votes}", "bold")]
        lines.append([Span(padded(option.label, cells - 18) + " ", "bold"), *bar])
        lines.append([Span("  picked by ", "dim"), Span(names_within(voters[option], cells - 12))])
        lines += [[]] * roomy
    return lines + [
        [Span(f"{label}: ", "dim"), Span(names_within(n, cells - 10))] for label, n in odd
    ]


def purse(standing: Standing, name: str) -> Line:
    if name not in standing.scores:
        return []
    coins = standing.coins.get(name, ())[-_COINS_SHOWN:]
    return [Span(f"{standing.scores[name]:>3} ", "bold"), *(Span("●", colour) for colour in coins)]


def scale(result: Result, names: Sequence[str], standing: Standing, cells: int) -> list[Line]:
    """One row for each player. The focus player has a diamond, and a match a full dot."""
    if result.focus is None:
        return _side_by_side(result, cells)
    column = max(min(cells - 27, 32), 8)
    own = result.picks.get(result.focus)
    lines = [_heading(result.options, column)]
    for name in names:
        pick, in_focus = result.picks.get(name), name == result.focus
        mark = (
            Span("◆", "bold orange")
            if in_focus
            else Span("●", "green")
            if pick == own
            else Span("○")
        )
        why = "withheld" if name in result.picks else "sealed" if in_focus else "away"
        label = Span(("▸ " if in_focus else "  ") + padded(name, column), "bold" * in_focus)
        marks = _marks(result.options, pick[0], mark) if pick else [Span(why.center(14), "dim")]
        lines.append([label, *marks, *purse(standing, name)])
    return lines


def _side_by_side(result: Result, cells: int) -> list[Line]:
    column = min(cells - 18, 32)
    lines = [_heading(result.options, column)]
    for name in result.picks:
        lines += [[Span(clip(name, cells), "bold")]]
        for rater, pick in sorted(result.picks.items(), key=lambda item: item[0] != name):
            own = rater == name
            label = Span(
                "  " + padded("own view" if own else f"{clip(rater, column - 7)}'s view", column)
            )
            mark = Span("◆", "bold orange") if own else Span("●", "blue")
            marks = (
                _marks(result.options, pick[0 if own else 1], mark)
                if pick
                else [Span("  withheld")]
            )
            lines.append([label, *marks])
        lines.append([])
    return lines


def _heading(options: Sequence[Option], column: int) -> Line:
    ends = f"{options[0].label} ", "".join(f"  {option.number}" for option in options)
    return [
        Span(ends[0].rjust(column + 2), "dim"),
        Span(ends[1], "bold"),
        Span(f"   {options[-1].label}", "dim"),
    ]


def _marks(options: Sequence[Option], pick: Option, mark: Span) -> Line:
    spans = (mark if option == pick else Span("·", "dim") for option in options)
    return [*(part for span in spans for part in (Span("  "), span)), Span("  ")]
