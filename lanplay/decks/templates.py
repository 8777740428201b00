"""Files to fill in, each with a few cards that show the shape.

openpyxl and Babel are imported where they are used, since they are slow to load.
"""

import csv
import io
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile

from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.decks.vocabulary import words_by_meaning
from lanplay.decks.wire import MAX_CARDS
from lanplay.i18n.colours import side_of
from lanplay.i18n.language import spoken
from lanplay.i18n.sentences import tr, tr_as

if TYPE_CHECKING:
    from openpyxl.worksheet.datavalidation import DataValidation
    from openpyxl.worksheet.worksheet import Worksheet

SUFFIXES = (".xlsx", ".csv", ".tsv", ".txt")
# For each game, its columns and their widths in a workbook.
COLUMNS = {"one-of-us": {"text": 70}, "orangino": {"trait": 26, "definition": 70, "colour": 12}}
# Excel calls a workbook with a longer one damaged.
_MAX_PROMPT_CHARS = 255


def examples(game: str) -> list[tuple[str, ...]]:
    if game == "one-of-us":
        return [
            # Translators: an example of a card, as are the next two.
            (tr("A picnic in the rain"),),
            (tr("Relax, I've done this before."),),
            (tr("Karaoke"),),
        ]
    traits = (
        (
            # Translators: the first of three examples of a trait, for a person of any gender.
            tr("Shares snacks"),
            tr("Opens a packet and offers it round before taking one."),
            "orange",
        ),
        (tr("Rule reader"), tr("Reads the whole booklet, aloud, before anyone may play."), "blue"),
        (tr("Shower singer"), tr("Gives a full concert every morning."), "yellow"),
    )
    return [(trait, definition, _word_for(colour)) for trait, definition, colour in traits]


def template(game: str, suffix: str) -> bytes:
    """A file for that game, in the format that the suffix names and in the player's language."""
    header = tuple(_word_for(column) for column in COLUMNS[game])
    cards = examples(game)
    if suffix == ".xlsx":
        return _workbook([header, *cards], COLUMNS[game])
    text = io.StringIO()
    is_plain_list = suffix == ".txt" and len(header) == 1
    if is_plain_list:
        text.writelines(f"{card}\r\n" for (card,) in cards)
    else:
        csv.writer(text, delimiter=_separator(suffix)).writerows([header, *cards])
    # Without the byte-order mark Excel assumes a local encoding, and loses other scripts on saving.
    return text.getvalue().encode("utf-8-sig")


def _word_for(meaning: str) -> str:
    """The usual word for a column or a colour, in the player's language."""
    words = words_by_meaning(spoken().messages.pgettext)[meaning]
    return words.split(",")[0]


def _separator(suffix: str) -> str:
    from babel.numbers import get_decimal_symbol

    if suffix != ".csv":
        return "\t"
    # Where the comma is the decimal mark, spreadsheets split a CSV file at semicolons.
    if get_decimal_symbol(spoken().locale) == ",":
        return ";"
    return ","


def _workbook(rows: list[tuple[str, ...]], widths: dict[str, int]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = tr_as("the name of a worksheet", "Cards")
    sheet.freeze_panes = "A2"
    for row in rows:
        sheet.append(row)
    for letter, name in zip("ABC", widths, strict=False):
        _format_column(sheet, letter, widths[name])
        if name == "colour":
            sheet.add_data_validation(_choice_of_colours(letter))
    file = io.BytesIO()
    # `book.save` leaves its archive open if the disk is full, and Python then prints a traceback.
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()
    return file.getvalue()


def _format_column(sheet: "Worksheet", letter: str, width: int) -> None:
    from openpyxl.styles import Font

    column = sheet.column_dimensions[letter]
    column.width = width
    # As text, "1/2" doesn't become a date, "007" a number or "=)" a formula.
    column.number_format = "@"
    for cell in sheet[letter]:
        cell.number_format = "@"
    sheet[f"{letter}1"].font = Font(name="Calibri", size=11, bold=True)


def _choice_of_colours(letter: str) -> "DataValidation":
    """A drop-down list for that column, with a hint of what each colour stands for."""
    from openpyxl.worksheet.datavalidation import DataValidation

    names = ",".join(_word_for(colour) for colour in TRAIT_COLOURS)
    hint = "\n".join(f"{_word_for(colour)}: {side_of(colour)}" for colour in TRAIT_COLOURS)
    choice = DataValidation(
        type="list",
        formula1=f'"{names}"',
        allow_blank=True,
        showInputMessage=True,
        prompt=hint[:_MAX_PROMPT_CHARS],
    )
    choice.add(f"{letter}2:{letter}{MAX_CARDS + 1}")
    return choice
