"""Turns a file's bytes into text, in the encoding that chardet names."""

import re

import chardet

from lanplay.decks.readers.collector import BadFile, Collector, not_a_deck, quoted
from lanplay.i18n.sentences import tr

# What spreadsheets and editors save. A deck is short, and more candidates make worse guesses.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256")
_EAST_ASIAN = ("gb18030", "big5", "cp932", "cp949")
_ENCODINGS = (*_UNICODE, *_WINDOWS, "mac-roman", *_EAST_ASIAN)
# A line from shortly before its first character beyond ASCII.
_SAMPLE = re.compile(r"[^\r\n]{0,20}[^\0-~][^\r\n]*")


def decode(data: bytes, into: Collector) -> str:
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    encoding = guess["encoding"]
    if encoding is None:
        raise not_a_deck(tr("this is not text."))
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = tr("this is not valid {encoding}. Save it as UTF-8 or .xlsx.", encoding=encoding)
        raise BadFile(cause, row=data[: error.start].count(b"\n") + 1) from None
    if encoding.lower() not in _UNICODE:
        _note_the_guess(encoding, text, into)
    return text


def _note_the_guess(encoding: str, text: str, into: Collector) -> None:
    """Only the file's owner can tell whether an older encoding was guessed right."""
    if sample := _SAMPLE.search(text):
        guess = tr("Read as {encoding}.", encoding=encoding)
        advice = tr("If {text} looks wrong, save the file as UTF-8.", text=quoted(sample[0]))
        into.note(f"{guess} {advice}")
