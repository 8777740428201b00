"""The game that a lobby would start: the same on every laptop that sees the same notes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil

from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.decks.cards import Deck
from lanplay.games import CHOICES, game_of, settle
from lanplay.games.base import Advice, Common, Game, LobbySays, Player, Settings
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.i18n.sentences import in_figures
from lanplay.record.dealer import players_of, suits
from lanplay.record.pool import Mixed, chosen_cards
from lanplay.session.table_cards.library import Library
from lanplay.text import harmless, likeness
from lanplay_protocol.blobs import Arrival
from lanplay_protocol.genesis import Genesis, as_pool, cards_in
from lanplay_protocol.mix import Mix, Share
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import MAX_SEATS, Roster, Seat

# Cards that the table has seen are left out only while that leaves this many to swap with.
SPARES = 5
_STALLED_S = 15.0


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
    deck: Deck | None
    advice: Advice | None
    # The cards that can be drawn, as a pool.
    cards: int = 0
    left_out: int = 0
    genesis: Genesis | None = None
    # What must be fetched first: the deck, or a player's added cards.
    missing: bytes | None = None
    # The deck with the added cards, which no screen may show.
    mixed: Mixed | None = None

    @property
    def shares(self) -> tuple[Share, ...]:
        return self.mixed.shares if self.mixed else ()


def propose(requested: Settings, members: Mapping[bytes, Presence], library: Library) -> Proposal:
    settings = settle(requested)
    game = game_of(settings)
    playing = [presence.seat for presence in members.values() if not presence.watching]
    seats = tuple(sorted(playing, key=lambda seat: (seat.name.casefold(), seat.key)))
    players = players_of(seats, {})
    digest = _own_deck(requested)
    deck = None if digest is None else library.deck(digest)
    if digest is None or (isinstance(deck, Deck) and not suits(game, deck)):
        digest = _commonest_edition(game.deck, members) or library.builtin[game.deck]
        deck = library.deck(digest)
    if not isinstance(deck, Deck) or not suits(game, deck):
        text = Common.NAME(name=deck) if isinstance(deck, str) else Advises.FETCHING_DECK()
        waiting = Advice(text, {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())
        return Proposal(game, settings, seats, players, digest, None, waiting, missing=digest)

    proposal = Proposal(game, settings, seats, players, digest, deck, None)
    adds = {seat.key: added for seat in seats if (added := members[seat.key].adds)}
    for key, added in adds.items():
        if not library.additions.holds(added):
            advice = Advice(Advises.FETCHING_ADDED(who=players[key].name))
            return replace(proposal, advice=advice, missing=added)
    mixed, played = (
        library.additions.mix(deck, adds, settings) if adds else (Mixed(deck, ()), digest)
    )
    proposal = replace(proposal, mixed=mixed)
    if played is None:
        advice = Advice(Advises.TOO_MANY_ADDED())
        return replace(proposal, advice=advice)
    return _with_pool(proposal, deck, mixed, played, members)


def _with_pool(
    proposal: Proposal, deck: Deck, mixed: Mixed, played: bytes, members: Mapping[bytes, Presence]
) -> Proposal:
    """Chooses the cards, and makes the genesis if the game can start with them."""
    game, settings, seats, players = (
        proposal.game,
        proposal.settings,
        proposal.seats,
        proposal.players,
    )

    def advise(cards: int) -> Advice | None:
        if len(seats) > MAX_SEATS:
            return Advice(Advises.TABLE_FULL(seats=MAX_SEATS))
        return game.advise(settings, list(players.values()), cards)

    added = as_pool(range(len(deck.cards), len(mixed.deck.cards)))
    whole = as_pool(chosen_cards(game, settings, deck)) | added
    pool = added | whole & ~_seen_by_the_table([members[seat.key].seen for seat in seats])
    tight = advise(max(pool.bit_count() - SPARES, 0))
    if tight and tight.blocks:
        pool = whole
    advice = advise(pool.bit_count())
    if not pool and (choices := settings.keys() & CHOICES.keys()):
        undone = {name: CHOICES[name][0] for name in choices}
        advice = Advice(Advises.NO_CARD_LEFT(), undone, Advises.FIX_LEAVE_NO_CARD_OUT())
    advice = _about_unknown_names(settings, deck) or advice
    genesis = None
    if not (advice and advice.blocks):
        roster = Roster.of(seats, players.keys())
        nonces = [members[seat.key].nonce for seat in seats]
        span = game.length(settings, len(seats)) if mixed.shares else 0
        mix = Mix(span, mixed.shares)
        genesis = Genesis.make(roster, nonces, settings, played, pool, mix)
    left_out = (whole ^ pool).bit_count()
    return replace(proposal, advice=advice, cards=pool, left_out=left_out, genesis=genesis)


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


def about_the_download(what: Fact, arrival: Arrival, now_s: float) -> Fact:
    """`what` is the sentence that says what is being fetched."""
    if now_s - arrival.moved_s >= _STALLED_S:
        return Advises.DOWNLOAD_STALLED()
    if not arrival.total_bytes:
        return what
    # In steps, since plain mode reads each one out.
    percent = 10 * (10 * arrival.received_bytes // arrival.total_bytes)
    kilobytes = in_figures(ceil(arrival.total_bytes / 1000))
    progress = Advises.DOWNLOADED(percent=percent, kilobytes=kilobytes)
    return Common.TWO_SENTENCES(first=what, second=progress)


def _seen_by_the_table(seen: list[int]) -> int:
    """By half of it, and by two at least: one player's word could narrow the pool at will."""
    viewers = Counter(card for pool in seen for card in cards_in(pool))
    return as_pool(card for card, count in viewers.items() if count >= max(2, len(seen) / 2))


def _own_deck(requested: Settings) -> bytes | None:
    try:
        return bytes.fromhex(str(requested.get("deck", ""))) or None
    except ValueError:
        return None


def edition_of(name: str, presence: Presence) -> bytes | None:
    """The hash of what that laptop says is its built-in deck of this name."""
    return next(iter(presence.holds[BUILTIN_DECKS.index(name) :]), None)


def _commonest_edition(name: str, members: Mapping[bytes, Presence]) -> bytes | None:
    """Among the players: laptops of different ages may have different built-in cards."""
    held = (edition_of(name, p) for p in members.values() if not p.watching)
    editions = Counter(filter(None, held))
    return max(editions, key=lambda digest: (editions[digest], digest), default=None)
