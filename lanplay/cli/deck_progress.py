"""Reads a deck for a command, with a progress bar on the terminal while photos load."""

import sys
from contextlib import ExitStack

from lanplay.decks.readers.files import Reading, read_deck
from lanplay.i18n.sentences import tr


def read_deck_with_bar(source: str) -> Reading:
    if sys.stderr is None or not sys.stderr.isatty():
        return read_deck(source)
    with ExitStack() as stack:
        bar = None

        def show(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                # Imported only now, so that a deck of texts doesn't wait for it.
                from tqdm import tqdm

                bar = stack.enter_context(tqdm(total=total, bar_format=_layout(), leave=False))
            bar.update(done - bar.n)

        return read_deck(source, show)


def _layout() -> str:
    """With tqdm's own placeholders."""
    # Translators: {time} is such as 00:12.
    return tr("Reading photos: {bar} {time} left", bar="{n}/{total} |{bar}|", time="{remaining}")
