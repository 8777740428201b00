"""Decides which cells are cards, whatever kind of file the rows came from."""

import re
from collections.abc import Iterator

from lanplay.decks.readers.collector import BadFile, Cell, Collector, first_few, quoted, tidy
from lanplay.decks.vocabulary import meaning_of
from lanplay.i18n.sentences import tr

MAX_TITLE_ROWS = 20
MAX_ROWS, MAX_CELLS = 100_000, 1_000_000
# Markdown's rules and fences, and Excel's hint at the separator.
_RULE = re.compile(r"\s*(sep=.?|:?-+:?|\*{3,}|_{3,}|={3,}|```\w*)\s*")
_HEADING = re.compile(r"(?!# \d+ )#{1,6} ")  # Not "# 1 fan".
# Word's bullets are pasted as \uf0b7 and \uf0a7.
_MARK = re.compile(r"\s*([-*+–]\s(\s*\[[ xX]\]\s)?|[•◦▪●·\uf0b7\uf0a7]|(?P<n>\d{1,5})[.)]\s)")


class Row:
    """A row's number as a spreadsheet shows it, and the cells that aren't empty, by column."""

    def __init__(self, number: int, cells: list[Cell]) -> None:
        self.number, self.width = number, len(cells)
        self.cells = {at: cell for at, cell in enumerate(cells) if cell.fault or tidy(cell.text)}
        self.words = " ".join(cell.text.strip() for cell in self.cells.values())

    def headed(self, role: str, *, usual: bool = False) -> list[int]:
        """The columns that this row would give that role, if it were the header."""
        return [at for at, cell in self.cells.items() if meaning_of(cell.text, usual) == role]


def find_header(rows: list[Row]) -> Row | None:
    """Among the first rows, none of which is empty."""
    top = rows[: MAX_TITLE_ROWS + 1]
    certain = (row for row in top if row.headed("trait") and row.headed("definition"))
    likely = (row for place, row in enumerate(top) if _is_header(rows, place))
    return next(certain, None) or next(likely, None)


def _is_header(rows: list[Row], place: int) -> bool:
    """Tells a header from a card that happens to be "Photos" or "Texts"."""
    above, row, below = rows[:place], rows[place], rows[place + 1 : place + 2]
    # "trait" without its definition counts, so that the error can say what it lacks.
    is_named = row.headed("text") or row.headed("trait")
    if not is_named and not row.headed("image", usual=len(row.cells) == 1):
        return False
    is_usual = bool(row.headed("text", usual=True))
    if len(row.cells) > 1:
        return is_usual or {len(title.cells) for title in above} != {len(row.cells)}
    if not above:
        return not (below and _is_header(rows, 1))
    # Lower down, a word needs cards right below it and a gap above, unless it is "text" in row 2.
    is_apart = above[-1].number < row.number - 1 or _HEADING.match(above[-1].words)
    fits = is_apart and place < 5 and not row.words.lower().endswith("s")
    return any((fits and r.number == row.number + 1) or (is_usual and place == 1) for r in below)


def read_rows(rows: list[Row], into: Collector) -> None:
    header, body = find_header(rows), []
    for row in rows:
        if reason := _why_not_a_card(row, header):
            into.note(reason, row.number)
        elif row is not header:
            body.append(row)
    if header:
        read_table(header, body, into)
    elif wide := next((row for row in body if len(row.cells) > 1), None):
        raise BadFile(tr("several columns, but no header."), wide.number, header_advice())
    else:
        _read_list({row.number: cell for row in body for cell in row.cells.values()}, into)


def _why_not_a_card(row: Row, header: Row | None) -> str:
    if row is header:
        is_obvious = len(row.cells) > 1 or meaning_of(row.words, usual=True)
        return "" if is_obvious else tr("{text} is the header.", text=quoted(row.words))
    if header and row.number < header.number:
        return tr("{text} is a title, not a card.", text=quoted(row.words))
    if header and row.words == header.words:
        return tr("the header again, so left out.")
    is_rule = len(row.words) > 2 and all(_RULE.fullmatch(c.text) for c in row.cells.values())
    is_heading = len(row.cells) == 1 and _HEADING.match(row.words)
    return tr("a heading or a dividing line, so left out.") if is_rule or is_heading else ""


def read_table(header: Row, body: list[Row], into: Collector) -> None:
    columns = list(_columns(header))
    if ignored := sorted({at for row in body for at in row.cells} - {*columns}):
        names = [quoted(header.cells.get(at, Cell(f"#{at + 1}")).text) for at in ignored]
        into.note(tr("Ignored columns: {columns}.", columns=first_few(names)))
    found = {row.number: [row.cells.get(at, Cell()) for at in columns] for row in body}
    if header.headed("trait"):
        for number, cells in found.items():
            into.add_trait(number, *cells)
    elif header.headed("image"):
        into.image_rows = [(number, text, image) for number, (text, image) in found.items()]
    else:
        _read_list({number: text for number, (text, _) in found.items()}, into)


def _columns(header: Row) -> Iterator[int]:
    """Where the parts of a card are, with -1 for each that has no column."""
    is_traits, row = header.headed("trait"), header.number
    if is_traits and header.headed("text", usual=True):
        raise BadFile(tr('"text" is for One of Us and "trait" for Orangino. Keep one.'), row)
    if is_traits and not header.headed("definition"):
        raise BadFile(tr('"trait" needs a column "definition" beside it. Add one.'), row)
    for role in ("trait", "definition", "colour") if is_traits else ("text", "image"):
        # "text" goes before "Card texts", and that before "question".
        found = header.headed(role, usual=True) or header.headed(role)
        closer = [at for at in found if role in header.cells[at].text.lower()]
        first, *others = closer or found or [-1]
        if others:
            names = (quoted(header.cells[first].text), quoted(header.cells[others[0]].text))
            raise BadFile(tr("the headers {names} mean the same. Keep one.", names=names), row)
        yield first


def _read_list(cells: dict[int, Cell], into: Collector) -> None:
    """A dash or a number goes only if it marks the whole list, or all of it under a title."""
    marks = {row: _MARK.match(cell.text) for row, cell in cells.items() if cell.text}
    found, rows = [mark for mark in marks.values() if mark], list(cells)
    # Numbering starts at 1. Otherwise these are cards such as "1984. What a year".
    first_number = next((int(mark["n"]) for mark in found if mark["n"]), 1)
    is_marked = len(found) > 1 and all([*marks.values()][1:]) and first_number <= 1
    if not is_marked and len(rows) > 2 and rows[1] - rows[0] > 1 and rows[2] - rows[1] == 1:
        into.note(tr('read as a card. If it is a title, put "# " in front of it.'), rows[0])
    for row, cell in cells.items():
        if " " not in cell.text.strip() and meaning_of(cell.text) == "text":
            into.note(tr("read as a card. If it is the header, move it to the top."), row)
        if not is_marked or not cell.text:
            into.add_text(row, cell)
        elif mark := marks[row]:
            into.note(tr("the bullet or number in front was removed."), row)
            into.add_text(row, cell._replace(text=cell.text[mark.end() :]))
        else:
            into.note(tr("{text} is a title, not a card.", text=quoted(cell.text)), row)


def header_advice() -> str:
    # Translators: in decks/, a header in quotation marks is its first word in "key: headers".
    return tr('Name the column "text", or the columns "trait" and "definition", in the first row.')


def too_large() -> BadFile:
    return BadFile(tr("it is far larger than a deck needs. Copy the cards into a new file."))
