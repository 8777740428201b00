"""What can be opened during a game: the rules, preferences, skipping and leaving."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lanplay.i18n.language import codes, load, own_name, speak, system_code
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.commands import End, Fork, KeepForLater, Leave, Remove, Skip, Swap, Unskip
from lanplay.session.view import LobbyView, Person, PlayView
from lanplay.ui.screen.blocks import (
    ruled,
)
from lanplay.ui.screen.cells import (
    Line,
    clip,
    wrap,
)
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.palette import THEMES
from lanplay.ui.screen.widgets import Item, back_key, confirm, menu, scrolled, yes_and_no
from lanplay.ui.wording.game import Explains, describe_card
from lanplay.ui.wording.leaving import about_leaving, offers_to_keep

NAME_CELLS = 32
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


def preferences(ui: Ui, room: Room) -> Page:
    taste = ui.taste

    def change(**changes: Any) -> None:
        ui.taste = replace(ui.taste, **changes)
        ui.remember(**changes)

    def change_language() -> None:
        language = _after(taste.language, (None, *codes()))
        speak(load(language or system_code()))
        change(language=language)

    on = {True: tr_as("a preference", "on"), False: tr_as("a preference", "off")}
    backgrounds = {
        None: tr_as("background", "any"),
        "dark": tr_as("background", "dark"),
        "light": tr_as("background", "light"),
    }
    language = own_name(taste.language) if taste.language else tr("the system's")
    items = [
        Item(
            tr("Colours for this background: {background}", background=backgrounds[taste.theme]),
            partial(change, theme=_after(taste.theme, THEMES)),
            "c",
        ),
        Item(
            tr("Countdown before a reveal: {on_or_off}", on_or_off=on[taste.motion]),
            partial(change, motion=not taste.motion),
            "m",
        ),
        Item(
            tr("Bell when all wait for you: {on_or_off}", on_or_off=on[taste.bell]),
            partial(change, bell=not taste.bell),
            "b",
        ),
        Item(
            tr("Sharp pictures, if the terminal can: {on_or_off}", on_or_off=on[taste.pixels]),
            partial(change, pixels=not taste.pixels),
            "p",
        ),
        # Translators: {language} is a language's own name, or "the system's".
        Item(tr("Language: {language}", language=language), change_language, "l"),
    ]
    about = tr("These are for this laptop alone, and are remembered.")
    return menu(ui, room, tr("Preferences"), about, items)


def _after(current: str | None, choices: Sequence[str | None]) -> str | None:
    """The next choice, and after the last the first."""
    at = choices.index(current) + 1
    return choices[at % len(choices)]


def others_than_us(ui: Ui, play: PlayView) -> list[Person]:
    """Those on whom this laptop can vote. At a shared keyboard, anyone may have walked off."""
    if ui.view.seats:
        return list(play.people)
    return [person for person in play.people if not person.you]


def is_held_up(ui: Ui, play: PlayView) -> bool:
    """Whether a vote on someone at another laptop may be wanted.

    While we have yet to answer ourselves, the others aren't late merely because they haven't.
    """
    here = ui.at_this_keyboard(play)
    have_answered = here.isdisjoint(play.waiting)
    for person in play.people:
        is_late = person.name in play.waiting and (have_answered or person.offline)
        is_voted_on = person.skipped or person.votes or person.your_vote
        if person.name not in here and (is_late or is_voted_on):
            return True
    return False


def skip(ui: Ui, room: Room) -> Page:
    play = ui.view.play
    items = [*_skipping_items(ui, play), *relenting_items(ui, play)] if play else []
    about = tr(
        "Each laptop has one vote, and it takes more than half. A skipped player can come back."
    )
    return menu(ui, room, tr("Go on without someone"), about, items)


def let_back_in(ui: Ui, room: Room) -> Page:
    """The same votes as under `skip`, with those on people who were turned away first."""
    play = ui.view.play
    items = [*relenting_items(ui, play), *_skipping_items(ui, play)] if play else []
    about = tr("Once more than half of the laptops have chosen this, they can ask to join again.")
    return menu(ui, room, tr("Let someone back in"), about, items)


def _skipping_items(ui: Ui, play: PlayView) -> list[Item]:
    others = others_than_us(ui, play)
    late = [person for person in others if person.name in play.waiting or person.your_vote]
    # A hasty Enter shouldn't skip someone at this very keyboard.
    here = {seat.name for seat in ui.view.seats}
    elsewhere = [person for person in late if person.name not in here]
    in_order = _likeliest_first(elsewhere) + [person for person in late if person.name in here]
    items = [_skipping_item(ui, person) for person in in_order]
    owner = ui.view.seats[0].name if ui.view.seats else None
    for person in others:
        is_absent = person.skipped or person in late
        if is_absent and person.name != owner:
            name = clip(person.name, NAME_CELLS)
            label = tr("Remove {name} from the game for good", name=name)
            items.append(Item(label, ui.send(Remove, person.name)))
    for watcher in play.watchers:
        label = tr("Send {name} away", name=clip(watcher, NAME_CELLS))
        items.append(Item(label, ui.send(Remove, watcher)))
    return items


def relenting_items(ui: Ui, table: PlayView | LobbyView) -> list[Item]:
    """For those whom this laptop keeps out. Anyone who is at the table has their item already."""
    listed = {person.name for person in table.people}
    items = []
    for name in table.turned_away:
        if name not in listed:
            label = tr("Let {name} ask again", name=clip(name, NAME_CELLS))
            items.append(Item(label, ui.send(Unskip, name)))
    return items


def _likeliest_first(people: Sequence[Person]) -> list[Person]:
    """By their votes so far, and among equals those who are out of reach first."""
    out_of_reach = [person for person in people if person.offline]
    in_reach = [person for person in people if not person.offline]
    return sorted(out_of_reach + in_reach, key=lambda person: person.votes, reverse=True)


def _skipping_item(ui: Ui, person: Person) -> Item:
    if person.your_vote:
        return taking_back_a_vote(ui, person)
    name = clip(person.name, NAME_CELLS)
    if person.votes:
        label = tr("Skip {name} ({votes} so far)", name=name, votes=person.votes)
    else:
        label = tr("Skip {name}", name=name)
    return Item(label, ui.send(Skip, person.name))


def taking_back_a_vote(ui: Ui, person: Person) -> Item:
    label = tr("Take back your vote on {name}", name=clip(person.name, NAME_CELLS))
    return Item(label, ui.send(Unskip, person.name))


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
    seat = ui.view.play.seat if ui.view.play else None
    swap = ui.send(Swap, seat=seat)
    return confirm(ui, room, tr("Swap the card?"), sentence(Explains.SWAPPING()), swap)


def confirm_fork(ui: Ui, room: Room) -> Page:
    about = sentence(Explains.FORKING())
    return confirm(ui, room, tr("Carry on without the others?"), about, ui.send(Fork))
