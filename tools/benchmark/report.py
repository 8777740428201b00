"""Collects the figures, and sets them as Markdown."""

from collections.abc import Sequence

_ABSENT = "–"


def figure(value: float | None, unit: str = "") -> str:
    if value is None:
        return _ABSENT
    if value >= 100 or value == 0:
        decimals = 0
    elif value >= 10:
        decimals = 1
    else:
        decimals = 2
    return f"{value:,.{decimals}f} {unit}".strip()


def yes_or_no(met: bool | None) -> str:
    if met is None:
        return _ABSENT
    if met:
        return "yes"
    return "**no**"


class Report:
    """Rows of figures, each beside its goal, and notes on the machine."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._tables: dict[tuple[str, ...], list[Sequence[str]]] = {_GOALS: []}

    def against_baseline(
        self, measure: str, unit: str, ours: float, theirs: float | None, most_times: float
    ) -> None:
        ratio = None
        met = None
        if theirs is not None:
            ratio = ours / theirs
            met = ratio <= most_times
        figures = figure(ours, unit), figure(theirs, unit), figure(ratio)
        self.row(_GOALS, measure, *figures, f"ratio ≤ {most_times:g}", yes_or_no(met))

    def against_limit(
        self, measure: str, unit: str, ours: float, most: float, theirs: float | None = None
    ) -> None:
        figures = figure(ours, unit), figure(theirs, unit), _ABSENT
        goal = f"≤ {most:.3g} {unit}".strip()
        self.row(_GOALS, measure, *figures, goal, yes_or_no(ours <= most))

    def against_itself(
        self, measure: str, unit: str, small: float, large: float, most_times: float
    ) -> None:
        ratio = large / small
        figures = figure(small, unit), figure(large, unit), figure(ratio)
        goal = f"ratio ≤ {most_times:.3g}"
        self.row(_GROWTH, measure, *figures, goal, yes_or_no(ratio <= most_times))

    def aside(self, measure: str, unit: str, ours: float | None, theirs: float | None) -> None:
        self.row(_ASIDES, measure, figure(ours, unit), figure(theirs, unit))

    def row(self, header: tuple[str, ...], *cells: str) -> None:
        """Rows with one header make one table."""
        self._tables.setdefault(header, []).append(cells)

    def markdown(self) -> str:
        blocks = [
            "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
            for header, rows in self._tables.items()
            if rows
        ]
        return "\n\n".join([*blocks, "\n".join(f"- {note}" for note in self.notes)])


_GOALS = ("Measure", "lanplay", "boardgame.io", "Ratio", "Goal", "Met")
_GROWTH = ("Growth", "Early", "Late", "Ratio", "Goal", "Met")
_ASIDES = ("Also measured", "lanplay", "boardgame.io")
