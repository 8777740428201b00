"""From a plan that all are ready for to its genesis: the players' own cards change hands.

Being ready is the consent. A parcel is served only while every player, its owner included, names
the same plan, and only to that plan's players. So no stranger can get it by naming its hash, or by
walking into the lobby. Others get the cards only from the game, once its table has let them in.

Once we hold every parcel, we put their cards in order, drop any that is there twice, and have the
genesis. Every laptop does the same with the same bytes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from lanplay.decks.cards import Card
from lanplay.decks.wire import MAX_CARDS
from lanplay.errors import LanplayError
from lanplay.games.base import Advice, LobbySays
from lanplay.record.pool import cards_of, is_for, is_wanted, look_of
from lanplay.record.private_cards import card_in, content_of
from lanplay.session.lobby.proposal import Advises, Plan, Proposal
from lanplay.session.lobby.routes import Routes
from lanplay.session.table_cards.cards import TableCards
from lanplay_protocol.codec import HASH_BYTES
from lanplay_protocol.crypto import Entropy
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.genesis import Genesis, PrivateList, as_pool, blob_hash
from lanplay_protocol.mix import Mix, Share
from lanplay_protocol.presence import Presence
from lanplay_protocol.private import (
    MAX_PARCEL_BYTES,
    SALT_BYTES,
    PrivateCard,
    pack_parcel,
    read_parcel,
)


@dataclass(frozen=True)
class Awaited:
    """A player's parcel that hasn't arrived, and the neighbours whom `GameJoiner` asks for it."""

    digest: bytes
    sources: Sequence[bytes]


@dataclass(frozen=True)
class Gathered:
    """What the parcels of one plan have come to: a game, or advice on why there is none."""

    genesis: Genesis | None = None
    # The game's parcel: every player's private cards together.
    parcel: bytes = b""
    advice: Advice | None = None

    @property
    def genesis_id(self) -> bytes | None:
        if self.genesis is None:
            return None
        return self.genesis.id


class Exchange:
    """The lobby calls `review` after every input."""

    def __init__(self, key: bytes, cards: TableCards, entropy: Entropy) -> None:
        # The hash of our parcel for the plan that we are ready for.
        self.own_hash: bytes | None = None
        self.awaited: Awaited | None = None
        self.gathered = Gathered()
        self._key = key
        self._cards = cards
        self._entropy = entropy
        # The same for every plan, so that changing the plan draws out no more of our cards.
        self._seed = entropy(HASH_BYTES)
        self._own = b""
        self._own_for: object = None
        # While every player consents: the plan, and the hash of each one's parcel.
        self._agreed: Plan | None = None
        self._hashes: dict[bytes, bytes] = {}
        self._gathered_from: object = None

    def review(
        self, proposal: Proposal, members: Mapping[bytes, Presence], plan: Plan | None
    ) -> None:
        """`plan` is the proposal's if we are ready for it, and otherwise None."""
        self._pack_our_own(proposal, plan)
        self._agreed = None
        self._hashes = {}
        self.awaited = None
        if plan is None:
            self._cards.parcels.expect(None, ())
            self._conclude(None, Gathered())
            return

        if self._all_consent(plan, members):
            self._agreed = plan
            self._hashes = self._parcel_hashes(plan, members)
        self._cards.parcels.expect(plan.id, self._hashes.values())
        if not plan.quotas:
            self._conclude(None, Gathered(plan.draft))
        elif self._agreed is None:
            self._conclude(None, Gathered())
        else:
            self._gather(proposal, plan, members)

    def blob_for(self, key: bytes, wanted: bytes) -> bytes | None:
        """A parcel, if that seat may have it."""
        is_a_player = self._agreed is not None and key in self._agreed.draft.roster.keys
        if not is_a_player or wanted not in self._hashes.values():
            return None
        return self._parcel(wanted)

    def _pack_our_own(self, proposal: Proposal, plan: Plan | None) -> None:
        if plan is None or self._key not in plan.quotas:
            self._own = b""
            self._own_for = None
            self.own_hash = None
            return
        sources = plan.id, self._cards.serial
        if sources == self._own_for:
            return
        quota = plan.quotas[self._key]
        first_number = plan.first_number(self._key)
        cards = self._cards.for_the_parcel(
            proposal.settings, proposal.deck_hash, quota, first_number, self._seed
        )
        salted = (PrivateCard(self._entropy(SALT_BYTES), content_of(card)) for card in cards)
        self._own = pack_parcel(salted)
        self._own_for = sources
        self.own_hash = blob_hash(self._own)

    def _all_consent(self, plan: Plan, members: Mapping[bytes, Presence]) -> bool:
        others = plan.draft.roster.keys - {self._key}
        return all(members[key].consents == plan.id for key in others)

    def _parcel_hashes(self, plan: Plan, members: Mapping[bytes, Presence]) -> dict[bytes, bytes]:
        """By their owners' keys. A player who names no parcel gives no cards."""
        named = {key: members[key].parcel for key in plan.quotas}
        named[self._key] = self.own_hash
        return {key: digest for key, digest in named.items() if digest is not None}

    def _parcel(self, digest: bytes) -> bytes | None:
        if digest == self.own_hash:
            return self._own
        return self._cards.parcels.of_the_plan(digest)

    def _gather(self, proposal: Proposal, plan: Plan, members: Mapping[bytes, Presence]) -> None:
        sources = plan.id, self._hashes
        if sources == self._gathered_from:
            return
        parcels: dict[bytes, bytes] = {}
        routes = Routes(self._key, {key: members[key] for key in proposal.players})
        for key in routes.in_order(self._hashes):
            parcel = self._parcel(self._hashes[key])
            if parcel is None:
                self.awaited = Awaited(self._hashes[key], routes.sources(key))
                advice = Advice(Advises.FETCHING_CARDS(who=proposal.players[key].name))
                self._conclude(None, Gathered(advice=advice))
                return
            parcels[key] = parcel
            if sum(map(len, parcels.values())) > MAX_PARCEL_BYTES:
                self._conclude(sources, Gathered(advice=Advice(Advises.TOO_MANY_ADDED())))
                return
        self._conclude(sources, _put_together(proposal, plan, parcels))

    def _conclude(self, sources: object, gathered: Gathered) -> None:
        """It holds until the `sources` change. With None, the next review works it out anew."""
        self._gathered_from = sources
        self.gathered = gathered


