"""Before a game: what our table would play, and whether we are ready for it.

Nobody runs a lobby. Each seat says in its presence who it is, which settings it has changed and
how many cards it has. From those notes, every seat works out the same `Proposal`, down to the hash
of its plan. Being ready means naming that hash, so a ready mark can't carry over to a game or a
company that its player hasn't seen. When every player names it, their own cards travel
(`exchange.py`). Whoever holds them all names the genesis, and when all do, the table has agreed.
"""

from collections.abc import Callable
from dataclasses import replace

from lanplay.decks.cards import Deck
from lanplay.errors import LanplayError
from lanplay.games.base import Advice, Settings
from lanplay.i18n.sentences import tr
from lanplay.record.players import players_of
from lanplay.session.checks import settings_for_deck
from lanplay.session.config import Wishes
from lanplay.session.lobby.deck_news import DeckNews
from lanplay.session.lobby.exchange import Exchange
from lanplay.session.lobby.gathering import Gathering
from lanplay.session.lobby.proposal import Plan, Proposal, about_unknown_names, propose, sources_in
from lanplay.session.lobby.settings import PLAYERS_ONLY, SharedSettings
from lanplay.session.lobby.terms import Member, Terms
from lanplay.session.table_cards.cards import TableCards
from lanplay.session.table_cards.own_deck import NAMING_SETTINGS, OwnDeck
from lanplay_protocol.codec import HASH_BYTES
from lanplay_protocol.crypto import Entropy
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.plan import Offer
from lanplay_protocol.presence import MAX_KEYS, Presence
from lanplay_protocol.roster import is_majority

# Cards that arrive this quickly need no word about them.
_QUICK_FETCH_S = 0.75


