"""The ways into a game: starting it, coming back to it, and being let in late.

All of them end in `_sit_down`, with the game's genesis and its deck. The lobby that starts a game
has both already, and one that we come back to has them in its journal. A latecomer has to fetch
them, from those who have let it in.

A key must never sign twice for one place. So if a table knows our key and we have no journal of
its game, we can't go in under that key. That raises JournalError, and the seat takes a new one.
"""

import logging
from collections.abc import Set

from lanplay.decks.cards import Deck
from lanplay.decks.wire import pack_deck
from lanplay.i18n.sentences import tr, tr_as
from lanplay.record.dealer import Dealer
from lanplay.session.lobby.lobby import Lobby
from lanplay.session.lobby.tables import Sighting
from lanplay.session.notices import Notices
from lanplay.session.play.active_game import ActiveGame, short_id
from lanplay.session.play.match_journal import JournalHeader, MatchJournal
from lanplay.session.table_cards.cards import TableCards
from lanplay.storage.journal import JournalError, Journals
from lanplay_protocol.blobs import Fetcher
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import Outbox
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import is_majority

STARTING_S = 5.0

_log = logging.getLogger("lanplay.session")


class GameJoiner:
    """Gives an ActiveGame once one can be had. `own` is our presence: who we sit down as."""

    def __init__(
        self,
        identity: Identity,
        mesh: Mesh,
        cards: TableCards,
        journals: Journals,
        outbox: Outbox,
        entropy: Entropy,
        notices: Notices,
    ) -> None:
        self.fetcher = Fetcher(outbox)
        # We signed its start. Even if we gave up on it, the others may have completed it.
        self.started: bytes | None = None
        self._identity = identity
        self._mesh = mesh
        self._cards = cards
        self._journals = journals
        self._outbox = outbox
        self._entropy = entropy
        self._notices = notices

    def enter(self, lobby: Lobby, own: Presence, now_s: float) -> ActiveGame | None:
        """From the lobby, if it has agreed on a game, or a game has let us in.

        Otherwise it fetches the deck or the added cards that the lobby's proposal is missing.
        """
        if genesis := lobby.agreed():
            return self._start(genesis, lobby, own, now_s)
        for table in lobby.gathering.others:
            game = table.game
            if game is None or not self._wants_in(game, lobby):
                continue
            # Anyone can claim to be in a game, so one laptop's word isn't enough.
            welcomers = table.welcomers_of(self._mesh.key)
            if is_majority(welcomers, table.voters):
                self.started = None
                rejoined = self._rejoin(game, welcomers, own, now_s)
                return rejoined or self._join(game, table, lobby, own, now_s)
        # Only now, since one thing is fetched at a time, and a game that takes us comes first.
        self._fetch_for(lobby, now_s)
        return None

    def resume(self, game: bytes, own: Presence, now_s: float) -> ActiveGame | None:
        """From its journal. None if there is none."""
        try:
            stored = self._journals.read(game)
            if stored is None:
                return None
            return self._sit_down(JournalHeader.read(stored), own, now_s)
        except (JournalError, ProtocolError) as error:
            self._journals.shelve(game)
            _log.warning("can't use the journal of game %s: %s", short_id(game), error)
            cause = tr_as("of a journal", "a record is damaged")
            if isinstance(error, JournalError):
                cause = str(error)
            raise JournalError(
                tr("The game's journal can't be used ({cause}).", cause=cause)
            ) from None

    def fell_through(self, active: ActiveGame, lobby: Lobby, now_s: float) -> bool:
        """Whether to give up on a game whose start we still don't hold."""
        match = active.match
        if match.has_started:
            return False
        everyone = self._mesh.everyone().values()
        has_started_elsewhere = any(p.game == match.game and p.started for p in everyone)
        if has_started_elsewhere or match.game != self.started:
            return now_s - active.opened_s > STARTING_S
        return lobby.agreed() != match.genesis

    def _wants_in(self, game: bytes, lobby: Lobby) -> bool:
        gathering = lobby.gathering
        if game == gathering.knocks:
            return True
        return game == self.started and game not in gathering.shunned

    def _start(self, genesis: Genesis, lobby: Lobby, own: Presence, now_s: float) -> ActiveGame:
        self.started = genesis.id
        mixed = lobby.proposal.mixed
        deck = pack_deck(mixed.deck) if mixed else b""
        active = self._sit_down(JournalHeader(genesis, deck, lobby.gathering.table), own, now_s)
        active.ballots.invite_spectators(key for key, p in lobby.members.items() if p.watching)
        return active

    def _rejoin(
        self, game: bytes, welcomers: Set[bytes], own: Presence, now_s: float
    ) -> ActiveGame | None:
        """With our journal, if we have one, and on whichever branch the others have taken."""
        active = self.resume(game, own, now_s)
        if active is None:
            return None
        match = active.match
        former_players = welcomers & match.ever_seated
        has_forked = match.branch != game
        if has_forked and former_players and not former_players & match.seated:
            self._journals.shelve(game)
            raise JournalError(tr("You and they both played on, so those are two games."))
        match.rejoin()
        return active

    def _join(
        self, game: bytes, table: Sighting, lobby: Lobby, own: Presence, now_s: float
    ) -> ActiveGame | None:
        """As a latecomer. None until the genesis and the deck have arrived."""
        key = self._mesh.key
        welcomers = table.welcomers_of(key)
        try:
            packed = self._fetch(game, welcomers, now_s)
            genesis = None if packed is None else Genesis.parse(packed)
            is_known = all(key in table.members[member].ever_seated for member in welcomers)
            is_a_starter = genesis is not None and key in genesis.roster.keys
            if is_known or is_a_starter:
                raise JournalError(tr("This laptop's record of the game is gone."))
            if genesis and (deck := self._fetch(genesis.deck, welcomers, now_s)):
                return self._sit_down(JournalHeader(genesis, deck, table.name), own, now_s)
        except ProtocolError as error:
            _log.warning("can't join game %s: %s", short_id(game), error)
            self._notices.add(
                tr("Can't join that game: it can't be read. A newer lanplay may help.")
            )
            lobby.gathering.shun(game)
        return None

    def _sit_down(self, header: JournalHeader, own: Presence, now_s: float) -> ActiveGame:
        genesis = header.genesis
        if not genesis.is_current:
            # untranslated: the protocol's reasons are for the log
            raise ProtocolError("its genesis is of an earlier version")
        self._cards.keep(genesis.packed)
        digest = self._cards.keep(header.deck)
        deck = self._cards.deck(digest)
        if digest != genesis.deck or not isinstance(deck, Deck):
            # untranslated: the protocol's reasons are for the log
            raise ProtocolError("its deck is not a valid deck")
        dealer = Dealer.start(genesis, deck)

        def new_match() -> Match:
            return Match(
                genesis, dealer, self._identity, own.seat, self._mesh, self._outbox, self._entropy
            )

        journal = MatchJournal(header, self._journals, self._outbox, new_match)
        active = ActiveGame(header, journal, self._mesh, self._notices, own.watching, now_s)
        if journal.wary:
            self._notices.add(
                tr("The game's journal was cut short. Checking with the table first.")
            )
        if active.match.has_left:
            active.leave(False)
        return active

    def _fetch_for(self, lobby: Lobby, now_s: float) -> None:
        missing = lobby.proposal.missing
        if missing is None:
            return
        if missing == lobby.proposal.deck_hash:
            self._fetch(missing, lobby.members.keys(), now_s)
            return
        # Added cards come from their owner, or with no link to them from anyone at the table.
        linked = sorted(self._mesh.links & lobby.members.keys())
        owners = [key for key in linked if lobby.members[key].adds == missing]
        self.fetcher.fetch(missing, owners or linked, now_s)

    def _fetch(self, digest: bytes, friends: Set[bytes], now_s: float) -> bytes | None:
        """The blob if we hold it. Otherwise None, and we ask those friends who hold it."""
        blob = self._cards.blob(digest)
        if blob is None:
            holders = [
                key for key in sorted(self._mesh.links & friends) if self._holds(key, digest)
            ]
            self.fetcher.fetch(digest, holders, now_s)
        return blob

    def _holds(self, key: bytes, digest: bytes) -> bool:
        presence = self._mesh.presence(key)
        return presence is not None and digest in presence.holds
