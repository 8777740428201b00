"""Decides which cells are cards, whatever kind of file the rows came from.

First the rows that are only layout go: titles, headings and dividing lines. Then the header says
which column holds which part of a card, and so whether these are traits, texts or photos. Rows
with no header must have one cell each, and are a list of texts.
"""

import re

from lanplay.decks.readers.collector import BadFile, Cell, Collector, ImageRow, first_few, quoted
from lanplay.decks.readers.headers import find_header, header_advice
from lanplay.decks.readers.lists import note_title, read_list
from lanplay.decks.readers.rows import Row
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr

# For each role that the table has, such as "text" or "colour", the place of its column.
Columns = dict[str, int]

_ROLES_OF_A_TRAIT = ("trait", "definition", "colour")
_ROLES_OF_A_TEXT = ("text", "image")
# Markdown's rules and fences, and Excel's hint at the separator.
_DIVIDER = re.compile(r"\s*(sep=.?|:?-+:?|\*{3,}|_{3,}|={3,}|```\w*)\s*")
# Anything shorter, such as a lone dash, is a card.
_SHORTEST_DIVIDER = 3


def read_rows(rows: list[Row], into: Collector) -> None:
    header = find_header(rows)
    body = _without_layout(rows, header, into)
    if header:
        read_table(header, body, into)
    else:
        read_list(_only_cells(body), into)


def read_table(header: Row, body: list[Row], into: Collector) -> None:
    columns = _choose_columns(header)
    _note_ignored_columns(header, body, columns, into)

    def cell(row: Row, role: str) -> Cell:
        if role not in columns:
            return Cell()
        return row.cells.get(columns[role], Cell())

    if "trait" in columns:
        for row in body:
            into.add_trait(
                row.number, cell(row, "trait"), cell(row, "definition"), cell(row, "colour")
            )
    elif "image" in columns:
        for row in body:
            into.image_rows.append(ImageRow(row.number, cell(row, "text"), cell(row, "image")))
    else:
        read_list({row.number: cell(row, "text") for row in body}, into)


def _without_layout(rows: list[Row], header: Row | None, into: Collector) -> list[Row]:
    """The rows that hold cards. The others get a note."""
    body = []
    for row in rows:
        if row is header:
            _note_header_if_in_doubt(row, into)
        elif header and row.number < header.number:
            note_title(row.words, row.number, into)
        elif header and row.words == header.words:
            into.note(tr("the header again, so left out."), row.number)
        elif _is_heading(row) or _is_divider(row):
            into.note(tr("a heading or a dividing line, so left out."), row.number)
        else:
            body.append(row)
    return body


def _note_header_if_in_doubt(header: Row, into: Collector) -> None:
    """A lone word such as "Question" may have been meant as a card."""
    is_obvious = len(header.cells) > 1 or meaning_of(header.words, usual=True)
    if not is_obvious:
        into.note(tr("{text} is the header.", text=quoted(header.words)), header.number)


def _is_heading(row: Row) -> bool:
    return len(row.cells) == 1 and row.begins_as_a_heading


def _is_divider(row: Row) -> bool:
    if len(row.words) < _SHORTEST_DIVIDER:
        return False
    return all(_DIVIDER.fullmatch(cell.text) for cell in row.cells.values())


def _only_cells(body: list[Row]) -> dict[int, Cell]:
    """Each row's one cell, by the row's number. With no header, a second cell is an error."""
    cells = {}
    for row in body:
        if len(row.cells) > 1:
            raise BadFile(tr("several columns, but no header."), row.number, header_advice())
        (cells[row.number],) = row.cells.values()
    return cells


def _choose_columns(header: Row) -> Columns:
    columns = {}
    for role in _roles_in(header):
        column = _choose_column(header, role)
        if column is not None:
            columns[role] = column
    return columns


def _roles_in(header: Row) -> tuple[str, ...]:
    """The roles to look for, which depend on the game that the table is for."""
    if not header.columns_for("trait"):
        return _ROLES_OF_A_TEXT
    if header.columns_for("text", usual=True):
        cause = tr('"text" is for One of Us and "trait" for Orangino. Keep one.')
        raise BadFile(cause, header.number)
    if not header.columns_for("definition"):
        raise BadFile(tr('"trait" needs a column "definition" beside it. Add one.'), header.number)
    return _ROLES_OF_A_TRAIT


def _choose_column(header: Row, role: str) -> int | None:
    """The column whose name fits best: "text" before "Card texts", and that before "question"."""
    candidates = header.columns_for(role, usual=True) or header.columns_for(role)
    if not candidates:
        return None
    closer = [column for column in candidates if role in header.cells[column].text.lower()]
    best = closer or candidates
    if len(best) > 1:
        names = tuple(_column_name(header, column) for column in best[:2])
        cause = tr("the headers {names} mean the same. Keep one.", names=names)
        raise BadFile(cause, header.number)
    return best[0]


def _note_ignored_columns(header: Row, body: list[Row], columns: Columns, into: Collector) -> None:
    filled = {column for row in body for column in row.cells}
    ignored = sorted(filled - set(columns.values()))
    if ignored:
        names = [_column_name(header, column) for column in ignored]
        into.note(tr("Ignored columns: {columns}.", columns=first_few(names)))


def _column_name(header: Row, column: int) -> str:
    if column in header.cells:
        return quoted(header.cells[column].text)
    return quoted(f"#{column + 1}")
