"""Finds the row that names a table's columns.

People put titles above their header, or have none at all, and a header's words can be cards too:
"Photos", "Question". So a row that holds such a word is also judged by where it stands. The less
usual the word, and the fewer the columns, the more its place must look like a header's.
"""

from lanplay.decks.readers.rows import Row
from lanplay.i18n.sentences import tr

MAX_TITLE_ROWS = 20
_MAX_TITLE_ROWS_OVER_ONE_WORD = 4


def find_header(rows: list[Row]) -> Row | None:
    """The header among the first rows, if there is one. None of the rows may be empty."""
    top = rows[: MAX_TITLE_ROWS + 1]
    for row in top:
        if row.columns_for("trait") and row.columns_for("definition"):
            return row
    for place, row in enumerate(top):
        if _is_header(rows, place):
            return row
    return None


def header_advice() -> str:
    # Translators: in decks/, a header in quotation marks is its first word in "key: headers".
    return tr('Name the column "text", or the columns "trait" and "definition", in the first row.')


def _is_header(rows: list[Row], place: int) -> bool:
    row = rows[place]
    if not _names_a_column_of_cards(row):
        return False
    if len(row.cells) > 1:
        return _is_wide_header(row, above=rows[:place])
    if place > 0:
        return _is_one_word_under_a_title(rows, place)
    # A title such as "Cards" may stand over the real header.
    is_title = len(rows) > 1 and _is_header(rows, 1)
    return not is_title


def _names_a_column_of_cards(row: Row) -> bool:
    # "trait" counts even without its definition, so that the error can say what it lacks.
    if row.columns_for("text") or row.columns_for("trait"):
        return True
    # Alone in its row, "Photos" is more likely a card.
    is_alone = len(row.cells) == 1
    return bool(row.columns_for("image", usual=is_alone))


def _is_wide_header(row: Row, above: list[Row]) -> bool:
    """Whether a row of several cells begins a table, rather than going on with one."""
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
