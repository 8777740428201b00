"""What surrounds every page: the title bar above, and the prompt and the keys below."""

from collections.abc import Sequence
from dataclasses import replace

from lanplay.i18n.sentences import tr, tr_as
from lanplay.ui.screen.cells import (
    Line,
    Span,
    beside,
    clip,
    fit,
    flow,
    is_blank,
    middled,
    widest,
    width,
    within,
    wrap,
)
from lanplay.ui.screen.page import Key, Page, Room

SMALLEST = 80, 24
LARGEST = 124, 40
SMALLEST_TELEVISION = 150, 42
_FRAME_ROWS = 6
_KEY_GAP = 3


def is_too_small(terminal: Room) -> bool:
    # On Windows, prompt_toolkit keeps the last column to itself.
    return terminal.columns < SMALLEST[0] - 1 or terminal.rows < SMALLEST[1]


def too_small(terminal: Room) -> list[Line]:
    columns, rows = terminal.columns, terminal.rows
    text = tr(
        "This window is too small: {columns} by {rows}. Make it at least {least_columns} by "
        "{least_rows}, or start lanplay --plain. The game goes on.",
        columns=columns,
        rows=rows,
        least_columns=SMALLEST[0],
        least_rows=SMALLEST[1],
    )
    return [fit(line, columns) for line in wrap(text, max(columns, 2), most=rows)]


def room_in(terminal: Room, is_watching: bool = False) -> Room:
    """A player sits close, so their page stays compact. A spectator's fills a large window."""
    columns, rows = terminal.columns, terminal.rows
    is_large = columns >= SMALLEST_TELEVISION[0] and rows >= SMALLEST_TELEVISION[1]
    is_television = is_watching and is_large and terminal.unicode
    if not is_television:
        columns, rows = min(columns, LARGEST[0]), min(rows, LARGEST[1])
    return replace(
        terminal, columns=columns - 2, rows=rows - _FRAME_ROWS, is_television=is_television
    )


def rows_lacking(page: Page, note: list[Line], room: Room) -> int:
    """How many rows the body has to give up, because what is below it has wrapped."""
    filled = sum(not is_blank(line) for line in (*page.body, *_foot(page, note, room.columns)))
    return max(filled - _rows_below_the_title(room), 0)


def framed(page: Page, note: list[Line], room: Room, terminal: Room) -> list[Line]:
    """Blank rows make way for a foot that wraps. If that isn't enough, it covers the body's end."""
    cells, rows = room.columns + 2, _rows_below_the_title(room)
    body, foot = [[], *page.body], _foot(page, note, room.columns)
    while len(body) + len(foot) > rows and is_blank(body[-1]) and body[1:]:
        body.pop()
    foot = _squeezed(foot, rows - len(body))
    body = [*_squeezed(body, rows - len(foot)), *[[]] * rows][: rows - len(foot)]
    lines = [_title_bar(page, cells)]
    lines += [[Span(" "), *within(line, cells - 1)] for line in (*body, *foot)]
    margin = Span(" " * ((terminal.columns - cells) // 2))
    return middled([[margin, *line] for line in lines], terminal.rows)


def _rows_below_the_title(room: Room) -> int:
    return room.rows + _FRAME_ROWS - 1


def _squeezed(lines: list[Line], rows: int) -> list[Line]:
    """Without its first blank lines, as far as that helps it into so many rows."""
    blanks = [at for at, line in enumerate(lines) if is_blank(line)][: max(len(lines) - rows, 0)]
    return [line for at, line in enumerate(lines) if at not in blanks]


def _title_bar(page: Page, cells: int) -> Line:
    most = max(cells // 2 + 16, cells - widest([page.title]) - 3)
    status = Span(clip(page.status, most) + " ", "reverse")
    title = fit([Span(" " + page.title, "reverse bold")], cells - width([status]), "reverse")
    return [*title, status]


def _foot(page: Page, note: list[Line], cells: int) -> list[Line]:
    keys = footer(page.keys, cells)
    if page.marquee:
        return [*filter(None, note), *_beside_the_marquee(page, cells), *keys]
    return [*note, *flow(page.prompt, cells), *flow(page.waiting, cells), *keys]


def _beside_the_marquee(page: Page, cells: int) -> list[Line]:
    indent = max(map(width, page.marquee))
    cells -= indent + 3
    first, *rest = page.prompt
    told = wrap("".join(span.text for span in rest).strip(), cells)
    waiting = flow(page.waiting, cells) if page.waiting else []
    return beside(page.marquee, indent, [*flow([first], cells), *told, *waiting])


def footer(keys: Sequence[Key], cells: int) -> list[Line]:
    """The keys move closer together to stay on one row, and then take another."""
    entries = [_entry(key) for key in keys if key.label]
    spare = cells - sum(map(width, entries))
    gap = min(spare // max(len(entries) - 1, 1), _KEY_GAP)
    gap = gap if gap > 0 else _KEY_GAP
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
    }
    click = None if key.secret else key.action
    name = Span(names.get(key.name, key.name), "bold orange", click)
    return [name, Span(f" {key.label}", "", click)]
