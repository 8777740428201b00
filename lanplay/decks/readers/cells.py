"""Gets back the text that someone typed, from what a spreadsheet made of it."""

import datetime
import re

from babel.numbers import format_decimal
from openpyxl.utils.escape import unescape

from lanplay.decks.readers.collector import Cell
from lanplay.i18n.sentences import tr

# Excel's formats that Babel reads alike, such as 000, 0.00, #,##0, 0% and $#,##0.00.
_SIMPLE_FORMAT = re.compile(r"[$£€¥]? ?(#,##)?0{1,20}(\.0{1,20})? ?[%$£€¥]?")
# What goes from a format first: all but the part for positives, a currency's region, and padding.
_FORMAT_EXTRAS = re.compile(r';.*|\[\$|(-[-\w]{1,20})?\]|_.|["\\](?!%)')


def as_typed(value: object, number_format: str) -> Cell:
    pattern = _FORMAT_EXTRAS.sub("", number_format.lower())
    if isinstance(value, str):
        return Cell(unescape(value))
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if isinstance(value, int | float) and abs(value) < 1e15:
        plain = f"{value:.15g}"
        if _SIMPLE_FORMAT.fullmatch(pattern):
            unrounded = format_decimal(plain, pattern, "en", decimal_quantization=False)
            if unrounded == format_decimal(plain, pattern, "en"):
                return Cell(unrounded)
        note = tr("read as a plain number. Check that the sheet shows it so.")
        return Cell(plain, "" if pattern in ("general", "@") else note)
    if isinstance(value, datetime.date) and pattern == "yyyy-mm-dd":
        return Cell(value.isoformat()[:10])
    if isinstance(value, datetime.time) and pattern in ("h:mm", "hh:mm"):
        return Cell(f"{value.hour:0{pattern.count('h')}}:{value.minute:02}")
    # "1/2", "2 Jan" and "1-2" all end up as the same date, so any reading would be a guess.
    shown = str(value).removesuffix(" 00:00:00")
    return lost(tr("the spreadsheet made a date or a rounded number of it: {value}.", value=shown))


def lost(cause: str) -> Cell:
    advice = tr("Type it again with an apostrophe (') in front, so that it stays text.")
    return Cell(fault=f"{cause} {advice}")
