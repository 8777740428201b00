"""What can be opened over any page: the rules, and the questions before a drastic step."""

from dataclasses import replace

from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.commands import End, Fork, KeepForLater, Leave, Swap
from lanplay.session.view import LobbyView, PlayView
from lanplay.ui.screen.blocks import ruled
from lanplay.ui.screen.cells import Line, wrap
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.preferences import preferences
from lanplay.ui.screen.widgets import back_key, confirm, scrolled, yes_and_no
from lanplay.ui.wording.game import Explains, describe_card
from lanplay.ui.wording.leaving import about_leaving, offers_to_keep

_MOST_TEXT_CELLS = 90


def usual_keys(ui: Ui) -> list[Key]:
    return [
        Key("?", ui.opens(rules), tr_as("footer", "rules")),
        Key("q", ui.opens(confirm_leave), tr_as("footer", "leave")),
    ]


def rules(ui: Ui, room: Room) -> Page:
    play = ui.shown_play
    table = play or ui.view.lobby
    cells = min(room.columns, _MOST_TEXT_CELLS)
    heading = "lanplay"
    lines: list[Line] = []
    if play and play.card:
        lines += [ruled(tr("This card"), cells), *wrap(describe_card(play.card), cells), []]
    if table:
        heading = tr("{game}: the rules", game=table.game.title)
        lines += _rules_of(table, cells)
    lines += [ruled(tr("Fair play"), cells), *wrap(sentence(Explains.FAIRNESS()), cells)]
    body, keys = scrolled(ui, room, lines)
    keys += [Key("o", ui.opens(preferences), tr_as("footer", "preferences")), back_key(ui)]
    keys += [Key(name, ui.opens(None)) for name in ("?", "enter", "q")]
    return Page(heading, "", body, say(tr("Press Esc to go back.")), keys=keys)


def _rules_of(table: PlayView | LobbyView, cells: int) -> list[Line]:
    variant = str(table.settings["variant"])
    lines = [ruled(tr("In short"), cells)]
    for step in sentences(table.game.variants[variant]):
        lines += wrap(step, cells)
    lines += [[], ruled(tr("In full"), cells)]
    for paragraph in sentences(table.game.rules):
        lines += [*wrap(paragraph, cells), []]
    return lines


def confirm_leave(ui: Ui, room: Room) -> Page:
    question = tr("Leave the table?")
    about = about_leaving(ui.view)
    if not offers_to_keep(ui.view):
        return confirm(ui, room, question, about, ui.send(Leave))
    offer = tr("Or press Enter to keep it for later: it goes on when you start lanplay again.")
    page = confirm(ui, room, question, f"{about} {offer}", ui.send(Leave))
    keep = Key("enter", ui.send(KeepForLater), tr_as("footer", "keep it for later"))
    for_yes, for_no = yes_and_no()
    # Translators: These are the letters for yes and for no.
    others = tr("{yes} ends it, and {no} plays on.", yes=for_yes, no=for_no)
    prompt = say(tr("Enter keeps the game."), others)
    return replace(page, prompt=prompt, keys=[keep, *page.keys])


def confirm_end(ui: Ui, room: Room) -> Page:
    about = tr("The transcript is kept, marked as unfinished, and you go back to a lobby.")
    return confirm(ui, room, tr("End this game on your laptop?"), about, ui.send(End))


def confirm_swap(ui: Ui, room: Room) -> Page:
    seat = None
    if ui.view.play:
        seat = ui.view.play.seat
    swap = ui.send(Swap, seat=seat)
    return confirm(ui, room, tr("Swap the card?"), sentence(Explains.SWAPPING()), swap)


def confirm_fork(ui: Ui, room: Room) -> Page:
    about = sentence(Explains.FORKING())
    return confirm(ui, room, tr("Carry on without the others?"), about, ui.send(Fork))
