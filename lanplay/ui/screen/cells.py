"""Styled lines, measured in terminal cells. Text is never parsed as markup."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from prompt_toolkit.utils import get_cwidth

from lanplay.i18n.sentences import tr_plural
from lanplay.text import harmless

Action = Callable[[], None]

# Terminals disagree on the width of emoji sequences, so each is cut down to its first emoji.
_EMOJI_TAIL = re.compile(
    "[\ufe00-\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
    "|\u200d[\u2190-\u2bff\U0001f000-\U0001faff]"
)
# A flag becomes its country's letters. prompt_toolkit would underline a no-break space.
_STAND_INS = {0x1F1E6 + n: ord("A") + n for n in range(26)} | {0xA0: 0x20, 0x202F: 0x20}


class Span(NamedTuple):
    """A run of text in one style, and what a click on it does."""

    text: str
    style: str = ""
    click: Action | None = None


Line = list[Span]


def steady(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return _EMOJI_TAIL.sub("", harmless(text)).translate(_STAND_INS)


@lru_cache(1024)
def _measured(text: str) -> tuple[str, int]:
    """A picture is hundreds of spans, with a few dozen texts among them."""
    text = steady(text)
    return text, get_cwidth(text)


def width(line: Iterable[Span]) -> int:
    return sum(_measured(span.text)[1] for span in line)


def widest(texts: Iterable[str]) -> int:
    return max((get_cwidth(steady(text)) for text in texts), default=0)


def _cut(text: str, cells: int) -> str:
    used = 0
    for at, char in enumerate(text):
        used += get_cwidth(char)
        if used > cells:
            return text[:at]
    return text


def ellipsis_for(text: str) -> str:
    """Whatever cuts a text short ends it with this, so that a test can tell what was cut."""
    return "…"


def clip(text: str, cells: int) -> str:
    """A number that tells equal names apart survives the cut."""
    text = steady(text)
    if get_cwidth(text) <= cells:
        return text
    number = re.search(r" (\(\d+\))$", text)
    tail = ellipsis_for(text) + (number[1] if number and cells > 6 else "")
    return _cut(text, cells - len(tail)) + tail if cells > 0 else ""


def padded(text: str, cells: int) -> str:
    text = clip(text, cells)
    return text + " " * (cells - get_cwidth(text))


def within(line: Sequence[Span], cells: int) -> Line:
    """Safe to show, and no wider than this."""
    return fit(line, cells)[:-1]


def fit(line: Sequence[Span], cells: int, fill: str = "") -> Line:
    """Exactly this wide."""
    fitted = []
    for span in line:
        text, used = _measured(span.text)
        if used > cells:
            text, used = _measured(clip(text, cells))
        cells -= used
        fitted.append(span if text == span.text else Span(text, span.style, span.click))
    return [*fitted, Span(" " * cells, fill)]


def centred(line: Sequence[Span], cells: int) -> Line:
    return [Span(" " * max((cells - width(line)) // 2, 0)), *line]


def wrap(text: str, cells: int, style: str = "", most: int = 1000) -> list[Line]:
    """A no-break space keeps its two words on one row."""
    rows: list[str] = []
    for word in map(steady, harmless(text).split(" ")):
        if rows and get_cwidth(rows[-1]) + 1 + get_cwidth(word) <= cells:
            rows[-1] += " " + word
            continue
        while word:
            rows.append(_cut(word, cells) or word[0])
            word = word[len(rows[-1]) :]
    if len(rows) > most > 0:
        rows[most - 1] = _cut(rows[most - 1], cells - 1) + ellipsis_for(text)
    return [[Span(row, style)] for row in rows[: max(most, 0)]]


def flow(line: Line, cells: int) -> list[Line]:
    """Like `wrap`, for a line of several styles. It has at least one row."""
    if width(line) <= cells:
        return [line]
    rows: list[Line] = [[]]
    for span in line:
        for word in re.findall("[^ ]+ *| +", span.text):
            if rows[-1] and width(rows[-1]) + widest([word.rstrip(" ")]) > cells:
                rows.append([])
            if rows[-1] or word.strip():
                rows[-1].append(span._replace(text=word))
    return [_without_last_spaces(row) for row in rows if row] or [[]]


def _without_last_spaces(line: Line) -> Line:
    return [*line[:-1], line[-1]._replace(text=line[-1].text.rstrip(" "))]


def hanging(lead: Span, text: str, cells: int, style: str = "", most: int = 1000) -> list[Line]:
    """A wrapped text, whose further rows begin below its first word."""
    indent = width([lead])
    return beside([[lead]], indent, wrap(text, cells - indent, style, most), gap=0)


def is_blank(line: Line) -> bool:
    return not any(span.text.strip() or "bg:" in span.style for span in line)


def beside(left: Sequence[Line], cells: int, right: Sequence[Line], gap: int = 3) -> list[Line]:
    pairs = zip_longest(left, right, fillvalue=[Span("")])
    return [[*fit(one, cells), Span(" " * gap), *other] for one, other in pairs]


def boxed(lines: Sequence[Line], cells: int, style: str = "dim") -> list[Line]:
    side = Span("│", style)
    return [
        [Span("╭" + "─" * (cells - 2) + "╮", style)],
        *([side, Span(" "), *fit(line, cells - 4), Span(" "), side] for line in lines),
        [Span("╰" + "─" * (cells - 2) + "╯", style)],
    ]


def spaced(lines: Sequence[Line]) -> list[Line]:
    return [row for line in lines for row in ([], line)][1:]


def ruled(heading: str, cells: int) -> Line:
    rule = "─" * (cells - widest([heading]) - 1)
    return [Span(heading + " ", "bold"), Span(rule, "dim")]


def middled(lines: Sequence[Line], rows: int) -> list[Line]:
    spare = max(rows - len(lines), 0)
    return [*([] for _ in range(spare // 2)), *lines, *([] for _ in range(spare - spare // 2))]


def names_within(names: Sequence[str], cells: int) -> str:
    """As many as fit, then how many more."""
    for longest in (36, 12):
        text = ", ".join(clip(name, longest) for name in names)
        if get_cwidth(text) <= cells:
            return text
    for shown in range(len(names) - 1, 0, -1):
        first, more = ", ".join(clip(name, 12) for name in names[:shown]), len(names) - shown
        text = tr_plural("{names} and {n} more", "{names} and {n} more", more, names=first)
        if get_cwidth(text) <= cells:
            return text
    if len(names) == 1:
        return clip(names[0], cells)
    return tr_plural("{n} player", "{n} players", len(names))
