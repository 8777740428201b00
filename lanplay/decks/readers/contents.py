"""Tells what a column holds: numbers, colours, short words or sentences.

People call their columns anything, in any language, or nothing at all. What stands in a column says
more. A few odd cells, such as a total under the numbers, don't change what it holds.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.decks.readers.collector import Cell
from lanplay.decks.readers.marks import count_up
from lanplay.decks.readers.rows import Row
from lanplay.decks.vocabulary import meaning_of
from lanplay.decks.wire import MAX_TEXT_CHARS

# So many in a single line or row are a list.
FEWEST_ITEMS = 5
_JUDGED_ROWS = 200
_JUDGED_COLUMNS = 100
_NEARLY_ALL = 0.75
_MOST_WORDS_OF_A_NAME = 4
_FEWEST_WORDS_OF_A_STATEMENT = 4
_MOST_CHARS_OF_A_NAME = 30
_MOST_CHARS_OF_A_NUMBER = 40
# Also a date, a time or a code such as Q12.
_NUMBER = re.compile(r"\W*([A-Za-z]{1,3}[-_]?)?\d[\d\WT]*(?i:[ap]m|z)?\W*")
_FIGURES = re.compile(r"\d+")
# What a spreadsheet saves for a tick box, which is a number in all but name.
_TICKS = ("TRUE", "FALSE")
_ADDRESS = re.compile(r"https?://\S+|[^\s@]+@[^\s@]+\.\w+")
_SENTENCE_ENDS = (".", "!", "?", "…", "。", "！", "？")


def is_number(cell: Cell) -> bool:
    """Whether it is a number, a date, a time, a short code or a tick box.

    A number's unit may have no more letters than the cell has digits.
    """
    text = cell.text.strip()
    if len(text) > _MOST_CHARS_OF_A_NUMBER:
        return False
    if text in _TICKS:
        return True
    digits = sum(map(str.isdecimal, text))
    letters = sum(map(str.isalpha, text))
    has_a_unit = digits >= letters > 0
    return has_a_unit or bool(_NUMBER.fullmatch(text))


def ends_a_sentence(text: str) -> bool:
    return text.rstrip(" \"'”’»)").endswith(_SENTENCE_ENDS)


def word_count(text: str) -> int:
    return len(text.split())


@dataclass(frozen=True)
class Column:
    """A sample of one column: its cells in the first rows, without the empty ones."""

    place: int
    cells: list[Cell]

    @cached_property
    def texts(self) -> list[str]:
        """The texts of the cells that could be cards."""
        return [cell.text.strip() for cell in self.cells if _could_be_a_card(cell)]

    @property
    def variety(self) -> int:
        """How many different texts it has. "3 votes" and "12 votes" count as one."""
        return len({_FIGURES.sub("", text) for text in self.texts})

    @property
    def mean_length(self) -> float:
        return fmean(map(len, self.texts))

    @property
    def holds_numbers(self) -> bool:
        return sum(map(is_number, self.cells)) >= _NEARLY_ALL * len(self.cells)

    @property
    def holds_numbered_labels(self) -> bool:
        """Such as "Card 1" and "Card 2"."""
        return self.variety == 1 and len(set(self.texts)) > 1

    @property
    def holds_numbering(self) -> bool:
        figures = [cell.text.strip(" .)#") for cell in self.cells if is_number(cell)]
        numbers = [int(each) for each in figures if each.isdecimal()]
        return bool(numbers) and count_up(numbers)

    @property
    def holds_words(self) -> bool:
        return len(self.texts) > (1 - _NEARLY_ALL) * len(self.cells)

    @property
    def holds_colours(self) -> bool:
        return all(meaning_of(cell.text) in TRAIT_COLOURS for cell in self.cells)

    @property
    def holds_names(self) -> bool:
        """Whether each row has a few words of its own. Categories and authors would repeat."""
        is_varied = len(set(self.texts)) > _NEARLY_ALL * len(self.texts)
        return is_varied and sum(map(_is_a_name, self.texts)) >= _NEARLY_ALL * len(self.texts)

    @property
    def holds_statements(self) -> bool:
        return sum(map(_is_a_statement, self.texts)) > len(self.texts) / 2


def columns_of(rows: list[Row]) -> dict[int, Column]:
    """By their places, from left to right. A heading across the table is in no column."""
    rows = rows[:_JUDGED_ROWS]
    wide_rows = [row for row in rows if len(row.cells) > 1]
    if len(wide_rows) > len(rows) / 2:
        rows = wide_rows
    cells = defaultdict(list)
    for row in rows:
        for place, cell in row.cells.items():
            cells[place].append(cell)
    return {place: Column(place, cells[place]) for place in sorted(cells)[:_JUDGED_COLUMNS]}


def _could_be_a_card(cell: Cell) -> bool:
    text = cell.text.strip()
    if cell.fault or len(text) > MAX_TEXT_CHARS:
        return False
    return not is_number(cell) and not _ADDRESS.fullmatch(text)


def _is_a_name(text: str) -> bool:
    is_short = word_count(text) <= _MOST_WORDS_OF_A_NAME and len(text) <= _MOST_CHARS_OF_A_NAME
    return is_short and not ends_a_sentence(text)


def _is_a_statement(text: str) -> bool:
    is_a_sentence = ends_a_sentence(text) or word_count(text) >= _FEWEST_WORDS_OF_A_STATEMENT
    return is_a_sentence and not text.endswith(("?", "？"))
