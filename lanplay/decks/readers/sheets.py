"""A sheet as the reader of each spreadsheet format offers it to `workbook`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lanplay.decks.readers.collector import Cell

# One for all, since a sheet may have millions.
EMPTY = Cell()


class Line(NamedTuple):
    """One row of a sheet. The first has the number 1."""

    number: int
    cells: list[Cell]
    is_hidden: bool


@dataclass(frozen=True)
class UnreadSheet:
    """Its cells are made only as they are asked for, so that they can be counted first."""

    name: str
    is_hidden: bool
    lines: Iterable[Line]
    hidden_columns: frozenset[int]
