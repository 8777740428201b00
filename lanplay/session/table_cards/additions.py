"""What the players at a table add to its deck, and the mix of it all.

Each player's added cards travel as one small deck, which their presence names by its hash. Every
laptop fetches them all, and appends them to the table's deck in seat order. So all arrive at the
same mixed deck, which is the one that the game is played with.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import MAX_CARDS, MAX_PACKED_BYTES, pack_deck, unpack_deck
from lanplay.errors import LanplayError
from lanplay.games.base import Settings
from lanplay.record.pool import Mixed, is_wanted, mixed
from lanplay_protocol.genesis import blob_hash


@dataclass(frozen=True)
class PackedDeck:
    """Some cards, the bytes that they travel as, and the hash that names those."""

    cards: tuple[Card, ...]
    blob: bytes
    digest: bytes

    @staticmethod
    def of(deck: Deck) -> "PackedDeck":
        blob = pack_deck(deck)
        return PackedDeck(deck.cards, blob, blob_hash(blob))

    @property
    def fits(self) -> bool:
        return len(self.cards) <= MAX_CARDS and len(self.blob) <= MAX_PACKED_BYTES


@dataclass(frozen=True)
class Mixture:
    """The table's deck with everyone's cards in it."""

    mixed: Mixed
    packed: PackedDeck


class Additions:
    """Holds those that the table names now, and no others."""

    def __init__(self) -> None:
        self._expected: Set[bytes] = frozenset()
        self._held: dict[bytes, PackedDeck] = {}
        # The lobby asks after every frame, and mixing is slow. So the last answer is kept.
        self._mixture: Mixture | None = None
        self._ingredients: object = None

    @property
    def hashes(self) -> frozenset[bytes]:
        return frozenset(self._held)

    def expect(self, hashes: Set[bytes]) -> None:
        self._expected = hashes
        self._held = {digest: held for digest, held in self._held.items() if digest in hashes}

    def forget_all(self) -> None:
        self.expect(frozenset())
        self._mixture = None

    def hold(self, addition: PackedDeck) -> None:
        self._held[addition.digest] = addition

    def receive(self, blob: bytes) -> bool:
        """False if it is nobody's addition. One that is no valid deck counts as empty."""
        digest = blob_hash(blob)
        if digest not in self._expected:
            return False
        try:
            cards = unpack_deck(blob).cards
        except LanplayError:
            cards = ()
        self.hold(PackedDeck(cards, blob, digest))
        return True

    def holds(self, digest: bytes) -> bool:
        return digest in self._held

    def blob(self, digest: bytes) -> bytes | None:
        """Of one player's cards, or of the mixed deck."""
        if self._mixture and self._mixture.packed.digest == digest:
            return self._mixture.packed.blob
        return self._held[digest].blob if digest in self._held else None

    def mix(self, deck: Deck, hashes: Mapping[bytes, bytes], settings: Settings) -> Mixture:
        """`hashes` gives each player's addition, in seat order. We must hold them all."""
        ingredients = deck, tuple(hashes.items()), settings.get("kinds"), settings.get("family")
        if self._mixture is None or ingredients != self._ingredients:
            suiting = {key: self._suiting(digest, deck, settings) for key, digest in hashes.items()}
            result = mixed(deck, suiting)
            self._mixture = Mixture(result, PackedDeck.of(result.deck))
            self._ingredients = ingredients
        return self._mixture

    def _suiting(self, digest: bytes, deck: Deck, settings: Settings) -> list[Card]:
        cards = self._held[digest].cards
        of_this_game = (card for card in cards if (card.kind == "trait") == deck.holds_traits)
        return [card for card in of_this_game if is_wanted(card, settings)]
