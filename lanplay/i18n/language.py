"""The language that this laptop speaks: which ones exist, which is chosen, and its catalogues.

One process has one language, apart from a page that it writes for a guest's browser. The language
changes only what people read, and never what is signed, sent or stored in a transcript.
"""

import contextlib
import gettext
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ENGLISH = "en"
CATALOGUES = Path(__file__).with_name("locale")
MESSAGES_DOMAIN = "lanplay"
CARDS_DOMAIN = "cards"
_LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


@dataclass(frozen=True)
class Language:
    """A language's two catalogues. What one of them lacks stays English."""

    code: str
    messages: gettext.NullTranslations
    cards: gettext.NullTranslations

    @property
    def locale(self) -> str:
        """For Babel's lists and dates. lanplay's English is British."""
        if self.code == ENGLISH:
            return "en_GB"
        return self.code


@cache
def codes() -> tuple[str, ...]:
    found = CATALOGUES.glob(f"*/LC_MESSAGES/{MESSAGES_DOMAIN}.mo")
    translated = sorted(path.parent.parent.name for path in found)
    return (ENGLISH, *translated)


@cache
def load(code: str) -> Language:
    messages = gettext.translation(MESSAGES_DOMAIN, CATALOGUES, [code], fallback=True)
    cards = gettext.translation(CARDS_DOMAIN, CATALOGUES, [code], fallback=True)
    return Language(code, messages, cards)


_spoken = load(ENGLISH)
_for_a_guest: ContextVar[Language | None] = ContextVar("for_a_guest", default=None)


def spoken() -> Language:
    return _for_a_guest.get() or _spoken


def speak(language: Language) -> None:
    global _spoken
    _spoken = language


@contextlib.contextmanager
def speaking_to_a_guest(language: Language) -> Iterator[None]:
    """Changes the language in this task or thread alone, so that the screen keeps its own."""
    token = _for_a_guest.set(language)
    try:
        yield
    finally:
        _for_a_guest.reset(token)


def code_in(name: str) -> str | None:
    """Our code for a locale's name, such as `sv_FI.UTF-8` or `de-CH`, if we have its language."""
    code, *_ = re.split(r"[-_.@]", name.strip().lower())
    if code in codes():
        return code
    return None


def system_code() -> str:
    """The first of the system's languages that we have, or English."""
    for name in _system_languages():
        if code := code_in(name):
            return code
    return ENGLISH


def _system_languages() -> Iterator[str]:
    """Best first. A shell's variables outrank the desktop's setting, as in other programs."""
    shell = _shell_locale()
    if shell in ("C", "POSIX"):
        # Someone has asked for no translation.
        return
    if shell.startswith("C."):
        # C.UTF-8 names only an encoding. Shells on macOS and Windows set it without being asked.
        yield from _desktop_languages()
        return
    yield from os.environ.get("LANGUAGE", "").split(":")
    if shell:
        yield shell
    else:
        yield from _desktop_languages()


def _shell_locale() -> str:
    for variable in _LOCALE_VARIABLES:
        if value := os.environ.get(variable):
            return value
    return ""


def _desktop_languages() -> Iterable[str]:
    """Windows sets none of the variables, and some terminals on macOS only LC_CTYPE."""
    if sys.platform == "win32":
        import ctypes
        import locale

        # The low ten bits are the language. Python's table lacks some regions, such as Latin
        # America, so we ask it for the language's first.
        language = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF
        first_region = language | 0x400
        return [locale.windows_locale.get(first_region, "")]
    if sys.platform == "darwin":
        import subprocess

        with contextlib.suppress(OSError, subprocess.SubprocessError):
            command = ["/usr/bin/defaults", "read", "-g", "AppleLanguages"]
            listing = subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=2)
            return re.findall(r"[\w-]+", listing.decode("ascii", "replace"))
    return []


def own_name(code: str) -> str:
    """What its speakers call a language, so that they find it in any other."""
    from babel import Locale

    name = Locale.parse(code).get_display_name() or code
    return name[:1].upper() + name[1:]
