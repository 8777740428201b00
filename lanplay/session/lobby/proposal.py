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
from lanplay.games import CHOICES, game_of, leaving_none_out, settle
from lanplay.games.base import Advice, Common, Game, LobbySays, Player, Settings
from lanplay.i18n.facts import Phrasebook
from lanplay.record.players import players_of
from lanplay.record.pool import chosen_cards, suits
from lanplay.session.lobby.tables import players_among
from lanplay.session.table_cards.cards import SPARES, TableCards
from lanplay.session.table_cards.own_deck import NAMING_SETTINGS, without_names
from lanplay.text import harmless, likeness
from lanplay_protocol.genesis import NO_DECK, Genesis, as_pool, cards_in
from lanplay_protocol.plan import Offer, Quota, added_quotas, deck_quota, plan_id
from lanplay_protocol.presence import Presence
from lanplay_protocol.private import MAX_PRIVATE_CARDS
from lanplay_protocol.roster import MAX_SEATS, Roster, Seat

# So that one liar can't have a card left out as seen.
_FEWEST_VIEWERS = 2
_LONGEST_QUOTED_NAME = 24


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
        """Where that seat numbers its added cards from, so that no two photos share a number."""
        keys = list(self.quotas)
        seated_before = keys[: keys.index(key)]
        added_before = sum(self.quotas[other].added for other in seated_before)
        return self.deck_cards + added_before + 1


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
    # Of that edition: the cards that can be drawn, as a bit set.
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
    def added_in_all(self) -> int:
        return sum(self.added.values())

    @property
    def own_deck_cards(self) -> int:
        """How many cards a player's own deck has, or 0 if the table plays with none."""
        if self.own_deck_of is None:
            return 0
        return self.offers[self.own_deck_of].deck or 0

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
    playing = [player.seat for player in players_among(members).values()]
    seats = tuple(sorted(playing, key=_name_then_key))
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
    """All that `propose` reads of the presences. While this is equal, they give the same game."""
    return [
        (member.seat, member.watching, member.holds, member.nonce, member.seen, member.offer)
        for member in members.values()
    ]


def _name_then_key(seat: Seat) -> tuple[str, bytes]:
    return seat.name.casefold(), seat.key


def _with_own_deck(proposal: Proposal, owner: bytes) -> Proposal:
    """Only its owner knows which of its cards have been seen."""
    proposal = replace(proposal, own_deck_of=owner, settings=without_names(proposal.settings))
    whole = proposal.own_deck_cards
    seen = proposal.offers[owner].seen
    unseen = whole - seen
    left_out = 0
    # A genesis needs one of the deck's cards, however many were added.
    if unseen and _are_enough(proposal, unseen):
        left_out = seen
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
    if isinstance(deck, str):
        why_refused = Common.NAME(name=deck)
        return replace(proposal, deck_hash=digest, advice=Advice(why_refused))
    if deck is None or not suits(game, deck):
        return replace(proposal, deck_hash=digest, advice=Advice(Advises.FETCHING_DECK()))

    whole = as_pool(chosen_cards(game, proposal.settings, deck))
    seen = _seen_by_the_table([members[seat.key].seen for seat in proposal.seats])
    unseen = whole & ~seen
    pool = whole
    if _are_enough(proposal, unseen.bit_count()):
        pool = unseen
    proposal = replace(proposal, deck_hash=digest, deck=deck, pool=pool)
    left_out = whole & ~pool
    proposal = _counted(proposal, pool.bit_count(), left_out.bit_count())
    advice = about_unknown_names(proposal.settings, deck)
    if advice is None and not proposal.cards:
        advice = _about_no_cards(proposal.settings)
    return replace(proposal, advice=advice or proposal.advice)


def _are_enough(proposal: Proposal, unseen: int) -> bool:
    """Whether the game can do without the deck's cards that have been seen."""
    cards = unseen + proposal.added_in_all
    advice = proposal.advice_for(max(cards - SPARES, 0))
    return advice is None or not advice.blocks


