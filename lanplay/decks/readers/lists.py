"""Makes text cards from one column, which may be a list with bullets or numbers.

A dash or a number in front may also be part of a card: "- and then silence", "1. FC Köln". So these
marks are removed only if they mark the whole list, or all of it under a title.
"""

import re

from lanplay.decks.readers.collector import Cell, Collector, quoted
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr

_DASH = r"[-*+–]\s"
_TASK_BOX = r"\s*\[[ xX]\]\s"
# The last two are Word's, as they are pasted.
_BULLET = "[•◦▪●·\uf0b7\uf0a7]"
_NUMBER = r"(?P<number>\d{1,5})[.)]\s"
_MARK = re.compile(rf"\s*({_DASH}({_TASK_BOX})?|{_BULLET}|{_NUMBER})")


def read_list(cells: dict[int, Cell], into: Collector) -> None:
    """Takes each cell by the number of its row."""
    is_marked = _is_marked([cell.text for cell in cells.values() if cell.text])
    if not is_marked:
        _note_possible_title(list(cells), into)
    for row, cell in cells.items():
        _note_possible_header(row, cell, into)
        if is_marked and cell.text:
            _add_without_mark(row, cell, into)
        else:
            into.add_text(row, cell)


def note_title(text: str, row: int, into: Collector) -> None:
    into.note(tr("{text} is a title, not a card.", text=quoted(text)), row)


def _is_marked(texts: list[str]) -> bool:
    """Whether at least two texts have a mark, and none lacks one but perhaps the first."""
    marks = []
    for place, text in enumerate(texts):
        if mark := _MARK.match(text):
            marks.append(mark)
        elif place > 0:
            return False
    numbers = [int(mark["number"]) for mark in marks if mark["number"]]
    # Numbering starts at 0 or 1. Otherwise these are cards such as "1984. What a year".
    if numbers and numbers[0] > 1:
        return False
    return len(marks) > 1


def _add_without_mark(row: int, cell: Cell, into: Collector) -> None:
    mark = _MARK.match(cell.text)
    if mark is None:
        note_title(cell.text, row, into)
        return
    into.note(tr("the bullet or number in front was removed."), row)
    into.add_text(row, cell._replace(text=cell.text[mark.end() :]))


def _note_possible_title(rows: list[int], into: Collector) -> None:
    """The first row looks like a title if a gap follows it, and none follows the second."""
    if len(rows) < 3:
        return
    first, second, third = rows[:3]
    if second > first + 1 and third == second + 1:
        into.note(tr('read as a card. If it is a title, put "# " in front of it.'), first)


def _note_possible_header(row: int, cell: Cell, into: Collector) -> None:
    is_one_word = " " not in cell.text.strip()
    if is_one_word and meaning_of(cell.text) == "text":
        into.note(tr("read as a card. If it is the header, move it to the top."), row)
