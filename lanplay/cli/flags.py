"""From the flags of a game to what its first seat is launched with.

Flags imply one another: a deck or added traits imply their game, and so does a variant. What was
asked for outright always wins, or is refused if it can't be. A flag that then has no effect is no
error, and the player gets a note about it.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.decks.cards import Card, Deck
from lanplay.decks.trait_names import as_in_the_deck
from lanplay.errors import LanplayError
from lanplay.games import CHOICES, game_of, settle
from lanplay.games.base import Settings
from lanplay.i18n.sentences import tr
from lanplay.session.checks import (
    checked_name,
    checked_settings,
    settings_for_deck,
    unused,
    with_implied_game,
)
from lanplay.session.commands import AddFile, ReplaceDeck
from lanplay.session.config import LaunchConfig
from lanplay.session.lobby.settings import PLAYERS_ONLY
from lanplay.session.table_cards.loader import kept_cards, means_kept_cards
from lanplay.storage.home import data_folder
from lanplay.ui.wording.game import title
from lanplay_protocol.roster import MAX_SEATS

_SETTINGS = (
    "game",
    "variant",
    "cards",
    "target",
    "turns",
    "minutes",
    "colours",
    "only",
    "order",
    *CHOICES,
)


@dataclass(frozen=True)
class Flags:
    """What the flags ask for, and what the player should be told about them."""

    config: LaunchConfig
    notes: list[str]
    # The files that its cards are from.
    sources: list[AddFile | ReplaceDeck]


def read_flags(arguments: argparse.Namespace) -> Flags:
    """Also reads the decks that they name. Raises LanplayError."""
    given = {name: getattr(arguments, name) for name in _SETTINGS}
    requested = checked_settings({name: each for name, each in given.items() if each is not None})
    _check_players(arguments)

    notes: list[str] = []
    deck = None
    if arguments.deck is not None:
        deck = _read_deck(arguments.deck, notes)
        requested = _with_its_game(deck, requested)
    requested = _with_traits_as_in(deck, requested)
    added = _added_cards(arguments.add_deck or (), notes)
    requested = _with_the_game_for(added, requested)
    requested = with_implied_game(requested)
    notes += _about_idle_flags(arguments, requested)

    config = LaunchConfig(
        name=_name_if_given(arguments.name, "player"),
        team=_name_if_given(arguments.team, "team"),
        watching=arguments.watch,
        table=_name_if_given(arguments.table, "table") or None,
        players=arguments.players,
        requested=requested,
        deck=deck,
        added=added,
        once=arguments.json,
        guests=tuple(checked_name(name, "guest") for name in arguments.guest or ()),
    )
    sources: list[AddFile | ReplaceDeck] = list(map(AddFile, arguments.add_deck or ()))
    if arguments.deck is not None:
        sources.append(ReplaceDeck(arguments.deck))
    return Flags(config, notes, sources)


def _check_players(arguments: argparse.Namespace) -> None:
    players = arguments.players
    if players is not None and not 2 <= players <= MAX_SEATS:
        raise LanplayError(tr("--players takes a number from 2 to {most}.", most=MAX_SEATS))
    if players is None and arguments.command == "bot" and _brings_cards(arguments):
        raise LanplayError(
            tr("A bot can't see who would get your cards. Say how many will play, with --players.")
        )


def _name_if_given(given: str | None, what: Literal["player", "team", "table"]) -> str:
    """Empty if the flag was left out."""
    if given is None:
        return ""
    return checked_name(given, what)


def _brings_cards(arguments: argparse.Namespace) -> bool:
    has_own_deck = arguments.deck is not None and arguments.deck not in BUILTIN_DECKS
    return has_own_deck or bool(arguments.add_deck)


def _read_deck(source: str, notes: list[str]) -> Deck:
    from lanplay.cli.deck_progress import read_deck_with_bar

    reading = read_deck_with_bar(source)
    notes += reading.notes
    return reading.deck


def _with_its_game(deck: Deck, requested: Settings) -> Settings:
    implied = settings_for_deck(deck)
    if "game" in requested and requested["game"] != implied["game"]:
        raise LanplayError(
            tr(
                "That deck is for {game}, not {other}. `lanplay deck check` shows how it was read.",
                game=game_of(implied).title,
                other=game_of(requested).title,
            )
        )
    return {**implied, **requested}


def _with_the_game_for(added: tuple[Card, ...], requested: Settings) -> Settings:
    """Added cards that are all traits choose the game that takes them, unless one is named."""
    are_all_traits = bool(added) and all(card.kind == "trait" for card in added)
    if not are_all_traits:
        return requested
    implied = settings_for_deck(Deck("", added))
    return {"game": implied["game"], **requested}


def _with_traits_as_in(deck: Deck | None, requested: Settings) -> Settings:
    """A player may name a trait in their own language, and the table needs the deck's word."""
    named = {name: str(requested[name]) for name in ("only", "ban") if name in requested}
    in_deck = {name: as_in_the_deck(lines.splitlines(), deck) for name, lines in named.items()}
    return {**requested, **checked_settings(in_deck)}


def _added_cards(sources: Sequence[str], notes: list[str]) -> tuple[Card, ...]:
    cards: list[Card] = []
    for source in sources:
        if means_kept_cards(source):
            cards += kept_cards(data_folder(), notes.append)
        else:
            cards += _read_deck(source, notes).cards
    return tuple(cards)


def _about_idle_flags(arguments: argparse.Namespace, requested: Settings) -> Iterator[str]:
    game = title(game_of(requested), settle(requested))
    for name in unused(requested):
        if getattr(arguments, name):
            yield tr("--{name} has no effect in {game}.", name=name, game=game)
    if arguments.watch and arguments.command != "demo":
        for name in (*PLAYERS_ONLY, "add-deck"):
            if getattr(arguments, name.replace("-", "_")) is not None:
                yield tr("--{name} has no effect: a spectator has no say in the cards.", name=name)
