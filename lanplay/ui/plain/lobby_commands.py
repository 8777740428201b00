"""What a typed line means in the lobby.

Each command has its word in `words.py`, a `case` in `in_lobby`, and a mention in `help.py`. A
game's dials need no `case`, since each is a command by its own name.
"""

from collections.abc import Iterator

from lanplay.decks.trait_names import as_in_the_deck
from lanplay.games import GAMES, every_dial
from lanplay.games.base import Dial
from lanplay.i18n.sentences import tr
from lanplay.session.commands import (
    KEPT_CARDS,
    AddFile,
    ChangeSettings,
    Connect,
    JoinTeam,
    Ready,
    Rename,
    ReplaceDeck,
    SameAsLastTime,
    SitAt,
    Start,
    TakeBack,
    Watch,
)
from lanplay.session.view import LobbyView
from lanplay.text import unaccented
from lanplay.ui.dropped import each_path
from lanplay.ui.plain.lines import at_the_table, settings_line
from lanplay.ui.plain.photos import PHOTO_COMMANDS, about_photos
from lanplay.ui.plain.replies import Reply, unknown_command
from lanplay.ui.plain.words import meant, typed, values
from lanplay.ui.wording import game as wording

# A longer number is out of every setting's range, and is passed on as text to be refused.
_MOST_DIGITS = 8


def in_lobby(word: str, rest: str, lobby: LobbyView) -> Iterator[Reply]:
    """`word` is the command in English, or empty for Enter alone. `rest` is as it was typed."""
    match word:
        case "":
            is_ready = any(person.you and person.done for person in lobby.people)
            yield Ready(not is_ready)
        case "ready":
            yield Ready()
        case "same":
            yield SameAsLastTime()
        case "start":
            yield Start()
        case "status":
            yield at_the_table(lobby, lobby.table)
            yield settings_line(lobby)

        # The settings.
        case "fix" if lobby.advice:
            yield ChangeSettings(lobby.advice.fix)
        case "colours":
            yield ChangeSettings({"colours": rest.lower()})
        case "game" | "variant" | "kinds" | "family":
            yield ChangeSettings({word: _value_of(word, rest)})
        case _ if word in every_dial():
            yield ChangeSettings({word: _value_of(word, rest)})
        case "only" | "ban":
            traits = as_in_the_deck(rest.split(","), lobby.deck)
            yield ChangeSettings({word: traits})

        # The cards.
        case "add":
            yield from _added_files(rest)
        case "take-back":
            yield TakeBack()
        case _ if word in PHOTO_COMMANDS:
            yield from about_photos(word, rest, lobby.own_photos)
        case "deck":
            yield from _deck(rest)

        # Who the player is, and where.
        case "team":
            yield JoinTeam(rest)
        case "name":
            yield Rename(rest)
        case "watch":
            yield Watch()
        case "play":
            yield Watch(only_watches=False)
        case "connect":
            yield Connect(rest)
        case "new":
            yield SitAt()

        case _:
            yield unknown_command()


def _value_of(setting: str, text: str) -> int | str:
    """A choice goes by its English name, or by the one that the lobby shows."""
    if text.isdecimal() and len(text) <= _MOST_DIGITS:
        return int(text)
    dial = every_dial().get(setting)
    if dial:
        return _choice_on(dial, text)
    if setting == "variant":
        return meant(text, _variant_names())
    return meant(text, values())


def _choice_on(dial: Dial, text: str) -> int | str:
    for value in dial.words:
        shown = wording.dial_value(dial, value)
        if unaccented(shown) == unaccented(text):
            return value
    # It may be the English name.
    return meant(text, {})


def _variant_names() -> dict[str, str]:
    """Each variant of each game, with the name that the lobby shows."""
    names = {}
    for game in GAMES.values():
        for variant in game.variants:
            names[variant] = wording.variant_name(game, variant)
    return names


def _added_files(source: str) -> Iterator[Reply]:
    if not source:
        yield tr(
            "Type {add} and a path, or: {add} {mine}.", add=typed("add"), mine=values()["mine"]
        )
    elif meant(source, values()) == "mine":
        yield AddFile(KEPT_CARDS)
    else:
        yield from map(AddFile, each_path(source))


def _deck(source: str) -> Iterator[Reply]:
    """With no source, the table goes back to the built-in deck. Further files are mixed in."""
    if source:
        first, *others = each_path(source)
        yield ReplaceDeck(first)
        yield from map(AddFile, others)
    else:
        yield ChangeSettings({"deck": ""})
