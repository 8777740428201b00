"""The cards that this laptop's players have typed, kept for another evening."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import in_figures, tr
from lanplay.i18n.system_errors import cause
from lanplay.storage.files import write_whole
from lanplay.storage.paths import read_at_most

_FORMAT = 1
MAX_KEPT = 1000
_MAX_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class TypedCard:
    """As it was typed. Whoever plays it checks it again, since the file can be edited."""

    text: str
    # Only a trait has these.
    definition: str | None = None
    colour: str = ""


class TypedCards:
    """The file is read afresh each time, since `lanplay cards` may change it during a game.

    Its methods raise LanplayError.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "cards.json"

    def read(self) -> list[TypedCard]:
        try:
            match json.loads(read_at_most(self._path, _MAX_BYTES)):
                case {"format": int(version), "cards": list(rows)} if version == _FORMAT:
                    return [_card(row) for row in rows]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise LanplayError(
                tr("Can't read {path}: {cause}.", path=str(self._path), cause=cause(error))
            ) from None
        except (ValueError, RecursionError):
            pass
        raise LanplayError(
            tr("{path} is damaged, or from a newer lanplay. Move it away.", path=str(self._path))
        )

    def add(self, card: TypedCard) -> None:
        cards = self.read()
        if len(cards) >= MAX_KEPT:
            raise LanplayError(
                tr("{most} cards are kept already. See `lanplay cards`.", most=in_figures(MAX_KEPT))
            )
        if card not in cards:
            self.write([*cards, card])

    def write(self, cards: Sequence[TypedCard]) -> None:
        stored = {"format": _FORMAT, "cards": list(map(asdict, cards))}
        try:
            write_whole(self._path, json.dumps(stored, indent=1).encode())
        except OSError as error:
            raise LanplayError(
                tr("Can't save {path}: {cause}.", path=str(self._path), cause=cause(error))
            ) from None


def _card(row: object) -> TypedCard:
    match row:
        case {"text": str(text), "definition": str() | None as definition, "colour": str(colour)}:
            return TypedCard(text, definition, colour)
    raise ValueError(row)
