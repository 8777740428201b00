"""When this laptop last took part in a game. That is the game's time, whenever its ending arrives.

A laptop that was killed, or whose lid was shut, may hear the rest of a game days later. Even a wave
that holds its own message then proves nothing, since it may have signed that before it went. But it
can only have signed after the wave before. So the game was still going on when the last but one of
our own waves arrived.

The time is noted in `attendance.json` now and then, so that it outlasts a crash.
"""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path

from lanplay.storage.game_times import GameTime
from lanplay.storage.small_file import Entries, Layout, SmallFile

_MOST_GAMES = 16
_BETWEEN_WRITES_S = 5 * 60


def _sift(entries: Entries) -> Entries:
    games = entries.pop("games", None)
    if isinstance(games, dict):
        entries["games"] = {game: row for game, row in games.items() if GameTime.read(row)}
    return entries


ATTENDANCE = Layout("attendance.json", sift=_sift)


class Attendance:
    """Follows one game at a time. If the disk refuses, a crash costs only the game's exact time."""

    def __init__(
        self, home: Path, next_order: Callable[[], float], notify: Callable[[str], None]
    ) -> None:
        """`next_order` gives one that is above every stored game's."""
        self._file = SmallFile(home, ATTENDANCE, notify)
        self._next_order = next_order
        self._game = b""
        self._time: GameTime | None = None
        self._lowest_order: float | None = None
        self._last_wave_s: float | None = None
        self._written_s: float | None = None

    def time_of(self, game: bytes) -> GameTime | None:
        if game == self._game and self._time:
            return self._time
        return GameTime.read(self._file.peek().get("games", {}).get(game.hex()))

    def sit_down(self, game: bytes, is_new: bool) -> None:
        """Starts to follow a game. Only a new one is known to be going on now."""
        self._game = game
        self._time = None
        self._lowest_order = None
        self._last_wave_s = None
        self._written_s = None
        if is_new:
            self._was_going_on(time.time())

    def count(self, own_waves: int) -> None:
        """Notes that this many waves have just arrived that we signed, or watched."""
        if own_waves == 0:
            return
        now_s = time.time()
        last_but_one_s = self._last_wave_s
        if own_waves > 1:
            last_but_one_s = now_s
        self._last_wave_s = now_s
        if last_but_one_s is not None:
            self._was_going_on(last_but_one_s)

    def _was_going_on(self, at_s: float) -> None:
        if self._lowest_order is None:
            self._lowest_order = self._next_order()
        self._time = GameTime.at(at_s, self._lowest_order)
        # So that it doesn't fall if the clock is set back during the game.
        self._lowest_order = self._time.order
        is_due = self._written_s is None or abs(at_s - self._written_s) >= _BETWEEN_WRITES_S
        if is_due:
            self._written_s = at_s
            self._write(self._time)

    def _write(self, game_time: GameTime) -> None:
        def with_this_game(entries: Entries) -> Entries:
            games = entries.get("games", {})
            games.pop(self._game.hex(), None)
            latest = [*games.items(), (self._game.hex(), game_time.entries())]
            return entries | {"games": dict(latest[-_MOST_GAMES:])}

        with contextlib.suppress(OSError):
            self._file.update(with_this_game)
