"""Works out how a text file was saved, and refuses what is not text."""

import codecs
import re

from lanplay.decks.collector import BadFile, Collector, quoted

_SAVE_AS_UTF8 = 'Save it as UTF-8 (in a spreadsheet: "CSV UTF-8" or .xlsx).'
_SAVE_AS_DECK = "Save it as .xlsx, .csv or plain text."

# UTF-32 comes first, because its mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
    codecs.BOM_UTF8: "UTF-8",
}
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls, .doc), or one with a password",
    b"%pdf-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
    b"\x1f\x8b": "compressed",
}
# Western words never have this many accents in a row; Greek, Cyrillic or CJK read as such do.
_ANOTHER_ALPHABET = re.compile(r"(?![\xa0…—–•·])([^\x00-\x7f])(?!\1)[^\x00-\x7f\xa0]{4}")
_LINE_END = re.compile("\r\r\n|\r\n|[\r\x85\u2028\u2029]")


def decode(data: bytes, into: Collector) -> str:
    """The file's text, with every line ending as a line feed."""
    start = data[:64].removeprefix(codecs.BOM_UTF8).lstrip().lower()
    for signature, what in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise BadFile(f"this file is {what}. {_SAVE_AS_DECK}")
    encoding = _unicode_encoding(data)
    try:
        text = data.decode(encoding or "UTF-8")
    except UnicodeDecodeError as error:
        if encoding:
            row = _row_after(data[: error.start].decode(encoding))
            raise BadFile(f"row {row}: this is not valid {encoding}. {_SAVE_AS_UTF8}") from None
        _refuse_binary(data.decode("latin-1"))
        text = _decode_windows_1252(data, error.start, into)
    # DOS programs end a file with Ctrl-Z, and some others pad it with zeros.
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    _refuse_binary(text)
    return _LINE_END.sub("\n", text)


def _unicode_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero byte beside every space, comma and line ending.
    sample = data[:4096].rstrip(b"\0")
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > max(4 * min(even, odd), len(sample) // 50):
        return "UTF-16-BE" if even > odd else "UTF-16-LE"
    return None


def _refuse_binary(text: str) -> None:
    if (at := text.find("\0")) >= 0:
        raise BadFile(f"row {_row_after(text[:at])}: this is not text. {_SAVE_AS_DECK}")


def _decode_windows_1252(data: bytes, first_accent: int, into: Collector) -> str:
    row = _row_after(data[:first_accent].decode())
    for line in re.finditer(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+[\x80-\xff][^\r\n]*", data):
        if "\ufffd" not in line[0].decode(errors="replace"):
            raise BadFile(
                f"row {row}: this row is not UTF-8, but other rows are."
                f" Type its accents again. {_SAVE_AS_UTF8}"
            )
    text = data.decode("cp1252", errors="replace")
    foreign = _ANOTHER_ALPHABET.search(text)
    if foreign or "\ufffd" in text:
        row = _row_after(text[: foreign.start() if foreign else text.index("\ufffd")])
        raise BadFile(f"row {row}: the letters are in an unknown encoding. {_SAVE_AS_UTF8}")
    sample = _LINE_END.sub("\n", text).split("\n", row)[row - 1]
    accent = next(at for at, char in enumerate(sample) if not char.isascii())
    into.note(
        f"Read as Windows-1252. If {quoted(sample[max(0, accent - 20) :])} in row {row}"
        " looks wrong, save the file as UTF-8."
    )
    return text


def _row_after(text: str) -> int:
    return _LINE_END.sub("\n", text).count("\n") + 1
