"""Whose turn it is at a shared keyboard, on a game's page.

`ui/turns.py` decides whose turn it is. This shows it, by changing the foot of the finished page.
The name is in large letters. It is dim during the handover, and lights up in the player's colour
when their key counts.
"""

from collections.abc import Iterator
from dataclasses import replace

from lanplay.i18n.sentences import sentence, tr, tr_as, tr_plural
from lanplay.session.view import PlayView
from lanplay.ui.screen import guests
from lanplay.ui.screen.cells import Line, Span, clip
from lanplay.ui.screen.lettering import fits, letters
from lanplay.ui.screen.page import GLIMPSE_S, Key, Page, Room, Ui, say
from lanplay.ui.screen.widgets import yes_and_no
from lanplay.ui.turns import Turn
from lanplay.ui.wording.game import Explains

_NAME_CELLS = 20
# What a name in large letters must leave for the prompt beside it.
_PROMPT_CELLS = 38
_LEAST_LETTERS_OF_A_NAME = 4
# For the people at one keyboard, in a game that gives its players no colours.
_COLOURS = ("blue", "red", "green", "purple", "yellow")


def with_turns(ui: Ui, room: Room, play: PlayView, page: Page) -> Page:
    """A game's page, with the name of whoever should have the keyboard."""
    if play.role == "playing" and not play.trouble:
        *others, rules, leave = page.keys
        page = replace(page, keys=[*others, *guests.keys_in_a_game(ui), rules, leave])
    if ui.view.seats:
        page = replace(page, waiting=_waiting_line(ui, play, page.waiting))
    turn = ui.turns.turn
    if turn is None:
        return page
    name = clip(turn.name, _NAME_CELLS)
    colour = _colour_of(turn, ui, play)
    if not turn.is_taken:
        page = replace(page, marquee=_marquee(turn, "dim", room))
        return _passing_the_keyboard(ui, page, turn, colour)
    page = replace(page, marquee=_marquee(turn, colour, room))
    if turn.is_again and not ui.is_pick_begun:
        sealed = tr("{name}, you have sealed.", name=name)
        prompt = say(sealed, tr("Pick anew, or press Enter to keep it."))
        keep = Key("enter", ui.turns.end, tr_as("footer", "done"))
        return replace(page, prompt=prompt, keys=[keep, *page.keys])
    whose = Span(tr("{name}'s turn.", name=name) + " ", f"bold {colour}")
    return replace(page, prompt=[whose, *page.prompt])


def _waiting_line(ui: Ui, play: PlayView, waiting: Line) -> Line:
    """The line below the prompt.

    In ordinary play, it doesn't say that the table waits for this keyboard alone.
    """
    turn = ui.turns.turn
    here = set(ui.seat_names)
    is_vote_open = any(person.votes and not person.skipped for person in play.people)
    is_being_asked = play.question is not None and not play.question.answered
    if ui.turns.came_back:
        return _second_turns(ui)
    if play.offline or is_vote_open or play.trouble:
        return waiting
    if turn and turn.is_taken and turn.is_secret:
        return [Span(sentence(Explains.LOOK_AWAY()), "orange")]
    if ui.turns.asks_everyone and is_being_asked:
        return [Span(sentence(Explains.ONE_ANSWER()), "dim")]
    if turn or here.issuperset(play.waiting):
        return []
    return waiting


def _second_turns(ui: Ui) -> Line:
    names = tuple(dict.fromkeys(ui.turns.came_back.values()))
    told = tr_plural(
        "Took a second turn: {names}.", "Took a second turn: {names}.", len(names), names=names
    )
    return [Span(told, "orange")]


def _passing_the_keyboard(ui: Ui, page: Page, turn: Turn, colour: str) -> Page:
    def too_soon() -> None:
        ui.handover.note_a_key(ui.now_s)
        ui.flash(tr("Too soon: that key didn't count."), GLIMPSE_S)

    request = tr("Pass the keyboard to {name}.", name=clip(turn.name, _NAME_CELLS))
    prompt = [Span(request, f"bold reverse {colour}")]
    if turn.is_secret:
        prompt.append(Span(" " + sentence(Explains.LOOK_AWAY())))
    answering_keys = [*"123456789", "y", "n", *yes_and_no()]
    picks = [Key(key, too_soon) for key in answering_keys]
    return replace(page, prompt=prompt, keys=[*page.keys, *picks])


def _colour_of(turn: Turn, ui: Ui, play: PlayView) -> str:
    if turn.name in play.standing.colours:
        return play.standing.colours[turn.name]
    place = ui.seat_names.index(turn.name)
    return _COLOURS[place % len(_COLOURS)]


def _marquee(turn: Turn, colour: str, room: Room) -> list[Line]:
    """The name in large letters, or if they can't be drawn, on a strip of colour."""
    cells = room.columns - _PROMPT_CELLS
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
