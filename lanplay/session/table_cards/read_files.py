"""The files whose cards were taken in this lobby, so that each can be shown and read again.

A file's cards go in at once, as the reader guessed them, since most guesses are right. When its
owner changes a guess, the new cards take the place of the old ones.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING

from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.decks.cards import Card
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.record.pool import look_of
from lanplay.session.checks import settings_for_deck
from lanplay.session.commands import AddFile, ReadAgain, ReplaceDeck
from lanplay.session.previews import Preview

if TYPE_CHECKING:
    from lanplay.decks.readers.files import Reading

FIRST_CARDS = 5
# Each keeps its file's cards in memory. Those of an older file stay in, but can't be changed.
_MOST_FILES = 32


@dataclass(frozen=True)
class _ReadFile:
    """A file, with the choices by which it was last read."""

    command: AddFile | ReplaceDeck
    cards: tuple[Card, ...]
    preview: Preview

    def is_added_by(self, seat: str | None) -> bool:
        return isinstance(self.command, AddFile) and self.command.seat == seat


class ReadFiles:
    """Knows which cards came from which file."""

    def __init__(self, added_at_launch: Iterable[Card] = ()) -> None:
        self._files: dict[int, _ReadFile] = {}
        self._ids = count(1)
        # Cards that came in some other way too. They stay when a file no longer gives them.
        self._also_added = set(map(look_of, added_at_launch))

    @property
    def previews(self) -> tuple[Preview, ...]:
        return tuple(file.preview for file in self._files.values())

    def command_for(self, again: ReadAgain) -> AddFile | ReplaceDeck:
        earlier = self._file(again.file).command
        return replace(earlier, choices=earlier.choices.then(again.choices))

    def cards_only_from(self, file_id: int) -> tuple[Card, ...]:
        file = self._file(file_id)
        looks = set(self._also_added)
        for other in self._files.values():
            if other is not file and other.is_added_by(file.command.seat):
                looks.update(map(look_of, other.cards))
        return tuple(card for card in file.cards if look_of(card) not in looks)

    def note(self, command: AddFile | ReplaceDeck, reading: "Reading", file_id: int | None) -> None:
        """For a file that the table has taken. It has an id if it was read before."""
        file_id = file_id or next(self._ids)
        if isinstance(command, ReplaceDeck):
            self._forget(other for other in self._decks() if other != file_id)
        if command.source.strip().lower() not in BUILTIN_DECKS:
            preview = _preview(file_id, command.source, reading)
            self._files[file_id] = _ReadFile(command, reading.deck.cards, preview)
            oldest = list(self._files)[:-_MOST_FILES]
            self._forget(oldest)

    def note_typed(self, cards: Iterable[Card]) -> None:
        self._also_added.update(map(look_of, cards))

    def forget_added(self, seat: str | None) -> None:
        """That player has taken their cards back."""
        self._also_added.clear()
        self._forget(file_id for file_id, file in self._files.items() if file.is_added_by(seat))

    def forget_all(self) -> None:
        """For when a game begins, which uses some of the cards up."""
        self._files.clear()

    def _file(self, file_id: int) -> _ReadFile:
        if file_id not in self._files:
            raise LanplayError(tr("That file's cards can't be changed any more. Add it again."))
        return self._files[file_id]

    def _decks(self) -> list[int]:
        return [
            file_id
            for file_id, file in self._files.items()
            if isinstance(file.command, ReplaceDeck)
        ]

    def _forget(self, file_ids: Iterable[int]) -> None:
        for file_id in list(file_ids):
            del self._files[file_id]


def _preview(file_id: int, source: str, reading: "Reading") -> Preview:
    deck = reading.deck
    written = [card for card in deck.cards if card.photo is None]
    return Preview(
        id=file_id,
        source=source,
        name=deck.name,
        game_id=str(settings_for_deck(deck)["game"]),
        count=len(deck.cards),
        photos=len(deck.cards) - len(written),
        cards=tuple(written[:FIRST_CARDS]),
        notes=reading.notes,
        choices=reading.choices,
    )