class _Sieve:
    """Lets each card through once, if it suits the game."""

    def __init__(self, proposal: Proposal) -> None:
        built_in = cards_of(proposal.deck)
        self._proposal = proposal
        self._ids = {card.id for card in built_in}
        self._looks = set(map(look_of, built_in))

    def passing(self, cards: Sequence[tuple[PrivateCard, Card]]) -> Iterator[PrivateCard]:
        game = self._proposal.game
        for private, card in cards:
            is_new = card.id not in self._ids and look_of(card) not in self._looks
            if is_new and is_for(game, card) and is_wanted(card, self._proposal.settings):
                self._ids.add(card.id)
                self._looks.add(look_of(card))
                yield private


def _put_together(proposal: Proposal, plan: Plan, parcels: Mapping[bytes, bytes]) -> Gathered:
    """A player's whole deck comes first, and then the added cards in seat order."""
    opened = {key: _opened(parcels.get(key, b""), plan.quotas[key].cards) for key in plan.quotas}
    sieve = _Sieve(proposal)
    private: list[PrivateCard] = []
    owner = proposal.own_deck_of
    if owner is not None:
        if owner in plan.quotas:
            of_the_deck = opened[owner][: plan.quotas[owner].deck]
            private += sieve.passing(of_the_deck)
        if not private:
            text = Advises.UNUSABLE_DECK(who=proposal.players[owner].name)
            return Gathered(advice=Advice(text, {"deck": ""}, LobbySays.FIX_USE_BUILT_IN()))
    shares = []
    for key, quota in plan.quotas.items():
        offered = opened[key][quota.deck :]
        added = list(sieve.passing(offered))
        if added:
            private += added
            shares.append(Share(key, len(added)))
    return _with_genesis(proposal, plan.draft, private, tuple(shares))


def _opened(parcel: bytes, most: int) -> list[tuple[PrivateCard, Card]]:
    """A parcel's cards. A malformed or overlong one has none, so it can't hold up the table."""
    try:
        cards = read_parcel(parcel)
        if len(cards) > most:
            return []
        return [(card, card_in(card)) for card in cards]
    except (ProtocolError, LanplayError):
        return []


def _with_genesis(
    proposal: Proposal, draft: Genesis, private: Sequence[PrivateCard], shares: tuple[Share, ...]
) -> Gathered:
    if not private:
        return _if_playable(proposal, draft, b"")
    first = len(cards_of(proposal.deck))
    if first + len(private) > MAX_CARDS:
        return Gathered(advice=Advice(Advises.TOO_MANY_ADDED()))
    parcel = pack_parcel(private)
    hashes = tuple(card.hash for card in private)
    mix = Mix()
    if shares:
        mix = Mix(proposal.length, shares)
    genesis = Genesis.make(
        draft.roster,
        proposal.nonces,
        draft.settings,
        draft.deck,
        draft.pool | as_pool(range(first, first + len(private))),
        mix,
        PrivateList(hashes, blob_hash(parcel), proposal.own_deck_of),
    )
    return _if_playable(proposal, genesis, parcel)


def _if_playable(proposal: Proposal, genesis: Genesis, parcel: bytes) -> Gathered:
    """Asks the game again, since fewer cards may have come than were offered."""
    advice = proposal.advice_for(genesis.pool.bit_count())
    if advice and advice.blocks:
        return Gathered(advice=advice)
    return Gathered(genesis, parcel)
