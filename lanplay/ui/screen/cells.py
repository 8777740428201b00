"""Styled lines of text: measuring, cutting and wrapping them, in terminal cells.

A `Line` is a list of `Span`s, so text is never parsed as markup. Whatever is measured or cut here
is first made `steady`: free of control codes, and of what terminals draw in different widths.

Two libraries share the work. wcwidth knows where text may be cut or wrapped. prompt_toolkit draws
it, and so has the last word on how wide it is. They mostly agree, but wcwidth measures a cluster
of characters as a whole, where prompt_toolkit adds up its parts: they differ on Hindi's vowels, and
after a zero-width joiner. So widths and padding go by prompt_toolkit, and so does a check on each
cut.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import wcwidth
from prompt_toolkit.utils import get_cwidth

from lanplay.decks.cards import Card
from lanplay.i18n.sentences import tr_plural
from lanplay.text import harmless

Action = Callable[[], None]

# More rows than any window has, for a text that is never to be cut short.
ANY_ROWS = 1000
# Terminals disagree on the width of emoji sequences, so each is cut down to its first emoji.
_EMOJI_TAIL = re.compile(
    "[\ufe00-\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
    "|\u200d[\u2190-\u2bff\U0001f000-\U0001faff]"
)
# A flag is written as two of these signs, and becomes its country's two letters.
_FLAG_LETTERS = {0x1F1E6 + n: ord("A") + n for n in range(26)}
# prompt_toolkit would underline a no-break space.
_ORDINARY_SPACES = str.maketrans("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "  ")
# As in "Ada (2)".
_NAMESAKES_NUMBER = re.compile(r" (?P<in_brackets>\(\d+\))$")
_LEAST_CELLS_FOR_A_NUMBER = 7
_WORD_AND_ITS_SPACES = re.compile("[^ ]+ *| +")
_LONG_NAME_CELLS = 36
_SHORT_NAME_CELLS = 12
_NAME_CELLS_IN_A_SENTENCE = 32


class Picture(NamedTuple):
    """A card's picture in real pixels, and its width and height in those."""

    card: Card
    size: tuple[int, int]


class Strip(NamedTuple):
    """One row of the cells that a picture covers, counted from its top."""

    picture: Picture
    row: int


class Span(NamedTuple):
    """A run of text in one style, and what a click on it does."""

    text: str
    style: str = ""
    click: Action | None = None
    # On blank cells that real pixels will cover.
    pixels: Strip | None = None


Line = list[Span]


def steady(text: str) -> str:
    """The text as it is drawn: safe to show, and equally wide on every terminal."""
    if text.isascii() and text.isprintable():
        return text
    return _simplified(text).translate(_ORDINARY_SPACES)


def _simplified(text: str) -> str:
    """The text without control codes, and with each emoji cut down to one character."""
    return _EMOJI_TAIL.sub("", harmless(text)).translate(_FLAG_LETTERS)


@lru_cache(1024)
def _measured(text: str) -> tuple[str, int]:
    """The steady text and its width. It is cached, as a picture's spans repeat a few texts."""
    text = steady(text)
    return text, get_cwidth(text)


def text_width(text: str) -> int:
    _, cells = _measured(text)
    return cells


def width(line: Iterable[Span]) -> int:
    return sum(text_width(span.text) for span in line)


def widest(texts: Iterable[str]) -> int:
    return max(map(text_width, texts), default=0)


def _start_of(text: str, cells: int) -> str:
    """As much of a steady text as fits."""
    cells = max(cells, 0)
    start = wcwidth.clip(text, 0, cells, fillchar="")
    while get_cwidth(start) > cells:
        start = start[:-1]
    return start


def end_of(text: str, cells: int) -> str:
    """As much of the text's end as fits."""
    end = steady(text)
    if get_cwidth(end) > cells:
        hidden_cells = max(wcwidth.width(end) - cells, 0)
        end = wcwidth.clip(end, hidden_cells, fillchar="")
    while end and get_cwidth(end) > cells:
        end = end[1:]
    return end


def ellipsis_for(text: str) -> str:
    """The mark that ends a text that was cut short. Tests replace it, to learn what was cut."""
    return "…"


