"""Makes a photo's caption of its file's name, if a person gave it that name.

What a camera, a messenger or a screenshot tool calls a file says nothing to the table, and often
tells when it was taken. In doubt a name is not used, since its owner can still type a caption.
"""

import re
import unicodedata
from functools import cache

from babel.dates import get_month_names

from lanplay.decks.readers.collector import tidy
from lanplay.i18n.language import codes
from lanplay.text import unaccented

# untranslated: the words with which programs name files, in any of their own languages
_STOCK_WORDS = unaccented("""
    img image images imagen imagem immagine bild afbeelding pic pict picture photo photos foto
    dsc dscf dscn pxl mvimg cimg imag gopr dji pano vid wp fb mg scan file
    whatsapp signal telegram snapchat messenger facebook instagram received inshot picsart
    screenshot screen shot capture captura bildschirmfoto skarmbild skarmavbild skarmklipp
    schermafbeelding schermata ecran pantalla pasted clipboard download downloaded
    fullsizerender untitled unnamed unknown unbenannt namnlos sans titre sin titulo
    copy kopie kopia copie copia edited edit original hdr jpg jpeg png heic
    снимок экрана zrzut ekranu スクリーンショット 屏幕截图 截屏 스크린샷
""").split()
_STOCK_WORD = rf"(?:{'|'.join(_STOCK_WORDS)})"
# What may stand among those words, as in "Copy of image" and "Capture d'écran".
_LINKING_WORDS = ("of", "von", "av", "de", "d")
# With the months, what may stand in a date and a time: "Photo Jun 12 at 9 41 AM".
_WORDS_OF_A_TIME = ("at", "on", "am", "pm", "um", "kl")

_DATE = re.compile(
    r"""(?<!\d)(?:
          (?:19|20)\d\d ([-. ]?) [01]\d \1 [0-3]\d         # 2024-06-12, 20240612
        | [0-3]?\d ([-.]) [0-3]?\d \2 (?:19|20)?\d\d       # 12.06.2024, 6-12-24
        | [0-3]\d [ ]? [0-3]\d [ ]? (?:19|20)\d\d          # 12062024
    )(?!\d)""",
    re.VERBOSE,
)
# "IMG 4821", "IMG E4821" and "Copy of DSC00017", with whatever an app or an edit has added.
# untranslated: a pattern
_COUNTED = re.compile(rf"\W*(?:copy of )?{_STOCK_WORD}[- ]?e?\d{{3}}")
# What the standard for cameras asks for: four capitals or digits, and then a number.
_CAMERA_STANDARD = re.compile(r"\W*(?!\d{8})[A-Z\d][A-Z\d ]{2,3}(?!(?:19|20)\d\d\b)\d{4}\b")
_STARTS_WITH_A_STOCK_WORD = re.compile(rf"\W*{_STOCK_WORD}\b")
# Whatever follows these is a time, a count or the name of an app.
# untranslated: a pattern
_TOOL = re.compile(r"\W*(?:screen ?shot|whatsapp|tempimage)")
# Nobody counts like this by hand: "sam 0012", "p1010023".
_SERIAL_NUMBER = re.compile(r"(?<![\d.,])0\d{3}|\d{7}")
_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-")
# Letters and digits that take turns, as in a hash.
_RANDOM_ID = re.compile(r"\b(?=\w{8})[a-z]*(?:\d+[a-z]+){2}|\b(?=\w{8})\d*(?:[a-z]+\d+){2}")
# A date has eight. With a time of day it has more, as has a timestamp.
_MOST_DIGITS = 9
_WORD = re.compile(r"[^\d\s!-/:-@\[-`{-~\u2013\u2019]+")
_LEFT_BY_A_DATE = re.compile(r"\(\s*\)|^[-\u2013,. ]+|[-\u2013, ]+$")


def caption_of(stem: str) -> str:
    """For a file's name without its suffix. Empty if the name is not a caption."""
    name = tidy(unicodedata.normalize("NFC", stem).replace("_", " "))
    if _is_from_a_program(name):
        return ""
    if _DATE.search(name):
        name = tidy(_LEFT_BY_A_DATE.sub("", _DATE.sub("", name)))
    if _SERIAL_NUMBER.search(name) or not _says_something(name):
        return ""
    return name


def _is_from_a_program(name: str) -> bool:
    folded = unaccented(name)
    has_many_digits = sum(character.isdigit() for character in name) > _MOST_DIGITS
    is_stamped = _STARTS_WITH_A_STOCK_WORD.match(folded) and _DATE.search(name)
    is_numbered = _COUNTED.match(folded) or _CAMERA_STANDARD.match(name)
    is_random = _UUID.search(folded) or _RANDOM_ID.search(folded)
    is_from_a_tool = _TOOL.match(folded)
    return bool(is_from_a_tool or has_many_digits or is_stamped or is_numbered or is_random)


def _says_something(name: str) -> bool:
    words = set(_WORD.findall(unaccented(name)))
    words.difference_update(_STOCK_WORDS, _LINKING_WORDS)
    # With no number beside it, April is somebody's name.
    if any(map(str.isdecimal, name)):
        words.difference_update(_WORDS_OF_A_TIME, _months())
    return bool(words)


@cache
def _months() -> frozenset[str]:
    names: list[str] = []
    for code in codes():
        names += get_month_names("wide", locale=code).values()
        names += get_month_names("abbreviated", locale=code).values()
    return frozenset(unaccented(name).rstrip(".") for name in names)
