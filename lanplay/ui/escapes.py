"""Cuts what a terminal sends into characters and whole escape sequences.

A terminal sends more than keys: codes for Shift and Num Lock, reports of the mouse and the focus,
and late answers to a query. prompt_toolkit knows a list of sequences, and reads any other as Esc
and then its characters, one of which may be a pick. So here a sequence is found by its form, as
ECMA-48 gives it, and `key_codes` says afterwards whether it means anything.
"""

import re
from math import inf

from lanplay.ui.key_codes import ESCAPE, key_of

# After this long with no input, Esc begins no longer key, and a paste is over.
PAUSE_S = 0.05
# How long the rest of a sequence may take. Alt+[ looks like a start too, so this must end.
PATIENCE_S = 1.0
# No key is this long, so the middle of a longer sequence need not be kept.
_MOST_KEPT_CHARS = 64

# Some terminals put a second Esc in front for Alt. A report never has one.
_CSI = r"(?: \x1b\x1b\[ (?![<?M]) | \x1b\[ | \x9b )"
_SS3 = r"(?: \x1b?\x1bO | \x8f )"
# Ctrl-C breaks off any string, and so do CAN and SUB.
_OSC = r"(?: \x1b\] | \x9d ) [^\x03\x18\x1a\x1b\x9c\x07]*"
_DCS_SOS_PM_APC = r"(?: \x1b[PX^_] | [\x90\x98\x9e\x9f] ) [^\x03\x18\x1a\x1b\x9c]*"
_END_OF_STRING = r"(?: \x1b\\ | \x9c | \x07 )"
_STRING = f"(?: {_OSC} | {_DCS_SOS_PM_APC} )"

# The last part of each is optional, so that one which is broken off goes as a whole too.
# untranslated: a pattern, with its comments
_PIECE = re.compile(
    rf"""
      {_CSI} M [^\x01-\x1f]{{0,3}}      # the oldest kind of mouse report
    | {_CSI} \[ [A-E]                   # a function key of the Linux console
    | {_CSI} [ -?]* [@-~]?
    | {_SS3} [0-9;]* [ -~]?
    | {_STRING} {_END_OF_STRING}?
    | \x1b [ -/]* [^\x1b\x03]?          # Alt and a key, or Esc alone
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
# untranslated: a pattern, with its comments
_UNFINISHED = re.compile(
    rf"""
      {_CSI} (?: M [^\x01-\x1f]{{0,2}} | \[ | [ -?]* )
    | {_SS3} [0-9;]*
    | {_STRING} \x1b?
    | \x1b (?: \x1b | [ -/]* )
    | [\ud800-\udbff]                   # the first half of an emoji
    """,
    re.VERBOSE,
)
# After a pause these are Esc, Esc twice, or Alt and a sign.
_ENDED_BY_A_PAUSE = re.compile(r"\x1b(?:\x1b|[ -/]*)")
_REPORT = re.compile(rf"{_CSI} [ -?]* [@-~] | {_STRING} {_END_OF_STRING}", re.VERBOSE)


class Splitter:
    """Takes the input read by read, and keeps a sequence that one read leaves unfinished."""

    def __init__(self) -> None:
        self._unfinished = ""
        self._unfinished_since_s = -inf
        self._escape_s = -inf

    def feed(self, text: str, now_s: float) -> list[str]:
        """The characters and the sequences that are complete with this text."""
        if not text:
            return []
        has_waited_too_long = now_s > self._unfinished_since_s + PATIENCE_S
        if has_waited_too_long:
            self._unfinished = ""
        # Keys come one by one, so those that are typed after Alt+] don't prolong the wait.
        if len(text) > 1 or not self._unfinished:
            self._unfinished_since_s = now_s
        text = self._with_its_escape(text, now_s)
        text = _with_halves_joined(self._unfinished + text)

        pieces = []
        self._unfinished = ""
        for piece in _PIECE.finditer(text):
            if _UNFINISHED.fullmatch(text, piece.start()):
                self._unfinished = _shortened(text[piece.start() :])
                break
            pieces.append(piece.group())
        return pieces

    def pause(self, now_s: float) -> list[str]:
        """Nothing has come for a moment, so an Esc that has been waiting is the key itself."""
        if not _ENDED_BY_A_PAUSE.fullmatch(self._unfinished):
            return []
        pieces = _PIECE.findall(self._unfinished)
        self._unfinished = ""
        if ESCAPE in pieces:
            self._escape_s = now_s
        return pieces

    def _with_its_escape(self, text: str, now_s: float) -> str:
        """Puts back an Esc that a slow link has parted from a report, so the rest isn't typed."""
        follows_an_escape = now_s < self._escape_s + PATIENCE_S
        self._escape_s = -inf
        if follows_an_escape and _REPORT.match(ESCAPE + text):
            return ESCAPE + text
        return text


def without_sequences(text: str) -> str:
    """Drops the sequences from a whole line or paste. A keypad's becomes its character."""
    keys = map(key_of, _PIECE.findall(_with_halves_joined(text)))
    return "".join(key for key in keys if len(key) == 1 and key != ESCAPE)


def _with_halves_joined(text: str) -> str:
    """A Windows console sends an emoji as two key presses, each with half of it."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _shortened(sequence: str) -> str:
    if len(sequence) <= 2 * _MOST_KEPT_CHARS:
        return sequence
    return sequence[:_MOST_KEPT_CHARS] + sequence[-_MOST_KEPT_CHARS:]
