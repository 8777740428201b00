"""Languages of a few words each, for tests that must know exactly what a catalogue holds."""

import contextlib

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from lanplay.decks import vocabulary
from lanplay.i18n import language


@contextlib.contextmanager
def only_these_languages(folder, **languages):
    """Each is a code with its `{domain: {(context, English): translation}}`."""
    for code, domains in languages.items():
        for domain, entries in {language.MESSAGES_DOMAIN: {}, **domains}.items():
            catalogue = Catalog(code, fuzzy=False)
            for (context, english), translation in entries.items():
                catalogue.add(english, translation, context=context)
            path = folder / code / "LC_MESSAGES" / f"{domain}.mo"
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                write_mo(file, catalogue)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language, "CATALOGUES", folder)
        _forget()
        try:
            yield
        finally:
            _forget()


def _forget():
    language.codes.cache_clear()
    language.load.cache_clear()
    vocabulary._meanings.cache_clear()
