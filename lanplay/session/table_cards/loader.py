"""From what a player types or names to cards."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from lanplay.decks.cards import Card, Deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.commands import (
    KEPT_CARDS,
    AddCards,
    AddFile,
    Command,
    ReadAgain,
    ReplaceDeck,
    TypeCard,
    UseDeck,
)
from lanplay.session.table_cards.read_files import ReadFiles
from lanplay.storage.typed_cards import TypedCard, TypedCards

if TYPE_CHECKING:
    from lanplay.decks.readers.files import Reading


class CardLoader:
    """Gives, for a command that names cards, the command that carries them.

    It reads files off the trio thread, one at a time. Its methods raise LanplayError.
    """

    def __init__(
        self,
        folder: Path,
        notify: Callable[[str], None],
        on_progress: Callable[[], None],
        added_at_launch: Iterable[Card] = (),
    ) -> None:
        self.files = ReadFiles(added_at_launch)
        # While photos are being read: how many are done, and of how many.
        self.progress: tuple[int, int] | None = None
        self._typed_cards = TypedCards(folder, notify)
        # How many of them this laptop has kept.
        self.kept = len(self._typed_cards.read())
        self._folder = folder
        self._notify = notify
        self._on_progress = on_progress
        self._reading = trio.StrictFIFOLock()

    def typed(self, command: TypeCard) -> AddCards:
        card = _as_card(TypedCard(command.text, command.definition, command.colour))
        return AddCards((card,), is_typed=True, seat=command.seat)

    def kept_cards(self) -> Iterator[Card]:
        """The typed cards that this laptop has kept, less any that an edit has made invalid."""
        for typed in self._typed_cards.read():
            with contextlib.suppress(LanplayError):
                yield _as_card(typed)

    def save_typed(self, card: Card, is_for_the_next_game: bool) -> None:
        """Stores a typed card that our seat has taken, and says how that went."""
        self.files.note_typed([card])
        definition = None
        if card.kind == "trait":
            definition = card.detail
        try:
            self._typed_cards.add(TypedCard(card.text, definition, card.colour))
            self.kept = len(self._typed_cards.read())
        except LanplayError as error:
            self._notify(
                tr("Your card is in, but isn't kept for another evening. {why}", why=str(error))
            )
            return
        if is_for_the_next_game:
            self._notify(tr("Your card goes into the next game, and is kept for another evening."))
        else:
            self._notify(tr("Your card is in, and is kept for another evening too."))

    async def load(
        self, command: AddFile | ReplaceDeck | ReadAgain, obey: Callable[[Command], None]
    ) -> AddFile | ReplaceDeck:
        """Hands the cards to `obey`. Gives the command that would load the same ones afresh."""
        # Held to the end, since reading a file again builds on how the last reading went.
        async with self._reading:
            file_id = None
            if isinstance(command, ReadAgain):
                file_id = command.file
                command = self.files.command_for(command)
            if isinstance(command, AddFile) and means_kept_cards(command.source):
                cards = kept_cards(self._folder, self._notify)
                obey(AddCards(cards, seat=command.seat))
                self.files.note_typed(cards)
                return command
            reading = await self._read(command)
            if isinstance(command, ReplaceDeck):
                obey(UseDeck(reading.deck))
            else:
                old_cards = None
                if file_id is not None:
                    old_cards = self.files.cards_only_from(file_id)
                obey(AddCards(reading.deck.cards, replaces=old_cards, seat=command.seat))
            self.files.note(command, reading, file_id)
            return command

    async def read_unseen(self, command: AddFile) -> Deck:
        """For a file that the player has seen read before, so with no preview and no notes."""
        if means_kept_cards(command.source):
            return Deck(KEPT_CARDS, tuple(self.kept_cards()))
        async with self._reading:
            reading = await self._read(command)
        return reading.deck

    async def _read(self, command: AddFile | ReplaceDeck) -> "Reading":
        from lanplay.decks.readers.files import read_deck

        def report(done: int, total: int) -> None:
            trio.from_thread.run_sync(self._show_progress, (done, total))

        try:
            return await trio.to_thread.run_sync(
                read_deck, command.source, report, command.choices, abandon_on_cancel=True
            )
        finally:
            self._show_progress(None)

    def _show_progress(self, progress: tuple[int, int] | None) -> None:
        self.progress = progress
        self._on_progress()


def means_kept_cards(source: str) -> bool:
    return source.strip().lower() == KEPT_CARDS


def kept_cards(folder: Path, notify: Callable[[str], None]) -> tuple[Card, ...]:
    notices: list[str] = []
    kept = TypedCards(folder, notices.append).read()
    if not kept:
        if notices:
            raise LanplayError(" ".join(notices))
        raise LanplayError(
            tr("No cards have been typed on this laptop yet. Type one in the lobby.")
        )
    for notice in notices:
        notify(notice)
    return tuple(map(_as_card, kept))


def _as_card(typed: TypedCard) -> Card:
    from lanplay.decks.readers.typed import typed_card

    return typed_card(typed.text, typed.definition, typed.colour)