class Lobby:
    """Proposes a game to the table that its `gathering` has found, and knows when all agree.

    It doesn't keep who we are. The seat passes that in as `own`: our presence, with no lobby in it.
    """

    def __init__(
        self,
        wishes: Wishes,
        own: Presence,
        mesh: Mesh,
        cards: TableCards,
        entropy: Entropy,
        notify: Callable[[str], None],
        has_finished: Callable[[bytes], bool],
        now_s: float,
    ) -> None:
        self.key = mesh.key
        self.gathering = Gathering(
            wishes.table, mesh, entropy, notify, has_finished, self._start_afresh, now_s
        )
        # We are ready as soon as there are this many players.
        self.awaited_players = wishes.players
        self._cards = cards
        self._notify = notify
        self.exchange = Exchange(self.key, cards, entropy)
        self._wished = self._wished_settings(wishes, own.watching)
        self._suggested: Settings = {}
        self._nonce = entropy(HASH_BYTES)
        self._now_s = now_s
        # When no card was last on its way.
        self._complete_s = now_s
        self._start_afresh()
        self.proposal: Proposal = propose(self._wished, {}, cards)
        self._proposed_from: object = None
        self._offer = Offer()
        self._offered_from: object = None
        self._consents_to: Plan | None = None

    def _start_afresh(self) -> None:
        """At each new table, only the player's own wishes hold."""
        self._settings = SharedSettings(self.key, self._wished)
        self._settings.suggest(self._suggested)
        self._deck_news = DeckNews(self._wished.get("deck", ""))
        self._ready_for: Terms | None = None
        # Those whom we vote against, other than to start without them.
        self.voted_out_for_good: set[bytes] = set()

    # What the table would play.

    @property
    def members(self) -> dict[bytes, Presence]:
        return self.gathering.members

    @property
    def requested(self) -> Settings:
        return self._settings.requested

    @property
    def asked_for(self) -> Settings:
        """As `requested`, but with our own wishes even before the first review has merged them."""
        return {**self._suggested, **self._wished, **self.requested}

    @property
    def own_deck(self) -> OwnDeck | None:
        """Ours, if the table plays with it."""
        if self.proposal.own_deck_of != self.key:
            return None
        return self._cards.own_deck

    @property
    def advice(self) -> Advice | None:
        """Why the game can't start, or would be better with other settings.

        Only we can tell if our own deck lacks a card.
        """
        own = self.own_deck
        if own is not None:
            settings = own.settings_with_choices(self.proposal.settings)
            if advice := about_unknown_names(settings, own.deck):
                return advice
        return self.exchange.gathered.advice or self.proposal.advice

    @property
    def still_fetching(self) -> list[bytes]:
        """The players who don't hold all of the game's cards yet. Empty until we hold them."""
        genesis = self.exchange.gathered.genesis
        if genesis is None or not genesis.private.hashes:
            return []
        return [
            key for key in self.proposal.players if self.members[key].holds_genesis != genesis.id
        ]

    @property
    def is_fetching_briefly(self) -> bool:
        fetching_for_s = self._now_s - self._complete_s
        return self._are_cards_on_their_way() and fetching_for_s <= _QUICK_FETCH_S

    def blob_for(self, key: bytes, wanted: bytes) -> bytes | None:
        """What that seat may fetch from us: our table's built-in deck, or a parcel of its plan."""
        if key not in self.members:
            return None
        if wanted == self.proposal.deck_hash and self.proposal.deck is not None:
            return self._cards.blob(wanted)
        return self.exchange.blob_for(key, wanted)

    def is_ready(self, key: bytes) -> bool:
        plan = self.proposal.plan
        return plan is not None and self.members[key].consents == plan.id

    def names(self) -> dict[bytes, str]:
        """A name for each member, spectators too. No two are alike."""
        members = [self.members[key] for key in sorted(self.members)]
        watchers = tuple(member.seat for member in members if member.watching)
        players = players_of(watchers, self.proposal.players)
        return {key: player.name for key, player in players.items() if key in self.members}

    def agreed(self) -> Genesis | None:
        """The genesis, once every player is ready for this very one."""
        genesis = self.exchange.gathered.genesis
        if genesis is None:
            return None
        players = genesis.roster.keys
        all_name_it = all(self.members[key].holds_genesis == genesis.id for key in players)
        if all_name_it and all(map(self.is_ready, players)):
            return genesis
        return None

    def stragglers(self) -> frozenset[bytes]:
        """The seats of the laptops that aren't ready, if ours and a majority can play without."""
        plan = self.proposal.plan
        if plan is None or self.key not in self.proposal.players:
            return frozenset()
        roster = plan.draft.roster
        people = (seat.key for seat in roster.seats if not seat.bot)
        late = roster.with_housemates(key for key in people if not self.is_ready(key))
        if not late or self.key in late:
            return frozenset()
        if not is_majority(roster.keys - late, roster.voters):
            return frozenset()
        rest = {key: presence for key, presence in self.members.items() if key not in late}
        the_rest_can_play = propose(self.requested, rest, self._cards).plan is not None
        if not the_rest_can_play:
            return frozenset()
        return late

    # The seat calls these two after every input.

    def review(self, own: Presence, now_s: float) -> None:
        """Works everything out anew from the presences."""
        self._now_s = now_s
        self.gathering.review(own, self._ready_for is not None, now_s)
        self._settings.merge(self.members, self.gathering.removed)
        if self.gathering.is_arriving:
            self._press_our_wishes()
        self._propose()
        self._make_our_offer(own)
        self._tell_of_the_deck()
        if self._ready_for and not self._ready_for.still_hold(self._terms(), self._voted_out()):
            self._ready_for = None
        self._consents_to = self._plan_that_we_are_ready_for(own)
        self.exchange.review(self.proposal, self.members, self._consents_to)
        if not self._are_cards_on_their_way():
            self._complete_s = now_s

    def presence(self, own: Presence) -> Presence:
        """`own`, with our part in the lobby as of the last `review`."""
        consents = None
        if self._consents_to is not None:
            consents = self._consents_to.id
        removes = sorted(self.gathering.removes | own.bars)
        return replace(
            own,
            table=self.gathering.table,
            nonce=self._nonce,
            changes=self._settings.changes,
            seen=self._cards.seen.get(self.proposal.deck_hash, 0),
            offer=self._offer,
            removes=frozenset(removes[:MAX_KEYS]),
            consents=consents,
            parcel=self.exchange.own_hash,
            holds_genesis=self.exchange.gathered.genesis_id,
            knocks=self.gathering.knocks,
        )

    # What the player can do. Each raises LanplayError if it can't be done.

    def set_ready(self, is_ready: bool) -> None:
        if not is_ready:
            self._ready_for = None
            self.awaited_players = None
            return
        advice = self.advice
        is_just_a_wait = self.exchange.awaited is not None
        if advice and advice.blocks and not is_just_a_wait:
            raise LanplayError(tr("The game can't start yet. {why}", why=advice.text))
        self._ready_for = self._terms()
        self.gathering.stay()

    def change(self, requested: Settings) -> None:
        """An empty text puts a setting back to its game's default.

        A player can't reset a number that way, since `ChangeSettings` refuses it.
        """
        self._settings.change(self._without_own_cards(requested, self.requested))

    def suggest(self, settings: Settings) -> None:
        """For settings from earlier this evening, which the table may have changed since."""
        self._suggested = {**self._suggested, **settings}
        self._settings.suggest(settings)

    def use_deck(self, deck: Deck) -> None:
        self.change({**settings_for_deck(deck), "deck": self._setting_for(deck)})

    def vote_out(self, name: str) -> None:
        key = self._other_called(name)
        self.gathering.removes.add(key)
        self.voted_out_for_good.add(key)

    def take_back_vote(self, name: str) -> None:
        self.relent(self._other_called(name))

    def relent(self, key: bytes) -> None:
        self.gathering.removes.discard(key)
        self.voted_out_for_good.discard(key)

    def start_without_the_rest(self) -> None:
        stragglers = self.stragglers()
        if not stragglers:
            raise LanplayError(
                tr(
                    "To start without someone, most of the laptops here must be ready, yours too, "
                    "and be enough for a game."
                )
            )
        self.gathering.removes |= stragglers

    def _propose(self) -> None:
        """Proposes anew only if it must: most news is of links and ready marks."""
        sources = self.requested, sources_in(self.members), self._cards.version
        if sources != self._proposed_from:
            self._proposed_from = sources
            self.proposal = propose(self.requested, self.members, self._cards)

    def _other_called(self, name: str) -> bytes:
        for key, known_as in self.names().items():
            if known_as == name and key != self.key:
                return key
        raise LanplayError(tr("Nobody else at this table has that name."))

    def _press_our_wishes(self) -> None:
        """A newcomer's flags count as changes to what the table had."""
        requested = self.requested
        unmet = {name: wish for name, wish in self._wished.items() if requested.get(name) != wish}
        self.change(unmet)

    def _wished_settings(self, wishes: Wishes, only_watches: bool) -> Settings:
        wished = dict(wishes.requested)
        if wishes.deck is not None:
            wished["deck"] = self._setting_for(wishes.deck)
        if only_watches:
            return {name: value for name, value in wished.items() if name not in PLAYERS_ONLY}
        return self._without_own_cards(wished, {})

    def _setting_for(self, deck: Deck) -> str:
        """An own deck goes by its owner's key, which tells nothing of its cards."""
        is_our_own = self._cards.use_deck(deck)
        if not is_our_own:
            return ""
        return self.key.hex()

    def _without_own_cards(self, changes: Settings, current: Settings) -> Settings:
        """Cards of our own deck that we tick or ban are kept here, and named to nobody."""
        own = self._cards.own_deck
        is_chosen = {**current, **changes}.get("deck") == self.key.hex()
        # Only traits can be named. Beside a deck of texts, those are the built-in ones.
        holds_texts = own is not None and not own.deck.holds_traits
        if holds_texts or not is_chosen:
            return changes
        named = {name: changes[name] for name in NAMING_SETTINGS if name in changes}
        if named:
            self._cards.choose_from_own_deck(named)
        return {**changes, **dict.fromkeys(named, "")}

    def _make_our_offer(self, own: Presence) -> None:
        proposal = self.proposal
        with_deck = self.requested.get("deck") == self.key.hex()
        sources = proposal.settings, proposal.deck_hash, self._cards.version, with_deck
        if own.watching:
            self._offer = Offer()
            self._offered_from = None
        elif sources != self._offered_from:
            self._offered_from = sources
            self._offer = self._cards.offer(proposal.settings, proposal.deck_hash, with_deck)

    def _tell_of_the_deck(self) -> None:
        had_company = self.gathering.had_company
        news = self._deck_news.review(self._settings, self.proposal, self.names, had_company)
        # To a spectator, a deck whose owner has just started seems to have gone.
        if news and not self.gathering.is_emptying:
            self._notify(news)

    def _are_cards_on_their_way(self) -> bool:
        is_fetching = self.proposal.is_fetching_deck or self.exchange.awaited is not None
        return is_fetching or bool(self.still_fetching)

    def _voted_out(self) -> set[bytes]:
        """Those who are voted out, or whom a ready player votes against.

        The latter may be out already: they can see the last vote, and go, before it reaches us.
        """
        votes = (presence.removes for presence in self.members.values() if presence.consents)
        return self.gathering.removed.union(*votes)

    def _terms(self) -> Terms:
        proposal = self.proposal
        company = frozenset(Member(each.seat, each.watching) for each in self.members.values())
        offers = {key: offer for key, offer in proposal.offers.items() if _has_cards(offer)}
        deck = proposal.own_deck_of or proposal.deck_hash
        return Terms(proposal.settings, deck, proposal.pool, offers, company)

    def _plan_that_we_are_ready_for(self, own: Presence) -> Plan | None:
        plan = self.proposal.plan
        if plan is None or own.watching:
            return None
        # Our latest change reaches the plan only once we have announced it.
        is_up_to_date = self.proposal.offers.get(self.key) == self._offer
        has_all_our_cards = is_up_to_date and not self._cards.are_more_coming
        if has_all_our_cards and self._is_willing(own, plan):
            return plan
        return None

    def _is_willing(self, own: Presence, plan: Plan) -> bool:
        if self.awaited_players is not None:
            return len(self.proposal.seats) >= self.awaited_players
        if own.seat.bot:
            # Whoever is ready may be a stranger, and a bot can't look at the list.
            would_send_cards = self.key in plan.quotas
            others = self.members.keys() - {self.key}
            return not would_send_cards and any(map(self.is_ready, others))
        return self._ready_for is not None


def _has_cards(offer: Offer) -> bool:
    return offer.added > 0 or offer.deck is not None
