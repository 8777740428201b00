"""Makes text cards from one column, which may be a list with bullets or numbers.

In a list that is marked, the marked lines are the cards, and the rest are headings and prose.
"""

from typing import NamedTuple

from lanplay.decks.readers.collector import Cell, Collector, quoted
from lanplay.decks.readers.decider import Decider
from lanplay.decks.readers.marks import mark_lengths, mark_the_list
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr


class Item(NamedTuple):
    """One cell of the column."""

    row: int
    cell: Cell


def read_list(items: list[Item], decider: Decider, into: Collector) -> None:
    for item in items:
        if item.cell.is_empty:
            into.add_text(*item)
    items = [item for item in items if not item.cell.is_empty]
    lengths = mark_lengths([item.cell.text for item in items])
    wrapped = _wrapped_lines(items, lengths)
    unwrapped = [length for place, length in enumerate(lengths) if place not in wrapped]
    is_marked = mark_the_list(unwrapped)
    if _takes_only_marked(lengths, is_marked, decider):
        for item in _marked_items(items, lengths, wrapped, into):
            into.add_text(*item)
        return
    _note_possible_title([item.row for item in items], into)
    for item, length in zip(items, lengths, strict=True):
        _note_possible_header(item, into)
        if is_marked and length:
            item = _without_mark(item, length, into)
        into.add_text(*item)


def _takes_only_marked(lengths: list[int], guess: bool, decider: Decider) -> bool:
    """The owner is asked only about a list in which some lines are marked, and some aren't."""
    if not any(lengths):
        return decider.decide("marked", guess, likely=(), possible=(False,))
    if all(lengths):
        return decider.decide("marked", guess, likely=(), possible=(True, False))
    return decider.decide("marked", guess, likely=(True, False), possible=(True, False))


def note_title(text: str, row: int, into: Collector) -> None:
    into.note(tr("{text} is a title, not a card.", text=quoted(text)), row)


def _wrapped_lines(items: list[Item], lengths: list[int]) -> set[int]:
    """The places of the indented lines that go on with the marked line above them."""
    wrapped = set()
    # The latest marked line, and the row on which its card would go on.
    marked_line = ""
    next_row = 0
    for place, item in enumerate(items):
        if lengths[place]:
            marked_line = item.cell.text
        elif item.row == next_row and _indent(item.cell.text) > _indent(marked_line):
            wrapped.add(place)
        else:
            continue
        next_row = item.row + 1
    return wrapped


def _marked_items(
    items: list[Item], lengths: list[int], wrapped: set[int], into: Collector
) -> list[Item]:
    """Without their marks, and with the lines onto which they were wrapped."""
    kept: list[Item] = []
    for place, item in enumerate(items):
        if lengths[place]:
            kept.append(_without_mark(item, lengths[place], into))
        elif place in wrapped:
            row, start = kept.pop()
            kept.append(Item(row, start._replace(text=f"{start.text}\n{item.cell.text}")))
        elif place == 0:
            note_title(item.cell.text, item.row, into)
        else:
            into.note(tr("no bullet or number, so left out as a heading or a remark."), item.row)
    return kept


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _without_mark(item: Item, length: int, into: Collector) -> Item:
    into.note(tr("the bullet or number in front was removed."), item.row)
    return Item(item.row, item.cell._replace(text=item.cell.text[length:]))


def _note_possible_title(rows: list[int], into: Collector) -> None:
    """The first row looks like a title if a gap follows it, and none follows the second."""
    if len(rows) < 3:
        return
    first, second, third = rows[:3]
    if second > first + 1 and third == second + 1:
        into.note(tr('read as a card. If it is a title, put "# " in front of it.'), first)


def _note_possible_header(item: Item, into: Collector) -> None:
    is_one_word = " " not in item.cell.text.strip()
    if is_one_word and meaning_of(item.cell.text) == "text":
        into.note(tr("read as a card. If it is the header, move it to the top."), item.row)
