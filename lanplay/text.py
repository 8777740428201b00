"""People's text, made safe to show and to tell apart.

Names and cards come from other laptops and from files. A control code in one could take over the
terminal, so such text passes through `harmless` before it is shown. Two texts can also differ in
ways that nobody can see, so they are compared by their `likeness`, and not by their characters.
"""

import unicodedata
from collections.abc import Iterable

# Embeddings, overrides, isolates and marks: they reorder the text around them.
_DIRECTION_CONTROLS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_SPACING_CONTROLS = "\t\n\v\f\r\x85"
# Unicode's general categories.
_LINE_SEPARATORS = ("Zl", "Zp")
_CONTROLS_AND_SURROGATES = ("Cc", "Cs")
_FORMAT_MARK = "Cf"


def harmless(text: str) -> str:
    """One line with no control code, direction override or lone surrogate."""
    if text.isprintable():
        return text
    kept = []
    for char in text:
        category = unicodedata.category(char)
        if category in _LINE_SEPARATORS or char in _SPACING_CONTROLS:
            kept.append(" ")
        elif category in _CONTROLS_AND_SURROGATES:
            kept.append("\ufffd")
        elif char not in _DIRECTION_CONTROLS:
            kept.append(char)
    return "".join(kept)


def likeness(text: str) -> str:
    """Equal for texts that differ only in case, spacing, Unicode form or invisible marks."""
    if text.isascii():
        return " ".join(text.lower().split())
    normal = unicodedata.normalize("NFKC", text)
    # Folding the case can undo the normal form.
    folded = unicodedata.normalize("NFKC", normal.casefold())
    visible = "".join(char for char in folded if not _is_invisible(char))
    return " ".join(visible.split())


def _is_invisible(char: str) -> bool:
    is_variation_selector = "\ufe00" <= char <= "\ufe0f"
    return is_variation_selector or unicodedata.category(char) == _FORMAT_MARK


def unaccented(text: str) -> str:
    """Its `likeness`, as someone would type it on a keyboard with no accents."""
    if text.isascii():
        return likeness(text)
    parts = unicodedata.normalize("NFKD", likeness(text))
    return "".join(char for char in parts if not unicodedata.combining(char))


def unlike(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if it could be mistaken for one that is taken."""
    used = {likeness(each) for each in taken}
    candidate = name
    number = 1
    while likeness(candidate) in used:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
