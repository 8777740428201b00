"""A laptop that several people share: whose turn it is, and who comes and goes."""

from dataclasses import replace
from functools import partial

from lanplay.i18n.sentences import tr, tr_as, tr_plural
from lanplay.session.commands import AddGuest, ComeBack, JoinTeam, Leave
from lanplay.session.view import PlayView
from lanplay.ui.screen.cells import (
    Span,
    clip,
)
from lanplay.ui.screen.lettering import fits, letters
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.widgets import Item, ask, confirm, menu, yes_and_no
from lanplay.ui.turns import Turn

_NAME_CELLS = 20
# What a name in large letters must leave for the prompt beside it.
_PROMPT_CELLS = 38


def with_turns(ui: Ui, room: Room, play: PlayView, page: Page) -> Page:
    """A game's page, with the name of whoever should have the keyboard."""
    turn, keys = ui.turns.turn, list(page.keys)
    if play.role == "playing" and not play.trouble:
        keys.insert(
            -2, Key("g", ui.opens(guests), tr_as("footer", "guests") if ui.view.seats else "")
        )
    waiting = page.waiting
    if came_back := list(dict.fromkeys(ui.turns.came_back.values())):
        told = tr_plural(
            "Took a second turn: {names}.",
            "Took a second turn: {names}.",
            len(came_back),
            names=tuple(came_back),
        )
        waiting = [Span(told, "orange")]
    if turn is None:
        return replace(page, keys=keys, waiting=waiting)
    name, prompt = clip(turn.name, _NAME_CELLS), page.prompt
    if not turn.is_taken:
        prompt = say(
            tr("Pass the keyboard to {name}.", name=name), tr("{name}: press Enter.", name=name)
        )
        too_soon = partial(
            ui.flash, tr("That key didn't count. {name}: press Enter first.", name=name)
        )
        keys = [Key("enter", ui.turns.take, tr_as("footer", "I have the keyboard")), *keys]
        keys += [Key(key, too_soon) for key in (*"1234567yn", *yes_and_no())]
    elif turn.is_again and not (ui.entered or ui.pointing):
        prompt = say(
            tr("{name}, you have sealed.", name=name), tr("Pick anew, or press Enter to keep it.")
        )
        keys = [Key("enter", ui.turns.end, tr_as("footer", "done")), *keys]
    else:
        prompt = [Span(tr("{name}'s turn.", name=name) + " ", "bold"), *prompt]
    return replace(page, prompt=prompt, waiting=waiting, keys=keys, marquee=_marquee(turn, room))


def _marquee(turn: Turn, room: Room) -> list[list[Span]]:
    cells, colour = room.columns - _PROMPT_CELLS, "green" if turn.is_taken else "orange"
    shortened = (f"{turn.name[:length].rstrip()}." for length in range(len(turn.name) - 1, 3, -1))
    for text in (turn.name, *shortened):
        if room.unicode and fits(text, 1, cells):
            return letters(text, colour, 1)
    name = f"  {clip(turn.name.upper(), cells - 4)}  "
    return [[], [Span(name, f"bold reverse {colour}")], []]


def guests(ui: Ui, room: Room) -> Page:
    def come_back(name: str) -> None:
        ui.overlay = None
        ui.turns.come_back(name)

    names = [seat.name for seat in ui.view.seats[1:]]
    items = [
        Item(tr("I am {name}: change my pick", name=name), partial(come_back, name))
        for name in ui.turns.can_come_back
    ]
    items += [
        Item(tr("{name} is back", name=name), ui.send(ComeBack, seat=name))
        for name in ui.turns.skipped
    ]
    items.append(Item(tr("Add a guest"), ui.opens(new_guest), "g"))
    for name in names:
        items.append(
            Item(tr("{name} leaves", name=name), ui.opens(partial(_confirm_leaving, name)))
        )
        if ui.view.lobby:
            items.append(Item(tr("{name} joins a team", name=name), ui.opens(partial(_team, name))))
    about = tr("People with no laptop can play on this one. They take turns at the keyboard.")
    return menu(ui, room, tr("Guests"), about, items)


def new_guest(ui: Ui, room: Room) -> Page:
    about = tr(
        "Who plays on this laptop too? They get a seat of their own, and take turns with you at "
        "the keyboard."
    )
    return ask(
        ui,
        room,
        tr("Add a guest"),
        about,
        lambda name: ui.send(AddGuest, name)(),
    )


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
