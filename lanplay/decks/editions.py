"""What a laptop has seen of a built-in deck's earlier editions, told in terms of the newest."""

from collections.abc import Mapping

from lanplay.decks.builtin import BUILTIN_DECKS, editions_of
from lanplay.decks.cards import Deck
from lanplay.decks.wire import pack_deck
from lanplay_protocol.genesis import as_pool, blob_hash, cards_in


def carried_forward(seen: Mapping[bytes, int]) -> dict[bytes, int]:
    """`seen` has a pool for each deck's hash. An earlier edition's goes into the newest one's.

    It is moved and not copied, or its cards would count as seen again after the deck starts over.
    """
    carried = dict(seen)
    for name in BUILTIN_DECKS:
        *earlier, newest = editions_of(name)
        for edition in earlier:
            pool = carried.pop(_hash_of(edition), 0)
            if pool:
                digest = _hash_of(newest)
                carried[digest] = carried.get(digest, 0) | _same_cards(pool, edition, newest)
    return carried


def _hash_of(deck: Deck) -> bytes:
    return blob_hash(pack_deck(deck))


def _same_cards(pool: int, old: Deck, new: Deck) -> int:
    """A pool names cards by their places, which shift when a card is retired."""
    places = set(cards_in(pool))
    ids = {card.id for place, card in enumerate(old.cards) if place in places}
    return as_pool(place for place, card in enumerate(new.cards) if card.id in ids)
