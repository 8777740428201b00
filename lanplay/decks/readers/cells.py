"""Gets back the text that someone typed, from what a spreadsheet made of it.

A spreadsheet stores "007" as the number 7 and "110%" as 1.1, each with a format that shows it as it
was typed. Where the format is a simple one, it is applied here. Any other number is read plainly,
with a note. What can't be recovered, such as "1/2" turned into a date, is a fault.
"""

import datetime
import re

from babel.numbers import format_decimal
from openpyxl.utils.escape import unescape

from lanplay.decks.readers.collector import Cell
from lanplay.i18n.sentences import tr

# A spreadsheet rounds away any further digits.
_EXACT_DIGITS = 15
# Excel's formats that Babel reads alike, such as 000, 0.00, #,##0, 0% and $#,##0.00.
_SIMPLE_FORMAT = re.compile(r"[$£€¥]? ?(#,##)?0{1,20}(\.0{1,20})? ?[%$£€¥]?")
_FORMAT_EXTRAS = re.compile(
    r";.*"  # the parts for negative numbers, zero and text
    r"|\[\$|(-[-\w]{1,20})?\]"  # what surrounds a currency's sign: [$€-407]
    r"|_."  # padding
    r'|["\\](?!%)'  # quoting, unless it keeps a % from multiplying
)
_PLAIN_FORMATS = ("general", "@")


def as_typed(value: object, number_format: str) -> Cell:
    if isinstance(value, str):
        return Cell(unescape(value))
    if isinstance(value, bool):
        return Cell(str(value).upper())
    pattern = _FORMAT_EXTRAS.sub("", number_format.lower())
    if isinstance(value, int | float) and abs(value) < 10**_EXACT_DIGITS:
        return _number(value, pattern)
    if isinstance(value, datetime.date) and pattern == "yyyy-mm-dd":
        return Cell(f"{value.year:04}-{value.month:02}-{value.day:02}")
    if isinstance(value, datetime.time) and pattern == "h:mm":
        return Cell(f"{value.hour}:{value.minute:02}")
    if isinstance(value, datetime.time) and pattern == "hh:mm":
        return Cell(f"{value.hour:02}:{value.minute:02}")
    # "1/2", "2 Jan" and "1-2" all end up as the same date, so any reading would be a guess.
    shown = str(value).removesuffix(" 00:00:00")
    return lost(tr("the spreadsheet made a date or a rounded number of it: {value}.", value=shown))


def lost(cause: str) -> Cell:
    """A cell whose text can't be recovered."""
    advice = tr("Type it again with an apostrophe (') in front, so that it stays text.")
    return Cell(fault=f"{cause} {advice}")


def _number(value: float, pattern: str) -> Cell:
    plain = f"{value:.{_EXACT_DIGITS}g}"
    if pattern in _PLAIN_FORMATS:
        return Cell(plain)
    if _SIMPLE_FORMAT.fullmatch(pattern):
        shown = format_decimal(plain, pattern, "en")
        unrounded = format_decimal(plain, pattern, "en", decimal_quantization=False)
        if shown == unrounded:
            return Cell(shown)
    return Cell(plain, note=tr("read as a plain number. Check that the sheet shows it so."))
