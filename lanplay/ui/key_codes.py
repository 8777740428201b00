"""Which key an escape sequence stands for. Only those listed here stand for any.

A key is a character, or else has prompt_toolkit's name for it, such as "up" or "c-left". lanplay
asks for no extended keyboard mode, but a terminal may be left in one by another program. So
xterm's and kitty's codes are read too, in which Caps Lock and Num Lock count as modifiers.
"""

import re
import sys
import unicodedata
from enum import IntFlag
from string import ascii_lowercase, digits

ESCAPE = "\x1b"


class _Held(IntFlag):
    """The modifiers. A sequence gives their sum, plus one."""

    NOTHING = 0
    SHIFT = 1
    ALT = 2
    CONTROL = 4
    CAPS_LOCK = 64
    NUM_LOCK = 128


_LOCKS = _Held.CAPS_LOCK | _Held.NUM_LOCK
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_BY_NUMBER = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_CAN_GO_BY_WORDS = ("left", "right", "delete")
_FIXED = {
    # The cursor keys and the keypad, in application mode.
    **{f"\x1bO{letter}": name for letter, name in _BY_LETTER.items()},
    **{f"\x1bO{letter}": digit for letter, digit in zip("pqrstuvwxy", digits, strict=True)},
    "\x1bOM": "\r",
    # Editing by words: rxvt's Ctrl-arrows, and Alt with b, f, d or Backspace.
    "\x1bOd": "c-left",
    "\x1bOc": "c-right",
    "\x1bb": "c-left",
    "\x1bf": "c-right",
    "\x1bd": "c-delete",
    "\x1b\x7f": "c-w",
}
_KITTYS_KEYPAD = {
    **dict(enumerate(digits, start=57399)),
    57414: "\r",
    **dict(enumerate(("left", "right", "up", "down", "pageup", "pagedown"), start=57417)),
}
_CONTROL_KEYS = "\r\x1b\x7f"

# After the colon, 1 is a press and 2 a repeat. A release is no key.
_MODIFIERS = r"(?:;(?P<held>[1-9][0-9]{0,2})(?::[12])?)?"
_LETTER_KEY = re.compile(rf"\x1b\[(?:1{_MODIFIERS})?(?P<letter>[A-DFH])")
_NUMBER_KEY = re.compile(rf"\x1b\[(?P<number>[0-9]){_MODIFIERS}~")
_KITTY_KEY = re.compile(rf"\x1b\[(?P<code>[0-9]{{1,7}}){_MODIFIERS}u")
_XTERM_KEY = re.compile(r"\x1b\[27;(?P<held>[1-9][0-9]{0,2});(?P<code>[0-9]{1,7})~")


def key_of(piece: str) -> str:
    """The key for one character or one whole sequence. Empty if lanplay has no use for it."""
    if len(piece) == 1:
        return piece
    if found := _LETTER_KEY.fullmatch(piece):
        return _named_key(_BY_LETTER[found["letter"]], _held(found))
    if found := _NUMBER_KEY.fullmatch(piece):
        return _named_key(_BY_NUMBER.get(int(found["number"]), ""), _held(found))
    if found := _KITTY_KEY.fullmatch(piece) or _XTERM_KEY.fullmatch(piece):
        return _coded_key(int(found["code"]), _held(found))
    return _FIXED.get(piece, "")


def is_text(key: str) -> bool:
    """Whether it is a character to be typed, and no control key or lone half of an emoji."""
    return len(key) == 1 and unicodedata.category(key) not in ("Cc", "Cs")


def in_ordinary_forms(text: str) -> str:
    """With any script's digits as 0 to 9, and an input method's full-width signs as narrow ones."""
    return "".join(map(_ordinary_form, text))


def _ordinary_form(character: str) -> str:
    # NFKC for all would make a pick of the ² beside a French keyboard's 1.
    if character.isdecimal():
        return str(int(character))
    if unicodedata.east_asian_width(character) == "F":
        return unicodedata.normalize("NFKC", character)
    return character


def _held(found: re.Match[str]) -> _Held:
    return _Held(int(found["held"] or 1) - 1)


def _without_locks(held: _Held) -> int:
    return held.value & ~_LOCKS.value


def _named_key(name: str, held: _Held) -> str:
    modifiers = _without_locks(held)
    if not modifiers:
        return name
    if modifiers in (_Held.CONTROL, _Held.ALT) and name in _CAN_GO_BY_WORDS:
        return f"c-{name}"
    return ""


def _coded_key(code: int, held: _Held) -> str:
    key = _KITTYS_KEYPAD.get(code) or _character(code)
    modifiers = _without_locks(held)
    is_a_letter = len(key) == 1 and key.isalpha()
    if is_a_letter and modifiers == _Held.CONTROL and key in ascii_lowercase:
        # Ctrl-A is the character 1, Ctrl-B is 2, and so on.
        return chr(ascii_lowercase.index(key) + 1)
    if is_a_letter and modifiers in (_Held.NOTHING, _Held.SHIFT):
        return _in_its_case(key, held)
    is_shift_and_enter = key == "\r" and modifiers == _Held.SHIFT
    if not modifiers or is_shift_and_enter:
        return key
    return ""


def _in_its_case(letter: str, held: _Held) -> str:
    is_capital = (_Held.SHIFT in held) != (_Held.CAPS_LOCK in held)
    if not is_capital:
        return letter
    # The capital of ß is two letters.
    return letter.upper()[0]


def _character(code: int) -> str:
    """Empty for a code that types nothing, such as kitty's private one for Shift itself."""
    if code > sys.maxunicode:
        return ""
    character = chr(code)
    if character.isprintable() or character in _CONTROL_KEYS:
        return character
    return ""
