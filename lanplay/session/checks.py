"""Checks what a flag, a key or a script asks for, before it reaches the table.

A game's `settle` takes anything, and puts a default in the place of what it can't use, because
settings also come from peers. Our own player should be told instead. So each `checked_` function
gives the value in the form that the table uses, or raises LanplayError with what is allowed.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from lanplay.decks.cards import TRAIT_COLOURS, Deck
from lanplay.decks.vocabulary import meaning_of
from lanplay.errors import LanplayError
from lanplay.games import CHOICES, GAMES, every_dial, game_of, settle
from lanplay.games.base import Settings
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import tr
from lanplay.record.pool import suits
from lanplay.text import harmless, likeness
from lanplay_protocol.genesis import MAX_SETTING_CHARS
from lanplay_protocol.roster import MAX_NAME_CHARS


def checked_name(text: str, what: Literal["player", "guest", "team", "table"]) -> str:
    name = " ".join(harmless(text).split())
    if not likeness(name) or len(name) > MAX_NAME_CHARS:
        most = MAX_NAME_CHARS
        refusals = {
            "player": tr("A player's name takes 1 to {most} characters. Try another.", most=most),
            "guest": tr("A guest's name takes 1 to {most} characters. Try another.", most=most),
            "team": tr("A team's name takes 1 to {most} characters. Try another.", most=most),
            "table": tr("A table's name takes 1 to {most} characters. Try another.", most=most),
        }
        raise LanplayError(refusals[what])
    return name


def checked_caption(text: str) -> str:
    """It keeps to the limits of a typed card, but may be empty."""
    from lanplay.decks.readers.typed import typed_card

    if not likeness(text):
        return ""
    return typed_card(text).text


def checked_settings(given: Mapping[str, object]) -> Settings:
    """A variant implies its game."""
    requested = {name: _checked(name, value) for name, value in given.items()}
    games = [name for name, game in GAMES.items() if requested.get("variant") in game.variants]
    if not games:
        return requested
    game = str(requested.setdefault("game", games[0]))
    if game not in games:
        variants = ", ".join(GAMES[game].variants)
        raise LanplayError(
            tr(
                "That variant is not of {game}, which has: {variants}.",
                game=game,
                variants=variants,
            )
        )
    return requested


def settings_for_deck(deck: Deck) -> Settings:
    """A deck chooses its game. All of a player's own cards are in, whatever their colour."""
    game = next(name for name, game in GAMES.items() if suits(game, deck))
    if deck.holds_traits and deck.name != GAMES[game].deck:
        return {"game": game, "colours": ",".join(TRAIT_COLOURS)}
    return {"game": game}


def unused(requested: Settings) -> list[str]:
    """The settings that their game and variant don't have."""
    settings = settle(requested)
    offered = game_of(requested).choices
    return [name for name in requested if name not in settings and name not in offered]


def with_implied_game(requested: Settings) -> Settings:
    """Unless a game is named, chooses the one that uses most of the settings.

    So `--turns 2` means Orangino.
    """
    candidates = [requested]
    candidates += [{"game": name, **requested} for name in GAMES]
    return min(candidates, key=lambda candidate: len(unused(candidate)))


def non_defaults(settings: Settings) -> Settings:
    """Only what differs from the defaults, so that a target can follow the number of cards."""
    requested = dict(settings)
    for name in settings:
        fewer = {other: value for other, value in requested.items() if other != name}
        if settle(fewer) == settings:
            requested = fewer
    return requested


def _checked(name: str, value: object) -> int | str:
    if name in ("colours", "only", "ban"):
        return _checked_list(name, value)
    if name == "family" and isinstance(value, bool):
        return "on" if value else "off"
    every_setting = _allowed_values()
    if name not in every_setting:
        known = ", ".join([*every_setting, "colours", "only"])
        # untranslated: only a script can get this wrong
        raise LanplayError(f"There is no such setting. The settings are: {known}.")
    allowed = every_setting[name]
    if isinstance(allowed, range):
        return _checked_number(name, value, allowed)
    return _checked_word(name, value, allowed)


def _allowed_values() -> dict[str, Sequence[int | str]]:
    variants: list[str] = []
    for game in GAMES.values():
        variants += game.variants
    return {
        **{dial.name: dial.choices for dial in every_dial().values()},
        "game": list(GAMES),
        "variant": variants,
        "deck": [""],
        **CHOICES,
    }


def _checked_number(name: str, value: object, allowed: range) -> int:
    if type(value) is not int or value not in allowed:
        raise LanplayError(
            tr(
                "{name} takes a whole number from {least} to {most}.",
                name=name,
                least=allowed[0],
                most=allowed[-1],
            )
        )
    return value


def _checked_word(name: str, value: object, allowed: Sequence[int | str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        offered = ", ".join(map(repr, allowed))
        raise LanplayError(tr("{name} takes one of: {words}.", name=name, words=offered))
    return value


def _checked_list(name: str, value: object) -> str:
    """Takes a list, or a text in the form that it gives."""
    if name == "colours":
        separator = ","
        items = _checked_colours(_items_in(name, value, separator))
    else:
        separator = "\n"
        items = _items_in(name, value, separator)
    text = separator.join(dict.fromkeys(items))
    if len(text.encode()) > MAX_SETTING_CHARS:
        raise LanplayError(tr("That is too many single cards. Choose by colour, or make a deck."))
    return text


def _items_in(name: str, value: object, separator: str) -> list[str]:
    if isinstance(value, str):
        value = value.split(separator)
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        # untranslated: only a script can get this wrong
        raise LanplayError(f"{name} takes a list of names.")
    return [harmless(item).strip() for item in value if item.strip()]


def _checked_colours(words: Sequence[str]) -> list[str]:
    colours = [meaning_of(word) for word in words]
    if not colours or not set(colours) <= set(TRAIT_COLOURS):
        offered = ", ".join(map(colour_name, TRAIT_COLOURS))
        raise LanplayError(
            tr("{name} takes one or more of: {words}.", name="colours", words=offered)
        )
    return colours
