"""Before a game: what our table would play, and whether we are ready for it.

Nobody runs a lobby. Each seat says in its presence who it is, which settings it has changed and
which cards it adds. From those notes, every seat works out the same `Proposal`, down to the very
bytes of the genesis. Being ready means naming that genesis's hash, so a ready mark can't carry
over to a game that its player hasn't seen. When every player names it, the table has agreed.
"""

from collections.abc import Callable
from dataclasses import replace

from lanplay.errors import LanplayError
from lanplay.games.base import Settings
from lanplay.i18n.sentences import tr
from lanplay.record.dealer import players_of, takes_traits
from lanplay.session.config import Wishes
from lanplay.session.lobby.deck_news import about_the_new_deck, note_who_brought_the_deck
from lanplay.session.lobby.gathering import Gathering
from lanplay.session.lobby.proposal import Proposal, propose, sources_in
from lanplay.session.lobby.settings import PLAYERS_ONLY, SharedSettings
from lanplay.session.lobby.terms import Member, Terms
from lanplay.session.table_cards.cards import TableCards
from lanplay_protocol.codec import HASH_BYTES
from lanplay_protocol.crypto import Entropy
from lanplay_protocol.genesis import Genesis, as_pool
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import MAX_KEYS, Presence
from lanplay_protocol.roster import is_majority

