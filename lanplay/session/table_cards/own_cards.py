"""The cards that this player adds to the table's deck."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import MAX_CARDS, MAX_PACKED_BYTES, pack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import in_figures, tr
from lanplay.record.pool import look_of

_READ_ID = "own-"
ADDED_ID = "added-"
_MIB = 1024 * 1024


class OwnCards:
    """For either kind of game. They stay on this laptop until a game takes some of them."""

    def __init__(self) -> None:
        self.cards: tuple[Card, ...] = ()
        # How many of them are traits.
        self.traits = 0
        # Rises with every change.
        self.serial = 0
        self._numbers = count(1)

    def add(self, cards: Iterable[Card], in_place_of: Iterable[Card] = ()) -> int:
        """Gives how many of them were new. Raises LanplayError if they are too many."""
        kept = self._without(in_place_of)
        looks = set(map(look_of, kept))
        fresh = []
        for card in cards:
            if look_of(card) not in looks:
                looks.add(look_of(card))
                fresh.append(self._with_a_unique_id(card))
        if fresh:
            _check_the_size([*kept, *fresh])
        self._hold([*kept, *fresh])
        return len(fresh)

    def take_back(self, cards: Iterable[Card]) -> None:
        self._hold(self._without(cards))

    def _without(self, cards: Iterable[Card]) -> list[Card]:
        looks = set(map(look_of, cards))
        return [card for card in self.cards if look_of(card) not in looks]

    def _with_a_unique_id(self, card: Card) -> Card:
        """Renumbers a file's card, since each file counts from 1. A built-in card keeps its id."""
        if not card.id.startswith(_READ_ID):
            return card
        return replace(card, id=f"{ADDED_ID}{next(self._numbers)}")

    def _hold(self, cards: Sequence[Card]) -> None:
        if tuple(cards) != self.cards:
            self.cards = tuple(cards)
            self.traits = sum(card.kind == "trait" for card in cards)
            self.serial += 1


def _check_the_size(cards: Sequence[Card]) -> None:
    deck = Deck("added", tuple(cards))
    if len(cards) > MAX_CARDS or len(pack_deck(deck)) > MAX_PACKED_BYTES:
        raise LanplayError(
            tr(
                "You can add at most {cards} cards and {size} MiB, which is about 200 "
                "photos. Take yours back, and add fewer.",
                cards=in_figures(MAX_CARDS),
                size=MAX_PACKED_BYTES // _MIB,
            )
        )
