"""The cards that players add to the table's deck: our own, the others', and the mix of them all."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count

from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import MAX_CARDS, MAX_PACKED_BYTES, pack_deck, unpack_deck
from lanplay.errors import LanplayError
from lanplay.games.base import Settings
from lanplay.i18n.sentences import in_figures, tr
from lanplay.record.pool import Mixed, face_of, is_wanted, mixed
from lanplay_protocol.genesis import blob_hash

_NAME = "added"


class Additions:
    """Each player's cards travel as one deck, which their presence names by its hash."""

    def __init__(self) -> None:
        self.own: tuple[Card, ...] = ()
        # Ours for each kind of game, by whether it takes traits.
        self._own_hashes: dict[bool, bytes] = {}
        self._blobs: dict[bytes, bytes] = {}
        self._cards: dict[bytes, tuple[Card, ...]] = {}
        self._expected: Set[bytes] = frozenset()
        # The last mix: what went into it, the result, and its bytes and their hash.
        self._mix: tuple[object, Mixed, bytes, bytes] | None = None
        self._ids = count(1)

    def add(self, cards: Iterable[Card]) -> int:
        """Gives how many of them were new."""
        faces, fresh = set(map(face_of, self.own)), []
        for card in cards:
            if face_of(card) not in faces:
                faces.add(face_of(card))
                # A built-in picture is found by its id, and every other id only has to be unique.
                is_own = card.id.startswith("own-")
                fresh.append(replace(card, id=f"added-{next(self._ids)}") if is_own else card)
        self._set_own((*self.own, *fresh))
        return len(fresh)

    def take_back(self, cards: Iterable[Card]) -> None:
        faces = set(map(face_of, cards))
        self._set_own([card for card in self.own if face_of(card) not in faces])

    def own_hash(self, are_traits: bool) -> bytes | None:
        return self._own_hashes.get(are_traits)

    def expect(self, hashes: Set[bytes]) -> None:
        """Those that the table names now. All others but our own are forgotten."""
        self._expected = hashes
        for digest in self._blobs.keys() - hashes - set(self._own_hashes.values()):
            del self._blobs[digest], self._cards[digest]

    def forget_the_others(self) -> None:
        self.expect(frozenset())
        self._mix = None

    def receive(self, blob: bytes) -> bool:
        """False if it is nobody's addition. One that is no valid deck counts as empty."""
        digest = blob_hash(blob)
        if digest in self._expected:
            try:
                self._hold(blob, unpack_deck(blob).cards)
            except LanplayError:
                self._hold(blob, ())
        return digest in self._expected

    def blob(self, digest: bytes) -> bytes | None:
        if self._mix and self._mix[3] == digest:
            return self._mix[2]
        return self._blobs.get(digest)

    def holds(self, digest: bytes) -> bool:
        return digest in self._cards

    def mix(
        self, deck: Deck, hashes: Mapping[bytes, bytes], settings: Settings
    ) -> tuple[Mixed, bytes | None]:
        """With each player's addition. Gives its hash too, or None if it is too large to play."""
        inputs = deck, tuple(hashes.items()), settings.get("kinds"), settings.get("family")
        if self._mix is None or self._mix[0] != inputs:
            suiting = {
                key: [
                    card
                    for card in self._cards[digest]
                    if (card.kind == "trait") == deck.holds_traits and is_wanted(card, settings)
                ]
                for key, digest in hashes.items()
            }
            result = mixed(deck, suiting)
            packed = pack_deck(result.deck)
            self._mix = inputs, result, packed, blob_hash(packed)
        _, result, packed, digest = self._mix
        return result, digest if _fits(result.deck, packed) else None

    def _set_own(self, cards: Sequence[Card]) -> None:
        decks = {
            are_traits: Deck(_NAME, of_a_kind)
            for are_traits in (False, True)
            if (of_a_kind := tuple(c for c in cards if (c.kind == "trait") == are_traits))
        }
        blobs = {are_traits: pack_deck(deck) for are_traits, deck in decks.items()}
        if not all(_fits(decks[kind], blob) for kind, blob in blobs.items()):
            raise LanplayError(
                tr(
                    "You can add at most {cards} cards and {size} MiB, which is about 200 "
                    "photos. Take yours back, and add fewer.",
                    cards=in_figures(MAX_CARDS),
                    size=MAX_PACKED_BYTES >> 20,
                )
            )
        self.own = tuple(cards)
        self._own_hashes = {kind: self._hold(blobs[kind], decks[kind].cards) for kind in decks}

    def _hold(self, blob: bytes, cards: tuple[Card, ...]) -> bytes:
        digest = blob_hash(blob)
        self._blobs[digest], self._cards[digest] = blob, cards
        return digest


def _fits(deck: Deck, packed: bytes) -> bool:
    return len(deck.cards) <= MAX_CARDS and len(packed) <= MAX_PACKED_BYTES
