"""Pages that lie over another: a list to choose from, a line to type, a question, a long text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr, tr_as
from lanplay.ui.screen.cells import (
    Action,
    Line,
    Span,
    boxed,
    centred,
    fit,
    hanging,
    middled,
    width,
    within,
    wrap,
)
from lanplay.ui.screen.page import Key, Page, Room, Ui, say

_MOST_ITEM_ROWS = 3


@dataclass(frozen=True)
class Item:
    """One row of a menu."""

    label: str
    action: Action
    key: str = ""


def back_key(ui: Ui) -> Key:
    return Key("escape", ui.opens(None), tr_as("footer", "back"))


def yes_and_no() -> tuple[str, str]:
    """Their letters in the player's language."""
    return tr_as("key for yes", "y"), tr_as("key for no", "n")


def yes_no_keys(yes: Action, no: Action, secret: bool = False) -> list[Key]:
    """The first key of a name counts, so y and n work too unless the language has taken them."""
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


def _moves(ui: Ui, last: int, page: int) -> list[Key]:
    ui.cursor = max(min(ui.cursor, last), 0)
    steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page}
    return [Key(name, partial(setattr, ui, "cursor", ui.cursor + by)) for name, by in steps.items()]


def _field(ui: Ui, cells: int) -> Line:
    """The typed text with its cursor, scrolled so that the cursor is in sight."""
    before, after = ui.typed.document.text_before_cursor, ui.typed.document.text_after_cursor
    while width([Span(before)]) > cells - 2:
        before = before[1:]
    cursor = Span(after[0], "reverse") if after else Span("█", "orange")
    return within([Span(before), cursor, Span(after[1:])], cells)


def menu(
    ui: Ui, room: Room, title: str, about: str, items: Sequence[Item], filters: bool = False
) -> Page:
    body = [*wrap(about, room.columns, most=5), []]
    if filters:
        items = [item for item in items if ui.typed.text.casefold() in item.label.casefold()]
        body[-1] = [Span(tr("Type to search:") + " ", "dim"), *_field(ui, 40)]
    rows = room.rows - len(body)
    keys = [*_moves(ui, len(items) - 1, rows), *(Key(i.key, i.action) for i in items if i.key)]
    cells = min(room.columns, 90)
    screenfuls = _screenfuls([_item(i, at == ui.cursor, cells) for at, i in enumerate(items)], rows)
    shown = next((each for each in screenfuls if ui.cursor in each), {})
    body += [line for lines in shown.values() for line in lines]
    if items:
        keys += [
            Key("↑↓", lambda: None, tr_as("footer", "move")),
            Key("enter", items[ui.cursor].action, tr_as("footer", "choose")),
        ]
    prompt = say(tr("Choose one.") if items else tr("There is nothing to choose."))
    place = tr("{number} of {total}", number=ui.cursor + 1, total=len(items))
    place = place if screenfuls[1:] else ""
    return Page(title, place, body, prompt, keys=[*keys, back_key(ui)], takes_text=filters)


def _item(item: Item, is_current: bool, cells: int) -> list[Line]:
    lead = Span(("► " if is_current else "  ") + (f"{item.key}  " if item.key else ""))
    style = "bold reverse" if is_current else ""
    return [
        [Span("".join(span.text for span in fit(line, cells)), style, item.action)]
        for line in hanging(lead, item.label, cells, most=_MOST_ITEM_ROWS)
    ]


def _screenfuls(items: Sequence[list[Line]], rows: int) -> list[dict[int, list[Line]]]:
    """Each holds the lines of as many whole items as fit, by their place in the menu."""
    screenfuls: list[dict[int, list[Line]]] = []
    for at, lines in enumerate(items):
        if not screenfuls or sum(map(len, screenfuls[-1].values())) + len(lines) > rows:
            screenfuls.append({})
        screenfuls[-1][at] = lines
    return screenfuls


def ask(
    ui: Ui, room: Room, title: str, about: str, take: Callable[[str], None], back: Key | None = None
) -> Page:
    def done() -> None:
        try:
            take(ui.typed.text.strip())
        except LanplayError as error:
            ui.flash(str(error))

    cells = min(room.columns, 76)
    body = [*wrap(about, cells), [], *boxed([_field(ui, cells - 4)], cells)]
    keys = [Key("enter", done, tr_as("footer", "done")), back or back_key(ui)]
    return Page(title, "", body, say(tr("Type it, then press Enter.")), keys=keys, takes_text=True)


def confirm(ui: Ui, room: Room, question: str, about: str, action: Action) -> Page:
    box = boxed([[], *wrap(question, 56, "bold"), [], *wrap(about, 56), []], 60, "orange")
    body = middled([centred(line, room.columns) for line in box], room.rows)
    keys = [*yes_no_keys(action, ui.opens(None)), Key("escape", ui.opens(None))]
    return Page("lanplay", "", body, say(press_yes_or_no()), keys=keys)


def scrolled(ui: Ui, room: Room, lines: Sequence[Line]) -> tuple[list[Line], list[Key]]:
    while lines and not lines[-1]:
        lines = lines[:-1]
    if len(lines) <= room.rows:
        return list(lines), []
    rows = room.rows - 1
    last = len(lines) - rows
    keys = [*_moves(ui, last, rows), Key("↑↓", lambda: None, tr_as("footer", "scroll"))]
    if ui.cursor < last:
        hint, to = tr("↓ more"), ui.cursor + rows
    else:
        hint, to = tr("↑ back to the top"), 0
    more = [Span(hint, "orange", partial(setattr, ui, "cursor", to))]
    return [*lines[ui.cursor : ui.cursor + rows], more], keys
