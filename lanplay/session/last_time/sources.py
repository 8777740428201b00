"""Where this laptop's own cards came from, so that they can be had again."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.session.commands import KEPT_CARDS, AddFile, ReplaceDeck
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.storage.last_table import Source


@dataclass
class Added:
    """What one seat has added, and hasn't taken back."""

    # By their paths.
    files: dict[str, Source] = field(default_factory=dict)
    # The tags of its typed cards, in hex.
    typed: set[str] = field(default_factory=set)


class Sources:
    """The sources of the cards that are on the table, or are still being read again."""

    def __init__(self) -> None:
        # The owner's own deck, whether or not the table still plays with it.
        self.deck: Source | None = None
        self._added: defaultdict[bytes, Added] = defaultdict(Added)

    def of(self, seat: LocalSeat) -> Added:
        return self._added[seat.key]

    def typed_by(self, seats: Iterable[LocalSeat]) -> set[str]:
        tags: set[str] = set()
        for seat in seats:
            tags |= self.of(seat).typed
        return tags

    def forget(self, seat: LocalSeat) -> None:
        self._added.pop(seat.key, None)

    def note_file(self, command: AddFile | ReplaceDeck, seat: LocalSeat) -> None:
        """For a command that has been done."""
        source = _source_of(command)
        if isinstance(command, AddFile):
            self.of(seat).files[source.path] = source
        elif source.path not in BUILTIN_DECKS:
            self.deck = source


def _source_of(command: AddFile | ReplaceDeck) -> Source:
    """Its path holds in any working directory."""
    from lanplay.decks.readers.paths import typed_path

    word = command.source.strip().lower()
    adds_kept_cards = word == KEPT_CARDS and isinstance(command, AddFile)
    if word in BUILTIN_DECKS or adds_kept_cards:
        return Source(word)
    return Source(str(typed_path(command.source).absolute()), command.choices.as_json())
