"""The words for a deck's columns and colours, such as "question" for `text` or "blau" for `blue`.

A file must give the same cards on every laptop, so every laptop knows the words of all our
languages, whichever it speaks. Each language has one usual word for a meaning, which lanplay itself
writes, and any number of others that it understands.
"""

import re
from collections.abc import Callable
from functools import cache

from lanplay.i18n.language import codes, load
from lanplay.text import unaccented

_DECORATION = re.compile(
    r"^i»¿"  # a byte-order mark that some program misread as three letters
    r"|\((optional|required)\)"
    r"|^[^\w\s]+(?=\w)"  # signs in front, as in "*text"
    r"|(?<=[\w)])[\s_\-:*]+"  # what parts or follows words, as in "card_text:"
)
# No word is nearly this long, and a cell may be huge.
_MAX_WORD_CHARS = 60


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
    """The column or colour that a word stands for, or "". With `usual`, no other word counts."""
    word = _bare(typed)
    meanings = _meanings(usual)
    if word not in meanings and not usual:
        word = word.removesuffix("s")
    return meanings.get(word, "")


@cache
def _meanings(usual: bool) -> dict[str, str]:
    meanings = {}
    # Where two languages disagree, the earlier one wins, so a new one changes no English word.
    for code in reversed(codes()):
        for meaning, listed in words_by_meaning(load(code).messages.pgettext).items():
            words = listed.split(",")
            if usual:
                words = words[:1]
            for word in words:
                meanings[_bare(word)] = meaning
    return meanings


def _bare(typed: str) -> str:
    """The word without its case, accents and decoration."""
    return _DECORATION.sub("", unaccented(typed[:_MAX_WORD_CHARS]))
