"""What a launch gets back of the last table unasked, and what it is offered.

Within one evening a launch goes on where the last one stopped. On a new evening nothing comes back
unasked. A script plays one game in each process, and says anew what it wants for the next. So
unless it was stopped before its end, it gets back only the typed cards that have yet to come up.
"""

import contextlib
from collections.abc import Mapping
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
    """Either may be None."""

    unasked: KeptTable | None
    offered: KeptTable | None


def recall(
    latest: KeptTable | None, earlier: KeptTable | None, launch: LaunchConfig, now_s: float
) -> Recall:
    if latest is None:
        return Recall(None, earlier)
    offered = earlier if latest.is_bare else latest
    turns_to_watching = launch.watching and not latest.only_watches
    if turns_to_watching or not is_of_this_evening(latest, now_s):
        return Recall(None, offered)
    if launch.once and latest.was_left:
        return Recall(_only_waiting_cards(latest), offered)
    asks_to_play = launch.players is not None or bool(launch.guests)
    if latest.was_left or asks_to_play:
        latest = replace(latest, only_watches=False)
    return Recall(latest, earlier)


def is_of_this_evening(table: KeptTable, now_s: float) -> bool:
    # The difference is negative if the clock was set back.
    return abs(now_s - table.saved_s) <= LONGEST_BREAK_S


def as_offered(table: KeptTable, now_s: float) -> KeptTable:
    """It comes to the table where we sit now. On a new evening, every card can come up again."""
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
        settings = {name: each for name, each in settings.items() if name not in NAMING_SETTINGS}
        ticked = {}
    return replace(
        table,
        settings={name: each for name, each in settings.items() if name not in launch.requested},
        ticked={name: each for name, each in ticked.items() if name not in launch.requested},
        deck=None if is_another_game or deck is not None else table.deck,
    )


def _sound(stored: Mapping[str, int | str]) -> Settings:
    """The file may have been edited, or be from a lanplay with other settings."""
    settings: dict[str, int | str] = {}
    for name, value in stored.items():
        with contextlib.suppress(LanplayError):
            settings[name] = checked_settings({name: value})[name]
    return settings


def _only_waiting_cards(table: KeptTable) -> KeptTable:
    """The owner takes the guests' too, since the guests may not come."""
    waiting = [tag for each in table.sitters for tag in each.typed if tag not in each.came_up]
    return KeptTable((Sitter(table.sitters[0].name, typed=tuple(waiting)),))
