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
from lanplay.decks.readers import photos
from lanplay.decks.readers.collector import BadFile, Collector, not_a_deck, tidy
from lanplay.decks.readers.decoding import decode
from lanplay.decks.readers.delimited import read_text
from lanplay.decks.readers.json_cards import looks_like_json, read_json
from lanplay.decks.readers.paths import read_file, typed_path
from lanplay.decks.wire import MAX_NAME_CHARS, MAX_PACKED_BYTES, pack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import labelled, listed, tr
from lanplay.text import harmless

MAX_FILE_BYTES = 10 * 1024 * 1024
# A zip archive, as XLSX and ODS are, and the older container of XLS.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Documents that would pass for text: %PDF-, {\rtf, <?xml, <html and <!doctype html.
_DOCUMENT = re.compile(rb"(?i)\W*?(?:%|\{\\|<\??|<!doctype )(?P<kind>pdf(?=-)|rtf|xml|html)")


@dataclass(frozen=True)
class Reading:
    """A deck, with what its owner should know about how it was read."""

    deck: Deck
    # All that was left out, changed or assumed, in sentences to show to the deck's owner.
    notes: tuple[str, ...] = ()


def read_deck(source: str, progress: photos.Progress = lambda done, total: None) -> Reading:
    """Raises nothing but LanplayError. Only photos are slow enough to report their progress."""
    name = source.strip().lower()
    if name in BUILTIN_DECKS:
        return Reading(builtin_deck(name))
    collector = Collector()
    try:
        path = _find(source)
        _collect_cards(path, collector, progress)
        photos.read_image_rows(path.parent, collector, progress)
        deck = _make_deck(path, collector.cards)
    except BadFile as error:
        shown = harmless(source.strip()) or '""'
        raise LanplayError(labelled(shown, str(error))) from None
    return Reading(deck, tuple(collector.notes()))


def _find(source: str) -> Path:
    """Takes a bare word that names no file for a mistyped built-in deck."""
    path = typed_path(source)
    names_a_file = bool(path.suffix) or os.path.exists(path)
    if not source.strip() or not names_a_file:
        decks = listed(BUILTIN_DECKS, "or")
        raise BadFile(tr("there is no such deck. Name a file, {decks}.", decks=decks))
    return path


def _collect_cards(path: Path, into: Collector, progress: photos.Progress) -> None:
    """Hands the file to the reader of its format."""
    suffix = path.suffix.lower()
    if os.path.isdir(path) or suffix in photos.SUFFIXES:
        photos.read_photos(path, into, progress)
        return
    data = read_file(path, MAX_FILE_BYTES)
    if data.startswith(_WORKBOOK_SIGNATURES):
        from lanplay.decks.readers.workbook import read_workbook

        read_workbook(data, into)
    elif photos.SIGNATURE.match(data):
        photos.read_photos(path, into, progress)
    elif document := _DOCUMENT.match(data[:64]):
        kind = document["kind"].decode().upper()
        raise not_a_deck(tr("its format is {kind}.", kind=kind))
    else:
        text = decode(data, into)
        if suffix == ".json" or looks_like_json(text):
            read_json(text, into)
        else:
            read_text(text, suffix, into)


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
