"""A laptop that several people share: whose turn it is, and who comes and goes.

`ui/turns.py` decides whose turn it is. This shows it, by changing the foot of a game's finished
page: the name in large letters, a prompt to pass the keyboard, and the key that takes it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lanplay.i18n.sentences import tr, tr_as, tr_plural
from lanplay.session.commands import AddGuest, ComeBack, JoinTeam, Leave
from lanplay.session.view import PlayView
from lanplay.ui.screen.cells import (
    Line,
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
_LEAST_LETTERS_OF_A_NAME = 4


def with_turns(ui: Ui, room: Room, play: PlayView, page: Page) -> Page:
    """A game's page, with the name of whoever should have the keyboard."""
    if play.role == "playing" and not play.trouble:
        page = _with_the_guests_key(ui, page)
    if ui.turns.came_back:
        page = replace(page, waiting=_second_turns(ui))
    turn = ui.turns.turn
    if turn is None:
        return page
    page = replace(page, marquee=_marquee(turn, room))
    name = clip(turn.name, _NAME_CELLS)
    if not turn.is_taken:
        return _passing_the_keyboard(ui, page, name)
    has_begun_anew = ui.entered or ui.pointing
    if turn.is_again and not has_begun_anew:
        sealed = tr("{name}, you have sealed.", name=name)
        prompt = say(sealed, tr("Pick anew, or press Enter to keep it."))
        keep = Key("enter", ui.turns.end, tr_as("footer", "done"))
        return replace(page, prompt=prompt, keys=[keep, *page.keys])
    whose = Span(tr("{name}'s turn.", name=name) + " ", "bold")
    return replace(page, prompt=[whose, *page.prompt])


def _with_the_guests_key(ui: Ui, page: Page) -> Page:
    """It always works, but the footer shows it only once there are guests."""
    label = tr_as("footer", "guests") if ui.view.seats else ""
    *others, rules, leave = page.keys
    return replace(page, keys=[*others, Key("g", ui.opens(guests), label), rules, leave])


def _second_turns(ui: Ui) -> Line:
    names = tuple(dict.fromkeys(ui.turns.came_back.values()))
    told = tr_plural(
        "Took a second turn: {names}.", "Took a second turn: {names}.", len(names), names=names
    )
    return [Span(told, "orange")]


def _passing_the_keyboard(ui: Ui, page: Page, name: str) -> Page:
    request = tr("Pass the keyboard to {name}.", name=name)
    prompt = say(request, tr("{name}: press Enter.", name=name))
    take = Key("enter", ui.turns.take, tr_as("footer", "I have the keyboard"))
    too_soon = tr("That key didn't count. {name}: press Enter first.", name=name)
    picks = [Key(key, partial(ui.flash, too_soon)) for key in (*"1234567yn", *yes_and_no())]
    return replace(page, prompt=prompt, keys=[take, *page.keys, *picks])


def _marquee(turn: Turn, room: Room) -> list[Line]:
    """The name in large letters, or if they can't be drawn, on a strip of colour."""
    cells = room.columns - _PROMPT_CELLS
    colour = "green" if turn.is_taken else "orange"
    if room.unicode:
        for text in _ever_shorter(turn.name):
            if fits(text, 1, cells):
                return letters(text, colour, 1)
    name = clip(turn.name.upper(), cells - 4)
    return [[], [Span(f"  {name}  ", f"bold reverse {colour}")], []]


def _ever_shorter(name: str) -> Iterator[str]:
    yield name
    for length in reversed(range(_LEAST_LETTERS_OF_A_NAME, len(name))):
        yield name[:length].rstrip() + "."


def guests(ui: Ui, room: Room) -> Page:
    def come_back(name: str) -> None:
        ui.overlay = None
        ui.turns.come_back(name)

    items = []
    for name in ui.turns.can_come_back:
        items.append(Item(tr("I am {name}: change my pick", name=name), partial(come_back, name)))
    for name in ui.turns.skipped:
        items.append(Item(tr("{name} is back", name=name), ui.send(ComeBack, seat=name)))
    items.append(Item(tr("Add a guest"), ui.opens(new_guest), "g"))
    # The first seat is the owner's.
    for guest in ui.view.seats[1:]:
        leave = ui.opens(partial(_confirm_leaving, guest.name))
        items.append(Item(tr("{name} leaves", name=guest.name), leave))
        if ui.view.lobby:
            join = ui.opens(partial(_team, guest.name))
            items.append(Item(tr("{name} joins a team", name=guest.name), join))
    about = tr("People with no laptop can play on this one. They take turns at the keyboard.")
    return menu(ui, room, tr("Guests"), about, items)


def new_guest(ui: Ui, room: Room) -> Page:
    about = tr(
        "Who plays on this laptop too? They get a seat of their own, and take turns with you at "
        "the keyboard."
    )
    return ask(ui, room, tr("Add a guest"), about, ui.send_typed(AddGuest))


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
