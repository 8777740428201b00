"""Pages that lie over another: a list to choose from, a line to type, a question, a long text.

Like any page, these are made afresh for each frame. What they must remember is in the `Ui`: the
`cursor` and the `typed` text, both of which are reset whenever an overlay opens.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr, tr_as
from lanplay.ui.screen.blocks import BOX_CELLS, boxed, hanging, middled, stacked
from lanplay.ui.screen.cells import Action, Line, Span, centred, end_of, fit, text_of, within, wrap
from lanplay.ui.screen.page import Key, Page, Room, Ui, legend_key, say

T = TypeVar("T")

_MOST_ITEM_ROWS = 3
_MOST_MENU_CELLS = 90
_MOST_FIELD_CELLS = 76
_SEARCH_CELLS = 40
# Only so much of a long paste is measured for each frame.
_MOST_CHARS_IN_SIGHT = 400
_QUESTION_BOX_CELLS = 60

# The lines of some of a menu's items, by each item's place in the menu.
_Screenful = dict[int, list[Line]]


@dataclass(frozen=True)
class Item:
    """One row of a menu."""

    label: str
    action: Action
    key: str = ""


def back_key(ui: Ui) -> Key:
    return Key("escape", ui.opens(None), tr_as("footer", "back"))


def next_choice(current: T, choices: Sequence[T]) -> T:
    """The choice after the current one. After the last comes the first."""
    at = choices.index(current) + 1
    return choices[at % len(choices)]


def yes_and_no() -> tuple[str, str]:
    """The letters for yes and for no in the player's language."""
    return tr_as("key for yes", "y"), tr_as("key for no", "n")


def yes_no_keys(yes: Action, no: Action, secret: bool = False) -> list[Key]:
    """The language's keys for yes and no. y and n work too, unless the language has taken them."""
    for_yes, for_no = yes_and_no()
    return [
        Key(for_yes, yes, tr_as("footer", "yes"), secret),
        Key(for_no, no, tr_as("footer", "no"), secret),
        Key("y", yes),
        Key("n", no),
    ]


def press_yes_or_no() -> str:
    for_yes, for_no = yes_and_no()
    # Translators: These are the two letters.
    return tr("Press {yes} or {no}.", yes=for_yes, no=for_no)


def _cursor_keys(ui: Ui, last: int, page_rows: int) -> list[Key]:
    """The keys that move the cursor. This also brings it back between 0 and `last`."""
    ui.cursor = max(min(ui.cursor, last), 0)
    steps = {"up": -1, "down": 1, "pageup": -page_rows, "pagedown": page_rows}
    return [Key(name, ui.moves_to(ui.cursor + step)) for name, step in steps.items()]


def _field(ui: Ui, cells: int) -> Line:
    """The typed text with its cursor, scrolled so that the cursor is in sight."""
    document = ui.typed.document
    before = _on_one_line(document.text_before_cursor[-_MOST_CHARS_IN_SIGHT:])
    before = end_of(before, cells - 2)
    after = _on_one_line(document.text_after_cursor[:_MOST_CHARS_IN_SIGHT])
    if after:
        cursor = Span(after[0], "reverse")
    else:
        cursor = Span("█", "orange")
    return within([Span(before), cursor, Span(after[1:])], cells)


def _on_one_line(text: str) -> str:
    return text.replace("\n", " | ").replace("\t", " ")


