"""Before a game: what our table would play, and whether we are ready for it."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace

from lanplay.decks.cards import Card
from lanplay.errors import LanplayError
from lanplay.games.base import Advice, Settings
from lanplay.i18n.sentences import tr
from lanplay.record.dealer import players_of, takes_traits
from lanplay.session.lobby.deck_news import about_the_new_deck, deck_owner, note_deck_owner
from lanplay.session.lobby.gathering import Gathering
from lanplay.session.lobby.proposal import Proposal, about_the_download, propose
from lanplay.session.lobby.settings import PLAYERS_ONLY, SharedSettings
from lanplay.session.lobby.terms import Terms
from lanplay.session.lobby.votes import LobbyVotes
from lanplay.session.table_cards.library import Library
from lanplay.session.view import LaunchConfig, LobbyView, Person
from lanplay.text import harmless
from lanplay_protocol.blobs import Arrival
from lanplay_protocol.codec import HASH_BYTES
from lanplay_protocol.crypto import Entropy
from lanplay_protocol.genesis import Genesis, as_pool
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import MAX_KEYS, Presence
from lanplay_protocol.roster import is_majority
from lanplay_protocol.words import check_words

# A deck that arrives this quickly needs no word about it.
_FETCH_S = 0.75


class Lobby:
    """Proposes a game to the table that its `gathering` has found, and knows when all agree."""

    def __init__(
        self,
        config: LaunchConfig,
        mesh: Mesh,
        library: Library,
        entropy: Entropy,
        notify: Callable[[str], None],
        has_finished: Callable[[bytes], bool],
        now_s: float,
    ) -> None:
        self.config = config
        self.gathering = Gathering(
            config.table, mesh, entropy, notify, has_finished, self._start_afresh, now_s
        )
        self._key, self._library, self._notify = mesh.key, library, notify
        self._flags = dict(config.requested)
        if config.deck is not None:
            self._flags["deck"] = library.add_own(config.deck).hex()
        if config.watching:
            self._flags = {k: v for k, v in self._flags.items() if k not in PLAYERS_ONLY}
        self._nonce = entropy(HASH_BYTES)
        self._had_deck_s = self._now_s = now_s
        self._start_afresh()
        self.proposal: Proposal = propose(self._flags, {}, library)

    def _start_afresh(self) -> None:
        """At each new table, only the player's own flags hold."""
        self._settings = SharedSettings(self._key, self._flags)
        self._told_deck = self._flags.get("deck", "")
        self._ready_for: Terms | None = None

    @property
    def members(self) -> dict[bytes, Presence]:
        return self.gathering.members

    def presence(self, base: Presence) -> Presence:
        genesis = self.proposal.genesis
        return replace(
            base,
            table=self.gathering.table,
            nonce=self._nonce,
            changes=self._settings.changes,
            seen=self._library.seen.get(self.proposal.deck_hash, 0),
            removes=frozenset(sorted(self.gathering.removes)[:MAX_KEYS]),
            ready=genesis.id if genesis and self._is_ready(genesis) else None,
            knocks=self.gathering.knocks,
            adds=self._library.additions.own_hash(takes_traits(self.proposal.game)),
        )

    def review(self, now_s: float) -> None:
        self._now_s = now_s
        self.gathering.review(self.config, self._ready_for is not None, now_s)
        self._settings.merge(self.members, self.gathering.removed)
        self._library.additions.expect(set(self._additions().values()))
        if self.gathering.is_arriving:
            requested = self._settings.requested
            self._settings.change({k: v for k, v in self._flags.items() if requested.get(k) != v})
        self.proposal = propose(self._settings.requested, self.members, self._library)
        note_deck_owner(self._library, self.proposal, self._settings, self.members)
        self._tell_of_a_new_deck()
        if self.proposal.missing is None:
            self._had_deck_s = now_s
        # Someone may see the last vote against them, and go, before it reaches us.
        unwanted = self.gathering.removed.union(
            *(p.removes for p in self.members.values() if p.ready)
        )
        if self._ready_for and not self._ready_for.allow(self._terms(), unwanted):
            self._ready_for = None

    @property
    def requested(self) -> Settings:
        return self._settings.requested

    def agreed(self) -> Genesis | None:
        """The genesis, once every player is ready for this very one."""
        genesis = self.proposal.genesis
        if genesis is None or self._key not in genesis.roster.keys:
            return None
        ready = all(self.members[key].ready == genesis.id for key in genesis.roster.keys)
        return genesis if ready else None

    def set_ready(self, ready: bool) -> None:
        advice = self.proposal.advice
        if ready and advice and advice.blocks:
            raise LanplayError(tr("The game can't start yet. {why}", why=advice.text))
        self._ready_for = self._terms() if ready else None
        self.config = self.config if ready else replace(self.config, players=None)

    def change(self, requested: Settings) -> None:
        if requested.keys() & PLAYERS_ONLY:
            self._check_has_a_say()
        self._settings.change(requested)

    def _check_has_a_say(self) -> None:
        if self.config.watching:
            raise LanplayError(
                tr("A spectator has no say in the game or its cards. Ask a player, or take a seat.")
            )

    def add_cards(self, cards: Sequence[Card]) -> None:
        self._check_has_a_say()
        if not self._library.additions.add(cards):
            raise LanplayError(tr("You have added that already."))
        game = self.proposal.game
        if all((card.kind == "trait") != takes_traits(game) for card in cards):
            self._notify(
                tr("Those cards aren't for {game}. They wait for their own game.", game=game.title)
            )

    @property
    def shared(self) -> set[bytes]:
        """What the others at this table may fetch from us."""
        return {self.proposal.deck_hash, *self._additions().values()}

    def vote_out(self, name: str, remove: bool) -> None:
        key = next((k for k, known in self.names().items() if known == name), None)
        if key is None or key == self._key:
            raise LanplayError(tr("Nobody else at this table has that name."))
        (self.gathering.removes.add if remove else self.gathering.removes.discard)(key)

    def start_without_the_rest(self) -> None:
        if not (stragglers := self._stragglers()):
            raise LanplayError(
                tr(
                    "To start without someone, most of the laptops here must be ready, yours too, "
                    "and be enough for a game."
                )
            )
        self.gathering.removes |= stragglers

    def view(self, late: Set[bytes], arrival: Arrival) -> LobbyView:
        proposal, names = self.proposal, self.names()
        people: dict[bool, list[Person]] = {False: [], True: []}
        votes = LobbyVotes(self.members)
        stragglers = {names[key] for key in self._stragglers()}
        for key, name in names.items():
            presence = self.members[key]
            ready = proposal.genesis is not None and presence.ready == proposal.genesis.id
            ready &= key not in late
            seat, voted = presence.seat, key in self.gathering.removes
            you, team = key == self._key, harmless(seat.team)
            host = names.get(seat.owner or b"")
            person = Person(
                name,
                you,
                seat.bot,
                team,
                ready,
                votes=votes.against(key),
                your_vote=voted,
                host=host,
            )
            people[presence.watching].append(person)
        knocking_at, left_behind_by = self.gathering.knocking_at, self.gathering.left_behind_by
        return LobbyView(
            table=harmless(self.gathering.table),
            people=tuple(people[False]),
            watchers=tuple(people[True]),
            game=proposal.game,
            settings=proposal.settings,
            deck=proposal.deck,
            pool=proposal.cards.bit_count(),
            left_out=proposal.left_out,
            advice=self._advice(arrival),
            words=check_words({k: p.nonce for k, p in self.members.items() if not p.watching}),
            tables=tuple(other.view() for other in self.gathering.others),
            knocking=knocking_at.view() if knocking_at else None,
            lonely=self.gathering.is_lonely,
            deck_owner=deck_owner(self._library, proposal),
            added={proposal.players[share.key].name: share.cards for share in proposal.shares},
            own_cards=len(self._library.additions.own),
            has_photos=proposal.mixed is not None and proposal.mixed.deck.holds_photos,
            takes_traits=takes_traits(proposal.game),
            stragglers=tuple(person for person in people[False] if person.name in stragglers),
            laptops=len(votes.voters),
            left_behind=left_behind_by.view() if left_behind_by else None,
        )

    def _advice(self, arrival: Arrival) -> Advice | None:
        proposal = self.proposal
        if proposal.missing and self._now_s - self._had_deck_s <= _FETCH_S:
            return None
        if proposal.advice and arrival.digest == proposal.missing:
            text = about_the_download(proposal.advice.text, arrival, self._now_s)
            return replace(proposal.advice, text=text)
        return proposal.advice

    def _stragglers(self) -> set[bytes]:
        """The seats of the laptops that aren't ready, if ours and a majority can play without."""
        genesis = self.proposal.genesis
        if genesis is None or self._key not in genesis.roster.keys:
            return set()
        roster = genesis.roster
        people = (seat.key for seat in roster.seats if not seat.bot)
        late = set(roster.with_housemates(k for k in people if self.members[k].ready != genesis.id))
        if not late or self._key in late or not is_majority(roster.keys - late, roster.voters):
            return set()
        rest = {key: presence for key, presence in self.members.items() if key not in late}
        can_play = propose(self._settings.requested, rest, self._library).genesis is not None
        return late if can_play else set()

    def names(self) -> dict[bytes, str]:
        watchers = tuple(p.seat for _, p in sorted(self.members.items()) if p.watching)
        players = players_of(watchers, self.proposal.players)
        return {key: player.name for key, player in players.items() if key in self.members}

    def _tell_of_a_new_deck(self) -> None:
        """Not of the one that a table already has when we arrive, unless it replaces ours."""
        was, self._told_deck = self._told_deck, self._settings.requested.get("deck", "")
        if self._told_deck != was and (was or self.gathering.had_company) and len(self.members) > 1:
            self._notify(about_the_new_deck(self._library, self._settings, self.names()))

    def _additions(self) -> dict[bytes, bytes]:
        return {key: p.adds for key, p in self.members.items() if p.adds and not p.watching}

    def _terms(self) -> Terms:
        proposal = self.proposal
        company = frozenset((p.seat, p.watching) for p in self.members.values())
        pool = proposal.cards & as_pool(range(len(proposal.deck.cards) if proposal.deck else 0))
        return Terms(proposal.settings, proposal.deck_hash, pool, self._additions(), company)

    def _is_ready(self, genesis: Genesis) -> bool:
        if self.config.watching:
            return False
        if self.config.players is not None:
            return len(genesis.roster.seats) >= self.config.players
        if self.config.bot:
            return any(p.ready == genesis.id for k, p in self.members.items() if k != self._key)
        return self._ready_for is not None