# A deck that arrives this quickly needs no word about it.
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
        self._wished = _wished_settings(wishes, cards, own.watching)
        self._nonce = entropy(HASH_BYTES)
        self._now_s = now_s
        # When we last held all the cards of the proposal.
        self._complete_s = now_s
        self._start_afresh()
        self.proposal: Proposal = propose(self._wished, {}, cards)
        self._proposed_from: object = None

    def _start_afresh(self) -> None:
        """At each new table, only the player's own wishes hold."""
        self._settings = SharedSettings(self.key, self._wished)
        self._told_deck = self._wished.get("deck", "")
        self._ready_for: Terms | None = None

    # What the table would play.

    @property
    def members(self) -> dict[bytes, Presence]:
        return self.gathering.members

    @property
    def requested(self) -> Settings:
        return self._settings.requested

    @property
    def shared(self) -> set[bytes]:
        """What the others at this table may fetch from us."""
        return {self.proposal.deck_hash, *self._additions().values()}

    @property
    def is_fetching_briefly(self) -> bool:
        is_fetching = self.proposal.missing is not None
        return is_fetching and self._now_s - self._complete_s <= _QUICK_FETCH_S

    def names(self) -> dict[bytes, str]:
        """Of all its members, and all different."""
        watchers = tuple(p.seat for _, p in sorted(self.members.items()) if p.watching)
        players = players_of(watchers, self.proposal.players)
        return {key: player.name for key, player in players.items() if key in self.members}

    def agreed(self) -> Genesis | None:
        """The genesis, once every player is ready for this very one."""
        genesis = self.proposal.genesis
        if genesis is None or self.key not in genesis.roster.keys:
            return None
        all_are_ready = all(self.members[key].ready == genesis.id for key in genesis.roster.keys)
        return genesis if all_are_ready else None

    def stragglers(self) -> frozenset[bytes]:
        """The seats of the laptops that aren't ready, if ours and a majority can play without."""
        genesis = self.proposal.genesis
        if genesis is None or self.key not in genesis.roster.keys:
            return frozenset()
        roster = genesis.roster
        people = (seat.key for seat in roster.seats if not seat.bot)
        late = roster.with_housemates(k for k in people if self.members[k].ready != genesis.id)
        if not late or self.key in late or not is_majority(roster.keys - late, roster.voters):
            return frozenset()
        rest = {key: presence for key, presence in self.members.items() if key not in late}
        the_rest_can_play = propose(self.requested, rest, self._cards).genesis is not None
        return late if the_rest_can_play else frozenset()

    # The seat calls these two after every input.

    def review(self, own: Presence, now_s: float) -> None:
        """Works everything out anew from the presences."""
        self._now_s = now_s
        self.gathering.review(own, self._ready_for is not None, now_s)
        self._settings.merge(self.members, self.gathering.removed)
        if self.gathering.is_arriving:
            self._press_our_wishes()
        self._cards.expect(set(self._additions().values()))
        self._propose()
        if self.proposal.missing is None:
            self._complete_s = now_s
        note_who_brought_the_deck(self._cards, self.proposal, self._settings, self.members)
        self._tell_of_a_new_deck()
        if self._ready_for and not self._ready_for.still_hold(self._terms(), self._voted_out()):
            self._ready_for = None

    def presence(self, own: Presence) -> Presence:
        genesis = self.proposal.genesis
        return replace(
            own,
            table=self.gathering.table,
            nonce=self._nonce,
            changes=self._settings.changes,
            seen=self._cards.seen.get(self.proposal.deck_hash, 0),
            removes=frozenset(sorted(self.gathering.removes)[:MAX_KEYS]),
            ready=genesis.id if genesis and self._is_ready(own, genesis) else None,
            knocks=self.gathering.knocks,
            adds=self._cards.own_hash(takes_traits(self.proposal.game)),
        )

    # What the player can do. Each raises LanplayError if it can't be done.

    def set_ready(self, is_ready: bool) -> None:
        if not is_ready:
            self._ready_for = None
            self.awaited_players = None
            return
        advice = self.proposal.advice
        if advice and advice.blocks:
            raise LanplayError(tr("The game can't start yet. {why}", why=advice.text))
        self._ready_for = self._terms()

    def change(self, requested: Settings) -> None:
        """An empty text puts a setting back to its game's default."""
        self._settings.change(requested)

    def vote_out(self, name: str) -> None:
        self.gathering.removes.add(self._other_called(name))

    def take_back_vote(self, name: str) -> None:
        self.gathering.removes.discard(self._other_called(name))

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
        """Most news is of links and ready marks, which leave the proposal as it is."""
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
        self.change({k: value for k, value in self._wished.items() if requested.get(k) != value})

    def _tell_of_a_new_deck(self) -> None:
        """Not of the one that a table already has when we arrive, unless it replaces ours."""
        earlier = self._told_deck
        self._told_deck = self.requested.get("deck", "")
        is_news = self._told_deck != earlier and (earlier or self.gathering.had_company)
        if is_news and len(self.members) > 1:
            self._notify(about_the_new_deck(self._cards, self._settings, self.names()))

    def _additions(self) -> dict[bytes, bytes]:
        return {key: p.adds for key, p in self.members.items() if p.adds and not p.watching}

    def _voted_out(self) -> set[bytes]:
        """Or about to be: someone may see the last vote against them, and go, before we do."""
        votes = (presence.removes for presence in self.members.values() if presence.ready)
        return self.gathering.removed.union(*votes)

    def _terms(self) -> Terms:
        proposal = self.proposal
        company = frozenset(Member(p.seat, p.watching) for p in self.members.values())
        deck_size = len(proposal.deck.cards) if proposal.deck else 0
        pool = proposal.pool & as_pool(range(deck_size))
        return Terms(proposal.settings, proposal.deck_hash, pool, self._additions(), company)

    def _is_ready(self, own: Presence, genesis: Genesis) -> bool:
        if own.watching:
            return False
        if self.awaited_players is not None:
            return len(genesis.roster.seats) >= self.awaited_players
        if own.seat.bot:
            return any(p.ready == genesis.id for key, p in self.members.items() if key != self.key)
        return self._ready_for is not None


def _wished_settings(wishes: Wishes, cards: TableCards, only_watches: bool) -> Settings:
    wished = dict(wishes.requested)
    if wishes.deck is not None:
        wished["deck"] = cards.keep_deck(wishes.deck).hex()
    if only_watches:
        return {name: value for name, value in wished.items() if name not in PLAYERS_ONLY}
    return wished
