"""HTML that can't be written by accident: every plain string that goes in is escaped.

Names and cards are other people's text, and the page will be opened in a browser. So markup has a
type of its own, `Html`. `tag` lets that through and escapes any other string, and a slip therefore
shows as stray angle brackets, and never runs as a script.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape

from lanplay.text import harmless


class Html(str):
    """Finished markup. Joining or formatting it gives a plain string, which is escaped again."""


def tag(name: str, *content: str | Iterable[str], **attributes: str) -> Html:
    """In an attribute's name, `class_` stands for `class`, and `aria_label` for `aria-label`."""
    inner = "".join(_as_markup(part) for part in _flattened(content))
    named = "".join(_attribute(key, value) for key, value in attributes.items() if value)
    return Html(f"<{name}{named}>{inner}</{name}>")


def _flattened(content: Iterable[str | Iterable[str]]) -> Iterator[str]:
    for part in content:
        if isinstance(part, str):
            yield part
        else:
            yield from part


def _as_markup(text: str) -> str:
    if isinstance(text, Html):
        return text
    return escape(harmless(text))


def _attribute(key: str, value: str) -> str:
    name = key.rstrip("_").replace("_", "-")
    return f' {name}="{escape(harmless(value))}"'


def classes(*names: str) -> str:
    """For `class_`. An empty name, such as the colour of someone who has none, is left out."""
    return " ".join(filter(None, names))


class Prose:
    """Marks people's words in our sentences, since Hebrew or Arabic would reorder the rest."""

    def __init__(self, words: Iterable[str]) -> None:
        self._foreign = {word for word in words if not word.isascii()}
        longest_first = sorted(self._foreign, key=len, reverse=True)
        any_of_them = "|".join(map(re.escape, longest_first))
        # With the brackets, `split` keeps the words that it splits at.
        self._pattern = re.compile(f"({any_of_them})")

    def __call__(self, sentence: str) -> list[str]:
        if not self._foreign:
            return [sentence]
        return [self._marked(piece) for piece in self._pattern.split(sentence)]

    def _marked(self, piece: str) -> str:
        if piece in self._foreign:
            return tag("bdi", piece)
        return piece
