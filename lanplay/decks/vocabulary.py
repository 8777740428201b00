"""The words for a deck's columns and colours. Every laptop knows those of all our languages."""

import re
from collections.abc import Callable
from functools import cache

from lanplay.i18n.language import codes, load
from lanplay.text import unaccented

# A program that misreads a byte-order mark leaves it in the first cell as three letters.
_DECORATION = re.compile(r"^i»¿|\((optional|required)\)|^[^\w\s]+(?=\w)|(?<=[\w)])[\s_\-:*]+")


def words_by_meaning(tr_as: Callable[[str, str], str]) -> dict[str, str]:
    """Takes one language's `pgettext`, under the name by which its words are extracted."""
    return {
        # Translators: for each column and colour, every word that people may use, with commas
        # between. lanplay writes the first. Add plurals that don't just end in s.
        "text": tr_as(
            "key: headers", "text, card text, card, question, prompt, caption, statement, phrase"
        ),
        "trait": tr_as("key: headers", "trait, trait name"),
        "definition": tr_as("key: headers", "definition, description, meaning"),
        "colour": tr_as("key: headers", "colour, color"),
        "image": tr_as("key: headers", "image, photo, picture"),
        "orange": tr_as("key: colours", "orange"),
        "red": tr_as("key: colours", "red"),
        "yellow": tr_as("key: colours", "yellow"),
        "blue": tr_as("key: colours", "blue"),
        "purple": tr_as("key: colours", "purple"),
        "grey": tr_as("key: colours", "grey, gray"),
        "green": tr_as("key: colours", "green"),
    }


def meaning_of(typed: str, usual: bool = False) -> str:
    """The column or colour that a word stands for, or "". The usual word is a language's first."""
    word, meanings = _bare(typed), _meanings(usual)
    return meanings.get(word) or ("" if usual else meanings.get(word.removesuffix("s"), ""))


@cache
def _meanings(usual: bool) -> dict[str, str]:
    # Where two languages disagree, the earlier one wins, so a new one changes no English word.
    return {
        _bare(word): meaning
        for code in reversed(codes())
        for meaning, words in words_by_meaning(load(code).messages.pgettext).items()
        for word in words.split(",")[: 1 if usual else None]
    }


def _bare(typed: str) -> str:
    return _DECORATION.sub("", unaccented(typed[:60]))
