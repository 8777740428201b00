"""Divides a text into columns, into lines, or into the items between its commas.

The hard part is that a comma may divide two columns, or be part of a card. A header decides: the
top of the file is split at each separator in turn, and the one that gives the best header wins.
With no header, a separator must be used as a spreadsheet would, and not as people punctuate.
"""

import re
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from lanplay.decks.choices import SPLITS
from lanplay.decks.readers.collector import BadFile, Cell, Collector, quoted
from lanplay.decks.readers.contents import FEWEST_ITEMS, columns_of, ends_a_sentence, word_count
from lanplay.decks.readers.decider import Decider
from lanplay.decks.readers.headers import MAX_TITLE_ROWS, find_header, header_advice
from lanplay.decks.readers.marks import without_mark
from lanplay.decks.readers.rows import Grid, Row
from lanplay.decks.readers.splitting import (
    NO_SEPARATOR,
    SEPARATORS,
    has_commas,
    split,
    split_at_commas,
)
from lanplay.decks.vocabulary import meaning_of
from lanplay.decks.wire import MAX_TEXT_CHARS
from lanplay.i18n.sentences import tr

# A comma before a space or inside a number is punctuation.
_PUNCTUATION = re.compile(r"[,;|] |\d,\d")
# The line under the header of a Markdown table.
_UNDERLINE = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
# Enough for the longest title, the header, and some cards below it.
_SAMPLE_ROWS = 2 * MAX_TITLE_ROWS
_MOST_WORDS_OF_AN_ITEM = 5


@dataclass(frozen=True)
class _Layout:
    """A separator under which the file has a header."""

    separator: str
    header: Row
    # How many of the header's columns are sure to be real.
    sure_columns: int


class _Guess(NamedTuple):
    """How a text seems to be divided."""

    # One of SPLITS.
    split: str
    # What divides its columns, should it be read as a table, even against this guess.
    separator: str
    header: Row | None


def parse_text(text: str, suffix: str, decider: Decider, into: Collector) -> Grid:
    """Takes a text that has been through `clean_lines`."""
    lines = _lines(text)
    is_from_a_sheet = suffix in (".csv", ".tsv")
    guess = _guess(text, lines, is_from_a_sheet)
    likely: list[str] = []
    if guess.header is None:
        likely = _likely_splits(lines, guess.separator)

    match decider.decide("split", guess.split, likely=likely, possible=SPLITS):
        case "commas":
            into.note(tr("Read as a list, with commas between its cards."))
            return Grid(split_at_commas(text))
        case "columns":
            rows = list(split(text, guess.separator))
            _check_widths(rows, guess.separator, guess.header)
            return Grid(rows)
        case _:
            if guess.split == "lines" and "columns" in likely:
                doubt = tr("This may be a table, but each line is one card.")
                into.note(f"{doubt} {header_advice()}")
            # A spreadsheet puts quotation marks around a cell, and a person around a quotation.
            if guess.header or is_from_a_sheet:
                return Grid(list(split(text, NO_SEPARATOR)))
            return Grid(lines)


def _guess(text: str, lines: list[Row], is_from_a_sheet: bool) -> _Guess:
    is_a_line_of_items = _is_a_line_of_items(lines)
    layout = None
    if not is_a_line_of_items:
        layout = _best_layout(text)
    if layout:
        separator = layout.separator
        header = layout.header
    else:
        separator = _separator_of(lines, is_from_a_sheet)
        header = None
    if is_a_line_of_items:
        way = "commas"
    elif separator == NO_SEPARATOR:
        way = "lines"
    else:
        way = "columns"
    if separator == NO_SEPARATOR:
        separator = _separator_in_every_line(lines)
    return _Guess(way, separator, header)


def _lines(text: str) -> list[Row]:
    """The lines that aren't empty, exactly as they were typed."""
    lines = enumerate(text.split("\n"), start=1)
    rows = (Row(number, [Cell(line)]) for number, line in lines)
    return [row for row in rows if row.cells]


def _likely_splits(lines: list[Row], separator: str) -> list[str]:
    splits = ["lines"]
    if sum(has_commas(line.words) for line in lines) >= len(lines) / 2:
        splits.append("commas")
    if separator != NO_SEPARATOR and len(lines) > 1:
        splits.append("columns")
    return splits


def _is_a_line_of_items(lines: list[Row]) -> bool:
    """Whether the text is one line of short items between commas, rather than a sentence."""
    content = [line.words for line in lines if not line.begins_as_a_heading]
    if len(content) != 1:
        return False
    (line,) = content
    items = [row.words for row in split_at_commas(line)]
    if len(items) < FEWEST_ITEMS:
        return False
    if len(line) > MAX_TEXT_CHARS:
        return True
    word_counts = [word_count(item) for item in items]
    if ends_a_sentence(line) or max(word_counts) > _MOST_WORDS_OF_AN_ITEM:
        return False
    second_item = items[1]
    begins_as_a_sentence = line[0].isupper() and second_item[0].islower()
    return not begins_as_a_sentence or fmean(word_counts) <= 2


