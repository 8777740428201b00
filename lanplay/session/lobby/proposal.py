"""The game that a lobby would start: the same on every laptop that sees the same notes.

`propose` is a pure function of the settings and the members' presences, in three steps:

1. Find the deck: the one that the table has chosen, or else the built-in one.
2. Mix in the cards that the players add.
3. Choose the pool, ask the game whether it can be played, and make the genesis.

Any step can stop short, with advice on what is missing.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.decks.cards import Deck
from lanplay.games import CHOICES, game_of, settle
from lanplay.games.base import Advice, Common, Game, LobbySays, Player, Settings
from lanplay.i18n.facts import Phrasebook
from lanplay.record.dealer import players_of, suits
from lanplay.record.pool import Mixed, chosen_cards
from lanplay.session.table_cards.cards import SPARES, TableCards
from lanplay.text import harmless, likeness
from lanplay_protocol.genesis import Genesis, as_pool, cards_in
from lanplay_protocol.mix import Mix, Share
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import MAX_SEATS, Roster, Seat


class Advises(Phrasebook):
    """What can keep any game from starting, and the labels of the fixes."""

    FETCHING_DECK = "Fetching the deck."
    FETCHING_ADDED = "Fetching the cards that {who} adds."
    DOWNLOADED = "{percent}% of {kilobytes} KB are here."
    DOWNLOAD_STALLED = (
        "The cards aren't arriving. This network may be losing large packets: try a hotspot."
    )
    TOO_MANY_ADDED = "The added cards are too many for one game. Someone must take theirs back."
    TABLE_FULL = "A table seats {seats}: some can watch, or start another table."
    NO_CARD_LEFT = "That leaves no card to draw."
    UNKNOWN_CARD = "The deck has no card called “{name}”."
    FIX_LEAVE_NO_CARD_OUT = "leave none out"
    FIX_LEAVE_CARD_OUT = "leave it out"
    FIX_FORGET_CARD = "forget it"


@dataclass(frozen=True)
class Proposal:
    """It has a genesis only if the game can start, and otherwise advice that says why not."""

    game: Game
    settings: Settings
    seats: tuple[Seat, ...]
    players: Mapping[bytes, Player]
    deck_hash: bytes
    # None while it is on its way.
    deck: Deck | None = None
    advice: Advice | None = None
    # The cards that can be drawn, and how many more are left out as seen.
    pool: int = 0
    left_out: int = 0
    genesis: Genesis | None = None
    # What must be fetched first: the deck, or a player's added cards.
    missing: bytes | None = None
    # The deck with the added cards, which no screen may show.
    mixed: Mixed | None = None

    @property
    def shares(self) -> tuple[Share, ...]:
        return self.mixed.shares if self.mixed else ()


def propose(requested: Settings, members: Mapping[bytes, Presence], cards: TableCards) -> Proposal:
    settings = settle(requested)
    game = game_of(settings)
    playing = [presence.seat for presence in members.values() if not presence.watching]
    seats = tuple(sorted(playing, key=lambda seat: (seat.name.casefold(), seat.key)))
    digest = _deck_for(game, requested, members, cards)
    proposal = Proposal(game, settings, seats, players_of(seats, {}), digest)

    deck = cards.deck(digest)
    if not isinstance(deck, Deck) or not suits(game, deck):
        text = Common.NAME(name=deck) if isinstance(deck, str) else Advises.FETCHING_DECK()
        advice = Advice(text, {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())
        return replace(proposal, advice=advice, missing=digest)
    proposal = replace(proposal, deck=deck)

    additions = {seat.key: added for seat in seats if (added := members[seat.key].adds)}
    if not additions:
        return _with_pool(proposal, deck, Mixed(deck, ()), digest, members)
    for key, added in additions.items():
        if not cards.holds_addition(added):
            advice = Advice(Advises.FETCHING_ADDED(who=proposal.players[key].name))
            return replace(proposal, advice=advice, missing=added)
    mixture = cards.mix(deck, additions, settings)
    if not mixture.packed.fits:
        return replace(proposal, mixed=mixture.mixed, advice=Advice(Advises.TOO_MANY_ADDED()))
    return _with_pool(proposal, deck, mixture.mixed, mixture.packed.digest, members)


def sources_in(members: Mapping[bytes, Presence]) -> object:
    """All that `propose` reads of them."""
    return [(p.seat, p.watching, p.holds, p.nonce, p.seen, p.adds) for p in members.values()]


def _deck_for(
    game: Game, requested: Settings, members: Mapping[bytes, Presence], cards: TableCards
) -> bytes:
    """The hash of the table's own deck, unless that turns out to be for another game."""
    digest = requested_deck(requested)
    if digest is not None:
        deck = cards.deck(digest)
        is_for_another_game = isinstance(deck, Deck) and not suits(game, deck)
        if not is_for_another_game:
            return digest
    return _commonest_edition(game.deck, members) or cards.built_in(game.deck)


