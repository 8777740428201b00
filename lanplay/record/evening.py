"""Which of a laptop's past games make up one evening.

Nothing records where an evening begins. It is found afterwards, by walking back through the history
from its last game until there is a long break. Games of another group in between are passed over,
and a demo is in no evening.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.record.past import stored_summary_of, summary_after_an_audit
from lanplay.storage.archive import Archive, is_demo

# A longer time between the ends of two games begins another evening.
LONGEST_BREAK_S = 4 * 60 * 60
# Fewer players in common is another group.
_SAME_GROUP = 2
_MOST_GAMES = 50
# What reading a game raises if its file is missing, unreadable or altered.
_DAMAGE = (OSError, LanplayError, KeyError)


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
            game=GAMES[summary["game"]].name,
            variant=summary["variant"],
            players=tuple(summary["players"]),
            scores=summary["scores"],
            finished=summary["finished"],
            won=summary["won"],
            feat=summary["feat"],
            transcript=transcript,
        )


def evening_of(archive: Archive, last: Path) -> tuple[PastGame, ...]:
    """The games that led up to this one, then itself. Empty if it is damaged, or a demo."""
    times = {path: time.played for path, time in archive.times().items() if not is_demo(path)}
    if last not in times:
        return ()
    try:
        evening = [_read(archive, last)]
    except _DAMAGE:
        return ()
    paths = list(times)
    earlier = paths[paths.index(last) + 1 :]
    for path in earlier[: _MOST_GAMES - 1]:
        # It is negative if the clock was set back in between.
        pause = times[evening[-1].transcript] - times[path]
        if abs(pause.total_seconds()) > LONGEST_BREAK_S:
            break
        try:
            game = _read(archive, path)
        except _DAMAGE:
            continue
        if _is_same_group(game, evening[-1]):
            evening.append(game)
    return tuple(reversed(evening))


def _is_same_group(one: PastGame, other: PastGame) -> bool:
    in_common = set(one.players) & set(other.players)
    return len(in_common) >= _SAME_GROUP


def _read(archive: Archive, path: Path) -> PastGame:
    summary = stored_summary_of(archive, path) or summary_after_an_audit(archive, path)
    return PastGame.of(summary, path)
