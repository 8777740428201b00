"""The game that a lobby would start: the same on every laptop that sees the same notes.

`propose` is a pure function of the settings and the members' presences, in three steps:

1. Find the deck: a player's own if the table has chosen one, and else the built-in one.
2. Count the cards, with those that the players offer to add, and ask the game if it can be played.
3. Make the plan, which says how many of their own cards each player will send.

Any step can stop short, with advice on what is missing. Of the players' own cards it knows only how
many there are. They travel once all are ready for the plan (`exchange.py`).
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.decks.cards import Deck
from lanplay.games import CHOICES, game_of, settle
from lanplay.games.base import Advice, Common, Game, LobbySays, Player, Settings
from lanplay.i18n.facts import Phrasebook
from lanplay.record.players import players_of
from lanplay.record.pool import chosen_cards, suits
from lanplay.session.table_cards.cards import SPARES, TableCards
from lanplay.session.table_cards.own_deck import without_names
from lanplay.text import harmless, likeness
from lanplay_protocol.genesis import NO_DECK, Genesis, as_pool, cards_in
from lanplay_protocol.plan import Offer, Quota, added_quotas, deck_quota, plan_id
from lanplay_protocol.presence import Presence
from lanplay_protocol.private import MAX_PRIVATE_CARDS
from lanplay_protocol.roster import MAX_SEATS, Roster, Seat


class Advises(Phrasebook):
    """What can keep any game from starting, and the labels of the fixes."""

    FETCHING_DECK = "Fetching the deck."
    FETCHING_CARDS = "All are ready. Fetching {who}'s cards."
    SENDING_CARDS = "All are ready. The cards are on their way to {who}."
    DOWNLOADED = "{percent}% of {kilobytes} KB are here."
    DOWNLOAD_STALLED = (
        "The cards aren't arriving. This network may be losing large packets: try a hotspot."
    )
    UNUSABLE_DECK = "{who}'s deck can't be used. They can test it with `lanplay deck check`."
    TOO_MANY_ADDED = "The table's own cards are too many for one game. Play a shorter one."
    TABLE_FULL = "A table seats {seats}: some can watch, or start another table."
    NO_CARD_LEFT = "That leaves no card to draw."
    UNKNOWN_CARD = "The deck has no card called “{name}”."
    FIX_LEAVE_NO_CARD_OUT = "leave none out"
    FIX_LEAVE_CARD_OUT = "leave it out"
    FIX_FORGET_CARD = "forget it"


@dataclass(frozen=True)
class Plan:
    """What a player consents to by being ready."""

    id: bytes
    # The genesis with no private card. If nobody has a quota, it is the genesis itself.
    draft: Genesis
    # In seat order, and only for those who send a card.
    quotas: Mapping[bytes, Quota]
    # How many cards a player's own deck has, if the table plays with one.
    deck_cards: int

    def first_number(self, key: bytes) -> int:
        """For that seat's added cards, so that no two photos of a game get the same number."""
        keys = list(self.quotas)
        earlier = sum(self.quotas[other].added for other in keys[: keys.index(key)])
        return self.deck_cards + earlier + 1


@dataclass(frozen=True)
class Proposal:
    """It has a plan only if the game can start, and otherwise advice that says why not."""

    game: Game
    settings: Settings
    seats: tuple[Seat, ...]
    players: Mapping[bytes, Player]
    nonces: tuple[bytes, ...]
    offers: Mapping[bytes, Offer]
    # The player whose own deck takes the place of the built-in one.
    own_deck_of: bytes | None = None
    # The edition of the built-in deck. It is None while it is on its way, or if none is used.
    deck_hash: bytes = NO_DECK
    deck: Deck | None = field(default=None, repr=False)
    # Of that edition: the cards that can be drawn.
    pool: int = 0
    # How many there are to choose from in all, and how many more are left out as seen.
    cards: int = 0
    left_out: int = 0
    advice: Advice | None = None
    plan: Plan | None = None

    @property
    def is_fetching_deck(self) -> bool:
        return self.deck is None and self.own_deck_of is None

    @property
    def added(self) -> dict[bytes, int]:
        return {key: offer.added for key, offer in self.offers.items() if offer.added}

    @property
    def length(self) -> int:
        return self.game.length(self.settings, len(self.seats))

    def advice_for(self, cards: int) -> Advice | None:
        if len(self.seats) > MAX_SEATS:
            return Advice(Advises.TABLE_FULL(seats=MAX_SEATS))
        return self.game.advise(self.settings, list(self.players.values()), cards)


