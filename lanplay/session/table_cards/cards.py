"""All the cards that one seat knows of, from one game to the next.

A player's own cards show themselves in three steps. `add` and `use_deck` take them, and nobody else
knows. `offer` counts them for the seat's presence. `for_the_parcel` gives the few that one game
could draw, once the player is ready. This package's `__init__.py` follows a card the whole way.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lanplay.decks.cards import Card, Deck
from lanplay.games import GAMES, game_of
from lanplay.games.base import Game, Settings
from lanplay.record.audit import dealer_at
from lanplay.record.pool import is_for, is_wanted, look_of, takes_traits
from lanplay.record.private_cards import content_of
from lanplay.session.previews import OtherGame
from lanplay.session.table_cards.own_cards import ADDED_ID, OwnCards
from lanplay.session.table_cards.own_deck import OwnDeck
from lanplay.session.table_cards.parcels import Parcels
from lanplay.session.table_cards.photo_edits import PhotoEdits
from lanplay.session.table_cards.shelf import Shelf
from lanplay.session.view import OwnPhoto
from lanplay_protocol.crypto import digest
from lanplay_protocol.genesis import as_pool, cards_in
from lanplay_protocol.plan import Offer, Quota
from lanplay_protocol.position import Position

# Cards that the table has seen are left out only while that leaves this many to swap with.
SPARES = 5
_TAG_BYTES = 8


class _Turn(NamedTuple):
    """Sorts the unseen cards before the seen ones, and shuffles each of the two groups."""

    is_seen: bool
    chance: bytes


class TableCards:
    """Owns the built-in decks, our own cards, the others' parcels, and what has been seen."""

    def __init__(
        self,
        seen: Mapping[bytes, int] | None = None,
        seen_added: Iterable[bytes] = (),
        photo_edits: PhotoEdits | None = None,
    ) -> None:
        """`seen` has a pool for each deck's hash, with the deck that was played last at the end."""
        self.parcels = Parcels()
        self.photo_edits = photo_edits or PhotoEdits()
        self.own_deck: OwnDeck | None = None
        # The tags of the cards that have come up this evening, and haven't been added since.
        self.came_up: set[bytes] = set()
        # Some of ours are still being read, and no game should start without them.
        self.are_more_coming = False
        self._shelf = Shelf()
        self._own = OwnCards()
        self._deck_changes = 0
        self._photos: tuple[OwnPhoto, ...] = ()
        self._photos_from: object = None
        self._seen = dict(seen or {})
        # A short hash of each added card of ours that has come up, the latest at the end.
        self._seen_added = dict.fromkeys(seen_added)

    @property
    def version(self) -> object:
        """Equal for as long as the same decks and own cards are held."""
        return self._shelf.hashes, self.serial

    # Editions of the built-in decks, and geneses, by hash.

    @property
    def holds(self) -> tuple[bytes, ...]:
        """For our presence. The built-in decks come first."""
        return self._shelf.hashes

    def built_in(self, name: str) -> bytes:
        return self._shelf.builtin[name]

    def is_built_in(self, deck: bytes) -> bool:
        return deck in self._shelf.builtin.values()

    def keep(self, blob: bytes) -> bytes:
        """Gives its hash."""
        return self._shelf.put(blob)

    def receive(self, blob: bytes) -> None:
        """Whatever has been fetched: a parcel, a deck or a genesis."""
        is_a_parcel = self.parcels.receive(blob)
        if not is_a_parcel:
            self.keep(blob)

    def blob(self, wanted: bytes) -> bytes | None:
        """A deck or a genesis."""
        return self._shelf.blob(wanted)

    def deck(self, wanted: bytes) -> Deck | str | None:
        """The deck, or why it was refused, or None if we don't hold it."""
        return self._shelf.deck(wanted)

    # Our own cards.

    @property
    def serial(self) -> int:
        """Rises whenever they change."""
        return self._own.serial + self._deck_changes + self.photo_edits.serial

    @property
    def own_count(self) -> int:
        """How many we have added, for any game."""
        return len(self._own.cards)

    def other_game(self, game: Game) -> OtherGame | None:
        """The game that our added cards are for, if some don't suit this one."""
        if takes_traits(game):
            waiting = self.own_count - self._own.traits
        else:
            waiting = self._own.traits
        if not waiting:
            return None
        others = (name for name, each in GAMES.items() if takes_traits(each) != takes_traits(game))
        return OtherGame(next(others), waiting)

    def add(self, cards: Sequence[Card], in_place_of: Iterable[Card] = ()) -> int:
        """Gives how many of them were new. Raises LanplayError if they are too many."""
        added = self._own.add(cards, in_place_of)
        if self.came_up:
            self.came_up.difference_update(map(tag_of, cards))
        self.photo_edits.tell_of_those_left_out(self._own.cards)
        return added

    def photos(self, with_deck: bool) -> tuple[OwnPhoto, ...]:
        """The added ones, and then those of our own deck, also if they are left out."""
        if self._photos_from != (self.serial, with_deck):
            self._photos_from = self.serial, with_deck
            cards = list(self._own.cards)
            if with_deck and self.own_deck is not None:
                cards += self.own_deck.deck.cards
            self._photos = self.photo_edits.as_shown(cards)
        return self._photos

    def add_again(self, cards: Iterable[Card]) -> None:
        """After a restart, adds those that haven't come up. Raises LanplayError, as `add` does."""
        self.add([card for card in cards if tag_of(card) not in self.came_up])

    def leave_out(self, came_up: Iterable[bytes]) -> None:
        """After a restart, takes back the cards that came up before it, given their tags."""
        self.came_up.update(came_up)
        if self.came_up:
            self._own.take_back([card for card in self._own.cards if tag_of(card) in self.came_up])

    def take_back(self) -> None:
        self._own.take_back(self._own.cards)

    def use_deck(self, deck: Deck) -> bool:
        """False if it is a built-in deck, and so not ours."""
        own = OwnDeck(deck, self.photo_edits)
        if self.is_built_in(own.digest):
            return False
        self.own_deck = own
        self.photo_edits.tell_of_those_left_out(deck.cards)
        self._deck_changes += 1
        return True

    def choose_from_own_deck(self, choices: Settings) -> None:
        if self.own_deck is not None:
            self.own_deck.choices = {**self.own_deck.choices, **choices}
            self._deck_changes += 1

    def offer(self, settings: Settings, edition: bytes, with_deck: bool) -> Offer:
        """Our cards in figures, for our presence.

        `edition` is the hash of the table's built-in deck, and `with_deck` says that the table asks
        for our own.
        """
        added = self._added(settings, edition)
        has_photos = any(card.photo for card in added)
        offer = Offer(self.serial, len(added), has_photos=has_photos)
        own = self.own_deck
        if own is None or not with_deck:
            return offer
        pool = own.pool(settings)
        if pool is None:
            return offer
        seen = pool & self._seen.get(own.digest, 0)
        has_photos |= own.deck.holds_photos
        return replace(offer, deck=pool.bit_count(), seen=seen.bit_count(), has_photos=has_photos)

    def for_the_parcel(
        self, settings: Settings, edition: bytes, quota: Quota, first_number: int, seed: bytes
    ) -> list[Card]:
        """The cards of our parcel, chosen by the secret `seed`, and the unseen first.

        The ids of the added ones count from `first_number`, so that they differ from the others'.
        """
        added = self._unseen_first(self._added(settings, edition), seed)[: quota.added]
        with_ids = [_with_id(card, number) for number, card in enumerate(added, first_number)]
        return [*self._from_own_deck(settings, quota.deck, seed), *with_ids]

    def _added(self, settings: Settings, edition: bytes) -> list[Card]:
        """Those that suit the game and its settings, and that the deck hasn't got already.

        Only an edition that we ship counts. A stranger could fill another with guesses at ours.
        """
        game = game_of(settings)
        edits = self.photo_edits
        offered = [edits.captioned(card) for card in self._own.cards if not edits.is_left_out(card)]
        suiting = [card for card in offered if is_for(game, card) and is_wanted(card, settings)]
        if not suiting or not self.is_built_in(edition):
            return suiting
        built_in = self.deck(edition)
        if not isinstance(built_in, Deck):
            return suiting
        looks = set(map(look_of, built_in.cards))
        return [card for card in suiting if look_of(card) not in looks]

    def _unseen_first(self, cards: Iterable[Card], seed: bytes) -> list[Card]:
        def turn(card: Card) -> _Turn:
            tag = tag_of(card)
            return _Turn(is_seen=tag in self._seen_added, chance=digest("turn", seed, tag))

        return sorted(cards, key=turn)

    def _from_own_deck(self, settings: Settings, count: int, seed: bytes) -> list[Card]:
        own = self.own_deck
        if own is None or not count:
            return []
        seen = set(cards_in(self._seen.get(own.digest, 0)))

        def turn(place: int) -> _Turn:
            return _Turn(is_seen=place in seen, chance=digest("turn", seed, place.to_bytes(4)))

        places = sorted(cards_in(own.pool(settings) or 0), key=turn)[:count]
        return [self.photo_edits.captioned(own.deck.cards[place]) for place in places]

    # What has been seen.

    @property
    def seen(self) -> Mapping[bytes, int]:
        return self._seen

    @property
    def seen_added(self) -> Sequence[bytes]:
        return list(self._seen_added)

    def after_game(self, head: Position) -> None:
        """Notes which cards came up, and forgets the parcels that we fetched."""
        genesis = head.genesis
        dealer = dealer_at(head)
        drawn = genesis.pool ^ head.play.pool
        came_up = [dealer.card_at(place) for place in cards_in(drawn)]
        self.parcels.forget_all()
        self._note_added(came_up)
        if dealer.deck is not None:
            in_the_deck = as_pool(range(len(dealer.deck.cards)))
            self._note_seen(head, genesis.deck, genesis.pool, drawn & in_the_deck)
        elif self.own_deck is not None:
            self._note_seen_of_ours(head, self.own_deck, came_up)

    def _note_seen_of_ours(self, head: Position, own: OwnDeck, came_up: Sequence[Card]) -> None:
        """Friends may have the same file, so the game needn't have been played with our copy."""
        drawn = own.pool_of(came_up)
        if drawn:
            pool = own.pool(head.genesis.settings) or 0
            self._note_seen(head, own.digest, pool, drawn)

    def _note_added(self, came_up: Sequence[Card]) -> None:
        """Draws are kept free for added cards, so one that has had its turn is taken back."""
        ours = set(map(look_of, self._own.cards))
        for card in came_up:
            if look_of(card) in ours:
                self._seen_added.pop(tag_of(card), None)
                self._seen_added[tag_of(card)] = None
        self._own.take_back(came_up)
        self.came_up.update(map(tag_of, came_up))

    def _note_seen(self, head: Position, deck: bytes, pool: int, drawn: int) -> None:
        # It is put back at the end, where the decks that are remembered longest are.
        seen = self._seen.pop(deck, 0)
        if _has_gone_round(head, pool & ~seen):
            seen &= ~pool
        self._seen[deck] = seen | drawn


def _has_gone_round(head: Position, unseen: int) -> bool:
    """Whether the unseen cards were too few for that game. All then count as unseen again."""
    dealer = dealer_at(head)
    starters = list(dealer.players.values())[: len(head.genesis.roster.seats)]
    playable = max(unseen.bit_count() - SPARES, 0)
    advice = dealer.game.advise(dealer.settings, starters, playable)
    return advice is not None and advice.blocks


def _with_id(card: Card, number: int) -> Card:
    """A built-in card keeps its id."""
    if not card.id.startswith(ADDED_ID):
        return card
    return replace(card, id=f"{ADDED_ID}{number}")


def tag_of(card: Card) -> bytes:
    """A short hash that finds the card on another evening, in any file, and under any caption."""
    bare = replace(card, id="", detail="")
    if card.photo:
        bare = replace(bare, text="")
    return digest("seen", content_of(bare))[:_TAG_BYTES]
