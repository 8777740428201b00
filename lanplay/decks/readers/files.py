"""Reads the deck that a player names: a built-in one, a file of their own, or photos.

A file's format is told by its first bytes where they say it, since people rename files, and
otherwise by its name. Whatever is in no known format is read as text.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from lanplay.decks.builtin import BUILTIN_DECKS, builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.decks.choices import Choice, Choices
from lanplay.decks.readers import photos
from lanplay.decks.readers.collector import BadFile, Cell, Collector, ImageRow, not_a_deck, tidy
from lanplay.decks.readers.columns import Roles, choose_columns
from lanplay.decks.readers.decider import Decider
from lanplay.decks.readers.decoding import decode
from lanplay.decks.readers.delimited import parse_text
from lanplay.decks.readers.json_cards import looks_like_json, parse_json
from lanplay.decks.readers.lists import Item, read_list
from lanplay.decks.readers.paths import read_file, typed_path
from lanplay.decks.readers.rows import Row
from lanplay.decks.readers.splitting import clean_lines
from lanplay.decks.readers.table import Table, find_table
from lanplay.decks.readers.workbook import parse_workbook
from lanplay.decks.wire import MAX_NAME_CHARS, MAX_PACKED_BYTES, pack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import labelled, listed, tr
from lanplay.text import harmless

MAX_FILE_BYTES = 10 * 1024 * 1024
# A zip archive, as XLSX and ODS are, and the older container of XLS.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Documents that would pass for text: %PDF-, {\rtf, <?xml, <html and <!doctype html.
_DOCUMENT = re.compile(rb"(?i)\W*?(?:%|\{\\|<\??|<!doctype )(?P<kind>pdf(?=-)|rtf|xml|html)")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
# Bold words or a link, as in a list that was pasted from a chat. "*sighs*" is a card.
_MARKDOWN = re.compile(r"(?<![\w*])\*\*\w[^*\n]{0,300}\*\*(?![\w*])|\w\]\(https?://")


@dataclass(frozen=True)
class Reading:
    """A deck, with what its owner should know about how it was read."""

    deck: Deck
    # All that was left out, changed or assumed, in sentences to show to the deck's owner.
    notes: tuple[str, ...] = ()
    # Where the file could have been read in another way.
    choices: tuple[Choice, ...] = ()


def read_deck(
    source: str,
    progress: photos.Progress = lambda done, total: None,
    choices: Choices | None = None,
) -> Reading:
    """Raises nothing but LanplayError. Only photos are slow enough to report their progress."""
    decider = Decider(choices or Choices())
    collector = Collector()
    try:
        deck = _read(source, decider, collector, progress)
        decider.check_all_were_used()
    except BadFile as error:
        shown = harmless(source.strip()) or '""'
        raise LanplayError(labelled(shown, str(error))) from None
    return Reading(deck, tuple(collector.notes()), tuple(decider.offered))


def _read(source: str, decider: Decider, into: Collector, progress: photos.Progress) -> Deck:
    name = source.strip().lower()
    if name in BUILTIN_DECKS:
        return builtin_deck(name)
    path = _find(source)
    _collect_cards(path, decider, into, progress)
    photos.read_image_rows(path.parent, into, progress)
    return _make_deck(path, into.cards)


def _find(source: str) -> Path:
    """Takes a bare word that names no file for a mistyped built-in deck."""
    path = typed_path(source)
    names_a_file = bool(path.suffix) or os.path.exists(path)
    if not source.strip() or not names_a_file:
        decks = listed(BUILTIN_DECKS, "or")
        raise BadFile(tr("there is no such deck. Name a file, {decks}.", decks=decks))
    return path


def _collect_cards(
    path: Path, decider: Decider, into: Collector, progress: photos.Progress
) -> None:
    suffix = path.suffix.lower()
    if os.path.isdir(path) or suffix in photos.SUFFIXES:
        photos.read_photos(path, into, progress)
        return
    data = read_file(path, MAX_FILE_BYTES)
    if photos.SIGNATURE.match(data):
        photos.read_photos(path, into, progress)
        return
    table = _parse(data, suffix, decider, into)
    if table.body:
        roles = choose_columns(table, decider, into)
        _collect_rows(table.body, roles, decider, into)


def _parse(data: bytes, suffix: str, decider: Decider, into: Collector) -> Table:
    """Hands the file to the parser of its format."""
    if data.startswith(_WORKBOOK_SIGNATURES):
        return find_table(parse_workbook(data, decider, into), decider, into)
    if document := _DOCUMENT.match(data[:64]):
        kind = document["kind"].decode().upper()
        raise not_a_deck(tr("its format is {kind}.", kind=kind))
    text = decode(data, into)
    if suffix == ".json" or looks_like_json(text):
        return parse_json(text)
    text = clean_lines(text)
    if suffix in _MARKDOWN_SUFFIXES or (suffix == ".txt" and _MARKDOWN.search(text)):
        from lanplay.decks.readers.markdown import plain_text

        text = plain_text(text)
    return find_table(parse_text(text, suffix, decider, into), decider, into)


def _collect_rows(rows: list[Row], roles: Roles, decider: Decider, into: Collector) -> None:
    def cell(row: Row, role: str) -> Cell:
        if role not in roles:
            return Cell()
        return row.cells.get(roles[role], Cell())

    if "trait" in roles:
        for row in rows:
            into.add_trait(
                row.number, cell(row, "trait"), cell(row, "definition"), cell(row, "colour")
            )
    elif "image" in roles:
        for row in rows:
            into.image_rows.append(ImageRow(row.number, cell(row, "text"), cell(row, "image")))
    else:
        read_list([Item(row.number, cell(row, "text")) for row in rows], decider, into)


def _make_deck(path: Path, cards: list[Card]) -> Deck:
    if not cards:
        raise BadFile(tr("it has no cards. Type one in each row; `lanplay deck new` shows how."))
    stem = tidy(harmless(path.absolute().stem))
    name = stem[:MAX_NAME_CHARS].strip()
    # untranslated: part of the deck's bytes, which are the same whoever reads the file
    deck = Deck(name or "Own deck", tuple(cards))
    if len(pack_deck(deck)) > MAX_PACKED_BYTES:
        raise BadFile(tr("its cards exceed {n} MiB. Split it up.", n=MAX_PACKED_BYTES >> 20))
    return deck