def _with_pool(
    proposal: Proposal, deck: Deck, mixed: Mixed, played: bytes, members: Mapping[bytes, Presence]
) -> Proposal:
    """Chooses the cards, and makes the genesis if the game can start. `played` names `mixed`."""
    added = as_pool(range(len(deck.cards), len(mixed.deck.cards)))
    whole = added | as_pool(chosen_cards(proposal.game, proposal.settings, deck))
    seen = _seen_by_the_table([members[seat.key].seen for seat in proposal.seats])
    unseen = added | (whole & ~seen)
    are_too_few = _blocks(_advice_for(proposal, max(unseen.bit_count() - SPARES, 0)))
    pool = whole if are_too_few else unseen

    advice = (
        _about_unknown_names(proposal.settings, deck)
        or _about_an_empty_pool(proposal.settings, pool)
        or _advice_for(proposal, pool.bit_count())
    )
    left_out = (whole ^ pool).bit_count()
    proposal = replace(proposal, mixed=mixed, advice=advice, pool=pool, left_out=left_out)
    if _blocks(advice):
        return proposal
    return replace(proposal, genesis=_genesis(proposal, played, members))


def _genesis(proposal: Proposal, deck: bytes, members: Mapping[bytes, Presence]) -> Genesis:
    seats = proposal.seats
    roster = Roster.of(seats, proposal.players.keys())
    nonces = [members[seat.key].nonce for seat in seats]
    span = proposal.game.length(proposal.settings, len(seats)) if proposal.shares else 0
    mix = Mix(span, proposal.shares)
    return Genesis.make(roster, nonces, proposal.settings, deck, proposal.pool, mix)


def _advice_for(proposal: Proposal, cards: int) -> Advice | None:
    if len(proposal.seats) > MAX_SEATS:
        return Advice(Advises.TABLE_FULL(seats=MAX_SEATS))
    return proposal.game.advise(proposal.settings, list(proposal.players.values()), cards)


def _blocks(advice: Advice | None) -> bool:
    return advice is not None and advice.blocks


def _about_an_empty_pool(settings: Settings, pool: int) -> Advice | None:
    """Only if the table's own choices have emptied it. Otherwise the game has better advice."""
    choices = settings.keys() & CHOICES.keys()
    if pool or not choices:
        return None
    undone = {name: CHOICES[name][0] for name in choices}
    return Advice(Advises.NO_CARD_LEFT(), undone, Advises.FIX_LEAVE_NO_CARD_OUT())


def _about_unknown_names(settings: Settings, deck: Deck) -> Advice | None:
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


def requested_deck(requested: Settings) -> bytes | None:
    """The hash that the setting `deck` gives, if it gives one."""
    try:
        return bytes.fromhex(str(requested.get("deck", ""))) or None
    except ValueError:
        return None


def edition_of(name: str, presence: Presence) -> bytes | None:
    """The hash of what that laptop says is its built-in deck of this name."""
    slot = BUILTIN_DECKS.index(name)
    return presence.holds[slot] if slot < len(presence.holds) else None


def _commonest_edition(name: str, members: Mapping[bytes, Presence]) -> bytes | None:
    """Among the players: laptops of different ages may have different built-in cards."""
    held = (edition_of(name, p) for p in members.values() if not p.watching)
    editions = Counter(filter(None, held))
    return max(editions, key=lambda digest: (editions[digest], digest), default=None)
