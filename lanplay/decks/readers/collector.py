"""Turns what people typed into cards, and keeps account of all that was changed or left out."""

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
# Not the ideographic space: in Japanese it is a deliberate part of the text.
_SPACES = re.compile(r"[^\S\u3000]+")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# What becomes of accents and quotation marks when a program misreads UTF-8 and saves it again.
_GARBLED = re.compile("[ÂÃÐ][\xa1-\xbfŸœ–„]|â€|\ufffd")


class BadFile(Exception):
    """The cause and the next step. `read_deck` puts the file's name in front."""

    def __init__(self, cause: str, row: int = 0, advice: str = "") -> None:
        self.cause = f"{cause} {advice}".strip()
        # Translators: in decks/, a message in lower case follows this label, or a file ("it").
        super().__init__(labelled(tr("row {row}", row=row), self.cause) if row else self.cause)


class Cell(NamedTuple):
    """Its note and its fault count only if the cell turns out to be part of a card."""

    text: str = ""
    note: str = ""
    fault: str = ""


def tidy(text: str) -> str:
    return _SPACES.sub(" ", text).strip(" \u3000\u200b\u2060\ufeff")


def quoted(text: str) -> str:
    """People's text, short and safe enough to stand in a message."""
    text = harmless(tidy(text[:200]))
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def first_few(names: list[str]) -> str:
    shown, more = ", ".join(names[:_MAX_LISTED]), len(names) - _MAX_LISTED
    shortened = tr_plural("{names} and {n} more", "{names} and {n} more", more, names=shown)
    return shortened if more > 0 else shown


class Collector:
    """Checks each card as a reader finds it, and keeps a note of all that it changes."""

    def __init__(self) -> None:
        self.cards: list[Card] = []
        # The number, text and image of each row of a table with images, for `photos.py` to load.
        self.image_rows: list[tuple[int, Cell, Cell]] = []
        self._rows_by_note: dict[str, set[int]] = defaultdict(set)
        self._firsts: dict[str | Photo, Card] = {}

    def note(self, note: str, *rows: int) -> None:
        """One that applies to many rows is given once for all of them."""
        self._rows_by_note[note].update(rows)

    def notes(self) -> Iterator[str]:
        for note, rows in self._rows_by_note.items():
            numbers = first_few([str(row) for row in sorted(rows)])
            label = tr_plural("Row {rows}", "Rows {rows}", len(rows), rows=numbers)
            yield labelled(label, note) if rows else note

    def add_text(self, row: int, text: Cell, photo: Photo | None = None) -> None:
        words = self._clean(row, text)
        self._add(row, Card("", "picture" if photo else "text", words, photo=photo))

    def add_trait(self, row: int, trait: Cell, definition: Cell, colour: Cell) -> None:
        name, meaning = self._clean(row, trait), self._clean(row, definition)
        if bool(name) != bool(meaning):
            raise BadFile(tr("a trait needs a name and a definition. Add the missing one."), row)
        self._add(row, Card("", "trait", name, meaning, name and self._colour(row, colour)))

    def _add(self, row: int, card: Card) -> None:
        first = self._firsts.setdefault(card.photo or likeness(card.text), card)
        if not card.text:
            self.note(tr("no text for a card, so left out."), row)
        elif first is card:
            self.cards.append(replace(card, id=f"own-{len(self.cards) + 1}"))
        elif (first.detail, first.colour) != (card.detail, card.colour):
            self.note(tr("a duplicate whose definition or colour differs, so left out."), row)
        else:
            self.note(tr("a duplicate of an earlier card, so left out."), row)
        if len(self.cards) > MAX_CARDS:
            raise BadFile(tr("it has over {n} cards. Split it up.", n=in_figures(MAX_CARDS)), row)

    def _colour(self, row: int, cell: Cell) -> str:
        if not (typed := self._clean(row, cell).rstrip(".")):
            self.note(tr("no colour given, so grey."), row)
            return "grey"
        if (colour := meaning_of(typed)) not in TRAIT_COLOURS:
            advice = tr("Use orange, red, yellow, blue, purple, grey or green, or leave it empty.")
            raise BadFile(tr("{text} is not a trait colour.", text=quoted(typed)), row, advice)
        return colour

    def _clean(self, row: int, cell: Cell) -> str:
        if cell.fault:
            raise BadFile(cell.fault, row)
        text = typed = tidy(cell.text)
        # Normalising a huge cell would be slow, and could not make it short enough.
        if len(typed) <= 4 * MAX_TEXT_CHARS:
            text = unicodedata.normalize("NFC", tidy(harmless(_COLOUR_CODE.sub("", typed))))
        if len(text) > MAX_TEXT_CHARS:
            cause = tr("{text} has over {most} characters.", text=quoted(text), most=MAX_TEXT_CHARS)
            raise BadFile(cause, row, tr("Shorten it."))
        if cell.note:
            self.note(cell.note, row)
        if "\n" in cell.text.strip():
            self.note(tr("a line break inside a card became a space."), row)
        if harmless(typed) != typed:
            self.note(tr("invisible control codes were removed or replaced."), row)
        elif _GARBLED.search(typed):
            self.note(tr("some letters look garbled in the file itself. Type them again."), row)
        return text if likeness(text) else ""
