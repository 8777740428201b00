"""What can be opened in the lobby."""

from lanplay.i18n.sentences import tr
from lanplay.session.commands import AddBot, Connect, Join, JoinTeam, Rename, SitAt, Watch
from lanplay.session.view import LobbyView, Person
from lanplay.ui.screen import card_menus, guests, vote_menus
from lanplay.ui.screen.invitation_page import invite
from lanplay.ui.screen.new_card import NewCard
from lanplay.ui.screen.page import Page, Room, Ui
from lanplay.ui.screen.preferences import preferences
from lanplay.ui.screen.widgets import Item, ask, menu
from lanplay.ui.wording.lobby import describe_table

LETTERS_OUTSIDE_THE_MENU = "fjlmqsz"


def own_person(lobby: LobbyView) -> Person | None:
    """This laptop's owner among the players, or None if it only watches."""
    for person in lobby.people:
        if person.you:
            return person
    return None


def more_items(ui: Ui, lobby: LobbyView) -> list[Item]:
    """The items of the menu "More".

    Each one's letter also works in the lobby itself. So a new item must avoid the others' letters,
    `guests.MENU_KEY` and `LETTERS_OUTSIDE_THE_MENU`.
    """
    me = own_person(lobby)
    if me:
        watch_or_play = Item(tr("Only watch"), ui.send(Watch, True), "w")
        own_name = me.name
        own_team = me.team
    else:
        watch_or_play = Item(tr("Play after all"), ui.send(Watch, False), "w")
        own_name = ""
        own_team = ""
    about_preferences = tr("Preferences: language, colours, countdown, bell")
    return [
        Item(tr("Add a bot"), ui.send(AddBot), "b"),
        Item(tr("Add a guest, who plays on this laptop"), ui.opens(guests.new_guest), "g"),
        *_about_the_guests(ui),
        Item(tr("Invite a laptop that doesn't have lanplay"), invite(ui), "i"),
        Item(tr("Type a card of your own"), ui.opens(NewCard()), "c"),
        Item(tr("Add files or photos, or leave cards out"), ui.opens(card_menus.cards), "e"),
        Item(tr("Replace the deck with your own"), ui.opens(card_menus.deck), "d"),
        Item(tr("Pair up as a team (One of Us)"), ui.opens(team, own_team), "p"),
        watch_or_play,
        Item(tr("Other tables, or start another"), ui.opens(tables), "t"),
        Item(tr("Join a friend by their address"), ui.opens(address), "a"),
        Item(tr("Vote someone off this table"), ui.opens(vote_menus.remove), "r"),
        Item(tr("Change your name"), ui.opens(rename, own_name), "n"),
        Item(about_preferences, ui.opens(preferences), "o"),
    ]


def _about_the_guests(ui: Ui) -> list[Item]:
    if not ui.view.seats:
        return []
    label = tr("Rename a guest, or let one leave")
    return [Item(label, ui.opens(guests.guests), guests.MENU_KEY)]


def more(ui: Ui, room: Room) -> Page:
    items = []
    if ui.view.lobby:
        items = more_items(ui, ui.view.lobby)
    return menu(ui, room, tr("More"), tr("These letters also work straight from the lobby."), items)


def team(ui: Ui, room: Room) -> Page:
    about = tr(
        "Two people who give the same team name share a colour. Two people who share one seat can "
        "give one too. Leave it empty to play alone."
    )
    return ask(ui, room, tr("Team"), about, ui.send_typed(JoinTeam))


def rename(ui: Ui, room: Room) -> Page:
    about = tr("What should the others call you?")
    return ask(ui, room, tr("Your name"), about, ui.send_typed(Rename))


def address(ui: Ui, room: Room) -> Page:
    about = tr(
        "It is at the top right of their lobby, like 192.168.1.7:24816. One friend is enough."
    )
    return ask(ui, room, tr("Join by address"), about, ui.send_typed(Connect))


def tables(ui: Ui, room: Room) -> Page:
    items = [Item(describe_table(table), ui.send(Join, table.id)) for table in ui.view.tables]
    if ui.view.lobby:
        items.append(Item(tr("Start another table"), ui.send(SitAt)))
    about = tr("A table that is playing decides whether to let you in.")
    return menu(ui, room, tr("Tables"), about, items)
