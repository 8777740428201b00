"""Turns what people typed into cards, and keeps account of all that was changed or left out.

Every reader hands its cells to one `Collector`, so a card gets the same checks wherever it came
from, and is one that the other laptops will accept. Nothing happens to a card in silence. What can
be mended or skipped gets a note, and anything else ends the reading with a `BadFile`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lanplay.decks.cards import TRAIT_COLOURS, Card, Photo
from lanplay.decks.vocabulary import meaning_of
from lanplay.decks.wire import MAX_CARDS, MAX_TEXT_CHARS
from lanplay.i18n.sentences import in_figures, labelled, tr, tr_plural
from lanplay.text import harmless, likeness

_MAX_LISTED = 10
_MAX_QUOTED_CHARS = 40
# Not the ideographic space: in Japanese it is a deliberate part of the text.
_SPACES = re.compile(r"[^\S\u3000]+")
_BLANKS_AT_THE_EDGE = " \u3000\u200b\u2060\ufeff"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# What becomes of accents and quotation marks when a program misreads UTF-8 and saves it again.
_GARBLED = re.compile("[ÂÃÐ][\xa1-\xbfŸœ–„]|â€|\ufffd")


class BadFile(Exception):
    """The cause and the next step. `read_deck` puts the file's name in front."""

    def __init__(self, cause: str, row: int = 0, advice: str = "") -> None:
        self.cause = f"{cause} {advice}".strip()
        message = self.cause
        if row:
            # Translators: in decks/, a message in lower case follows this label, or a file ("it").
            message = labelled(tr("row {row}", row=row), message)
        super().__init__(message)


def not_a_deck(cause: str, row: int = 0) -> BadFile:
    """The refusal of a file that should be saved in another format."""
    return BadFile(cause, row, tr("Save it as .xlsx, .csv or plain text."))


class Cell(NamedTuple):
    """A piece of a file's text. Its fault counts only if it becomes part of a card."""

    text: str = ""
    # Why it can't be used.
    fault: str = ""

    @property
    def is_empty(self) -> bool:
        has_text = self.text and tidy(self.text)
        return not has_text and not self.fault


class ImageRow(NamedTuple):
    """A row of a table that has a column of images."""

    number: int
    text: Cell
    image: Cell


def tidy(text: str) -> str:
    """With one space for each run of them, and none at either end."""
    return _SPACES.sub(" ", text).strip(_BLANKS_AT_THE_EDGE)


def quoted(text: str) -> str:
    """People's text, short and safe enough to stand in a message."""
    # A cell may be megabytes long, so only its start is tidied.
    text = harmless(tidy(text[: 5 * _MAX_QUOTED_CHARS]))
    if len(text) > _MAX_QUOTED_CHARS:
        text = text[: _MAX_QUOTED_CHARS - len("...")] + "..."
    return f'"{text}"'


def first_few(names: list[str]) -> str:
    shown = ", ".join(names[:_MAX_LISTED])
    more = len(names) - _MAX_LISTED
    if more > 0:
        return tr_plural("{names} and {n} more", "{names} and {n} more", more, names=shown)
    return shown


class Collector:
    """Checks each card as a reader finds it, and keeps a note of all that it changes."""

    def __init__(self) -> None:
        self.cards: list[Card] = []
        # These become cards later, when `photos.read_image_rows` has loaded their images.
        self.image_rows: list[ImageRow] = []
        self._rows_by_note: dict[str, set[int]] = defaultdict(set)
        # The first card with each photo, or with each text's `likeness`.
        self._originals: dict[str | Photo, Card] = {}

    def note(self, note: str, *rows: int) -> None:
        """A note that applies to many rows is given once for all of them."""
        self._rows_by_note[note].update(rows)

    def notes(self) -> Iterator[str]:
        for note, rows in self._rows_by_note.items():
            if rows:
                numbers = first_few([str(row) for row in sorted(rows)])
                label = tr_plural("Row {rows}", "Rows {rows}", len(rows), rows=numbers)
                yield labelled(label, note)
            else:
                yield note

    def add_text(self, row: int, text: Cell) -> None:
        self._add(row, Card("", "text", self._clean(row, text)))

    def add_photo(self, row: int, caption: Cell, photo: Photo) -> None:
        self._add(row, Card("", "picture", self._clean(row, caption), photo=photo))

    def add_trait(self, row: int, trait: Cell, definition: Cell, colour: Cell) -> None:
        name = self._clean(row, trait)
        meaning = self._clean(row, definition)
        if name and meaning:
            self._add(row, Card("", "trait", name, meaning, self._colour(row, colour)))
        elif name or meaning:
            raise BadFile(tr("a trait needs a name and a definition. Add the missing one."), row)
        else:
            self._note_no_text(row)

    def _add(self, row: int, card: Card) -> None:
        """Gives the card its id and keeps it, unless it is blank or a duplicate."""
        if not card.text and not card.photo:
            self._note_no_text(row)
            return
        identity = card.photo or likeness(card.text)
        if identity in self._originals:
            self._note_duplicate(row, card, self._originals[identity])
            return
        if len(self.cards) == MAX_CARDS:
            raise BadFile(tr("it has over {n} cards. Split it up.", n=in_figures(MAX_CARDS)), row)
        self._originals[identity] = card
        self.cards.append(replace(card, id=f"own-{len(self.cards) + 1}"))

    def _note_no_text(self, row: int) -> None:
        self.note(tr("no text for a card, so left out."), row)

    def _note_duplicate(self, row: int, card: Card, original: Card) -> None:
        if card.detail == original.detail and card.colour == original.colour:
            self.note(tr("a duplicate of an earlier card, so left out."), row)
        else:
            self.note(tr("a duplicate whose definition or colour differs, so left out."), row)

    def _colour(self, row: int, cell: Cell) -> str:
        typed = self._clean(row, cell).rstrip(".")
        if not typed:
            self.note(tr("no colour given, so grey."), row)
            return "grey"
        colour = meaning_of(typed)
        if colour not in TRAIT_COLOURS:
            advice = tr("Use orange, red, yellow, blue, purple, grey or green, or leave it empty.")
            raise BadFile(tr("{text} is not a trait colour.", text=quoted(typed)), row, advice)
        return colour

    def _clean(self, row: int, cell: Cell) -> str:
        """The cell's text as it may stand on a card, or "" if nothing of it would show."""
        if cell.fault:
            raise BadFile(cell.fault, row)
        typed = tidy(cell.text)
        text = _normalised(typed)
        if len(text) > MAX_TEXT_CHARS:
            cause = tr("{text} has over {most} characters.", text=quoted(text), most=MAX_TEXT_CHARS)
            raise BadFile(cause, row, tr("Shorten it."))
        self._note_changes(row, cell, typed)
        if not likeness(text):
            return ""
        return text

    def _note_changes(self, row: int, cell: Cell, typed: str) -> None:
        if "\n" in cell.text.strip():
            self.note(tr("a line break inside a card became a space."), row)
        if harmless(typed) != typed:
            self.note(tr("invisible control codes were removed or replaced."), row)
        elif _GARBLED.search(typed):
            self.note(tr("some letters look garbled in the file itself. Type them again."), row)


def _normalised(text: str) -> str:
    """Without control codes, and with each accent joined to its letter."""
    # Normalising a huge cell would be slow, and could not make it short enough.
    if len(text) > 4 * MAX_TEXT_CHARS:
        return text
    text = _COLOUR_CODE.sub("", text)
    text = tidy(harmless(text))
    return unicodedata.normalize("NFC", text)
