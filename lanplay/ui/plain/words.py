"""The words that plain mode takes: the English ones, and those of the player's language.

Code knows each command by its English word, with a hyphen for a space. A hint names a command only
through `typed`, so it can't name one that isn't taken.
"""

from collections.abc import Mapping
from functools import lru_cache

from lanplay.i18n.language import Language, spoken
from lanplay.i18n.sentences import tr, tr_as
from lanplay.text import unaccented
from lanplay.ui.key_codes import in_ordinary_forms

# Other words that are taken in every language, each with the command that it stands for.
SYNONYMS = {
    "?": "help",
    "q": "leave",
    "quit": "leave",
    "exit": "leave",
    "y": "yes",
    "n": "no",
    "colors": "colours",
    "take": "take-back",
    "carry": "carry-on",
    "fork": "carry-on",
}


def commands() -> Mapping[str, str]:
    """Each command, with its word in the player's language."""
    return _commands_in(spoken())


def typed(command: str) -> str:
    """A command's word in the player's language. A new game's dial has none, so stays English."""
    return commands().get(command, command)


def yes_and_no_keys() -> dict[str, str]:
    return {"yes": tr_as("key for yes", "y"), "no": tr_as("key for no", "n")}


def type_yes_or_no() -> str:
    return tr("Type {yes} or {no}.", **yes_and_no_keys())


def read(line: str) -> tuple[str, str]:
    """The command that a line begins with, or else its first word, and the rest as it was typed."""
    meanings = _meanings_in(spoken())
    most_words = max(phrase.count(" ") + 1 for phrase in meanings)
    # The longest first, since one command may begin with another.
    for length in range(most_words, 0, -1):
        parts = line.split(maxsplit=length)
        phrase = unaccented(" ".join(parts[:length]))
        if phrase in meanings:
            rest = "".join(parts[length:])
            return meanings[phrase], rest.strip()
    first, _, rest = line.partition(" ")
    return in_ordinary_forms(first).lower(), rest.strip()


@lru_cache(maxsize=1)
def _meanings_in(language: Language) -> Mapping[str, str]:
    """Maps each phrase that a player can type, without its accents, to its command."""
    meanings = {command.replace("-", " "): command for command in _commands_in(language)}
    meanings.update(SYNONYMS)
    for words in (_commands_in(language), yes_and_no_keys()):
        for command, word in words.items():
            meanings[unaccented(word)] = command
    return meanings


def meant(text: str, words: Mapping[str, str]) -> str:
    """The English name of a value that the player typed.

    `words` has the player's word for each English name. Text that is none of those is taken for
    English, and spelt as a flag would have it: "Panel first" gives "panel-first".
    """
    for english, word in words.items():
        if unaccented(word) == unaccented(text):
            return english
    return "-".join(text.lower().split())


def values() -> dict[str, str]:
    """What may follow a command, with its word in the player's language."""
    return {
        # Translators: "add mine": the cards that were typed on this laptop.
        "mine": tr_as("key: typed after a command", "mine"),
        # Translators: "save evening": all of tonight's games.
        "evening": tr_as("key: typed after a command", "evening"),
        # Translators: "kinds pictures".
        "pictures": tr_as("key: typed after a command", "pictures"),
        # Translators: "kinds texts".
        "texts": tr_as("key: typed after a command", "texts"),
        # Translators: "kinds all".
        "all": tr_as("key: typed after a command", "all"),
        # Translators: "family on".
        "on": tr_as("key: typed after a command", "on"),
        # Translators: "family off".
        "off": tr_as("key: typed after a command", "off"),
    }


