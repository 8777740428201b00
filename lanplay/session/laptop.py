"""One laptop with no I/O of its own: links, frames, ticks and commands in; frames and views out.

The real client and the simulator drive this same class.
"""

import logging
from collections.abc import Callable
from dataclasses import replace

from lanplay.cards import Deck
from lanplay.dealer import Dealer
from lanplay.session import commands
from lanplay.session.ending import Save, options_after, write_up
from lanplay.session.keeper import Cover, Keeper
from lanplay.session.library import Library
from lanplay.session.lobby import Lobby
from lanplay.session.play_view import Numbering, play_view
from lanplay.session.sitting import Sitting
from lanplay.session.view import Command, Ending, Notice, Options, View
from lanplay.storage.journal import JournalError, Journals
from lanplay_protocol.blobs import Fetcher, read_want, serve
from lanplay_protocol.codec import HASH_BYTES, Fields, unpack
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import MAX_FRAME_BYTES, Frame, Outbox
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import Kind
from lanplay_protocol.presence import MAX_ADDRESSES, Presence
from lanplay_protocol.roster import Seat
from lanplay_protocol.stance import Vote

TICK_S = 0.25
# A leaver stays until their seat is freed, and a finisher until all have the ending.
LEAVING_S = 1.5
ENDING_S = 5.0
STARTING_S = 5.0
_NOTICES_KEPT = 8
_log = logging.getLogger("lanplay.session")


