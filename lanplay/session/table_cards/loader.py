"""From what a player types or names to cards, and on to the command that carries them."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import trio

from lanplay.decks.cards import Card
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.view import Command
from lanplay.storage.typed_cards import TypedCard, TypedCards

# In the place of a file: the cards that were typed on this laptop before.
KEPT = "mine"


class CardLoader:
    """Reads files off the trio thread, one at a time. Its methods raise LanplayError."""

    def __init__(
        self,
        folder: Path,
        obey: Callable[[Command], None],
        notify: Callable[[str], None],
        changed: Callable[[], None],
    ) -> None:
        # While photos are being read: how many are done, and of how many.
        self.progress: tuple[int, int] | None = None
        self.kept = 0
        self._folder, self._obey, self._notify, self._changed = folder, obey, notify, changed
        self._reading = trio.StrictFIFOLock()
        # A damaged file is named when someone wants to use it.
        with contextlib.suppress(LanplayError):
            self.kept = len(TypedCards(folder).read())

    def type(self, command: Command) -> None:
        typed, store = _as_typed(command.value), TypedCards(self._folder)
        card = _as_card(typed)
        self._obey(replace(command, value=(card,)))
        try:
            store.add(TypedCard(card.text, typed.definition and card.detail, card.colour))
            self.kept = len(store.read())
            self._notify(tr("Your card is in, and is kept for another evening too."))
        except LanplayError as error:
            self._notify(
                tr("Your card is in, but isn't kept for another evening. {why}", why=str(error))
            )

    async def read(self, command: Command) -> None:
        from lanplay.decks.readers.files import read_deck

        source = str(command.value)
        if command.do == "add-deck" and is_kept(source):
            return self._obey(replace(command, value=kept_cards(self._folder)))

        def report(done: int, total: int) -> None:
            trio.from_thread.run_sync(self._show_progress, (done, total))

        async with self._reading:
            try:
                reading = await trio.to_thread.run_sync(
                    read_deck, source, report, abandon_on_cancel=True
                )
            finally:
                self._show_progress(None)
            for note in reading.notes:
                self._notify(note)
            deck = reading.deck
            return self._obey(replace(command, value=deck if command.do == "deck" else deck.cards))

    def _show_progress(self, progress: tuple[int, int] | None) -> None:
        self.progress = progress
        self._changed()


def is_kept(source: str) -> bool:
    return source.strip().lower() == KEPT


def kept_cards(folder: Path) -> tuple[Card, ...]:
    if not (kept := TypedCards(folder).read()):
        raise LanplayError(
            tr("No cards have been typed on this laptop yet. Type one in the lobby.")
        )
    return tuple(map(_as_card, kept))


def _as_typed(value: object) -> TypedCard:
    match value:
        case str(text):
            return TypedCard(text)
        case {"trait": str(trait), "definition": str(definition), **rest}:
            colour = rest.get("colour", rest.get("color", ""))
            if isinstance(colour, str):
                return TypedCard(trait, definition, colour)
    # untranslated: only a script can get this wrong
    raise LanplayError('A card is a text, or an object with "trait", "definition" and "colour".')


def _as_card(typed: TypedCard) -> Card:
    from lanplay.decks.readers.typed import typed_card

    return typed_card(typed.text, typed.definition, typed.colour)