def _best_layout(text: str) -> _Layout | None:
    """The layout with the most columns. In a tie, not splitting at all comes first."""
    layouts = []
    for separator in NO_SEPARATOR + SEPARATORS:
        if layout := _try_separator(text, separator):
            layouts.append(layout)
    return max(layouts, key=lambda layout: layout.sure_columns, default=None)


def _try_separator(text: str, separator: str) -> _Layout | None:
    sample = list(islice(split(text, separator), _SAMPLE_ROWS))
    header = find_header(sample)
    if header is None or _is_a_sentence(header, sample):
        return None
    if header.columns_for("text", usual=True) or header.columns_for("trait"):
        return _Layout(separator, header, sure_columns=header.width)
    # Under a less usual word, only the columns that some card reaches count.
    widest = max(_widths_below(header, sample), default=0)
    return _Layout(separator, header, sure_columns=min(widest, header.width))


def _is_a_sentence(header: Row, sample: list[Row]) -> bool:
    """Whether what looks like a header is a card such as "Call, text, or write".

    It is if a space follows a separator, unless it is a likely header and the rows below it have
    its columns too.
    """
    if not _has_a_spaced_cell(header):
        return False
    is_first_row = header is sample[0]
    has_usual_word = bool(re.search("(?i)text|trait", header.words))
    if not (is_first_row or has_usual_word):
        return True
    widths = _widths_below(header, sample)
    full_rows = sum(width >= header.width for width in widths)
    has_columns_below = full_rows > 0 and full_rows >= len(widths) / 2
    return not has_columns_below


def _widths_below(header: Row, rows: list[Row]) -> list[int]:
    return [row.width for row in rows if row.number > header.number]


def _check_widths(rows: list[Row], separator: str, header: Row | None) -> None:
    """Refuses a row that is wider than the table, as a separator inside a card makes it."""
    if header:
        rows = [row for row in rows if row.number > header.number]
        width = header.width
    else:
        width = min((row.width for row in rows if len(row.cells) > 1), default=0)
        # With no header, rows may differ. But no spreadsheet puts a space after its separator.
        rows = [row for row in rows if len(row.cells) > 1 and _has_a_spaced_cell(row)]
    for row in rows:
        # An unclosed quotation mark is the better explanation, and the collector gives it.
        if any(cell.fault for cell in row.cells.values()):
            continue
        last = max(row.cells)
        if last >= width:
            cause = tr("{text} is beyond the last column.", text=quoted(row.cells[last].text))
            advice = tr("Put quotation marks around a cell with {mark}.", mark=repr(separator))
            raise BadFile(cause, row.number, advice)


def _has_a_spaced_cell(row: Row) -> bool:
    return any(cell.text.startswith(" ") for column, cell in row.cells.items() if column > 0)


def _separator_of(lines: list[Row], is_from_a_sheet: bool) -> str:
    """The separator of a table with no header that we know, or NO_SEPARATOR for a list."""
    texts = [line.cells[0].text for line in lines]
    if any(_UNDERLINE.fullmatch(text) for text in texts[:_SAMPLE_ROWS]):
        return "|"
    for separator in SEPARATORS:
        if _divides_columns(separator, texts, is_from_a_sheet):
            return separator
        if _pairs_numbers_with_cells(separator, texts):
            return separator
    separator = _separator_in_every_line(lines)
    if separator == NO_SEPARATOR:
        return NO_SEPARATOR
    first_row = texts[0].split(separator)
    if any(meaning_of(name) == "definition" for name in first_row):
        return separator
    return NO_SEPARATOR


def _pairs_numbers_with_cells(separator: str, texts: list[str]) -> bool:
    """Whether each line is its number and one cell, as in `1, Tea` and `2, "Yes, please"`."""
    if len(texts) < 2 or not all(f"{separator} " in text for text in texts):
        return False
    rows = list(split("\n".join(texts), separator))
    if any(row.width != 2 for row in rows):
        return False
    first_column = columns_of(rows).get(0)
    return first_column is not None and first_column.holds_numbers and first_column.holds_numbering


def _divides_columns(separator: str, texts: list[str], is_from_a_sheet: bool) -> bool:
    if not is_from_a_sheet:
        # A list that someone typed may have a tab after each bullet or number.
        texts = [without_mark(text).strip() for text in texts]
    bare = [_PUNCTUATION.sub("", text) for text in texts]
    divided_lines = sum(separator in line for line in bare)
    if is_from_a_sheet:
        pads_a_row = any(line.endswith(separator * 2) for line in bare)
        return divided_lines > len(bare) / 2 or pads_a_row
    return divided_lines > max(1, len(bare) * 2 / 3)


def _separator_in_every_line(lines: list[Row]) -> str:
    if len(lines) > 1:
        for separator in SEPARATORS:
            if all(separator in without_mark(line.words) for line in lines):
                return separator
    return NO_SEPARATOR
