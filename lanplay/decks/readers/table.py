"""Sets a table's header and its rows of cards apart from the rest, whatever file they came from.

The rest is layout: titles, headings, dividing lines and hidden rows. Each gets a note.
"""

import re
from dataclasses import dataclass, replace

from lanplay.decks.choices import Way
from lanplay.decks.readers.collector import BadFile, Collector, quoted
from lanplay.decks.readers.contents import FEWEST_ITEMS, columns_of, is_number
from lanplay.decks.readers.decider import Decider
from lanplay.decks.readers.headers import (
    find_header,
    first_of_the_table,
    header_advice,
    looks_like_a_header,
    no_words,
)
from lanplay.decks.readers.lists import note_title
from lanplay.decks.readers.marks import mark_lengths, mark_the_list
from lanplay.decks.readers.rows import Grid, Row
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr

# Markdown's rules and fences, and Excel's hint at the separator.
_DIVIDER = re.compile(r"\s*(sep=.?|:?-+:?|\*{3,}|_{3,}|={3,}|```\w*)\s*")
# Anything shorter, such as a lone dash, is a card.
_SHORTEST_DIVIDER = 3


@dataclass(frozen=True)
class Table:
    """The rows that hold cards, and the row that names their columns."""

    header: Row | None
    body: list[Row]
    hidden_columns: frozenset[int] = frozenset()


def find_table(grid: Grid, decider: Decider, into: Collector) -> Table:
    content = [row for row in grid.rows if not (row.is_hidden or _is_layout(row))]
    named = find_header(grid.rows)
    first = named or first_of_the_table(content)
    if not content and any(row.is_hidden for row in grid.rows):
        raise _all_are_hidden()
    if first is None:
        return Table(None, [])
    below = [row for row in content if row.number > first.number]
    seems_a_header = (
        named is not None or _is_underlined(first, grid.rows) or looks_like_a_header(first, below)
    )
    header = None
    if _is_taken_as_header(first, below, seems_a_header, decider):
        header = first
        if not _is_obvious(header):
            into.note(tr("{text} is the header.", text=quoted(header.words)), header.number)
    body = _without_layout(grid.rows, first, header, into)
    if not body and any(row.is_hidden for row in grid.rows):
        raise _all_are_hidden()
    table = Table(header, body, grid.hidden_columns)
    if header is None:
        return _as_one_column_if_it_is(table)
    return table


def _is_taken_as_header(first: Row, below: list[Row], guess: bool, decider: Decider) -> bool:
    both = (True, False)
    likely = both if _is_in_doubt(first, below) else ()
    labels: dict[Way, str] = dict.fromkeys(both, quoted(first.words))
    return decider.decide("header", guess, likely=likely, possible=both, labels=labels)


def _all_are_hidden() -> BadFile:
    return BadFile(tr("all its cards are in hidden rows. Show them, or clear the filter."))


def _is_underlined(row: Row, rows: list[Row]) -> bool:
    """Whether a dividing line follows it, as one does the header of a Markdown table."""
    below = next((each for each in rows if each.number == row.number + 1), None)
    return row.width > 1 and below is not None and _is_divider(below)


def _is_obvious(header: Row) -> bool:
    """Whether it can only be a header. "Question" alone, or unknown words, may be a card."""
    if len(header.cells) == 1:
        return bool(meaning_of(header.words, usual=True))
    return any(header.columns_for(role) for role in ("text", "trait", "image"))


def _is_in_doubt(first: Row, below: list[Row]) -> bool:
    if not below or _is_obvious(first):
        return False
    if len(first.cells) > 1:
        return True
    # Whatever stands above a marked list is left out anyway.
    return not mark_the_list(mark_lengths([row.words for row in (first, *below)]))


def _without_layout(rows: list[Row], first: Row, header: Row | None, into: Collector) -> list[Row]:
    body = []
    for row in rows:
        if row is header:
            continue
        if row.is_hidden:
            into.note(tr("hidden in the sheet, so left out."), row.number)
        elif row.number < first.number and (header or not _is_layout(row)):
            note_title(row.words, row.number, into)
        elif header and row.words == header.words:
            into.note(tr("the header again, so left out."), row.number)
        elif _is_layout(row):
            into.note(tr("a heading or a dividing line, so left out."), row.number)
        else:
            body.append(row)
    return body


def _is_layout(row: Row) -> bool:
    is_heading = len(row.cells) == 1 and row.begins_as_a_heading
    return is_heading or _is_divider(row)


def _is_divider(row: Row) -> bool:
    is_between_bars = row.width > 2 and 0 not in row.cells
    if len(row.words) < _SHORTEST_DIVIDER and not is_between_bars:
        return False
    return all(_DIVIDER.fullmatch(cell.text) for cell in row.cells.values())


def _as_one_column_if_it_is(table: Table) -> Table:
    """With no header, a list may wander from column to column, or run along a single row."""
    is_a_list = all(len(row.cells) == 1 for row in table.body)
    if is_a_list and _are_numbers_beside_nothing(table.body[1:]):
        raise no_words(table.body[0].number)
    if not is_a_list and (len(table.body) > 1 or _is_one_card(table.body[0])):
        return table
    body = [Row(row.number, [cell]) for row in table.body for cell in row.cells.values()]
    if not is_a_list and (len(body) < FEWEST_ITEMS or table.hidden_columns):
        # It may as well be a header with no cards under it.
        raise BadFile(tr("several columns, but no header."), body[0].number, header_advice())
    return replace(table, body=body, hidden_columns=frozenset())


def _are_numbers_beside_nothing(rows: list[Row]) -> bool:
    """Whether the rows hold only numbers, as in a numbered sheet that nobody has filled in."""
    has_columns = any(row.width > 1 for row in rows)
    return has_columns and all(is_number(cell) for row in rows for cell in row.cells.values())


def _is_one_card(row: Row) -> bool:
    """Whether its cells are a number and a text, or the parts of a trait."""
    columns = list(columns_of([row]).values())
    if len(columns) >= FEWEST_ITEMS:
        return False
    return columns[0].holds_numbers or any(column.holds_statements for column in columns)