def _counted(proposal: Proposal, of_the_deck: int, left_out: int) -> Proposal:
    cards = of_the_deck + proposal.added_in_all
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
    plan = Plan(plan_id(draft.id, quotas, spectators), draft, quotas, proposal.own_deck_cards)
    return replace(proposal, plan=plan)


def _quotas(proposal: Proposal) -> dict[bytes, Quota]:
    added = added_quotas(proposal.added, proposal.length)
    quotas = {key: Quota(added=added.get(key, 0)) for key in proposal.players}
    owner = proposal.own_deck_of
    if owner is not None:
        room = MAX_PRIVATE_CARDS - sum(added.values())
        quotas[owner] = replace(quotas[owner], deck=_quota_of_the_own_deck(proposal, room))
    return {key: quota for key, quota in quotas.items() if quota.cards}


def _quota_of_the_own_deck(proposal: Proposal, room: int) -> int:
    """Its spare cards give way if there is no room, but not those that the game is sure to draw."""
    offered = proposal.cards - proposal.added_in_all
    needed = min(offered, proposal.length)
    with_spares = deck_quota(offered, proposal.length)
    return max(needed, min(with_spares, room))


def _about_no_cards(settings: Settings) -> Advice | None:
    """Advice to undo the table's choices of cards. Without any, the game has better advice."""
    choices = settings.keys() & CHOICES.keys()
    if not choices:
        return None
    undone = {name: leaving_none_out(name) for name in choices}
    return Advice(Advises.NO_CARD_LEFT(), undone, Advises.FIX_LEAVE_NO_CARD_OUT())


def _use_built_in() -> Advice:
    return Advice(Advises.NO_CARD_LEFT(), {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())


def about_unknown_names(settings: Settings, deck: Deck) -> Advice | None:
    """Advice if the settings tick or ban a card that the deck doesn't have."""
    for setting in NAMING_SETTINGS:
        names = str(settings.get(setting, "")).splitlines()
        if not names:
            continue
        texts = {likeness(card.text) for card in deck.cards}
        unknown = [name for name in names if likeness(name) not in texts]
        if not unknown:
            continue
        text = Advises.UNKNOWN_CARD(name=harmless(unknown[0])[:_LONGEST_QUOTED_NAME])
        known = "\n".join(name for name in names if name not in unknown)
        if setting == "only":
            return Advice(text, {setting: known}, Advises.FIX_LEAVE_CARD_OUT())
        return Advice(text, {setting: known}, Advises.FIX_FORGET_CARD())
    return None


def _seen_by_the_table(seen_by_each: list[int]) -> int:
    """The pool of the cards that at least half of the players have seen."""
    needed = max(_FEWEST_VIEWERS, len(seen_by_each) / 2)
    viewers = Counter[int]()
    for pool in seen_by_each:
        viewers.update(cards_in(pool))
    return as_pool(card for card, count in viewers.items() if count >= needed)


def requested_owner(requested: Settings) -> bytes:
    """The key that the setting `deck` gives. Empty for the built-in deck."""
    try:
        return bytes.fromhex(str(requested.get("deck", "")))
    except ValueError:
        return b""


def edition_of(name: str, presence: Presence) -> bytes | None:
    """The hash of what that laptop says is its built-in deck of this name."""
    slot = BUILTIN_DECKS.index(name)
    if slot >= len(presence.holds):
        return None
    return presence.holds[slot]


def _commonest_edition(name: str, members: Mapping[bytes, Presence]) -> bytes | None:
    """The edition that most players have, since an older lanplay has other built-in cards.

    A tie goes to the highest hash, so that every laptop chooses the same one.
    """
    held = [edition_of(name, player) for player in players_among(members).values()]

    def holders_then_hash(edition: bytes) -> tuple[int, bytes]:
        return held.count(edition), edition

    return max(filter(None, held), key=holders_then_hash, default=None)
