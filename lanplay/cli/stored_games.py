"""From what was typed after `history` or `audit` to the files that it means."""

import os
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.record.evening import evening_of
from lanplay.storage.archive import Archive, game_id, is_demo
from lanplay.storage.game_times import GameTime
from lanplay.storage.home import data_folder
from lanplay.storage.paths import is_possible


def stored_games() -> list[Path]:
    """The last game first, so that a game's number is its place here, from 1."""
    return list(stored_times())


def stored_times() -> dict[Path, GameTime]:
    try:
        return Archive(data_folder()).times()
    except OSError as error:
        problem = tr(
            "Can't read the games in {folder}: {cause}. Check LANPLAY_HOME.",
            folder=str(data_folder()),
            cause=cause(error),
        )
        raise LanplayError(problem) from None


def find_game(games: list[Path], which: str) -> Path:
    for number, path in enumerate(games, start=1):
        if which in (str(number), game_id(path), path.name, str(path)):
            return path
    raise LanplayError(
        tr("There is no such game. `lanplay history` lists them, with their numbers.")
    )


def find_games(games: list[Path], which: str) -> list[Path]:
    """One game, a range of numbers or the last evening, in the order in which they were played."""
    if which == "evening":
        last = _last_real_game(games)
        evening = evening_of(Archive(data_folder()), last)
        if not evening:
            # It is damaged, as whoever reads it will then say.
            return [last]
        return [game.transcript for game in evening]
    ends = which.split("-")
    is_range = len(ends) == 2 and all(end.isdecimal() for end in ends)
    if is_range:
        places = [games.index(find_game(games, end)) for end in ends]
        newest, oldest = sorted(places)
        return list(reversed(games[newest : oldest + 1]))
    return [find_game(games, which)]


def _last_real_game(games: list[Path]) -> Path:
    real = [path for path in games if not is_demo(path)]
    if games and not real:
        raise LanplayError(
            tr("There are only demos here, which make no evening. Export one by its number.")
        )
    return find_game(real, "1")


def find_transcript(typed: str) -> Path:
    """A file of that name if there is one, and otherwise a game's number or id."""
    path = checked_path(typed)
    if os.path.lexists(path):
        return path
    try:
        return find_game(stored_games(), typed)
    except LanplayError:
        if typed.isdecimal():
            raise
    return path


def checked_path(typed: str) -> Path:
    if not typed or not is_possible(typed):
        raise LanplayError(tr("No file can have that name. Type it again, or drag the file here."))
    # Unlike `Path.expanduser`, this leaves the name of an unknown user as it is.
    return Path(os.path.expanduser(typed))
