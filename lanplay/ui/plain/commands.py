"""What a typed line means in plain mode.

`words.read` splits the line into the command's English word and the rest, whatever language it
was typed in. The line is then tried as each of these, in order:

1. a card, which must never be taken for a pick
2. a pick, if the player is being asked for one
3. a command that works anywhere, which this module reads
4. a command of `game_commands` or `lobby_commands`, by where the player is

The face itself deals with the lines that depend on what was typed before: leaving, a yes to its
own question, and passing the keyboard.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.language import code_in, codes, own_name
from lanplay.i18n.sentences import listed, sentence, sentences, tr
from lanplay.session.commands import (
    AddBot,
    AddGuest,
    Command,
    Invite,
    Join,
    Remove,
    Rename,
    Skip,
    Unskip,
)
from lanplay.session.view import Ending, LobbyView, OtherTable, PlayView, View
from lanplay.text import likeness
from lanplay.ui.dropped import is_dropped
from lanplay.ui.key_codes import in_ordinary_forms
from lanplay.ui.plain.card_commands import typed_cards
from lanplay.ui.plain.game_commands import in_game, read_pick
from lanplay.ui.plain.help import game_help, lobby_help
from lanplay.ui.plain.lobby_commands import in_lobby
from lanplay.ui.plain.previews import change_reading
from lanplay.ui.plain.replies import Keepsake, Reply, Speak, not_understood
from lanplay.ui.plain.words import meant, read, typed, values
from lanplay.ui.wording import game as wording
from lanplay.ui.wording import invitation as invitation_wording
from lanplay.ui.wording import lobby as lobby_wording
from lanplay.ui.wording.ending import describe_ending

# Alone on a line, these stay commands even if a player has that name. Their number still works.
_NEVER_A_PICK = (
    "admit",
    "back",
    "bot",
    "carry-on",
    "decline",
    "end",
    "help",
    "language",
    "mine",
    "point",
    "remove",
    "rules",
    "skip",
    "status",
    "swap",
    "teammate",
    "unskip",
)

_VOTES: dict[str, Callable[[str], Command]] = {"skip": Skip, "unskip": Unskip, "remove": Remove}


def interpret(line: str, view: View) -> list[Reply]:
    """If the line is refused, as for a name that is too long, the only reply is the reason."""
    try:
        return list(_replies(line, view))
    except LanplayError as refusal:
        return [str(refusal)]


def _replies(line: str, view: View) -> Iterator[Reply]:
    word, rest = read(line)
    if word == "save" and view.ending:
        yield _keepsake(rest, view.ending)
        return
    if word == "audit" and view.ending:
        yield from describe_ending(view.ending)
        return
    if word == "card":
        yield from typed_cards(rest, view.takes_traits)
        return
    table = view.play or view.lobby
    if table is None:
        return

    may_be_a_pick = bool(rest) or word not in _NEVER_A_PICK
    if view.play and may_be_a_pick:
        pick = read_pick(line, view.play)
        if pick:
            yield pick
            return
    yield from _command(line, table, view)


def _command(line: str, table: PlayView | LobbyView, view: View) -> Iterator[Reply]:
    word, rest = read(line)
    match word:
        case "help":
            yield from _help(table)
        case "rules":
            yield from sentences(table.game.rules)
            yield sentence(wording.Explains.FAIRNESS())
        case "language":
            yield _language(rest)
        case "guest":
            yield _guest(rest)
        case "rename":
            yield _rename(rest, view)
        case "bot":
            yield AddBot()
        case "skip" | "unskip" | "remove":
            yield _vote(word, rest, table)
        case "share":
            yield from _invite(rest, view)
        case "tables":
            yield from _list_tables(view)
        case "join":
            yield from _join(rest, view)
        case _ if isinstance(table, PlayView):
            yield from in_game(word, rest, table)
        case "change":
            yield change_reading(in_ordinary_forms(rest), view.previews)
        case _ if is_dropped(line):
            yield from in_lobby("add", line, table)
        case _:
            yield from in_lobby(word, rest, table)


def _keepsake(which: str, ending: Ending) -> Reply:
    """`which` is empty for the last game alone, or else the word for the whole evening."""
    if not ending.transcript:
        return tr("This laptop has no transcript of that game. A friend's can save the page.")
    if meant(which, values()) not in ("", "evening"):
        advice = tr(
            "Type {save}, or {save} {evening}.", save=typed("save"), evening=values()["evening"]
        )
        return not_understood(advice)
    if which and ending.evening:
        return Keepsake([game.transcript for game in ending.evening])
    return Keepsake([Path(ending.transcript)])


def _help(table: PlayView | LobbyView) -> Iterator[str]:
    yield from wording.lesson(table.game, table.settings)
    if isinstance(table, PlayView):
        yield from game_help()
    else:
        yield from lobby_help()


def _language(asked: str) -> Reply:
    names = {code: own_name(code) for code in codes()}
    chosen = code_in(meant(asked, names))
    if chosen:
        return Speak(chosen)
    offered = listed([f"{code} ({name})" for code, name in names.items()], "or")
    return tr(
        "Type {language} and one of these: {codes}.", language=typed("language"), codes=offered
    )


def _guest(name: str) -> Reply:
    if not name:
        return tr("Type {guest} and a name.", guest=typed("guest"))
    return AddGuest(name)


def _rename(names: str, view: View) -> Reply:
    """`names` is the old name and the new. Either may have spaces, so the longest old one wins."""
    words = names.split()
    here = {likeness(seat.name): seat.name for seat in view.seats}
    for length in reversed(range(1, len(words))):
        old = " ".join(words[:length])
        seat = here.get(likeness(old)) or here.get(likeness(old.rstrip(",")))
        if seat:
            return Rename(" ".join(words[length:]), seat=seat)
    return tr("Type {rename}, a guest's name, and their new one.", rename=typed("rename"))


def _invite(rest: str, view: View) -> Iterator[Reply]:
    """Starts or stops sharing. If it has started already, this repeats the address."""
    if meant(rest, values()) == "off":
        yield Invite(is_on=False)
    elif view.open_invitation:
        yield from invitation_wording.in_full(view.open_invitation)
    else:
        yield Invite()


def _vote(word: str, name: str, table: PlayView | LobbyView) -> Reply:
    """The name may be left out if just one player holds up the game."""
    if name:
        known = dict.fromkeys((*_everyone(table), *table.turned_away))
        candidates = [each for each in known if likeness(each) == likeness(name)]
    else:
        candidates = _holding_up(table)
    if len(candidates) != 1:
        return tr("Type {command} and a player's name.", command=typed(word))
    return _VOTES[word](candidates[0])


def _everyone(table: PlayView | LobbyView) -> list[str]:
    """The names of the players and the spectators."""
    players = [person.name for person in table.people]
    if isinstance(table, PlayView):
        return [*players, *table.watchers]
    return players + [person.name for person in table.watchers]


def _holding_up(table: PlayView | LobbyView) -> list[str]:
    """The others whom a game waits for. If some of them are out of reach, only those."""
    if isinstance(table, LobbyView):
        return []
    late = table.offline or table.waiting
    return [person.name for person in table.people if person.name in late and not person.you]


def _join(number: str, view: View) -> Iterator[Reply]:
    table = _table_to_join(number, view)
    if table:
        yield Join(table.id)
    else:
        yield from _list_tables(view)


def _table_to_join(number: str, view: View) -> OtherTable | None:
    """With no number it is the only other table, or else the one that the player was told of."""
    if number:
        return _numbered_tables(view).get(in_ordinary_forms(number))
    if len(view.tables) == 1:
        return view.tables[0]
    if view.lobby:
        return view.lobby.left_behind or view.next_table or view.lobby.could_join
    return view.next_table


def _numbered_tables(view: View) -> dict[str, OtherTable]:
    return {str(number): table for number, table in enumerate(view.tables, start=1)}


def _list_tables(view: View) -> Iterator[str]:
    for number, table in _numbered_tables(view).items():
        yield f"{number}: {lobby_wording.describe_table(table)}."
    if view.lobby:
        yield tr(
            "Type {join} and a number, or {new} for a table of your own.",
            join=typed("join"),
            new=typed("new"),
        )
    elif view.tables:
        yield tr("Type {join} and a number.", join=typed("join"))
    else:
        yield tr("There is no table to go to just now.")