class Laptop:
    def __init__(
        self,
        seed: bytes,
        options: Options,
        journals: Journals,
        save: Save | None,
        send: Callable[[bytes, bytes], None],
        entropy: Entropy,
        now_s: float,
    ) -> None:
        self.identity = Identity(seed)
        self.key, self.options, self.now_s = self.identity.key, options, now_s
        self.done = False
        # Our key has signed in a game whose journal is gone, so it mustn't sign there again.
        self.needs_new_key = False
        self.addresses: tuple[str, ...] = ()
        self._bots: set[bytes] = set()
        self._journals, self._save, self._send, self._entropy = journals, save, send, entropy
        self._outbox: Outbox = []
        self.mesh = Mesh(self.identity, self._outbox)
        self._library, self._fetcher = Library(), Fetcher(self._outbox)
        self._numbering = Numbering()
        self._notices: tuple[Notice, ...] = ()
        self.lobby = self._open_lobby(options)
        self.sitting: Sitting | None = None
        # The last game, which still answers those who missed its end.
        self.previous: Sitting | None = None
        self.ending: Ending | None = None
        self._deadline_s: float | None = None
        self._quitting = False
        self._reviewed: object = None
        self._lobby_presence = self._presence()
        if (game := journals.active()) is not None:
            self._resume(game)

    def notify(self, text: str) -> None:
        serial = self._notices[-1].serial + 1 if self._notices else 1
        self._notices = (*self._notices[1 - _NOTICES_KEPT :], Notice(serial, text))

    def adopt(self, bot: bytes) -> None:
        """A bot of our own needs no question from us. Alone, asking for one is carrying on."""
        self._bots.add(bot)
        if self.sitting:
            self.sitting.invited[bot] = Vote.ADMIT
            self.sitting.carry_on_if_deserted()

    def receive(self, sender: bytes, payload: bytes) -> bool:
        """True if a wave may be waiting on it, so that the flush shouldn't.

        Raises ProtocolError for a frame that no honest laptop would send.
        """
        fields = unpack(payload, MAX_FRAME_BYTES)
        number = fields.number()
        if number > Frame.PROOF:
            return False
        kind = Frame(number)
        if kind >= Frame.MESSAGES:
            game = fields.blob(HASH_BYTES)
            if self.sitting and self.sitting.cover.genesis.id == game:
                self.sitting.match.receive(sender, kind, fields)
            elif self.previous and self.previous.cover.genesis.id == game and kind is Frame.HAVE:
                self.previous.match.courier.receive_have(sender, fields)
        elif kind is Frame.WANT:
            self._serve(sender, fields)
        elif kind is not Frame.CHUNK:
            self.mesh.receive(sender, kind, fields)
        elif blob := self._fetcher.receive(sender, fields, self.now_s):
            self._library.add(blob)
            self._reviewed = None
        return kind is Frame.MESSAGES

    def command(self, command: Command) -> None:
        """Raises LanplayError, and changes nothing, if it can't be done."""
        if command.do == "leave" or (command.do == "end" and self.sitting):
            self._quitting |= command.do == "leave" or self.options.once
            if self.sitting and not self.sitting.match.head.closed and self._deadline_s is None:
                self.sitting.leave()
                self._deadline_s = self.now_s + LEAVING_S
        elif self.sitting:
            commands.in_game(self.sitting, self._numbering, command)
            return
        elif command.do in commands.OWN_COMMANDS:
            self.options = commands.about_ourselves(self.options, command)
            self.lobby.options = commands.about_ourselves(self.lobby.options, command)
        else:
            commands.in_lobby(self.lobby, self._library, command)
        self._reviewed = None

    def tick(self) -> None:
        self.mesh.tick(self.now_s)
        self._reviewed = None
        if self.sitting:
            self.sitting.tick(self.now_s)
            if self.sitting.match.head.closed and self._deadline_s is None:
                self.ending = write_up(self.sitting, self._save, self.notify)
                self.sitting.keeper.shelve(self.now_s)
                self._deadline_s = self.now_s + (ENDING_S if self.options.once else 0)

    def flush(self) -> None:
        """After any input: acts on it, stores what must be stored, and only then sends."""
        while not self.done:
            if sitting := self.sitting:
                sitting.advance(self.now_s)
                match = sitting.match
                sitting.keeper.store(self.now_s)
                if match is not sitting.match:
                    continue
            state = self.mesh.version, sitting and (sitting.match.council, match.head.height > 0)
            if state == self._reviewed:
                break
            self._reviewed = state
            self._review()
        self._send_outbox()

    def _send_outbox(self) -> None:
        frames, self._outbox[:] = list(self._outbox), ()
        for key, frame in frames:
            self._send(key, frame)

    def suspend(self) -> None:
        """The process must stop, but the player hasn't left: the journal keeps their seat."""
        if self.sitting and not self.sitting.match.head.closed:
            write_up(self.sitting, self._save, self.notify)

    @property
    def is_mid_wave(self) -> bool:
        """In a wave that needs no person, there is nothing new to show."""
        expects = self.sitting.match.head.expects if self.sitting else None
        return expects is Kind.LOCK or expects is Kind.REVEAL

    @property
    def table_keys(self) -> frozenset[bytes]:
        return frozenset(
            self.sitting.match.courier.audience if self.sitting else self.lobby.members
        )

    def view(self) -> View:
        sitting, lobby, play = self.sitting, None, None
        if sitting and (sitting.match.head.height > 0 or not self.lobby.agreed()):
            play = play_view(sitting, self._numbering)
        elif not self._quitting:
            lobby = self.lobby.view()
        return View(lobby, play, self.ending, self._notices, self.addresses, done=self.done)

    def _presence(self) -> Presence:
        options = self.options
        return Presence(
            Seat(self.key, options.name, options.team, options.bot),
            options.watching,
            addresses=self.addresses[:MAX_ADDRESSES],
            holds=self._library.holds,
        )

    def _review(self) -> None:
        if sitting := self.sitting:
            starting = sitting.match.head.height == 0
            # Until all have signed, the others need our lobby note to arrive at the same genesis.
            base = self._lobby_presence if starting else self._presence()
            self.mesh.announce(sitting.presence(base))
            if self._is_over(sitting) or (starting and self._fell_through(sitting)):
                self._stand_up(sitting)
            return
        if self._quitting:
            self.done = True
            return
        self.mesh.announce(self.lobby.presence(self._presence()))
        self.lobby.review(self.now_s)
        self._lobby_presence = self.lobby.presence(self._presence())
        version = self.mesh.version
        self.mesh.announce(self._lobby_presence)
        if self.mesh.version == version:
            self._leave_lobby()

    def _leave_lobby(self) -> None:
        lobby = self.lobby
        if genesis := lobby.agreed():
            deck = self._library.blob(genesis.deck) or b""
            sitting = self._sit_down(Cover(genesis, deck, lobby.table))
            sitting.invited |= {k: Vote.WATCH for k, p in lobby.members.items() if p.watching}
            return
        self._fetch(lobby.proposal.deck_hash)
        for table in lobby.others:
            hosts = table.members.values()
            if table.game is None or not any(self.key in host.guests for host in hosts):
                continue
            seated = any(self.key in host.ever_seated for host in hosts)
            if table.game != lobby.knocks and (table.game in lobby.shunned or not seated):
                continue
            if self._resume(table.game) or self.needs_new_key:
                return
            if seated:
                self._lose_key("This laptop's record of the game is gone")
            elif packed := self._fetch(table.game):
                self._join(table.game, packed, table.name)
            return

    def _join(self, game: bytes, packed: bytes, table: str) -> None:
        try:
            genesis = Genesis.parse(packed)
            if deck := self._fetch(genesis.deck):
                self._sit_down(Cover(genesis, deck, table))
        except ProtocolError as error:
            self.notify(f"Can't join that game: {error}. A newer lanplay may help.")
            self.lobby.shunned.add(game)
            self.lobby.knocks = None

    def _resume(self, game: bytes) -> bool:
        try:
            stored = self._journals.read(game)
            if stored is not None:
                self._sit_down(Cover.read(stored))
        except (JournalError, ProtocolError) as error:
            self._journals.shelve(game)
            self._lose_key(f"The game's journal can't be used ({error})")
        return self.sitting is not None

    def _lose_key(self, why: str) -> None:
        self.notify(f"{why}, so you join as a new player. The table can remove your old seat.")
        self.needs_new_key = self.done = True

    def _sit_down(self, cover: Cover) -> Sitting:
        genesis, library = cover.genesis, self._library
        library.add(genesis.packed)
        deck = library.deck(library.add(cover.deck))
        if not isinstance(deck, Deck) or library.blob(genesis.deck) != cover.deck:
            raise ProtocolError("its deck is not a valid deck")
        dealer, seat = Dealer.start(genesis, deck), self._presence().seat

        def new_match() -> Match:
            return Match(
                genesis, dealer, self.identity, seat, self.mesh, self._outbox, self._entropy
            )

        keeper = Keeper(cover, self._journals, self._outbox, new_match)
        sitting = Sitting(
            cover, keeper, self.mesh, self._entropy, self.options.watching, self.now_s
        )
        sitting.invited = dict.fromkeys(self._bots, Vote.ADMIT)
        if keeper.wary:
            self.notify("The game's journal was cut short. Checking with the table first.")
        if keeper.match.stance.left:
            sitting.leave(False)
        self.sitting, self.ending, self._deadline_s, self._reviewed = sitting, None, None, None
        self._lobby_presence = replace(self._lobby_presence, holds=library.holds)
        _log.info("sitting down in game %s", genesis.id.hex()[:12])
        return sitting

    def _fell_through(self, sitting: Sitting) -> bool:
        """Someone changed their mind, or vanished, between saying ready and signing the start."""
        genesis, everyone = sitting.cover.genesis, self.mesh.everyone()
        started = any(p.game == genesis.id and p.started for p in everyone.values())
        if started or self.key not in genesis.roster.keys:
            return False
        signers = [everyone[key] for key in genesis.roster.keys & everyone.keys()]
        moved_on = any(genesis.id not in (p.game, p.ready) for p in signers)
        vanished = len(signers) < len(genesis.roster.keys)
        return moved_on or (vanished and self.now_s - sitting.opened_s > STARTING_S)

    def _is_over(self, sitting: Sitting) -> bool:
        if self._deadline_s is None:
            return False
        match, others = (
            sitting.match,
            (sitting.match.council.in_reach & self.table_keys) - {self.key},
        )
        if match.head.closed:
            stances = map(match.stances.get, others & match.head.roster.present)
            served = all(stance and stance.has_ending for stance in stances)
        else:
            served = not others or self.key not in match.head.roster.keys
        return served or self.now_s >= self._deadline_s

    def _stand_up(self, sitting: Sitting) -> None:
        genesis, head = sitting.cover.genesis, sitting.match.head
        self.ending = self.ending or write_up(sitting, self._save, self.notify)
        sitting.keeper.shelve(self.now_s)
        self.sitting, self._deadline_s, self._reviewed = None, None, None
        if head.height == 0 and not sitting.match.stance.left:
            return
        _log.info("standing up from game %s", genesis.id.hex()[:12])
        seen = self._library.seen
        seen[genesis.deck] = seen.get(genesis.deck, 0) | (genesis.pool ^ head.play.pool)
        self._library.add(sitting.cover.deck)
        builtin = genesis.deck in self._library.builtin.values()
        self.previous = sitting
        self._quitting |= self.options.once
        self.lobby = self._open_lobby(options_after(sitting, self.options, builtin))
        self.lobby.shunned.add(genesis.id)

    def _open_lobby(self, options: Options) -> Lobby:
        return Lobby(options, self.mesh, self._library, self._entropy, self.notify, self.now_s)

    def _fetch(self, digest: bytes) -> bytes | None:
        blob = self._library.blob(digest)
        if blob is None:
            presences = {key: self.mesh.presence(key) for key in sorted(self.mesh.links)}
            sources = [key for key, p in presences.items() if p and self._may_fetch(p, digest)]
            self._fetcher.fetch(digest, sources, self.now_s)
        return blob

    def _may_fetch(self, source: Presence, digest: bytes) -> bool:
        ours = self.key in source.guests if source.started else source.table == self.lobby.table
        return ours and digest in source.holds

    def _serve(self, sender: bytes, fields: Fields) -> None:
        digest, offset = read_want(fields)
        if self.sitting:
            shared = self.sitting.cover.genesis.id, self.sitting.cover.genesis.deck
        else:
            shared = self.lobby.proposal.deck_hash, b""
        if digest in shared and sender in self.table_keys and (blob := self._library.blob(digest)):
            self._outbox.append((sender, serve(blob, offset)))