def menu(
    ui: Ui, room: Room, title: str, about: str, items: Sequence[Item], filters: bool = False
) -> Page:
    """A list to choose from. If it `filters`, typing narrows it down."""
    body = wrap(about, room.columns, most=5)
    if filters:
        wanted = ui.typed.text.casefold()
        items = [item for item in items if wanted in item.label.casefold()]
        body.append([Span(tr("Type to search:") + " ", "dim"), *_field(ui, _SEARCH_CELLS)])
    else:
        body.append([])
    rows = room.rows - len(body)

    keys = _cursor_keys(ui, len(items) - 1, rows)
    keys += [Key(item.key, item.action) for item in items if item.key]
    if items:
        keys.append(legend_key("↑↓", tr_as("footer", "move")))
        keys.append(Key("enter", items[ui.cursor].action, tr_as("footer", "choose")))
        prompt = say(tr("Choose one."))
    else:
        prompt = say(tr("There is nothing to choose."))
    keys.append(back_key(ui))

    cells = min(room.columns, _MOST_MENU_CELLS)
    drawn = [_item(item, at == ui.cursor, cells) for at, item in enumerate(items)]
    screenfuls = _screenfuls(drawn, rows)
    for screenful in screenfuls:
        if ui.cursor in screenful:
            body += stacked(screenful.values())
    place = ""
    if len(screenfuls) > 1:
        place = tr("{number} of {total}", number=ui.cursor + 1, total=len(items))
    return Page(title, place, body, prompt, keys=keys, takes_text=filters)


def _item(item: Item, is_current: bool, cells: int) -> list[Line]:
    if is_current:
        lead = "► "
        style = "bold reverse"
    else:
        lead = "  "
        style = ""
    if item.key:
        lead += f"{item.key}  "
    lines = hanging(Span(lead), item.label, cells, most=_MOST_ITEM_ROWS)
    return [[Span(text_of(fit(line, cells)), style, item.action)] for line in lines]


def _screenfuls(items: Sequence[list[Line]], rows: int) -> list[_Screenful]:
    """Splits a menu into screenfuls, each of as many whole items as fit."""
    screenfuls: list[_Screenful] = []
    used = 0
    for at, lines in enumerate(items):
        if not screenfuls or used + len(lines) > rows:
            screenfuls.append({})
            used = 0
        screenfuls[-1][at] = lines
        used += len(lines)
    return screenfuls


def ask(
    ui: Ui, room: Room, title: str, about: str, take: Callable[[str], None], back: Key | None = None
) -> Page:
    """A line to type. If `take` raises LanplayError, that is shown and the line stays open."""

    def done() -> None:
        try:
            take(ui.typed.text.strip())
        except LanplayError as error:
            ui.flash(str(error))

    cells = min(room.columns, _MOST_FIELD_CELLS)
    field = _field(ui, cells - BOX_CELLS)
    body = [*wrap(about, cells), [], *boxed([field], cells)]
    keys = [Key("enter", done, tr_as("footer", "done")), back or back_key(ui)]
    return Page(title, "", body, say(tr("Type it, then press Enter.")), keys=keys, takes_text=True)


def ask_for_lines(ui: Ui, room: Room, title: str, about: str, take: Callable[[str], None]) -> Page:
    """Like `ask`, where a paste may bring several lines."""
    return replace(ask(ui, room, title, about, take), takes_lines=True)


def confirm(ui: Ui, room: Room, question: str, about: str, action: Action) -> Page:
    cells = _QUESTION_BOX_CELLS - BOX_CELLS
    inside = [[], *wrap(question, cells, "bold"), [], *wrap(about, cells), []]
    box = boxed(inside, _QUESTION_BOX_CELLS, "orange")
    body = middled([centred(line, room.columns) for line in box], room.rows)
    close = ui.opens(None)
    keys = [*yes_no_keys(action, close), Key("escape", close)]
    return Page("lanplay", "", body, say(press_yes_or_no()), keys=keys)


def scrolled(ui: Ui, room: Room, lines: Sequence[Line]) -> tuple[list[Line], list[Key]]:
    """The part of a long text that is in sight, and the keys that scroll it."""
    while lines and not lines[-1]:
        lines = lines[:-1]
    if len(lines) <= room.rows:
        return list(lines), []
    rows = room.rows - 1
    last = len(lines) - rows
    keys = [*_cursor_keys(ui, last, rows), legend_key("↑↓", tr_as("footer", "scroll"))]
    if ui.cursor < last:
        hint = Span(tr("↓ more"), "orange", ui.moves_to(ui.cursor + rows))
    else:
        hint = Span(tr("↑ back to the top"), "orange", ui.moves_to(0))
    in_sight = lines[ui.cursor : ui.cursor + rows]
    return [*in_sight, [hint]], keys
