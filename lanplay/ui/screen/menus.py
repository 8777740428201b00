"""What can be opened during a game: the rules, preferences, skipping and leaving."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lanplay.i18n.language import codes, load, own_name, speak, system_code
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.commands import End, Fork, Leave, Remove, Skip, Swap, Unskip
from lanplay.session.view import Person, PlayView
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
from lanplay.ui.screen.widgets import Item, back_key, confirm, menu, scrolled
from lanplay.ui.wording.game import Explains, describe_card


def usual_keys(ui: Ui) -> list[Key]:
    return [
        Key("?", ui.opens(rules), tr_as("footer", "rules")),
        Key("q", ui.opens(confirm_leave), tr_as("footer", "leave")),
    ]


def rules(ui: Ui, room: Room) -> Page:
    view = ui.view
    play = view.ending.play if view.ending and ui.ending_stage != "lobby" else view.play
    table, cells = play or view.lobby, min(room.columns, 90)
    lines: list[Line] = []
    if play and play.card:
        lines += [ruled(tr("This card"), cells), *wrap(describe_card(play.card), cells), []]
    if table:
        lesson = sentences(table.game.variants[str(table.settings["variant"])])
        lines += [
            ruled(tr("In short"), cells),
            *(row for line in lesson for row in wrap(line, cells)),
            [],
        ]
        lines.append(ruled(tr("In full"), cells))
        lines += [line for text in sentences(table.game.rules) for line in (*wrap(text, cells), [])]
    lines += [ruled(tr("Fair play"), cells), *wrap(sentence(Explains.FAIRNESS()), cells)]
    body, keys = scrolled(ui, room, lines)
    keys += [Key("o", ui.opens(preferences), tr_as("footer", "preferences")), back_key(ui)]
    keys += [Key(name, ui.opens(None)) for name in ("?", "enter", "q")]
    heading = tr("{game}: the rules", game=table.game.title) if table else "lanplay"
    return Page(heading, "", body, say(tr("Press Esc to go back.")), keys=keys)


def preferences(ui: Ui, room: Room) -> Page:
    def change(**changes: Any) -> None:
        ui.taste = replace(ui.taste, **changes)
        ui.remember(**changes)

    def change_language() -> None:
        language = _after(taste.language, (None, *codes()))
        speak(load(language or system_code()))
        change(language=language)

    taste = ui.taste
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
        # Translators: {language} is a language's own name, or "the system's".
        Item(tr("Language: {language}", language=language), change_language, "l"),
    ]
    return menu(
        ui,
        room,
        tr("Preferences"),
        tr("These are for this laptop alone, and are remembered."),
        items,
    )


def _after(current: str | None, choices: Sequence[str | None]) -> str | None:
    return choices[(choices.index(current) + 1) % len(choices)]


def others_than_us(ui: Ui, play: PlayView) -> list[Person]:
    """Those on whom this laptop can vote. At a shared keyboard, anyone may have walked off."""
    return [person for person in play.people if ui.view.seats or not person.you]


def skip(ui: Ui, room: Room) -> Page:
    def item(person: Person) -> Item:
        name = clip(person.name, 32)
        if person.your_vote:
            return Item(
                tr("Take back your vote on {name}", name=name), ui.send(Unskip, person.name)
            )
        label = tr("Skip {name}", name=name)
        if person.votes:
            label = tr("Skip {name} ({votes} so far)", name=name, votes=person.votes)
        return Item(label, ui.send(Skip, person.name))

    def is_owner(person: Person) -> bool:
        return any(seat.name == person.name for seat in ui.view.seats[:1])

    play = ui.view.play
    others = others_than_us(ui, play) if play else []
    late = [p for p in others if play and (p.name in play.waiting or p.your_vote)]
    items = [item(person) for person in sorted(late, key=lambda p: (-p.votes, not p.offline))]
    items += [
        Item(
            tr("Remove {name} from the game for good", name=clip(p.name, 32)),
            ui.send(Remove, p.name),
        )
        for p in others
        if (p.skipped or p in late) and not is_owner(p)
    ]
    items += [
        Item(tr("Send {name} away", name=clip(name, 32)), ui.send(Remove, name))
        for name in (play.watchers if play else ())
    ]
    about = tr(
        "Each laptop has one vote, and it takes more than half. A skipped player can come back."
    )
    return menu(ui, room, tr("Go on without someone"), about, items)


def confirm_leave(ui: Ui, room: Room) -> Page:
    about = (
        sentence(Explains.LEAVING())
        if ui.view.play and not ui.view.ending
        else tr("The others stay at the table.")
    )
    return confirm(ui, room, tr("Leave the table?"), about, ui.send(Leave))


def confirm_end(ui: Ui, room: Room) -> Page:
    about = tr("The transcript is kept, marked as unfinished, and you go back to a lobby.")
    return confirm(ui, room, tr("End this game on your laptop?"), about, ui.send(End))


def confirm_swap(ui: Ui, room: Room) -> Page:
    swap = ui.send(Swap, seat=ui.view.play.seat if ui.view.play else None)
    return confirm(ui, room, tr("Swap the card?"), sentence(Explains.SWAPPING()), swap)


def confirm_fork(ui: Ui, room: Room) -> Page:
    return confirm(
        ui, room, tr("Carry on without the others?"), sentence(Explains.FORKING()), ui.send(Fork)
    )
