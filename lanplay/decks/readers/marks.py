"""Finds the bullets and numbers that mark the items of a list.

What looks like a mark may also be part of a card: "- and then silence", "1. FC Köln", "#1 fan". So
numbers are marks only if they count, and a list is marked only if enough of its lines are.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

_TASK_BOX = r"\[[ xX]\]\s"
_BULLET = re.compile(
    rf"\s*([-*+–—]\s|-(?=[^\W\d_])|{_TASK_BOX}"
    # The last two are Word's, as they are pasted.
    "|[•◦▪●·・‣☐☑☒\uf0b7\uf0a7])"
    rf"(\s*{_TASK_BOX})?"
)
_NUMBER = re.compile(
    r"\s*(?P<before>[(\[#]?)(?P<number>\d{1,5})"
    # A sign before a digit is part of a number, as in "3.5 stars". A bracket never is.
    r"(?P<after>\t|\s*\.?[)\]）]|\s*(\.-|[-–—.:,;|．、])(?![\d-])|\s)"
    rf"(\s*{_TASK_BOX})?"
)
# Markdown numbers such a list for its writer, who may give every item a 1.
_USUAL_STYLES = ("1.", "1)")
# From here on, numbers in a row are more likely years.
_FIRST_YEAR = 1000
_CONVINCING_RUN = 3


def mark_lengths(texts: Sequence[str]) -> list[int]:
    """For each text, how many characters its mark takes. All 0 unless two marks share a style."""
    lengths = [0] * len(texts)
    is_a_list = False
    for style, marks in _by_style(texts).items():
        if style != "-" and not _are_numbering(style, list(marks.values())):
            continue
        is_a_list = is_a_list or len(marks) > 1
        for place, mark in marks.items():
            lengths[place] = mark.end()
    if not is_a_list:
        return [0] * len(texts)
    return lengths


def mark_the_list(lengths: Sequence[int]) -> bool:
    """Whether the marked lines are the list, and the others only its headings and prose."""
    runs = [len(list(run)) for is_marked, run in groupby(lengths, key=bool) if is_marked]
    if not runs:
        return False
    share = sum(runs) / len(lengths)
    has_neighbours = max(runs) > 1
    has_several = sum(runs) >= _CONVINCING_RUN
    if has_neighbours and has_several:
        return share >= 1 / 3
    return (has_neighbours or has_several) and share >= 1 / 2


def without_mark(text: str) -> str:
    """The text without what looks like a mark, even if the rest of its list has none."""
    _, mark = _find_mark(text)
    if mark is None:
        return text
    return text[mark.end() :]


def count_up(numbers: Sequence[int]) -> bool:
    """Whether these number the items of a list, which may have gaps and start again."""
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if numbers[0] <= 1:
        return 1 in steps or not steps
    # One page of a longer list.
    has_no_gaps = set(steps) == {1}
    return has_no_gaps and len(numbers) >= _CONVINCING_RUN and numbers[0] < _FIRST_YEAR


def _by_style(texts: Sequence[str]) -> dict[str, dict[int, re.Match[str]]]:
    """For each style of mark, such as "-" or "(1)", those marks by the place of their text."""
    styles: dict[str, dict[int, re.Match[str]]] = defaultdict(dict)
    for place, text in enumerate(texts):
        style, mark = _find_mark(text)
        if mark:
            styles[style][place] = mark
    return styles


def _find_mark(text: str) -> tuple[str, re.Match[str] | None]:
    if bullet := _BULLET.match(text):
        return "-", bullet
    number = _NUMBER.match(text)
    if number is None:
        return "", None
    before = number["before"]
    after = number["after"]
    # A number and a space, as in "2 cats", are no mark.
    is_bare = not before and after != "\t" and after.isspace()
    if is_bare:
        return "", None
    return f"{before}1{after.strip(' ')}", number


def _are_numbering(style: str, marks: list[re.Match[str]]) -> bool:
    numbers = [int(mark["number"]) for mark in marks]
    if style in _USUAL_STYLES and numbers[0] <= 1:
        return True
    return len(numbers) > 1 and count_up(numbers)
