"""Importing this does the work that every launch in JSON mode repeats. See `warm_start`."""

import gc
import importlib

from lanplay.decks.builtin import BUILTIN_DECKS, builtin_deck
from lanplay.i18n.sentences import listed

for module in ("cli.launch", "ui.json.face", "net.mdns", "storage.lock"):
    importlib.import_module(f"lanplay.{module}")
for deck in BUILTIN_DECKS:
    builtin_deck(deck)
# The first list of names loads Babel's data.
listed(["Ada", "Bo"])
# Otherwise each fork's collector would go through all of that, and so copy its pages.
gc.freeze()
