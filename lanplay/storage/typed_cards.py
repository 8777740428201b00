"""The cards that this laptop's players have typed, kept for another evening."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import in_figures, tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.small_file import Entries, Layout, SmallFile, sound_rows

MAX_KEPT = 1000


@dataclass(frozen=True)
class TypedCard:
    """As it was typed. Whoever plays it checks it again, since the file can be edited."""

    text: str
    # Only a trait has these.
    definition: str | None = None
    colour: str = ""


def _card(row: object) -> TypedCard | None:
    match row:
        case {"text": str(text), "definition": str() | None as definition, "colour": str(colour)}:
            return TypedCard(text, definition, colour)
    return None


def _sift(entries: Entries) -> Entries:
    return sound_rows(entries, "cards", _card)


_LAYOUT = Layout("cards.json", most_bytes=8 * 1024 * 1024, sift=_sift)


class TypedCards:
    """The file is read afresh each time, since `lanplay cards` may change it during a game.

    The methods that change it raise LanplayError.
    """

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self._file = SmallFile(folder, _LAYOUT, notify)

    def read(self) -> list[TypedCard]:
        return _cards_in(self._file.read())

    def add(self, card: TypedCard) -> None:
        def with_it(cards: list[TypedCard]) -> list[TypedCard]:
            if card in cards:
                return cards
            if len(cards) >= MAX_KEPT:
                most = in_figures(MAX_KEPT)
                raise LanplayError(
                    tr("{most} cards are kept already. See `lanplay cards`.", most=most)
                )
            return [*cards, card]

        self._change(with_it)

    def delete(self, unwanted: Collection[TypedCard]) -> None:
        self._change(lambda cards: [card for card in cards if card not in unwanted])

    def delete_all(self) -> int:
        """Those in a damaged file go too. Gives the number of those that could be read."""
        readable = _cards_in(self._file.peek())
        with self._saving():
            self._file.erase()
        return len(readable)

    def _change(self, change: Callable[[list[TypedCard]], list[TypedCard]]) -> None:
        def changed(entries: Entries) -> Entries:
            cards = change(_cards_in(entries))
            return entries | {"cards": list(map(asdict, cards))}

        with self._saving():
            self._file.update(changed)

    @contextlib.contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LanplayError(
                tr("Can't save {path}: {cause}.", path=str(self._file.path), cause=cause(error))
            ) from None


def _cards_in(entries: Entries) -> list[TypedCard]:
    return list(filter(None, map(_card, entries.get("cards", ()))))
