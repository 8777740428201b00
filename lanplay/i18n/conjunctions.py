"""Spanish changes "y" to "e" before the sound i, and "o" to "u" before the sound o.

A catalogue can't know which name will follow, and Babel's lists don't look. The sound is told from
the spelling, so a foreign name whose h is spoken, such as Hillary, is read as a Spanish one.
"""

import re
import unicodedata
from collections.abc import Mapping

# For each conjunction, its other form, and how the words begin that call for it.
# untranslated: patterns
_OTHER_FORMS = {
    # "Inés", "Hilda" and "Yvonne", but neither "hielo" nor "Yolanda", which start on a consonant.
    "y": ("e", re.compile(r"\W*(h?í|i|hi(?![aeáé])|y[^\Waeiouáéíóú])")),
    # "Óscar" and "Horacio", and the figures that are read as "ocho…" or "once".
    "o": ("u", re.compile(r"\W*(h?[oóöø]|8|11(\.?\d{3})*(?!\d))")),
}
_BEFORE_A_PLACEHOLDER = re.compile(r"(?<= )([yo])(?= [«“]?\{(\w+)\})")


def spanish_list(joined: str, last: str) -> str:
    """Mends the conjunction before a list's last item. The items themselves stay as they are."""
    for conjunction in _OTHER_FORMS:
        ending = f" {conjunction} {last}"
        if joined.endswith(ending):
            return f"{joined.removesuffix(ending)} {_form_of(conjunction, last)} {last}"
    return joined


def spanish_template(template: str, words: Mapping[str, object]) -> str:
    """Mends each conjunction that stands before a placeholder, for the words that will fill it."""

    def mended(found: re.Match[str]) -> str:
        conjunction, placeholder = found.groups()
        return _form_of(conjunction, str(words[placeholder]))

    return _BEFORE_A_PLACEHOLDER.sub(mended, template)


def _form_of(conjunction: str, following: str) -> str:
    other_form, beginning = _OTHER_FORMS[conjunction]
    spelling = unicodedata.normalize("NFC", following).casefold()
    if beginning.match(spelling):
        return other_form
    return conjunction
