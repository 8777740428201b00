"""Finds the row that names a table's columns.

People put titles above their header, or have none at all, and a header's words can be cards too:
"Photos", "Question". So a row that holds such a word is also judged by where it stands. The less
usual the word, and the fewer the columns, the more its place must look like a header's.

A header with no word that we know is told by how it differs from the rows below it.
"""

from statistics import fmean

from lanplay.decks.readers.collector import BadFile
from lanplay.decks.readers.contents import (
    Column,
    columns_of,
    ends_a_sentence,
    is_number,
    word_count,
)
from lanplay.decks.readers.rows import Row
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr

MAX_TITLE_ROWS = 20
_MAX_TITLE_ROWS_OVER_ONE_WORD = 4
_MOST_WORDS_OF_A_HEADER = 3
_MOST_ROWS = 0.75


def find_header(rows: list[Row]) -> Row | None:
    """The row among the first that names a column of cards. None of the rows may be empty."""
    top = rows[: MAX_TITLE_ROWS + 1]
    for row in top:
        if row.columns_for("trait") and row.columns_for("definition"):
            return row
    for place, row in enumerate(top):
        if _is_header(rows, place):
            return row
    return None


def first_of_the_table(rows: list[Row]) -> Row | None:
    """With no known header: the first row after the titles, which have one cell each."""
    if not rows:
        return None
    for place, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if len(row.cells) < 2:
            continue
        if not _is_mostly_wide(rows[place : place + MAX_TITLE_ROWS]):
            break
        if place > 0 and _is_number_two(row):
            return rows[place - 1]
        return row
    return rows[0]


def _is_mostly_wide(rows: list[Row]) -> bool:
    wide_rows = sum(len(row.cells) > 1 for row in rows)
    return wide_rows > 1 and wide_rows >= _MOST_ROWS * len(rows)


def looks_like_a_header(row: Row, below: list[Row]) -> bool:
    """Whether the first row of several columns differs from the rest as their names would."""
    if len(row.cells) < 2 or not below or _is_number_two(below[0]):
        return False
    columns = [column for column in columns_of(below).values() if column.place in row.cells]
    if numbered := [column for column in columns if column.holds_numbers]:
        return not any(is_number(row.cells[column.place]) for column in numbered)
    names = [cell.text for cell in row.cells.values()]
    if any(meaning_of(name) in ("definition", "colour") for name in names):
        return True
    comes_again = any(row.cells[each.place].text.strip() in each.texts for each in columns)
    if comes_again or any(map(ends_a_sentence, names)):
        return False
    return any(_could_name(column, row.cells[column.place].text) for column in columns)


def _is_number_two(row: Row) -> bool:
    """Whether it is numbered 2. The row above it is then the first card, and no header."""
    first_cell, *_ = row.cells.values()
    return first_cell.text.strip() == "2"


def _could_name(column: Column, name: str) -> bool:
    """Whether these words are unlike all that the column holds."""
    if not column.holds_words:
        return False
    if column.holds_colours:
        return not meaning_of(name)
    if word_count(name) == 1:
        return fmean(map(word_count, column.texts)) >= 2
    return word_count(name) <= _MOST_WORDS_OF_A_HEADER and all(map(ends_a_sentence, column.texts))


def header_advice() -> str:
    # Translators: in decks/, a header in quotation marks is its first word in "key: headers".
    return tr('Name the column "text", or the columns "trait" and "definition", in the first row.')


def no_words(row: int) -> BadFile:
    return BadFile(tr("no column holds words that could be cards."), row, header_advice())


def _is_header(rows: list[Row], place: int) -> bool:
    row = rows[place]
    if not _names_a_column_of_cards(row):
        return False
    if len(row.cells) > 1:
        return _is_wide_header(row, above=rows[:place])
    if place > 0:
        return _is_one_word_under_a_title(rows, place)
    # A title such as "Cards" may stand over the real header.
    is_title = len(rows) > 1 and (_is_header(rows, 1) or _heads_numbering(rows[1:]))
    return not is_title


def _heads_numbering(rows: list[Row]) -> bool:
    """Whether these rows are a table whose first column numbers the others."""
    if len(rows) < 3 or len(rows[0].cells) < 2:
        return False
    first_column, *_ = columns_of(rows[1:]).values()
    return first_column.holds_numbers and first_column.holds_numbering


def _names_a_column_of_cards(row: Row) -> bool:
    # "trait" counts even without its definition, so that the error can say what it lacks.
    if row.columns_for("text") or row.columns_for("trait"):
        return True
    # Alone in its row, "Photos" is more likely a card.
    is_alone = len(row.cells) == 1
    return bool(row.columns_for("image", usual=is_alone))


def _is_wide_header(row: Row, above: list[Row]) -> bool:
    """Whether a row of several cells begins a table, rather than going on with one."""
    first_cell, *_ = row.cells.values()
    if first_cell.text.strip().isdecimal():
        return False
    if row.columns_for("text", usual=True) or not above:
        return True
    return any(len(title.cells) != len(row.cells) for title in above)


def _is_one_word_under_a_title(rows: list[Row], place: int) -> bool:
    """Whether a lone word below the first row heads the cards, rather than being one of them."""
    is_last = place == len(rows) - 1
    if is_last:
        return False
    above, row, below = rows[place - 1 : place + 2]
    if place == 1 and row.columns_for("text", usual=True):
        return True
    is_near_the_top = place <= _MAX_TITLE_ROWS_OVER_ONE_WORD
    has_gap_above = row.number - above.number > 1
    is_set_apart = has_gap_above or above.begins_as_a_heading
    has_cards_right_below = below.number == row.number + 1
    is_plural = row.words.lower().endswith("s")
    return is_near_the_top and is_set_apart and has_cards_right_below and not is_plural
