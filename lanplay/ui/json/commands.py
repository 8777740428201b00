"""From a line of JSON to a command.

A line is an object whose `do` names the command. The two tables at the end map each name to the
function that makes the command from the line's `value`. The value's shape is checked here, in
English, since those messages are for a script's author. A command checks names and settings as it
is made, and the session checks the rest.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from lanplay.decks.choices import Choices
from lanplay.errors import LanplayError
from lanplay.games.base import Value
from lanplay.i18n.sentences import tr
from lanplay.session import commands
from lanplay.session.commands import Command
from lanplay.ui.stdin import MAX_LINE_BYTES

_TOO_DEEP = "That command's value is nested too deeply."


def parse_command(line: bytes | None) -> Command:
    """`line` is None if it was too long. Raises LanplayError."""
    if line is None:
        raise LanplayError(f"That line is longer than {MAX_LINE_BYTES} bytes.")
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise LanplayError(
            'That line is not JSON. Send one object on each line, such as {"do": "swap"}.'
        ) from None
    try:
        json.dumps(fields, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise LanplayError(
            "That line has half of a surrogate pair, which is no text. Send both halves."
        ) from None
    except RecursionError:
        raise LanplayError(_TOO_DEEP) from None
    if not isinstance(fields, dict):
        raise _no_command()
    return read_command(fields)


def read_command(fields: Mapping[str, object]) -> Command:
    """Raises LanplayError."""
    do = fields.get("do")
    if not isinstance(do, str) or do not in COMMANDS:
        raise _no_command()
    value = fields.get("player", fields.get("value"))
    if _is_too_deep(value):
        raise LanplayError(_TOO_DEEP)
    if do in _WITH_AN_ID:
        command = _WITH_AN_ID[do](fields.get("id"), value)
    else:
        command = _WITH_A_VALUE[do](value)
    if "choices" in fields and isinstance(command, commands.AddFile | commands.ReplaceDeck):
        command = replace(command, choices=Choices.from_json(fields["choices"]))
    seat = fields.get("seat")
    if seat is None:
        return command
    return replace(command, seat=_text(seat))


def _no_command() -> LanplayError:
    return LanplayError(f'A command is an object whose "do" is one of: {", ".join(COMMANDS)}.')


def _is_too_deep(value: object) -> bool:
    """The deepest value that means anything is an object of lists."""
    if isinstance(value, dict):
        return not all(_is_flat(entry) for entry in value.values())
    return not _is_flat(value)


def _is_flat(value: object) -> bool:
    """Whether it is a simple value, or a list of those."""
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in value)
    return not isinstance(value, dict)


def _text(value: object) -> str:
    """A value that isn't a string counts as empty, which every check on a name refuses."""
    if isinstance(value, str):
        return value
    return ""


def _answer(question: object, value: object) -> Command:
    if type(question) is not int:
        raise LanplayError("No ask has that id. Use the id of the latest `ask` event.")
    if isinstance(value, list):
        return commands.Answer(question, tuple(map(_option, value)))
    return commands.Answer(question, _option(value))


def _read_again(file: object, value: object) -> Command:
    if type(file) is not int:
        raise LanplayError("Say which file, by the id of its `preview` event.")
    return commands.ReadAgain(file, Choices.from_json(value))


def _option(value: object) -> Value:
    if not isinstance(value, str | int):
        raise LanplayError(tr("That is not one of the options on offer."))
    return value


def _settings(value: object) -> Command:
    if not isinstance(value, dict):
        raise LanplayError('Settings are an object, such as {"cards": 10}.')
    return commands.ChangeSettings(value)


def _path(value: object) -> str:
    if not isinstance(value, str):
        raise LanplayError(tr("Say which file or folder, by its path."))
    return value


def _card(value: object) -> Command:
    match value:
        case str(text):
            return commands.TypeCard(text)
        case {"trait": str(trait), "definition": str(definition), **rest}:
            colour = rest.get("colour", rest.get("color", ""))
            if isinstance(colour, str):
                return commands.TypeCard(trait, definition, colour)
    raise LanplayError('A card is a text, or an object with "trait", "definition" and "colour".')


def _photo_number(value: object) -> int:
    if type(value) is not int:
        raise LanplayError("Say which photo, by its number in the `photos` event.")
    return value


def _caption(value: object) -> Command:
    match value:
        case {"number": number, "caption": str(caption)}:
            return commands.CaptionPhoto(_photo_number(number), caption)
    raise LanplayError('A caption is an object, such as {"number": 3, "caption": "Our cat"}.')


def _team(value: object) -> Command:
    if value and not isinstance(value, str):
        raise LanplayError("A team's name is a text.")
    return commands.JoinTeam(_text(value))


def _table(value: object) -> Command:
    if value is None:
        return commands.SitAt()
    return commands.SitAt(_text(value))


def _join(value: object) -> Command:
    if value is not None and not isinstance(value, str):
        raise LanplayError("Say which table to join, by its id in the `tables` event.")
    return commands.Join(value)


_WITH_AN_ID = {"answer": _answer, "read-again": _read_again}
_WITH_A_VALUE: dict[str, Callable[[object], Command]] = {
    "point": lambda value: commands.Point(_option(value)),
    "swap": lambda _: commands.Swap(),
    "skip": lambda value: commands.Skip(str(value)),
    "unskip": lambda value: commands.Unskip(str(value)),
    "remove": lambda value: commands.Remove(str(value)),
    "back": lambda _: commands.ComeBack(),
    "fork": lambda _: commands.Fork(),
    "end": lambda _: commands.End(),
    "ready": lambda value: commands.Ready(value is not False),
    "same": lambda _: commands.SameAsLastTime(),
    "start": lambda _: commands.Start(),
    "set": _settings,
    "deck": lambda value: commands.ReplaceDeck(_path(value)),
    "table": _table,
    "join": _join,
    "card": _card,
    "add-deck": lambda value: commands.AddFile(_path(value)),
    "take-back": lambda _: commands.TakeBack(),
    "caption": _caption,
    "omit": lambda value: commands.LeaveOutPhoto(_photo_number(value)),
    "include": lambda value: commands.LeaveOutPhoto(_photo_number(value), is_left_out=False),
    "name": lambda value: commands.Rename(_text(value)),
    "team": _team,
    "watch": lambda value: commands.Watch(value is not False),
    "connect": lambda value: commands.Connect(str(value)),
    "share": lambda value: commands.Invite(value is not False),
    "bot": lambda _: commands.AddBot(),
    "guest": lambda value: commands.AddGuest(_text(value)),
    "later": lambda _: commands.KeepForLater(),
    "leave": lambda _: commands.Leave(),
}
# Every `do`. docs/interface.md lists them.
COMMANDS = (*_WITH_AN_ID, *_WITH_A_VALUE)
