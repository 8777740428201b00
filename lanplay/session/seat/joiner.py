"""The ways into a game: starting it, coming back to it, and being let in late.

All of them end in `_open_game`, with the game's genesis, its deck and its parcel. The lobby that
starts a game has them already, and one that we come back to has them in its journal. A latecomer
has to fetch them from those who have let it in. So has a player who left, for the parcel.

A key must never sign twice for one rank. So if a table knows our key and we have no journal of
its game, we can't go in under that key. That raises JournalError, and the seat needs a new one.
"""

import contextlib
import logging
from collections.abc import Iterator, Set

from lanplay.decks.cards import Card, Deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr, tr_as
from lanplay.record.dealer import Dealer
from lanplay.record.private_cards import card_in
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
from lanplay_protocol.genesis import NO_DECK, Genesis, blob_hash
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import Presence
from lanplay_protocol.private import read_parcel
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
        # The last game that we tried to enter on its players' word.
        self.asked_into: bytes | None = None
        self._identity = identity
        self._mesh = mesh
        self._cards = cards
        self._journals = journals
        self._outbox = outbox
        self._entropy = entropy
        self._notices = notices

    def enter(self, lobby: Lobby, own: Presence, now_s: float) -> ActiveGame | None:
        """From the lobby, if it has agreed on a game, or a game has let us in.

        Otherwise it fetches the deck or the parcel that the lobby is missing.
        """
        if genesis := lobby.agreed():
            return self._start(genesis, lobby, own, now_s)
        for table in lobby.gathering.others:
            game = table.game
            if game is None or not self._wants_in(game, lobby):
                continue
            # Anyone can claim to be in a game, so one laptop's word isn't enough.
            if is_majority(table.welcomers_of(self._mesh.key), table.voters):
                return self._go_in(game, table, lobby, own, now_s)
        # Only now, since one thing is fetched at a time, and a game that takes us comes first.
        self._fetch_for(lobby, now_s)
        return None

    def resume(self, game: bytes, own: Presence, now_s: float) -> ActiveGame | None:
        """From its journal. None if there is none, or if the table must send its cards again."""
        header = self._stored_header(game)
        if header is None:
            return None
        active = self._resume(header, frozenset(), own, now_s)
        if active is None:
            self._journals.shelve(game)
            self._notices.add(
                tr("This laptop has lost the table's own cards. Ask to join the game again.")
            )
        return active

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

    def _go_in(
        self, game: bytes, table: Sighting, lobby: Lobby, own: Presence, now_s: float
    ) -> ActiveGame | None:
        """For a game whose table welcomes us."""
        self.asked_into = game
        if header := self._stored_header(game):
            active = self._rejoin(header, table.welcomers_of(self._mesh.key), own, now_s)
        else:
            active = self._join(game, table, lobby, own, now_s)
        # Not sooner: while its cards are on their way, our start may be all that draws us there.
        if active is not None:
            self.started = None
        return active

    def _start(self, genesis: Genesis, lobby: Lobby, own: Presence, now_s: float) -> ActiveGame:
        self.started = genesis.id
        deck = self._cards.blob(genesis.deck) or b""
        header = JournalHeader(genesis, deck, lobby.gathering.table)
        active = self._open_game(header, lobby.exchange.gathered.parcel, own, now_s)
        active.ballots.invite_spectators(key for key, p in lobby.members.items() if p.watching)
        return active

    def _stored_header(self, game: bytes) -> JournalHeader | None:
        with self._giving_up_on_a_bad_journal(game):
            stored = self._journals.read(game)
            if stored is None:
                return None
            return JournalHeader.read(stored)

    def _resume(
        self, header: JournalHeader, welcomers: Set[bytes], own: Presence, now_s: float
    ) -> ActiveGame | None:
        """None while its parcel has yet to come from those who welcome us."""
        parcel = self._parcel_of(header.genesis, welcomers, now_s)
        if parcel is None:
            return None
        with self._giving_up_on_a_bad_journal(header.genesis.id):
            return self._open_game(header, parcel, own, now_s)

    @contextlib.contextmanager
    def _giving_up_on_a_bad_journal(self, game: bytes) -> Iterator[None]:
        try:
            yield
        except (JournalError, ProtocolError) as error:
            self._journals.shelve(game)
            _log.warning("can't use the journal of game %s: %s", short_id(game), error)
            cause = tr_as("of a journal", "a record is damaged")
            if isinstance(error, JournalError):
                cause = str(error)
            raise JournalError(
                tr("The game's journal can't be used ({cause}).", cause=cause)
            ) from None

    def _rejoin(
        self, header: JournalHeader, welcomers: Set[bytes], own: Presence, now_s: float
    ) -> ActiveGame | None:
        """With our journal, and on whichever branch the others have taken."""
        game = header.genesis.id
        active = self._resume(header, welcomers, own, now_s)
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
        """As a latecomer. None until the genesis and the cards have arrived."""
        try:
            return self._fetch_and_open(game, table, own, now_s)
        except ProtocolError as error:
            _log.warning("can't join game %s: %s", short_id(game), error)
            self._notices.add(
                tr("Can't join that game: it can't be read. A newer lanplay may help.")
            )
            lobby.gathering.shun(game)
            return None

    def _fetch_and_open(
        self, game: bytes, table: Sighting, own: Presence, now_s: float
    ) -> ActiveGame | None:
        key = self._mesh.key
        welcomers = table.welcomers_of(key)
        genesis = self._genesis_of(game, welcomers, now_s)
        is_known = all(key in table.members[member].ever_seated for member in welcomers)
        is_a_starter = genesis is not None and key in genesis.roster.keys
        if is_known or is_a_starter:
            raise JournalError(tr("This laptop's record of the game is gone."))
        if genesis is None:
            return None
        deck = self._deck_of(genesis, welcomers, now_s)
        if deck is None:
            return None
        parcel = self._parcel_of(genesis, welcomers, now_s)
        if parcel is None:
            return None
        return self._open_game(JournalHeader(genesis, deck, table.name), parcel, own, now_s)

    def _open_game(
        self, header: JournalHeader, parcel: bytes, own: Presence, now_s: float
    ) -> ActiveGame:
        genesis = header.genesis
        if not genesis.is_current:
            # untranslated: the protocol's reasons are for the log
            raise ProtocolError("its genesis is of an earlier version")
        self._cards.keep(genesis.packed)
        dealer = Dealer.start(genesis, self._deck_in(header), _cards_in(parcel, genesis))

        def new_match() -> Match:
            return Match(
                genesis, dealer, self._identity, own.seat, self._mesh, self._outbox, self._entropy
            )

        journal = MatchJournal(header, parcel, self._journals, self._outbox, new_match)
        active = ActiveGame(header, journal, self._mesh, self._notices, own.watching, now_s)
        if journal.wary:
            self._notices.add(
                tr("The game's journal was cut short. Checking with the table first.")
            )
        if active.match.has_left:
            active.leave(False)
        return active

    def _deck_in(self, header: JournalHeader) -> Deck | None:
        if header.genesis.deck == NO_DECK:
            return None
        digest = self._cards.keep(header.deck)
        deck = self._cards.deck(digest)
        if digest != header.genesis.deck or not isinstance(deck, Deck):
            # untranslated: the protocol's reasons are for the log
            raise ProtocolError("its deck is not a valid deck")
        return deck

    def _fetch_for(self, lobby: Lobby, now_s: float) -> None:
        if lobby.proposal.is_fetching_deck:
            self._fetch(lobby.proposal.deck_hash, lobby.members.keys(), now_s)
        elif (awaited := lobby.exchange.awaited) is not None:
            self.fetcher.fetch(awaited.digest, awaited.sources, now_s)
        else:
            self.fetcher.stop()

    def _genesis_of(self, game: bytes, welcomers: Set[bytes], now_s: float) -> Genesis | None:
        packed = self._fetch(game, welcomers, now_s)
        if packed is None:
            return None
        return Genesis.parse(packed)

    def _deck_of(self, genesis: Genesis, welcomers: Set[bytes], now_s: float) -> bytes | None:
        if genesis.deck == NO_DECK:
            return b""
        return self._fetch(genesis.deck, welcomers, now_s)

    def _parcel_of(self, genesis: Genesis, welcomers: Set[bytes], now_s: float) -> bytes | None:
        """The game's parcel if we hold it. Otherwise None, and we ask those who welcome us."""
        digest = genesis.private.parcel
        if digest is None:
            return b""
        stored = self._journals.parcel(genesis.id)
        if stored is not None and blob_hash(stored) == digest:
            return stored
        parcel = self._cards.parcels.of_the_game(digest)
        if parcel is None:
            self.fetcher.fetch(digest, sorted(self._mesh.links & welcomers), now_s)
        return parcel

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


def _cards_in(parcel: bytes, genesis: Genesis) -> dict[bytes, Card]:
    """By their hashes. Raises ProtocolError unless they are just those that the genesis lists."""
    private = read_parcel(parcel)
    with contextlib.suppress(LanplayError):
        if tuple(card.hash for card in private) == genesis.private.hashes:
            return {card.hash: card_in(card) for card in private}
    # untranslated: the protocol's reasons are for the log
    raise ProtocolError("its parcel doesn't hold its cards")