def propose(requested: Settings, members: Mapping[bytes, Presence], cards: TableCards) -> Proposal:
    settings = settle(requested)
    game = game_of(settings)
    playing = [presence.seat for presence in members.values() if not presence.watching]
    seats = tuple(sorted(playing, key=lambda seat: (seat.name.casefold(), seat.key)))
    nonces = tuple(members[seat.key].nonce for seat in seats)
    offers = {seat.key: members[seat.key].offer for seat in seats}
    proposal = Proposal(game, settings, seats, players_of(seats, {}), nonces, offers)

    owner = requested_owner(requested)
    if owner in offers and offers[owner].deck is not None:
        proposal = _with_own_deck(proposal, owner)
    else:
        proposal = _with_built_in_deck(proposal, members, cards)
    if proposal.advice and proposal.advice.blocks:
        return proposal
    return _with_plan(proposal, members)


def sources_in(members: Mapping[bytes, Presence]) -> object:
    """All that `propose` reads of them."""
    return [(p.seat, p.watching, p.holds, p.nonce, p.seen, p.offer) for p in members.values()]


def _with_own_deck(proposal: Proposal, owner: bytes) -> Proposal:
    """Only its owner knows which of its cards have been seen."""
    proposal = replace(proposal, own_deck_of=owner, settings=without_names(proposal.settings))
    offer = proposal.offers[owner]
    whole = offer.deck or 0
    unseen = whole - offer.seen
    # A genesis needs one of its cards, however many were added.
    left_out = offer.seen if unseen and _are_enough(proposal, unseen) else 0
    proposal = _counted(proposal, whole - left_out, left_out)
    if not whole:
        return replace(proposal, advice=_about_no_cards(proposal.settings) or _use_built_in())
    return proposal


def _with_built_in_deck(
    proposal: Proposal, members: Mapping[bytes, Presence], cards: TableCards
) -> Proposal:
    game = proposal.game
    digest = _commonest_edition(game.deck, members) or cards.built_in(game.deck)
    deck = cards.deck(digest)
    if not isinstance(deck, Deck) or not suits(game, deck):
        text = Common.NAME(name=deck) if isinstance(deck, str) else Advises.FETCHING_DECK()
        return replace(proposal, deck_hash=digest, advice=Advice(text))

    whole = as_pool(chosen_cards(game, proposal.settings, deck))
    unseen = whole & ~_seen_by_the_table([members[seat.key].seen for seat in proposal.seats])
    pool = unseen if _are_enough(proposal, unseen.bit_count()) else whole
    proposal = replace(proposal, deck_hash=digest, deck=deck, pool=pool)
    proposal = _counted(proposal, pool.bit_count(), (whole ^ pool).bit_count())
    advice = about_unknown_names(proposal.settings, deck)
    if advice is None and not proposal.cards:
        advice = _about_no_cards(proposal.settings)
    return replace(proposal, advice=advice or proposal.advice)


def _are_enough(proposal: Proposal, unseen: int) -> bool:
    """Whether the game can do without the deck's cards that have been seen."""
    cards = unseen + sum(proposal.added.values())
    advice = proposal.advice_for(max(cards - SPARES, 0))
    return advice is None or not advice.blocks