def clip(text: str, cells: int) -> str:
    """The text, cut short with an ellipsis if need be. The number in "Ada (2)" is kept."""
    text = steady(text)
    if get_cwidth(text) <= cells:
        return text
    if cells <= 0:
        return ""
    tail = ellipsis_for(text)
    number = _NAMESAKES_NUMBER.search(text)
    if number and cells >= _LEAST_CELLS_FOR_A_NUMBER:
        tail += number["in_brackets"]
    return _start_of(text, cells - len(tail)) + tail


def short_name(name: str) -> str:
    """A name, cut so that it can't crowd out the sentence that it stands in."""
    return clip(name, _NAME_CELLS_IN_A_SENTENCE)


def padded(text: str, cells: int) -> str:
    """The text, cut short or filled up with spaces to be exactly this wide."""
    text = clip(text, cells)
    return text + " " * (cells - get_cwidth(text))


def within(line: Sequence[Span], cells: int) -> Line:
    """The line, made steady and cut to at most this width."""
    kept = []
    for span in line:
        text, used = _measured(span.text)
        if used > cells:
            text, used = _measured(clip(text, cells))
        if text != span.text:
            span = span._replace(text=text)
        kept.append(span)
        cells -= used
    return kept


def fit(line: Sequence[Span], cells: int, fill: str = "") -> Line:
    """The line, made steady and cut or padded to this width. `fill` is the padding's style."""
    kept = within(line, cells)
    padding = " " * (cells - width(kept))
    return [*kept, Span(padding, fill)]


def text_of(line: Iterable[Span]) -> str:
    return "".join(span.text for span in line)


def centred(line: Sequence[Span], cells: int) -> Line:
    margin = (cells - width(line)) // 2
    return [Span(" " * margin), *line]


def wrap(text: str, cells: int, style: str = "", most: int = ANY_ROWS) -> list[Line]:
    """The text, broken into at most `most` rows. A no-break space keeps two words together."""
    if most <= 0:
        return []
    rows = list(_wrapped(text, cells))
    if len(rows) > most:
        rows = rows[:most]
        rows[-1] = _start_of(rows[-1], cells - 1) + ellipsis_for(text)
    return [[Span(row, style)] for row in rows]


@lru_cache(256)
def _wrapped(text: str, cells: int) -> tuple[str, ...]:
    """Breaks only at spaces, so that a path or a flag like --no-motion stays whole."""
    words = _simplified(text).strip(" ")
    rows = wcwidth.wrap(words, max(cells, 1), line_break="ascii", break_on_hyphens=False)
    return tuple(map(steady, rows))


def flow(line: Line, cells: int) -> list[Line]:
    """Like `wrap`, for a line of several styles. It has at least one row."""
    if width(line) <= cells:
        return [line]
    rows: list[Line] = []
    row: Line = []
    for span in line:
        for word in _WORD_AND_ITS_SPACES.findall(span.text):
            overflows = width(row) + text_width(word.rstrip(" ")) > cells
            if row and overflows:
                rows.append(_without_last_spaces(row))
                row = []
            is_leading_space = not row and not word.strip()
            if not is_leading_space:
                row.append(span._replace(text=word))
    if row:
        rows.append(_without_last_spaces(row))
    return rows or [[]]


def _without_last_spaces(line: Line) -> Line:
    *others, last = line
    return [*others, last._replace(text=last.text.rstrip(" "))]


def is_blank(line: Line) -> bool:
    """Whether nothing of the line can be seen. Spaces can, with a background or a picture."""
    for span in line:
        has_a_background = "bg:" in span.style
        if span.text.strip() or has_a_background or span.pixels:
            return False
    return True


def names_within(names: Sequence[str], cells: int) -> str:
    """The names as a list of at most this width.

    Each name is shortened first. If that isn't enough, the last ones become "and 3 more", and in
    the end only their number is left.
    """
    for longest in (_LONG_NAME_CELLS, _SHORT_NAME_CELLS):
        text = _joined(names, longest)
        if get_cwidth(text) <= cells:
            return text
    for shown in range(len(names) - 1, 0, -1):
        first = _joined(names[:shown], _SHORT_NAME_CELLS)
        more = len(names) - shown
        text = tr_plural("{names} and {n} more", "{names} and {n} more", more, names=first)
        if get_cwidth(text) <= cells:
            return text
    if len(names) == 1:
        return clip(names[0], cells)
    return tr_plural("{n} player", "{n} players", len(names))


def _joined(names: Sequence[str], longest: int) -> str:
    return ", ".join(clip(name, longest) for name in names)
