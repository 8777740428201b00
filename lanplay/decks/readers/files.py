"""Reads the deck that a player names: a built-in one, a file of their own, or photos."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from lanplay.decks.builtin import BUILTIN_DECKS, builtin_deck
from lanplay.decks.cards import Deck
from lanplay.decks.readers import photos
from lanplay.decks.readers.collector import BadFile, Collector, tidy
from lanplay.decks.readers.decoding import decode
from lanplay.decks.readers.delimited import read_text
from lanplay.decks.readers.json_cards import read_json
from lanplay.decks.readers.paths import read_file, typed_path
from lanplay.decks.wire import MAX_NAME_CHARS, MAX_PACKED_BYTES, pack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import labelled, listed, tr
from lanplay.text import harmless

MAX_FILE_BYTES = 10 * 1024 * 1024
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# An object, or a list that begins with an object or a whole text.
_JSON_START = re.compile(r'\s*+(\[?\s*\{\s*"|\[\s*"(?:[^"\\]|\\.)*+"\s*(,|\]\s*\Z))')


@dataclass(frozen=True)
class Reading:
    """A deck, with what its owner should know about how it was read."""

    deck: Deck
    # All that was left out, changed or assumed, in sentences to show to the deck's owner.
    notes: tuple[str, ...] = ()


def read_deck(source: str, progress: photos.Progress = lambda done, total: None) -> Reading:
    """Raises nothing but LanplayError. Only photos are slow enough to report their progress."""
    if (name := source.strip().lower()) in BUILTIN_DECKS:
        return Reading(builtin_deck(name))
    try:
        path = typed_path(source)
        if not name or not (path.suffix or os.path.exists(path)):
            decks = listed(BUILTIN_DECKS, "or")
            raise BadFile(tr("there is no such deck. Name a file, {decks}.", decks=decks))
        return _read(path, progress)
    except BadFile as error:
        raise LanplayError(labelled(harmless(source.strip()) or '""', str(error))) from None


def _read(path: Path, progress: photos.Progress) -> Reading:
    into, suffix = Collector(), path.suffix.lower()
    if os.path.isdir(path) or suffix in photos.SUFFIXES:
        photos.read_photos(path, into, progress)
    elif (data := read_file(path, MAX_FILE_BYTES)).startswith(_WORKBOOK_SIGNATURES):
        from lanplay.decks.readers.workbook import read_workbook

        read_workbook(data, into)
    elif photos.SIGNATURE.match(data):
        photos.read_photos(path, into, progress)
    elif _JSON_START.match(text := decode(data, into)) or suffix == ".json":
        read_json(text, into)
    else:
        read_text(text, suffix, into)
    photos.read_image_rows(path.parent, into, progress)
    if not into.cards:
        raise BadFile(tr("it has no cards. Type one in each row; `lanplay deck new` shows how."))
    name = tidy(harmless(path.absolute().stem))[:MAX_NAME_CHARS].strip()
    # untranslated: part of the deck's bytes, which are the same whoever reads the file
    deck = Deck(name or "Own deck", tuple(into.cards))
    if len(pack_deck(deck)) > MAX_PACKED_BYTES:
        raise BadFile(tr("its cards exceed {n} MiB. Split it up.", n=MAX_PACKED_BYTES >> 20))
    return Reading(deck, tuple(into.notes()))
