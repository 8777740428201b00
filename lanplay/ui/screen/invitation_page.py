"""The address at which a guest gets lanplay, in letters that can be read across the room."""

from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.commands import Invite
from lanplay.session.view import InvitationView, View
from lanplay.ui.screen.blocks import middled, stacked
from lanplay.ui.screen.cells import Action, Line, centred, wrap
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.widgets import back_key
from lanplay.ui.wording import invitation as wording

_MOST_TEXT_CELLS = 90


def invite(ui: Ui) -> Action:
    if ui.view.open_invitation:
        return ui.opens(invitation_page)
    return ui.send(Invite)


def follow_the_invitation(ui: Ui, old: View) -> None:
    """Opens the page when an invitation begins, and closes it when that ends.

    An invitation that is refused opens no page, and the lobby says why.
    """
    if ui.view.open_invitation and not old.open_invitation:
        ui.opens(invitation_page)()
    elif ui.overlay is invitation_page and not ui.view.open_invitation:
        ui.overlay = None


def invitation_page(ui: Ui, room: Room) -> Page:
    invitation = ui.view.open_invitation or InvitationView()
    keys = [
        back_key(ui),
        Key("enter", ui.opens(None)),
        Key("s", ui.send(Invite, False), tr_as("footer", "stop inviting")),
    ]
    if invitation.systems:
        prompt = say(tr("Press Esc to go back."), tr("This works until the game begins."))
    else:
        prompt = say(tr("One moment…"))
    lines = [centred(line, room.columns) for line in _body(invitation, room)]
    return Page(tr("Invite a laptop"), "", middled(lines, room.rows), prompt, keys=keys)


def _body(invitation: InvitationView, room: Room) -> list[Line]:
    cells = min(room.columns, _MOST_TEXT_CELLS)
    problems = stacked(wrap(problem, cells, "red") for problem in invitation.problems)
    url = invitation.url
    if url is None:
        return problems
    return [
        *banner([wording.short_address(url)], "orange", room, room.columns),
        [],
        *wrap(wording.how_to_fetch(url), cells, "bold"),
        [],
        *wrap(wording.on_offer(invitation), cells, "dim"),
        *wrap(wording.if_it_fails(url), cells, "dim"),
        [],
        *problems,
        *wrap(wording.downloads(invitation), cells, "green"),
    ]