def _counted(proposal: Proposal, of_the_deck: int, left_out: int) -> Proposal:
    cards = of_the_deck + sum(proposal.added.values())
    return replace(proposal, cards=cards, left_out=left_out, advice=proposal.advice_for(cards))


def _with_plan(proposal: Proposal, members: Mapping[bytes, Presence]) -> Proposal:
    quotas = _quotas(proposal)
    if sum(quota.cards for quota in quotas.values()) > MAX_PRIVATE_CARDS:
        return replace(proposal, advice=Advice(Advises.TOO_MANY_ADDED()))
    roster = Roster.of(proposal.seats, proposal.players.keys())
    draft = Genesis.make(
        roster, proposal.nonces, proposal.settings, proposal.deck_hash, proposal.pool
    )
    spectators = (key for key, presence in members.items() if presence.watching)
    owner = proposal.own_deck_of
    deck_cards = (proposal.offers[owner].deck or 0) if owner else 0
    plan = Plan(plan_id(draft.id, quotas, spectators), draft, quotas, deck_cards)
    return replace(proposal, plan=plan)


def _quotas(proposal: Proposal) -> dict[bytes, Quota]:
    added = added_quotas(proposal.added, proposal.length)
    quotas = {key: Quota(added=added.get(key, 0)) for key in proposal.players}
    if (owner := proposal.own_deck_of) is not None:
        offered = proposal.cards - sum(proposal.added.values())
        room = MAX_PRIVATE_CARDS - sum(added.values())
        most = max(min(room, deck_quota(offered, proposal.length)), min(offered, proposal.length))
        quotas[owner] = replace(quotas[owner], deck=most)
    return {key: quota for key, quota in quotas.items() if quota.cards}


def _about_no_cards(settings: Settings) -> Advice | None:
    """Only if the table's own choices have left none. Otherwise the game has better advice."""
    choices = settings.keys() & CHOICES.keys()
    if not choices:
        return None
    undone = {name: CHOICES[name][0] for name in choices}
    return Advice(Advises.NO_CARD_LEFT(), undone, Advises.FIX_LEAVE_NO_CARD_OUT())


def _use_built_in() -> Advice:
    return Advice(Advises.NO_CARD_LEFT(), {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())


def about_unknown_names(settings: Settings, deck: Deck) -> Advice | None:
    for setting in ("only", "ban"):
        names = str(settings.get(setting, "")).splitlines()
        texts = {likeness(card.text) for card in deck.cards} if names else set()
        if unknown := [name for name in names if likeness(name) not in texts]:
            text = Advises.UNKNOWN_CARD(name=harmless(unknown[0])[:24])
            known = "\n".join(name for name in names if name not in unknown)
            fix = Advises.FIX_LEAVE_CARD_OUT if setting == "only" else Advises.FIX_FORGET_CARD
            return Advice(text, {setting: known}, fix())
    return None


def _seen_by_the_table(seen: list[int]) -> int:
    """The cards that half of it has seen, and two at least, so that one liar leaves none out."""
    viewers = Counter(card for pool in seen for card in cards_in(pool))
    return as_pool(card for card, count in viewers.items() if count >= max(2, len(seen) / 2))


def requested_owner(requested: Settings) -> bytes:
    """The key that the setting `deck` gives. Empty for the built-in deck."""
    try:
        return bytes.fromhex(str(requested.get("deck", "")))
    except ValueError:
        return b""


def edition_of(name: str, presence: Presence) -> bytes | None:
    """The hash of what that laptop says is its built-in deck of this name."""
    slot = BUILTIN_DECKS.index(name)
    return presence.holds[slot] if slot < len(presence.holds) else None


def _commonest_edition(name: str, members: Mapping[bytes, Presence]) -> bytes | None:
    """Among the players: laptops of different ages may have different built-in cards."""
    held = (edition_of(name, p) for p in members.values() if not p.watching)
    editions = Counter(filter(None, held))
    return max(editions, key=lambda digest: (editions[digest], digest), default=None)
