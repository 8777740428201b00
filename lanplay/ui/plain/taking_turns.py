"""What a typed line means when several people share the keyboard.

Enter alone takes a turn, and `again` asks for a second one. A line that could be a pick is refused
while nobody has taken the keyboard. `Turns` knows whose turn it is.
"""

from collections.abc import Callable

from lanplay.i18n.sentences import tr
from lanplay.session.view import View
from lanplay.text import likeness
from lanplay.ui.plain.keyboard import END_OF_INPUT
from lanplay.ui.plain.words import read, type_yes_or_no, typed
from lanplay.ui.turns import Turns

# These mean the same whoever has the keyboard.
_IN_ANY_TURN = (
    "admit",
    "back",
    "bot",
    "card",
    "decline",
    "end",
    "guest",
    "help",
    "language",
    "later",
    "leave",
    "remove",
    "rules",
    "skip",
    "status",
    "unskip",
    END_OF_INPUT,
)
# These may be typed while it is nobody's turn. The empty one is Enter alone.
_BETWEEN_TURNS = (*_IN_ANY_TURN, "", "swap", "carry-on", "join")


def used_for_turns(line: str, view: View, turns: Turns, write: Callable[[str], None]) -> bool:
    """Deals with a line that passes the keyboard, or comes out of turn. False for any other."""
    word, rest = read(line)
    is_enter_alone = not word
    turn = turns.turn

    if word == "again" and view.seats:
        _come_back(rest, turns, write)
        return True
    if is_enter_alone and turn and turn.is_again:
        turns.end()
        return True
    if is_enter_alone and turn and not turn.is_taken:
        turns.take()
        return True

    refusal = _refusal_of(word, turns)
    if refusal:
        write(refusal)
        return True
    return False


def _refusal_of(word: str, turns: Turns) -> str:
    """Why a line that begins with this word doesn't count just now. Empty if it does."""
    turn = turns.turn
    if turn and not turn.is_taken and word not in _IN_ANY_TURN:
        return tr("That didn't count. {name}: press Enter first.", name=turn.name)
    if turns.asks_everyone and word.isdigit():
        # It could be the last pick, typed twice.
        return type_yes_or_no()
    if turns.is_between_turns and word not in _BETWEEN_TURNS:
        return tr(
            "It is nobody's turn. To change your pick, type {again} and your name.",
            again=typed("again"),
        )
    return ""


def _come_back(name: str, turns: Turns, write: Callable[[str], None]) -> None:
    for person in turns.can_come_back:
        if likeness(person) == likeness(name):
            turns.come_back(person)
            return
    write(
        tr(
            "Type {again}, and the name of someone here whose pick can still change.",
            again=typed("again"),
        )
    )
