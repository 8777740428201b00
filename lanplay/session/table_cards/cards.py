"""All the cards that one seat knows of, from one game to the next.

An added card goes one way:

1. `add` takes it from the player, and `own_hash` names it in the seat's presence.
2. On another laptop, the lobby's proposal finds that hash `missing`, and the `GameJoiner` fetches
   it. Our `blob` serves it, and their `receive` takes it in.
3. On every laptop, `mix` appends it to the table's deck, and the genesis names that mixed deck.
4. From there on it is a card like any other, and a sealed draw may choose it.
5. If it came up, `after_game` takes it out of our own cards.
"""

from collections.abc import Iterable, Mapping, Set

from lanplay.decks.cards import Card, Deck
from lanplay.games.base import Settings
from lanplay.record.audit import dealer_at
from lanplay.record.pool import without_added
from lanplay.session.table_cards.additions import Additions, Mixture
from lanplay.session.table_cards.own_cards import OwnCards
from lanplay.session.table_cards.shelf import Shelf
from lanplay_protocol.genesis import as_pool, cards_in
from lanplay_protocol.position import Position

# Cards that the table has seen are left out only while that leaves this many to swap with.
SPARES = 5


class TableCards:
    """Owns the decks, our added cards, the others', and what has been seen."""

    def __init__(self, seen: Mapping[bytes, int] | None = None) -> None:
        """`seen` has a pool for each deck's hash, with the deck that was played last at the end."""
        self._shelf = Shelf()
        self._own = OwnCards()
        self._additions = Additions()
        self._seen = dict(seen or {})
        # For the last deck in a lobby that we don't ship: who brought it.
        self._bringers: dict[bytes, str] = {}

    @property
    def version(self) -> object:
        """Equal for as long as the same decks and added cards are held."""
        return self._shelf.hashes, self._additions.hashes

    # Decks and geneses, by hash.

    @property
    def holds(self) -> tuple[bytes, ...]:
        """For our presence. The built-in decks come first."""
        return self._shelf.hashes

    def built_in(self, name: str) -> bytes:
        return self._shelf.builtin[name]

    def is_built_in(self, digest: bytes) -> bool:
        return digest in self._shelf.builtin.values()

    def keep(self, blob: bytes) -> bytes:
        """Gives its hash."""
        return self._shelf.put(blob)

    def keep_deck(self, deck: Deck) -> bytes:
        """For one that has passed the checks already. Gives its hash."""
        return self._shelf.put_deck(deck)

    def receive(self, blob: bytes) -> None:
        """Whatever has been fetched: a player's added cards, a deck or a genesis."""
        if not self._additions.receive(blob):
            self.keep(blob)

    def blob(self, digest: bytes) -> bytes | None:
        return self._shelf.blob(digest) or self._additions.blob(digest)

    def deck(self, digest: bytes) -> Deck | str | None:
        """The deck, or why it was refused, or None if we don't hold it."""
        if self._shelf.blob(digest) is None and (blob := self._additions.blob(digest)):
            # Someone may have passed it off as their added cards, and so it arrived as those.
            self.keep(blob)
        return self._shelf.deck(digest)

    def bringer_of(self, deck: bytes) -> str | None:
        return self._bringers.get(deck)

    def note_bringer(self, deck: bytes, name: str) -> None:
        self._bringers = {deck: name}

    # Added cards.

    @property
    def own_count(self) -> int:
        """How many we have added, for any game."""
        return len(self._own.cards)

    def add(self, cards: Iterable[Card]) -> int:
        """Gives how many of them were new. Raises LanplayError if they are too many."""
        return self._own.add(cards)

    def take_back(self) -> None:
        self._own.take_back(self._own.cards)

    def own_hash(self, are_traits: bool) -> bytes | None:
        """Of our cards for that kind of game. None if we add none."""
        own = self._own.traits if are_traits else self._own.texts_and_pictures
        return own.digest if own else None

    def expect(self, additions: Set[bytes]) -> None:
        """The hashes that the table's players name now. Anyone else's cards are forgotten."""
        self._additions.expect(additions)
        for own in (self._own.traits, self._own.texts_and_pictures):
            if own is not None:
                self._additions.hold(own)

    def holds_addition(self, digest: bytes) -> bool:
        return self._additions.holds(digest)

    def mix(self, deck: Deck, additions: Mapping[bytes, bytes], settings: Settings) -> Mixture:
        return self._additions.mix(deck, additions, settings)

    # What has been seen.

    @property
    def seen(self) -> Mapping[bytes, int]:
        return self._seen

    def after_game(self, head: Position) -> bytes:
        """Notes which cards came up, and forgets the others' cards. Gives the deck's hash."""
        genesis = head.genesis
        played = dealer_at(head).deck
        plain = without_added(played, genesis.mix.shares)
        deck = self.keep_deck(plain)
        # Whoever enters the next lobby could otherwise name an old deck, and be sent it.
        self._shelf.forget_all_but(deck)
        self._additions.forget_all()

        drawn = genesis.pool ^ head.play.pool
        # An added card is sure to come up, so one that has had its turn mustn't be added again.
        self._own.take_back(played.cards[number] for number in cards_in(drawn))

        # It is put back at the end, where the decks that are remembered longest are.
        seen = self._seen.pop(deck, 0)
        if _has_gone_round(head, seen):
            seen &= ~genesis.pool
        self._seen[deck] = (seen | drawn) & as_pool(range(len(plain.cards)))
        return deck


def _has_gone_round(head: Position, seen: int) -> bool:
    """Whether too little of that game's pool was new to us for a game. It then starts over."""
    genesis = head.genesis
    dealer = dealer_at(head)
    starters = list(dealer.players.values())[: len(genesis.roster.seats)]
    unseen = (genesis.pool & ~seen).bit_count()
    advice = dealer.game.advise(dealer.settings, starters, max(unseen - SPARES, 0))
    return advice is not None and advice.blocks
