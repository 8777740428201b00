"""Turns a stream of views into events, for the faces that append: JSON mode and plain mode.

A view is a whole snapshot, which suits a screen that is drawn afresh. A face that appends must say
each thing once, and in order. `Differ` finds the news in two ways:

- Notices, the entries of a game's log, and an ending are things that happened. `changes` gives
  those that it hasn't given before.
- The rest of a view is how things stand. The face splits that into topics, such as who is at the
  table, and asks `is_new` about each.

A log doesn't always just grow. A laptop that was cut off may have shown a wave that wasn't final,
and that the table then settled differently. The new result is given as a revision of the old.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lanplay.games.base import Entry, Result
from lanplay.session.view import Ending, LobbyView, Notice, PlayView, View


@dataclass(frozen=True)
class Logged:
    """An entry of a game's log that hasn't been told yet."""

    entry: Entry
    play: PlayView
    # False while catching up: the standing is that of now, and a later result is still to come.
    is_current: bool
    # A result that takes the place of one already told, whose wave was lost before it was final.
    revises: bool = False


@dataclass(frozen=True)
class Began:
    """Comes with every view of a game, ahead of its log, so that a face can introduce it."""

    play: PlayView


# A `LobbyView` or a `PlayView` is passed on whole, and the face tells which of its topics are new.
Change = Notice | Began | Logged | Ending | LobbyView | PlayView


class Differ:
    """Remembers what has been told, so that each thing is told once, and in order."""

    def __init__(self) -> None:
        self._last_serial = 0
        self._last_ending: Ending | None = None
        self._topics: dict[str, object] = {}
        # The game that was last seen, its log then, and the results that have been told of it.
        self._game_id = b""
        self._log: tuple[Entry, ...] = ()
        self._results: list[Result] = []

    def changes(self, view: View) -> Iterator[Change]:
        yield from self._new_notices(view.notices)

        if view.ending and view.ending is not self._last_ending:
            self._last_ending = view.ending
            yield from self._new_entries(view.ending.play)
            yield view.ending

        if view.play and not view.ending:
            yield Began(view.play)
            yield from self._new_entries(view.play)
            yield view.play
        elif view.lobby:
            yield view.lobby

    def is_new(self, topic: str, state: object) -> bool:
        """Whether a topic's state differs from when this was last asked."""
        before = self._topics.get(topic)
        self._topics[topic] = state
        return state != before

    def last(self, topic: str) -> object:
        """The state that `is_new` was last given, or None."""
        return self._topics.get(topic)

    def forget_topics(self, but: Sequence[str]) -> None:
        self._topics = {topic: state for topic, state in self._topics.items() if topic in but}

    def _new_notices(self, notices: Sequence[Notice]) -> Iterator[Notice]:
        for notice in notices:
            if notice.serial > self._last_serial:
                yield notice
        if notices:
            self._last_serial = notices[-1].serial
        else:
            self._last_serial = 0

    def _new_entries(self, play: PlayView) -> Iterator[Logged]:
        if play.id != self._game_id:
            self._game_id = play.id
            self._log = ()
            self._results = []
        if play.log is self._log:
            return
        unchanged = _shared_length(self._log, play.log)
        self._log = play.log

        news = play.log[unchanged:]
        last_result_at = _place_of_last_result(news)
        # Which of the game's results comes next, from 0.
        number = sum(isinstance(entry, Result) for entry in play.log[:unchanged])
        for place, entry in enumerate(news):
            is_current = place >= last_result_at
            if not isinstance(entry, Result):
                yield Logged(entry, play, is_current)
                continue
            if number >= len(self._results):
                self._results.append(entry)
                yield Logged(entry, play, is_current)
            elif entry != self._results[number]:
                self._results[number] = entry
                yield Logged(entry, play, is_current, revises=True)
            number += 1


def _shared_length(old: Sequence[Entry], new: Sequence[Entry]) -> int:
    """How many entries two logs have in common before they differ, or one ends."""
    length = 0
    for old_entry, new_entry in zip(old, new, strict=False):
        if old_entry != new_entry:
            break
        length += 1
    return length


def _place_of_last_result(entries: Sequence[Entry]) -> int:
    """0 if there is none."""
    places = [place for place, entry in enumerate(entries) if isinstance(entry, Result)]
    return max(places, default=0)
