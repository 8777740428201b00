"""The people who share this laptop: a box to name a new one, and a menu for those who are here.

They have a key each. `g` is always the box, so a name can be typed straight after it.
"""

from dataclasses import replace
from functools import partial

from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.commands import AddGuest, ComeBack, JoinTeam, Leave, Rename
from lanplay.ui.screen import vote_menus
from lanplay.ui.screen.cells import names_within, short_name, wrap
from lanplay.ui.screen.page import Key, Page, Room, Ui
from lanplay.ui.screen.widgets import Item, ask, confirm, menu

MENU_KEY = "h"


def keys_in_a_game(ui: Ui) -> list[Key]:
    """The keys for guests. Adding one is rare in a game, so the footer doesn't name that key."""
    keys = [Key("g", ui.opens(new_guest))]
    if ui.view.seats:
        keys.append(Key(MENU_KEY, ui.opens(guests), tr_as("footer", "guests")))
    return keys


def guests(ui: Ui, room: Room) -> Page:
    def come_back(name: str) -> None:
        ui.overlay = None
        ui.turns.come_back(name)

    items = []
    for name in ui.turns.can_come_back:
        items.append(Item(tr("I am {name}: change my pick", name=name), partial(come_back, name)))
    for name in ui.turns.skipped:
        items.append(Item(tr("{name} is back", name=name), ui.send(ComeBack, seat=name)))
    # The first seat is the owner's.
    for name in ui.seat_names[1:]:
        items += _about_a_guest(ui, name)
    if ui.view.play:
        items.append(Item(tr("Go on without someone"), ui.opens(vote_menus.skip), "k"))
    items.append(Item(tr("Add a guest"), ui.opens(new_guest), "g"))
    about = tr("People with no laptop can play on this one. They take turns at the keyboard.")
    return menu(ui, room, tr("Guests"), about, items)


def _about_a_guest(ui: Ui, name: str) -> list[Item]:
    leave = Item(tr("{name} leaves", name=name), ui.opens(partial(_confirm_leaving, name)))
    if not ui.view.lobby:
        return [leave]
    rename = Item(tr("Rename {name}", name=name), ui.opens(partial(_rename, name), name))
    join = Item(tr("{name} joins a team", name=name), ui.opens(partial(_team, name)))
    return [rename, leave, join]


def new_guest(ui: Ui, room: Room) -> Page:
    about = tr(
        "Who plays on this laptop too? They get a seat of their own, and take turns with you at "
        "the keyboard."
    )
    page = ask(ui, room, tr("Add a guest"), about, ui.send_typed(AddGuest))
    if not ui.view.seats:
        return page
    names = names_within(ui.seat_names, room.columns)
    so_far = wrap(tr("On this laptop so far: {names}.", names=names), room.columns, "dim")
    change = Key("down", ui.opens(guests), tr_as("footer", "change a guest"))
    return replace(page, body=[*page.body, [], *so_far], keys=[*page.keys, change])


def _rename(name: str, ui: Ui, room: Room) -> Page:
    def take(new_name: str) -> None:
        ui.send(Rename, new_name, seat=name)()

    title = tr("Rename {name}", name=short_name(name))
    return ask(ui, room, title, tr("What should the others call them?"), take)


def _confirm_leaving(name: str, ui: Ui, room: Room) -> Page:
    about = tr("The others on this laptop play on. To return, be added again under the same name.")
    return confirm(ui, room, tr("Is {name} leaving?", name=name), about, ui.send(Leave, seat=name))


def _team(name: str, ui: Ui, room: Room) -> Page:
    def take(team: str) -> None:
        ui.send(JoinTeam, team, seat=name)()

    about = tr(
        "Two people who give the same team name share a colour. Leave it empty to play alone."
    )
    return ask(ui, room, tr("{name}'s team", name=name), about, take)
