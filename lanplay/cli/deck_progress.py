"""Reads a deck for a command, with a progress bar on the terminal while photos load."""

from lanplay.cli.progress_bar import progress_bar
from lanplay.decks.choices import Choices
from lanplay.decks.readers.files import Reading, read_deck
from lanplay.i18n.sentences import tr


def read_deck_with_bar(source: str, choices: Choices | None = None) -> Reading:
    # Translators: {time} is such as 00:12.
    line = tr("Reading photos: {bar} {time} left", bar="<bar>", time="<time>")
    with progress_bar(line) as show:
        return read_deck(source, show, choices)
