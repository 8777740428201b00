"""How a file was read, shown to its owner in the place of the lobby until they have seen it.

The cards are in already, so this page asks for nothing. A number changes one of the reader's
guesses, and the page then shows what that gives.
"""

from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.commands import ChangeSettings, ReadAgain
from lanplay.session.previews import Preview
from lanplay.session.view import LobbyView
from lanplay.ui.screen.blocks import hanging, ruled, stacked
from lanplay.ui.screen.cells import Action, Line, Span, wrap
from lanplay.ui.screen.page import Key, Page, Room, Ui, legend_key, say
from lanplay.ui.screen.widgets import scrolled
from lanplay.ui.wording.files import card_in_a_list, count_line, describe_choice, waiting_cards

_MOST_CELLS = 100
OTHER_GAME_KEY = "g"


def has_a_page(preview: Preview) -> bool:
    """Whether the file has anything to show.

    Photos that went well are only counted in the lobby.
    """
    return bool(preview.cards or preview.notes)


def unseen_previews(ui: Ui) -> list[Preview]:
    unseen = [preview for preview in ui.view.previews if preview.id > ui.last_seen_file]
    return [preview for preview in unseen if has_a_page(preview)]


def show_previews_again(ui: Ui) -> Action:
    def action() -> None:
        ui.last_seen_file = 0
        ui.opens(None)()

    return action


def preview_page(ui: Ui, room: Room, lobby: LobbyView) -> Page:
    preview, *later = unseen_previews(ui)
    body, keys = scrolled(ui, room, _lines(preview, min(room.columns, _MOST_CELLS)))

    keys.append(Key("enter", _marks_as_seen(ui, preview), tr_as("footer", "done")))
    keys.append(Key("escape", _marks_as_seen(ui, ui.view.previews[-1])))
    prompt = say(tr("Only you see this."), tr("If it looks right, press Enter."))
    for number, choice in enumerate(preview.choices, start=1):
        keys.append(Key(str(number), ui.send(ReadAgain, preview.id, choice.changed())))
    if preview.choices:
        numbers = _numbers_up_to(len(preview.choices))
        keys.append(legend_key(numbers, tr_as("footer", "change")))

    waiting: Line = []
    other = lobby.other_game
    if other and other.game_id == preview.game_id:
        switch = ui.send(ChangeSettings, other.settings)
        keys.append(Key(OTHER_GAME_KEY, switch, tr("play {game}", game=other.game.title)))
        waiting = [Span(waiting_cards(other), "bold orange")]
    status = ""
    if later:
        status = tr("Further files: {count}", count=len(later))
    return Page(tr("How your file was read"), status, body, prompt, waiting, keys)


def _numbers_up_to(last: int) -> str:
    if last == 1:
        return "1"
    return f"1-{last}"


def _marks_as_seen(ui: Ui, preview: Preview) -> Action:
    def action() -> None:
        ui.last_seen_file = preview.id
        ui.cursor = 0

    return action


def _lines(preview: Preview, cells: int) -> list[Line]:
    """The page's text. The notes come last, since only they can be too many for the window."""
    lines = wrap(count_line(preview), cells, "bold")
    for card in preview.cards:
        lines += hanging(Span("· ", "dim"), card_in_a_list(card), cells, most=1)
    if preview.choices:
        lines += [[], ruled(tr("To change one of these, press its number"), cells)]
    for number, choice in enumerate(preview.choices, start=1):
        lines += hanging(Span(f"{number}  ", "bold orange"), describe_choice(choice), cells)
    notes = stacked(wrap(note, cells, "blue") for note in preview.notes)
    return [*lines, [], *notes]
