"""Gets back the text that someone typed, from what a spreadsheet made of it.

A spreadsheet stores "007" as the number 7 and "110%" as 1.1, each with a format that shows it as it
was typed. Where the format is a simple one, it is applied here. What can't be recovered, such as
"1/2" turned into a date or a fraction, is a fault.
"""

import datetime
import decimal
import re

from babel.numbers import format_decimal

from lanplay.decks.readers.collector import Cell, quoted
from lanplay.i18n.sentences import tr
from lanplay.text import harmless

# A spreadsheet rounds away any further digits.
_EXACT_DIGITS = 15
_MAX_VALUE_CHARS = 60
# Excel's formats that Babel reads alike, such as 000, 0.00, #,##0, 0% and $#,##0.00.
_SIMPLE_FORMAT = re.compile(r"[$£€¥]? ?(#,##)?(0{1,20}|#)(\.0{1,20}#{0,20})? ?[%$£€¥]?")
_FORMAT_EXTRAS = re.compile(
    r";.*"  # the parts for negative numbers, zero and text
    r"|\[\$|(-[-\w]{1,20})?\]"  # what surrounds a currency's sign: [$€-407]
    r"|[_*]."  # padding
    r"|\[[a-z]{3,7}\]"  # a colour
    r'|["\\](?!%)'  # quoting, unless it keeps a % from multiplying
)
_PLAIN_FORMATS = ("general", "@", "")


def as_typed(value: object, number_format: str) -> Cell:
    if isinstance(value, str):
        return Cell(value)
    if isinstance(value, bool):
        return Cell(str(value).upper())
    pattern = _FORMAT_EXTRAS.sub("", number_format.lower()).strip()
    if isinstance(value, int | float) and abs(value) < 10**_EXACT_DIGITS:
        return _number(value, pattern)
    if isinstance(value, datetime.date) and pattern == "yyyy-mm-dd":
        return Cell(f"{value.year:04}-{value.month:02}-{value.day:02}")
    if isinstance(value, datetime.time) and pattern == "h:mm":
        return Cell(f"{value.hour}:{value.minute:02}")
    if isinstance(value, datetime.time) and pattern == "hh:mm":
        return Cell(f"{value.hour:02}:{value.minute:02}")
    # "1/2", "2 Jan" and "1-2" all end up as the same date, so any reading would be a guess.
    return changed_beyond_repair(str(value).removesuffix(" 00:00:00"))


def changed_beyond_repair(value: str) -> Cell:
    value = value[:_MAX_VALUE_CHARS]
    cause = tr(
        "the spreadsheet made a date or a rounded number of it: {value}.", value=harmless(value)
    )
    return lost(cause, value)


def shows_an_error(error: str) -> Cell:
    return lost(tr("the cell shows the error {error}.", error=quoted(error)))


def lost(cause: str, value: str = "") -> Cell:
    """A cell whose text can't be recovered. Its value still tells what its column holds."""
    advice = tr("Type it again with an apostrophe (') in front, so that it stays text.")
    return Cell(value, fault=f"{cause} {advice}")


def _number(value: float, pattern: str) -> Cell:
    plain = f"{value:.{_EXACT_DIGITS}g}"
    if pattern in _PLAIN_FORMATS:
        return Cell(plain)
    if not _SIMPLE_FORMAT.fullmatch(pattern):
        cause = tr("the sheet shows {value} in a form that lanplay can't copy.", value=plain)
        return lost(cause, plain)
    # Babel would round 2.5 to 2, and a spreadsheet shows 3.
    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP, prec=_MAX_VALUE_CHARS):
        return Cell(format_decimal(plain, pattern, "en"))
