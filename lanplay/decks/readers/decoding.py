"""Turns a file's bytes into text, and refuses what is not text."""

import re

import chardet

from lanplay.decks.readers.collector import BadFile, Collector, quoted
from lanplay.i18n.sentences import tr

# What spreadsheets and editors save. A deck is short, and more candidates make worse guesses.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman"),
    *("gb18030", "big5", "cp932", "cp949"),
)
_DOCUMENT = re.compile(rb"(?i)\W*?(?:%|\{\\|<\??|<!doctype )(pdf(?=-)|rtf|xml|html)")


def decode(data: bytes, into: Collector) -> str:
    """The file's text, with every line ending as a line feed."""
    if document := _DOCUMENT.match(data[:64]):
        raise not_a_deck(tr("its format is {kind}.", kind=document[1].decode().upper()))
    # Text from a terminal or from DOS has these codes, and chardet would take it for no text.
    sample = data.translate(bytes.maketrans(b"\a\b\x1a\x1b", b"    "))
    guess = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)
    if not (encoding := guess["encoding"]):
        raise not_a_deck(tr("this is not text."))
    try:
        text = data.decode(encoding).lstrip("\ufeff").rstrip("\x1a\0")
    except UnicodeDecodeError as error:
        cause = tr("this is not valid {encoding}. Save it as UTF-8 or .xlsx.", encoding=encoding)
        raise BadFile(cause, data[: error.start].count(b"\n") + 1) from None
    text = re.sub("\r{1,2}\n|[\r\x85\u2028\u2029]", "\n", text)
    if "\0" in text:
        raise not_a_deck(tr("this is not text."), text.count("\n", 0, text.index("\0")) + 1)
    # Any encoding but Unicode is a guess, which only the file's owner can check.
    if not re.match("(?i)utf|ascii", encoding) and (accent := re.search(r".{0,20}[^\0-~].*", text)):
        advice = tr("If {text} looks wrong, save the file as UTF-8.", text=quoted(accent[0]))
        into.note(tr("Read as {encoding}.", encoding=encoding) + " " + advice)
    return text


def not_a_deck(cause: str, row: int = 0) -> BadFile:
    return BadFile(cause, row, tr("Save it as .xlsx, .csv or plain text."))
