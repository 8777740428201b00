"""When each past game was played, and its place among the others.

A transcript holds nothing unsigned, and a copy doesn't keep a file's date. So each transcript has a
small file beside it, `NAME.when`. That is no part of the summary, which may be rebuilt at any time.

Earlier releases wrote no such file. Their games are dated by their names, which have the minute in
which they were first saved. The file's own date is more exact, and is used where it agrees.
"""

import bisect
import contextlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from lanplay.storage.small_file import Entries, Layout, SmallFile

SUFFIX = ".when"
MINUTE_IN_A_NAME = "%Y-%m-%d-%H%M"
_MINUTE_CHARS = len("2026-12-31-2359")
# Some disks round a file's date up by two seconds.
_SAME_MINUTE_S = 62
# A game that was saved as a window closed, and then went on, was saved again up to this much later.
_LONGEST_GAME_S = 2 * 60 * 60


@dataclass(frozen=True, order=True)
class GameTime:
    """When a game was played. A later game's compares as greater."""

    # Seconds since 1970, but above every earlier game's, even if the clock has been set back.
    order: float
    # By the clock and the time zone that the laptop then had.
    played: datetime

    @staticmethod
    def at(seconds: float, lowest_order: float = -math.inf) -> "GameTime":
        try:
            played = datetime.fromtimestamp(seconds, UTC).astimezone()
        except (OSError, OverflowError, ValueError):
            # Windows has no local time before 1970, and a file's date may be anything.
            played = datetime.fromtimestamp(0, UTC)
        return GameTime(max(seconds, lowest_order), played)

    @staticmethod
    def read(entries: object) -> "GameTime | None":
        match entries:
            case {"order": int(order) | float(order), "played": str(text)}:
                with contextlib.suppress(ValueError, OverflowError):
                    played = datetime.fromisoformat(text)
                    if played.tzinfo and math.isfinite(order):
                        return GameTime(order, played)
        return None

    def entries(self) -> Entries:
        return {"order": self.order, "played": self.played.isoformat(timespec="seconds")}


def stored_time(transcript: Path) -> GameTime | None:
    layout = Layout(transcript.with_suffix(SUFFIX).name)
    return GameTime.read(SmallFile(transcript.parent, layout, notify=lambda _: None).peek())


def store_time(home: Path, transcript: Path, time: GameTime, notify: Callable[[str], None]) -> None:
    """Raises OSError."""
    layout = Layout(str(transcript.with_suffix(SUFFIX).relative_to(home)))
    SmallFile(home, layout, notify).put(**time.entries())


def times_of(transcripts: Iterable[Path]) -> dict[Path, GameTime]:
    """The last game first. The transcripts are all of one folder's."""
    named_s = {path: _time_in_name_s(path) for path in transcripts}
    all_named_s = sorted(filter(None, named_s.values()))
    found = []
    for path, own_s in named_s.items():
        with contextlib.suppress(OSError):
            time = stored_time(path) or GameTime.at(_estimate_s(path, own_s, all_named_s))
            found.append((time, path))
    return {path: time for time, path in sorted(found, reverse=True)}


def day_played(transcript: Path) -> date:
    """Raises OSError."""
    time = stored_time(transcript)
    if time is None:
        # The games that followed it can change an estimate's hour, but not its day.
        time = GameTime.at(_estimate_s(transcript, _time_in_name_s(transcript), ()))
    return time.played.date()


def _time_in_name_s(transcript: Path) -> float | None:
    try:
        return datetime.strptime(transcript.name[:_MINUTE_CHARS], MINUTE_IN_A_NAME).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _estimate_s(transcript: Path, named_s: float | None, all_named_s: Sequence[float]) -> float:
    """The file's date if it agrees with the time in its name, or else that. Raises OSError."""
    saved_s = transcript.stat().st_mtime
    if named_s is None:
        return saved_s
    # If it was saved after the next game, the date is that of a copy.
    ended_by_s = min(named_s + _LONGEST_GAME_S, _next_game_s(named_s, all_named_s))
    latest_s = max(named_s + _SAME_MINUTE_S, ended_by_s)
    is_same_day = GameTime.at(saved_s).played.date() == GameTime.at(named_s).played.date()
    if is_same_day and named_s <= saved_s < latest_s:
        return saved_s
    return named_s


def _next_game_s(named_s: float, all_named_s: Sequence[float]) -> float:
    later = bisect.bisect_right(all_named_s, named_s)
    if later == len(all_named_s):
        return math.inf
    return all_named_s[later]
