"""Collects the figures, and sets them as Markdown."""

import math
from collections.abc import Iterable, Sequence

FRAME_MS = 1000 / 60
# "No slower" and "level" leave this much for noise when lanplay is compared with itself.
NOISE = 1.15
_ABSENT = "–"


def percentile(values: Iterable[float], percent: float) -> float:
    """By nearest rank."""
    ranked = sorted(values)
    return ranked[math.ceil(percent * len(ranked) / 100) - 1]


def figure(value: float | None, unit: str = "") -> str:
    if value is None:
        return _ABSENT
    decimals = 0 if value >= 100 or value == 0 else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f} {unit}".strip()


def yes_or_no(met: bool | None) -> str:
    return _ABSENT if met is None else "yes" if met else "**no**"


class Report:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._tables: dict[tuple[str, ...], list[Sequence[str]]] = {_REACHES: []}

    def against_baseline(
        self, measure: str, unit: str, ours: float, theirs: float | None, most_times: float
    ) -> None:
        ratio = None if theirs is None else ours / theirs
        met = None if ratio is None else ratio <= most_times
        figures = figure(ours, unit), figure(theirs, unit), figure(ratio)
        self.row(_REACHES, measure, *figures, f"ratio ≤ {most_times:g}", yes_or_no(met))

    def against_limit(
        self, measure: str, unit: str, ours: float, most: float, theirs: float | None = None
    ) -> None:
        figures = figure(ours, unit), figure(theirs, unit), _ABSENT
        reach = f"≤ {most:.3g} {unit}".strip()
        self.row(_REACHES, measure, *figures, reach, yes_or_no(ours <= most))

    def against_itself(
        self, measure: str, unit: str, small: float, large: float, most_times: float
    ) -> None:
        ratio = large / small
        figures = figure(small, unit), figure(large, unit), figure(ratio)
        reach = f"ratio ≤ {most_times:.3g}"
        self.row(_GROWTH, measure, *figures, reach, yes_or_no(ratio <= most_times))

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


_REACHES = ("Measure", "lanplay", "boardgame.io", "Ratio", "Reach", "Met")
_GROWTH = ("Growth", "Small", "Large", "Ratio", "Reach", "Met")
_ASIDES = ("Also measured", "lanplay", "boardgame.io")
