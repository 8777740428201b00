"""What a launch gets back of the last table unasked, and what it is offered.

Within one evening a launch goes on where the last one stopped. On a new evening nothing comes back
unasked. A script plays one game in each process, and says anew what it wants for the next. So
unless it was stopped before its end, it gets back only the typed cards that have yet to come up.
"""

import contextlib
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

from lanplay.errors import LanplayError
from lanplay.games import game_of
from lanplay.games.base import Settings
from lanplay.record.evening import LONGEST_BREAK_S
from lanplay.session.checks import checked_settings
from lanplay.session.config import LaunchConfig
from lanplay.session.table_cards.own_deck import NAMING_SETTINGS
from lanplay.storage.last_table import KeptTable, Sitter, Source

# What still holds when a flag chooses another game.
_FOR_ANY_GAME = ("family",)


@dataclass(frozen=True)
class Recall:
    """The table that comes back by itself, and the one that the player may ask for."""

    unasked: KeptTable | None
    offered: KeptTable | None


def recall(
    latest: KeptTable | None, earlier: KeptTable | None, launch: LaunchConfig, now_s: float
) -> Recall:
    if latest is None:
        return Recall(unasked=None, offered=earlier)
    offered = earlier if latest.is_bare else latest
    turns_to_watching = launch.watching and not latest.only_watches
    if turns_to_watching or not is_of_this_evening(latest, now_s):
        return Recall(unasked=None, offered=offered)
    if launch.once and latest.was_left:
        return Recall(unasked=_only_waiting_cards(latest), offered=offered)
    asks_to_play = launch.players is not None or bool(launch.guests)
    if latest.was_left or asks_to_play:
        latest = replace(latest, only_watches=False)
    return Recall(unasked=latest, offered=earlier)


def is_of_this_evening(table: KeptTable, now_s: float) -> bool:
    # The difference is negative if the clock was set back.
    return abs(now_s - table.saved_s) <= LONGEST_BREAK_S


def as_offered(table: KeptTable, now_s: float) -> KeptTable:
    """The table without its name, since it comes to where we sit now.

    On a new evening, every card can come up again.
    """
    sitters = table.sitters
    if not is_of_this_evening(table, now_s):
        sitters = tuple(replace(sitter, came_up=()) for sitter in sitters)
    return replace(table, sitters=sitters, name="", only_watches=False)


def under_the_flags(table: KeptTable, launch: LaunchConfig, deck: Source | None) -> KeptTable:
    """Without whatever the command line has chosen otherwise. `deck` is that of `--deck`."""
    settings = _sound(table.settings)
    ticked = _sound(table.ticked)
    is_another_game = "game" in launch.requested and game_of(launch.requested) != game_of(settings)
    is_another_deck = deck is not None and (table.deck is None or deck.path != table.deck.path)
    if is_another_game:
        settings = {name: settings[name] for name in _FOR_ANY_GAME if name in settings}
    if is_another_game or is_another_deck:
        settings = _without(settings, NAMING_SETTINGS)
        ticked = {}
    if is_another_game or deck is not None:
        table = replace(table, deck=None)
    return replace(
        table,
        settings=_without(settings, launch.requested),
        ticked=_without(ticked, launch.requested),
    )


def _without(settings: Settings, names: Container[str]) -> Settings:
    return {name: value for name, value in settings.items() if name not in names}


def _sound(stored: Mapping[str, int | str]) -> Settings:
    """Only the valid settings. The file may have been edited, or be from another version."""
    settings: dict[str, int | str] = {}
    for name, value in stored.items():
        with contextlib.suppress(LanplayError):
            settings[name] = checked_settings({name: value})[name]
    return settings


def _only_waiting_cards(table: KeptTable) -> KeptTable:
    """A table of just the owner, with the typed cards that have yet to come up.

    The owner takes the guests' too, since the guests may not come.
    """
    waiting: list[str] = []
    for sitter in table.sitters:
        waiting += [tag for tag in sitter.typed if tag not in sitter.came_up]
    owner = Sitter(table.sitters[0].name, typed=tuple(waiting))
    return KeptTable(sitters=(owner,))
