"""The form that every file of cards is parsed into: numbered rows of cells."""

import re
from dataclasses import dataclass

from lanplay.decks.readers.collector import BadFile, Cell
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr

MAX_ROWS = 100_000
MAX_CELLS = 1_000_000
# Markdown's "# Ours", but not the card "# 1 fan".
_HEADING = re.compile(r"(?!# \d+ )#{1,6} ")


class Row:
    """One row of a sheet, line of a text or item of a JSON list."""

    def __init__(self, number: int, cells: list[Cell], is_hidden: bool = False) -> None:
        # As a spreadsheet would show it, so that a message can send the owner there.
        self.number = number
        self.is_hidden = is_hidden
        # Empty cells count toward the width, but are not kept.
        self.width = len(cells)
        self.cells = {column: cell for column, cell in enumerate(cells) if not cell.is_empty}
        self.words = " ".join(cell.text.strip() for cell in self.cells.values())

    @property
    def begins_as_a_heading(self) -> bool:
        return bool(_HEADING.match(self.words))

    def columns_for(self, role: str, *, usual: bool = False) -> list[int]:
        """The columns that would have a role, such as "text", if this row were the header.

        With `usual`, only each language's first word for the role counts: "text", not "question".
        """
        return [
            column
            for column, cell in self.cells.items()
            if meaning_of(cell.text, usual=usual) == role
        ]


@dataclass(frozen=True)
class Grid:
    """A sheet or a text, as the rows that aren't empty."""

    rows: list[Row]
    hidden_columns: frozenset[int] = frozenset()


def too_large() -> BadFile:
    return BadFile(tr("it is far larger than a deck needs. Copy the cards into a new file."))
