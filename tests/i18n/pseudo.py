"""A made-up language, in which only what skipped the catalogues is in plain letters."""

import contextlib
import functools
import gettext
import itertools
import math
import re
import string

from lanplay.i18n import language

# Each is one cell wide, so that screens keep their layout.
_LOOKALIKES = str.maketrans(
    string.ascii_letters, "áḃćďéḟǵĥíĵķĺḿńóṕɋŕśťúṽẃẋýźÁḂĆĎÉḞǴĤÍĴĶĹḾŃÓṔɊŔŚŤÚṼẂẊÝŹ"
)


def disguised(template):
    parts = re.split(r"(\{[^{}]*\})", template)
    return "".join(part if part.startswith("{") else part.translate(_LOOKALIKES) for part in parts)


def lengthened(template):
    """Disguised, and 30% longer: its letters are doubled here and there."""
    parts = re.split(r"(\{[^{}]*\})", template)
    letters = sum(char.isalpha() for part in parts[::2] for char in part)
    extra, seen = math.ceil(0.3 * len("".join(parts[::2]))), itertools.count()

    def repeated(match):
        at = next(seen)
        return match[0] * (1 + (at + 1) * extra // letters - at * extra // letters)

    parts[::2] = [re.sub(r"[^\W\d_]", repeated, part) for part in parts[::2]]
    return disguised("".join(parts))


class _Disguise(gettext.NullTranslations):
    def __init__(self, disguise=disguised):
        super().__init__()
        self._disguise = functools.cache(disguise)

    def gettext(self, message):
        return self._disguise(message)

    def ngettext(self, singular, plural, n):
        return self._disguise(singular if n == 1 else plural)

    def pgettext(self, context, message):
        # What the player has to type stays as it is, so that the same keys drive a test.
        return message if context.startswith("key") else self._disguise(message)


# Russian for Babel, whose lists and dates then have no Latin letters either.
PSEUDO = language.Language("ru", _Disguise(), _Disguise())
LONGER = language.Language("ru", _Disguise(lengthened), _Disguise(lengthened))


@contextlib.contextmanager
def speaking(which):
    """`which` is a code, or PSEUDO."""
    before = language.spoken()
    language.speak(language.load(which) if isinstance(which, str) else which)
    try:
        yield
    finally:
        language.speak(before)


def untranslated(text, *allowed):
    """The words in plain letters, but for single keys and the words of `allowed`."""
    known = set(re.findall(r"\w+", " ".join(allowed)))
    return set(re.findall(r"\b[A-Za-z]{2,}\b", text)) - known
