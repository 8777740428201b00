"""What surrounds every page: the title bar above, and the prompt and the keys below.

A page's body is laid out for a `Room` that leaves four rows for the foot: a note, the prompt, whom
the table waits for, and the keys. In a narrow window or a wordy language these wrap, and need more.
Blank rows give way first. If that isn't enough, `rows_lacking` tells the controller to lay the body
out again in fewer rows.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lanplay.i18n.sentences import tr, tr_as
from lanplay.ui.screen.blocks import GAP, beside, block_width, filled, middled
from lanplay.ui.screen.cells import (
    Line,
    Span,
    clip,
    fit,
    flow,
    is_blank,
    text_of,
    text_width,
    width,
    within,
    wrap,
)
from lanplay.ui.screen.page import Key, Page, Room


class Size(NamedTuple):
    """The size of a window, in cells."""

    columns: int
    rows: int


SMALLEST = Size(80, 24)
LARGEST = Size(124, 40)
SMALLEST_TELEVISION = Size(150, 42)
# The title bar, a blank row below it, and the foot.
_FRAME_ROWS = 6
# A margin on each side.
_FRAME_COLUMNS = 2
_KEY_GAP = 3
# Where the title and the status don't both fit, the status gets the larger half.
_STATUS_CELLS_PAST_THE_MIDDLE = 16


def is_too_small(terminal: Room) -> bool:
    # On Windows, prompt_toolkit keeps the last column to itself.
    return terminal.columns < SMALLEST.columns - 1 or terminal.rows < SMALLEST.rows


def too_small(terminal: Room) -> list[Line]:
    columns = terminal.columns
    rows = terminal.rows
    text = tr(
        "This window is too small: {columns} by {rows}. Make it at least {least_columns} by "
        "{least_rows}, or start lanplay --plain. The game goes on.",
        columns=columns,
        rows=rows,
        least_columns=SMALLEST.columns,
        least_rows=SMALLEST.rows,
    )
    return [fit(line, columns) for line in wrap(text, max(columns, 2), most=rows)]


def room_in(terminal: Room, is_watching: bool = False) -> Room:
    """The room for a page's body in this terminal.

    A player sits close, so their page stays compact. A spectator's fills a large window.
    """
    columns = terminal.columns
    rows = terminal.rows
    is_large = columns >= SMALLEST_TELEVISION.columns and rows >= SMALLEST_TELEVISION.rows
    is_television = is_watching and is_large and terminal.unicode
    if not is_television:
        columns = min(columns, LARGEST.columns)
        rows = min(rows, LARGEST.rows)
    return replace(
        terminal,
        columns=columns - _FRAME_COLUMNS,
        rows=rows - _FRAME_ROWS,
        is_television=is_television,
    )


def rows_lacking(page: Page, note: list[Line], room: Room) -> int:
    """How many rows the body has to give up, because what is below it has wrapped."""
    lines = [page.aside, *page.body, *_foot(page, note, room.columns)]
    needed = [line for line in lines if not is_blank(line)]
    return max(len(needed) - _rows_below_the_title(room), 0)


def framed(page: Page, note: list[Line], room: Room, terminal: Room) -> list[Line]:
    """The whole screen, in the middle of the terminal."""
    cells = room.columns + _FRAME_COLUMNS
    foot = _foot(page, note, room.columns)
    lines = [_title_bar(page, cells)]
    for line in _body_and_foot([page.aside, *page.body], foot, _rows_below_the_title(room)):
        lines.append([Span(" "), *within(line, cells - 1)])
    margin = Span(" " * ((terminal.columns - cells) // 2))
    return middled([[margin, *line] for line in lines], terminal.rows)


def _body_and_foot(body: Sequence[Line], foot: list[Line], rows: int) -> list[Line]:
    """The body above the foot, in exactly so many rows.

    Blank rows make way for a foot that wraps. If that isn't enough, it covers the body's end.
    """
    upper = list(body)
    while len(upper) + len(foot) > rows and len(upper) > 1 and is_blank(upper[-1]):
        upper.pop()
    foot = _squeezed(foot, rows - len(upper))
    upper_rows = rows - len(foot)
    upper = filled(_squeezed(upper, upper_rows), upper_rows)
    return [*upper[:upper_rows], *foot]


def _rows_below_the_title(room: Room) -> int:
    return room.rows + _FRAME_ROWS - 1


def _squeezed(lines: list[Line], rows: int) -> list[Line]:
    """Drops blank lines, from the top, until the rest fits in `rows` or none is left."""
    excess = len(lines) - rows
    kept = []
    for line in lines:
        if excess > 0 and is_blank(line):
            excess -= 1
        else:
            kept.append(line)
    return kept


def _title_bar(page: Page, cells: int) -> Line:
    left_by_the_title = cells - text_width(page.title) - 3
    most = max(cells // 2 + _STATUS_CELLS_PAST_THE_MIDDLE, left_by_the_title)
    status = Span(clip(page.status, most) + " ", "reverse")
    title = fit([Span(" " + page.title, "reverse bold")], cells - width([status]), "reverse")
    return [*title, status]


def _foot(page: Page, note: list[Line], cells: int) -> list[Line]:
    keys = footer(page.keys, cells)
    if page.marquee:
        note = [line for line in note if line]
        return [*note, *_beside_the_marquee(page, cells), *keys]
    return [*note, *flow(page.prompt, cells), *flow(page.waiting, cells), *keys]


def _beside_the_marquee(page: Page, cells: int) -> list[Line]:
    indent = block_width(page.marquee)
    cells -= indent + GAP
    first, *rest = page.prompt
    lines = [*flow([first], cells), *wrap(text_of(rest).strip(), cells)]
    if page.waiting:
        lines += flow(page.waiting, cells)
    return beside(page.marquee, indent, lines)


def footer(keys: Sequence[Key], cells: int) -> list[Line]:
    """The keys that have a label. They move closer together before they take a second row."""
    entries = [_entry(key) for key in keys if key.label]
    spare = cells - sum(map(width, entries))
    gap_count = max(len(entries) - 1, 1)
    fits_one_row = spare >= gap_count
    if fits_one_row:
        gap = min(spare // gap_count, _KEY_GAP)
    else:
        gap = _KEY_GAP
    rows: list[Line] = []
    for entry in entries:
        if rows and width(rows[-1]) + gap + width(entry) <= cells:
            rows[-1] += [Span(" " * gap), *entry]
        else:
            rows.append(entry)
    return rows or [[]]


def _entry(key: Key) -> Line:
    names = {
        # Translators: As on the keyboard. Letters to press, as in "Press t", never change.
        "enter": tr_as("name of a key", "Enter"),
        "escape": tr_as("name of a key", "Esc"),
        "left": "←",
        "right": "→",
        "down": "↓",
    }
    name = Span(names.get(key.name, key.name), "bold orange", key.click)
    return [name, Span(f" {key.label}", "", key.click)]
