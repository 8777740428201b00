"""The ways into a game: starting it, coming back to it, and being let in late."""

import logging
from collections.abc import Set

from lanplay.decks.cards import Deck
from lanplay.i18n.sentences import tr, tr_as
from lanplay.record.dealer import Dealer
from lanplay.session.lobby.agreement import Lobby
from lanplay.session.lobby.tables import Sighting
from lanplay.session.notices import Notices
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.match_journal import JournalHeader, MatchJournal
from lanplay.session.table_cards.library import Library
from lanplay.storage.journal import JournalError, Journals
from lanplay_protocol.blobs import Fetcher
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import Outbox
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.roster import is_majority
from lanplay_protocol.stance import Vote

STARTING_S = 5.0

_log = logging.getLogger("lanplay.session")


class GameJoiner:
    """Gives an ActiveGame once one can be had, and meanwhile fetches its genesis and deck.

    Raises JournalError where our key may have signed things that we no longer know of.
    """

    def __init__(
        self,
        identity: Identity,
        mesh: Mesh,
        library: Library,
        journals: Journals,
        outbox: Outbox,
        entropy: Entropy,
        notices: Notices,
    ) -> None:
        self.fetcher = Fetcher(outbox)
        self._identity, self._mesh, self._library = identity, mesh, library
        self._journals, self._outbox = journals, outbox
        self._entropy, self._notices = entropy, notices
        # We signed its start. Even if we gave up on it, the others may have completed it.
        self.started: bytes | None = None

    def enter(self, lobby: Lobby, now_s: float) -> ActiveGame | None:
        gathering = lobby.gathering
        if genesis := lobby.agreed():
            self.started = genesis.id
            deck = self._library.blob(genesis.deck) or b""
            header = JournalHeader(genesis, deck, gathering.table)
            active = self._sit_down(header, lobby, now_s)
            spectators = (key for key, presence in lobby.members.items() if presence.watching)
            active.ballots.invited |= dict.fromkeys(spectators, Vote.WATCH)
            return active
        for table in gathering.others:
            if table.game is None or table.game not in (gathering.knocks, self.started):
                continue
            welcomers = {
                key for key, member in table.members.items() if self._mesh.key in member.audience
            }
            is_shunned = table.game in gathering.shunned and table.game != gathering.knocks
            # Anyone can claim to be in a game, so one laptop's word isn't enough.
            if is_majority(welcomers, table.voters) and not is_shunned:
                self.started = None
                rejoined = self._rejoin(table.game, welcomers, lobby, now_s)
                return rejoined or self._join(table, welcomers, lobby, now_s)
        # Only now, since one thing is fetched at a time, and a game that takes us comes first.
        if (missing := lobby.proposal.missing) == lobby.proposal.deck_hash:
            self._fetch(missing, lobby.members.keys(), now_s)
        elif missing is not None:
            self._fetch_addition(missing, lobby, now_s)
        return None

    def resume(self, game: bytes, lobby: Lobby, now_s: float) -> ActiveGame | None:
        try:
            stored = self._journals.read(game)
            return (
                None if stored is None else self._sit_down(JournalHeader.read(stored), lobby, now_s)
            )
        except (JournalError, ProtocolError) as error:
            self._journals.shelve(game)
            _log.warning("can't use the journal of game %s: %s", game.hex()[:12], error)
            damaged = tr_as("of a journal", "a record is damaged")
            cause = str(error) if isinstance(error, JournalError) else damaged
            raise JournalError(
                tr("The game's journal can't be used ({cause}).", cause=cause)
            ) from None

    def fell_through(self, active: ActiveGame, lobby: Lobby, now_s: float) -> bool:
        """Whether to give up on a game whose start we still don't hold."""
        genesis = active.header.genesis
        if active.match.head.height > 0:
            return False
        started = any(p.game == genesis.id and p.started for p in self._mesh.everyone().values())
        if started or genesis.id != self.started:
            return now_s - active.opened_s > STARTING_S
        return lobby.agreed() != genesis

    def _rejoin(
        self, game: bytes, welcomers: Set[bytes], lobby: Lobby, now_s: float
    ) -> ActiveGame | None:
        """With our journal, if we have one, and on whichever branch the others have taken."""
        active = self.resume(game, lobby, now_s)
        if active is None:
            return None
        head = active.match.head
        former_players = welcomers & head.epoch.since.keys()
        if head.game != game and former_players and not former_players & head.roster.keys:
            self._journals.shelve(game)
            raise JournalError(tr("You and they both played on, so those are two games."))
        active.match.rejoin()
        return active

    def _join(
        self, table: Sighting, welcomers: Set[bytes], lobby: Lobby, now_s: float
    ) -> ActiveGame | None:
        game, key = table.game or b"", self._mesh.key
        try:
            packed = self._fetch(game, welcomers, now_s)
            genesis = None if packed is None else Genesis.parse(packed)
            known = all(key in table.members[member].ever_seated for member in welcomers)
            if known or (genesis and key in genesis.roster.keys):
                raise JournalError(tr("This laptop's record of the game is gone."))
            deck = self._fetch(genesis.deck, welcomers, now_s) if genesis else None
            if genesis and deck:
                return self._sit_down(JournalHeader(genesis, deck, table.name), lobby, now_s)
        except ProtocolError as error:
            _log.warning("can't join game %s: %s", game.hex()[:12], error)
            self._notices.add(
                tr("Can't join that game: it can't be read. A newer lanplay may help.")
            )
            lobby.gathering.shun(game)
        return None

    def _sit_down(self, header: JournalHeader, lobby: Lobby, now_s: float) -> ActiveGame:
        genesis, library, config = header.genesis, self._library, lobby.config
        if not genesis.is_current:
            # untranslated: the protocol's reasons are for the log
            raise ProtocolError("its genesis is of an earlier version")
        library.add(genesis.packed)
        deck = library.deck(library.add(header.deck))
        if not isinstance(deck, Deck) or library.blob(genesis.deck) != header.deck:
            # untranslated: the protocol's reasons are for the log
            raise ProtocolError("its deck is not a valid deck")
        dealer = Dealer.start(genesis, deck)
        seat = config.seat(self._mesh.key)

        def new_match() -> Match:
            return Match(
                genesis, dealer, self._identity, seat, self._mesh, self._outbox, self._entropy
            )

        journal = MatchJournal(header, self._journals, self._outbox, new_match)
        active = ActiveGame(header, journal, self._mesh, self._notices, config.watching, now_s)
        if journal.wary:
            self._notices.add(
                tr("The game's journal was cut short. Checking with the table first.")
            )
        if journal.match.stance.left:
            active.leave(False)
        return active

    def _fetch_addition(self, digest: bytes, lobby: Lobby, now_s: float) -> None:
        """From its owner, or with no link to them from anyone: the whole table fetches it."""
        linked = {
            key: lobby.members[key] for key in sorted(self._mesh.links & lobby.members.keys())
        }
        owners = [key for key, presence in linked.items() if presence.adds == digest]
        self.fetcher.fetch(digest, owners or list(linked), now_s)

    def _fetch(self, digest: bytes, friends: Set[bytes], now_s: float) -> bytes | None:
        blob = self._library.blob(digest)
        if blob is None:
            presences = {
                key: self._mesh.presence(key) for key in sorted(self._mesh.links & friends)
            }
            sources = [key for key, p in presences.items() if p and digest in p.holds]
            self.fetcher.fetch(digest, sources, now_s)
        return blob
