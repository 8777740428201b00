"""Which of a laptop's past games make up one evening."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.record.audit import audit_file
from lanplay.storage.archive import Archive

# A longer time between the ends of two games begins another evening.
LONGEST_BREAK_S = 4 * 60 * 60
# Fewer players in common is another group, such as a demo's bots.
_SAME_GROUP = 2
_MOST_GAMES = 50


@dataclass(frozen=True)
class PastGame:
    """What an evening's total needs to know of a game."""

    game: str
    variant: str
    players: tuple[str, ...]
    scores: Mapping[str, int]
    finished: bool
    # As in the game's `Standing`.
    won: bool | None = None
    feat: int | None = None
    transcript: Path = Path()

    @staticmethod
    def of(summary: Mapping[str, Any], transcript: Path = Path()) -> "PastGame":
        """From the summary of a sound transcript. Raises KeyError for any other."""
        return PastGame(
            GAMES[summary["game"]].name,
            summary["variant"],
            tuple(summary["players"]),
            summary["scores"],
            summary["finished"],
            summary["won"],
            summary["feat"],
            transcript,
        )


def evening_of(archive: Archive, last: Path) -> tuple[PastGame, ...]:
    """The games that led up to this one, then itself. Empty if it is damaged."""
    paths, evening, later_s = archive.games(), list[PastGame](), 0.0
    for path in paths[paths.index(last) :][:_MOST_GAMES] if last in paths else ():
        with contextlib.suppress(OSError, LanplayError, KeyError):
            ended_s = path.stat().st_mtime
            if evening and later_s - ended_s > LONGEST_BREAK_S:
                break
            game = _read(archive, path)
            if not evening or len(set(game.players) & set(evening[-1].players)) >= _SAME_GROUP:
                evening.append(game)
                later_s = ended_s
        if not evening:
            break
    return tuple(reversed(evening))


def _read(archive: Archive, path: Path) -> PastGame:
    summary = archive.summary(path)
    # An earlier version's summary doesn't say who won.
    return PastGame.of(
        summary if summary and "won" in summary else audit_file(path).summary(), path
    )
