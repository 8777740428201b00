"""The cards that this player adds to the table's deck."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import MAX_CARDS, MAX_PACKED_BYTES
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import in_figures, tr
from lanplay.record.pool import face_of
from lanplay.session.table_cards.additions import PackedDeck

_DECK_NAME = "added"


class OwnCards:
    """A player may add cards for either kind of game. Each kind travels as a deck of its own."""

    def __init__(self) -> None:
        self.cards: tuple[Card, ...] = ()
        self.traits: PackedDeck | None = None
        self.texts_and_pictures: PackedDeck | None = None
        self._numbers = count(1)

    def add(self, cards: Iterable[Card]) -> int:
        """Gives how many of them were new. Raises LanplayError if they are too many."""
        faces = set(map(face_of, self.cards))
        fresh = []
        for card in cards:
            if face_of(card) not in faces:
                faces.add(face_of(card))
                fresh.append(self._with_a_unique_id(card))
        self._hold([*self.cards, *fresh])
        return len(fresh)

    def take_back(self, cards: Iterable[Card]) -> None:
        faces = set(map(face_of, cards))
        self._hold([card for card in self.cards if face_of(card) not in faces])

    def _with_a_unique_id(self, card: Card) -> Card:
        """Each file numbers its cards from 1. A built-in picture keeps its id, which finds it."""
        if not card.id.startswith("own-"):
            return card
        return replace(card, id=f"added-{next(self._numbers)}")

    def _hold(self, cards: Sequence[Card]) -> None:
        """All of them or, if either deck would be too large, no change."""
        traits = _packed([card for card in cards if card.kind == "trait"])
        others = _packed([card for card in cards if card.kind != "trait"])
        self.cards = tuple(cards)
        self.traits = traits
        self.texts_and_pictures = others


def _packed(cards: Sequence[Card]) -> PackedDeck | None:
    if not cards:
        return None
    packed = PackedDeck.of(Deck(_DECK_NAME, tuple(cards)))
    if not packed.fits:
        raise LanplayError(
            tr(
                "You can add at most {cards} cards and {size} MiB, which is about 200 "
                "photos. Take yours back, and add fewer.",
                cards=in_figures(MAX_CARDS),
                size=MAX_PACKED_BYTES >> 20,
            )
        )
    return packed
