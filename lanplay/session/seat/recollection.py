"""What earlier games add to an ending and to a lobby: the evening so far, and the table's best."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path

from lanplay.decks.editions import carried_forward
from lanplay.games.base import Settings
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.record.evening import evening_of
from lanplay.session.seat.attending import Attending
from lanplay.session.view import Ending, LobbyView, Person
from lanplay.storage.archive import Archive
from lanplay.storage.memory import Memory
from lanplay.text import likeness
from lanplay_protocol.match import Match


class Recollection:
    """A laptop's look back. With no arguments, it lasts only as long as the process."""

    def __init__(
        self,
        memory: Memory | None = None,
        archive: Archive | None = None,
        folder: Path | None = None,
    ) -> None:
        # The data folder, for what a seat stores by itself.
        self.folder = folder
        self._memory = memory or Memory()
        self._archive = archive
        self._attending: Attending | None = None
        if archive:
            self._attending = Attending(archive)

    @staticmethod
    def of_a_guest(seen: Mapping[bytes, int]) -> "Recollection":
        """They have seen what this laptop has, and nothing is stored for them."""
        memory = Memory()
        memory.seen = dict(seen)
        return Recollection(memory)

    @property
    def seen(self) -> Mapping[bytes, int]:
        """As of the last `save`: for each deck, a pool."""
        return carried_forward(self._memory.seen)

    @property
    def seen_added(self) -> Sequence[bytes]:
        """A hash of each added card of ours that has come up."""
        return self._memory.seen_added

    @property
    def barred(self) -> Set[bytes]:
        return self._memory.barred.keys()

    def keep_bars(self, keys: Set[bytes], notify: Callable[[str], None]) -> None:
        self._memory.bar_just(keys)
        try:
            self._memory.save()
        except OSError as error:
            notify(
                tr(
                    "Can't save who was turned away ({cause}). It holds until lanplay is closed.",
                    cause=cause(error),
                )
            )

    def attend(self, key: bytes, match: Match | None) -> None:
        """After every input, with the owner's game."""
        if self._attending:
            self._attending.follow(key, match)

    def look_back(self, ending: Ending) -> Ending:
        """Also notes a new best."""
        play = ending.play
        bests = self._memory.bests
        if self._archive and ending.transcript:
            ending = replace(ending, evening=evening_of(self._archive, Path(ending.transcript)))
        if ending.finished and play.standing.feat is not None:
            table = _table(play.settings, play.people)
            ending = replace(ending, best_before=bests.pop(table, None))
            bests[table] = max(ending.best_before or 0, play.standing.feat)
        return ending

    def with_best(self, lobby: LobbyView) -> LobbyView:
        return replace(lobby, best=self._memory.bests.get(_table(lobby.settings, lobby.people)))

    def save(
        self, seen: Mapping[bytes, int], seen_added: Sequence[bytes], notify: Callable[[str], None]
    ) -> None:
        self._memory.seen = dict(seen)
        self._memory.seen_added = list(seen_added)
        try:
            self._memory.save()
        except OSError as error:
            notify(
                tr(
                    "Can't save which cards you have seen ({cause}). They may come up again.",
                    cause=cause(error),
                )
            )


def _table(settings: Settings, people: Iterable[Person]) -> bytes:
    """The same people at the same variant. They go by name, since a laptop's key can change."""
    names = sorted(likeness(person.name) for person in people)
    table = json.dumps([settings["game"], settings["variant"], names])
    return hashlib.sha256(table.encode()).digest()