@lru_cache(maxsize=1)
def _commands_in(language: Language) -> Mapping[str, str]:
    """`language` must be the one that is spoken. It is only the cache's key."""
    return {
        # Translators: each command must differ from the rest, and from any other English one.
        "help": tr_as("key: a typed command", "help"),
        "rules": tr_as("key: a typed command", "rules"),
        # Translators: who is here, or how the game stands.
        "status": tr_as("key: a typed command", "status"),
        "language": tr_as("key: a typed command", "language"),
        # Translators: leave the table.
        "leave": tr_as("key: a typed command", "leave"),
        # Translators: stop, and keep the game for later.
        "later": tr_as("key: a typed command", "later"),
        "yes": tr_as("key: a typed command", "yes"),
        "no": tr_as("key: a typed command", "no"),
        "ready": tr_as("key: a typed command", "ready"),
        # Translators: the same table as last time.
        "same": tr_as("key: a typed command", "same"),
        # Translators: start without those who aren't ready.
        "start": tr_as("key: a typed command", "start"),
        # Translators: take the lobby's advice.
        "fix": tr_as("key: a typed command", "fix"),
        # Translators: choose the game; must differ from "play".
        "game": tr_as("key: a typed command", "game"),
        "variant": tr_as("key: a typed command", "variant"),
        # Translators: how many cards to play; must differ from "card".
        "cards": tr_as("key: a typed command", "cards"),
        # Translators: the points to win.
        "target": tr_as("key: a typed command", "target"),
        # Translators: turns each.
        "turns": tr_as("key: a typed command", "turns"),
        "minutes": tr_as("key: a typed command", "minutes"),
        # Translators: the order of a reveal.
        "order": tr_as("key: a typed command", "order"),
        "colours": tr_as("key: a typed command", "colours"),
        # Translators: play only these traits.
        "only": tr_as("key: a typed command", "only"),
        # Translators: leave these traits out.
        "ban": tr_as("key: a typed command", "ban"),
        "deck": tr_as("key: a typed command", "deck"),
        # Translators: type a card of one's own.
        "card": tr_as("key: a typed command", "card"),
        # Translators: add a file of cards.
        "add": tr_as("key: a typed command", "add"),
        # Translators: change how a file was read.
        "change": tr_as("key: a typed command", "change"),
        # Translators: take one's added cards back.
        "take-back": tr_as("key: a typed command", "take back"),
        # Translators: list the photos that one has added.
        "photos": tr_as("key: a typed command", "photos"),
        # Translators: give one of them a caption.
        "caption": tr_as("key: a typed command", "caption"),
        # Translators: leave one of them out.
        "omit": tr_as("key: a typed command", "omit"),
        # Translators: put it back.
        "include": tr_as("key: a typed command", "include"),
        # Translators: pictures, texts or all.
        "kinds": tr_as("key: a typed command", "kinds"),
        # Translators: the setting for children.
        "family": tr_as("key: a typed command", "family"),
        "guest": tr_as("key: a typed command", "guest"),
        "bot": tr_as("key: a typed command", "bot"),
        "team": tr_as("key: a typed command", "team"),
        "name": tr_as("key: a typed command", "name"),
        # Translators: give a guest another name; must differ from "name".
        "rename": tr_as("key: a typed command", "rename"),
        # Translators: hear all of the last game's audit.
        "audit": tr_as("key: a typed command", "audit"),
        # Translators: be a spectator.
        "watch": tr_as("key: a typed command", "watch"),
        # Translators: stop watching, and take a seat.
        "play": tr_as("key: a typed command", "play"),
        "tables": tr_as("key: a typed command", "tables"),
        # Translators: join a table.
        "join": tr_as("key: a typed command", "join"),
        # Translators: start a new table.
        "new": tr_as("key: a typed command", "new"),
        "connect": tr_as("key: a typed command", "connect"),
        # Translators: hand lanplay to a laptop that doesn't have it.
        "share": tr_as("key: a typed command", "share"),
        # Translators: save a page about the game.
        "save": tr_as("key: a typed command", "save"),
        # Translators: hear one's own pick.
        "mine": tr_as("key: a typed command", "mine"),
        # Translators: swap the card.
        "swap": tr_as("key: a typed command", "swap"),
        # Translators: point at a player, for one's teammate.
        "point": tr_as("key: a typed command", "point"),
        "teammate": tr_as("key: a typed command", "teammate"),
        # Translators: let a latecomer in.
        "admit": tr_as("key: a typed command", "admit"),
        # Translators: keep a latecomer out.
        "decline": tr_as("key: a typed command", "decline"),
        # Translators: vote to skip a player.
        "skip": tr_as("key: a typed command", "skip"),
        # Translators: take that vote back.
        "unskip": tr_as("key: a typed command", "unskip"),
        # Translators: vote a player out.
        "remove": tr_as("key: a typed command", "remove"),
        # Translators: come back after being skipped.
        "back": tr_as("key: a typed command", "back"),
        # Translators: go on without the others.
        "carry-on": tr_as("key: a typed command", "carry on"),
        # Translators: end the game.
        "end": tr_as("key: a typed command", "end"),
        # Translators: take the keyboard again.
        "again": tr_as("key: a typed command", "again"),
    }
