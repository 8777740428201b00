"""One laptop with no I/O of its own: links, frames, ticks and commands in; frames and views out.

The real client and the simulator drive this same class. A guest or a bot has one of its own, with
its own key, and names the laptop that it is on.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from lanplay.i18n.sentences import tr
from lanplay.session import commands
from lanplay.session.lobby.agreement import Lobby
from lanplay.session.lobby.rematch import prepare_rematch
from lanplay.session.lobby.shortening import Shortening
from lanplay.session.lobby.tables import Sighting, sightings, the_one
from lanplay.session.notices import Notices
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.ending import write_up
from lanplay.session.play.viewing import Numbering, play_view
from lanplay.session.seat.joiner import GameJoiner
from lanplay.session.seat.past_games import EndingSender, PastGames
from lanplay.session.seat.recollection import Recollection
from lanplay.session.seat.router import Router
from lanplay.session.table_cards.library import Library
from lanplay.session.view import Command, Ending, LaunchConfig, View
from lanplay.storage.archive import Transcripts
from lanplay.storage.journal import JournalError, Journals
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import Outbox
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import UNATTENDED
from lanplay_protocol.presence import MAX_ADDRESSES, Presence
from lanplay_protocol.stance import Vote

# A leaver stays until their seat is freed, and a finisher until all have the ending.
LEAVING_S = 1.5
ENDING_S = 5.0
# The next lobby is shown once the others have had time to finish too.
REGATHERING_S = 0.5
_log = logging.getLogger("lanplay.session")


class LocalSeat:
    """The life cycle: from the lobby into a game, to its ending, and to the next lobby.

    Its caller sets `now_s`, gives an input, and calls `flush`. At most one game is active, and the
    lobby rests meanwhile.
    """

    def __init__(
        self,
        seed: bytes,
        config: LaunchConfig,
        journals: Journals,
        transcripts: Transcripts,
        send: Callable[[bytes, bytes], None],
        entropy: Entropy,
        now_s: float,
        ask_ids: Iterator[int] | None = None,
        recollection: Recollection | None = None,
    ) -> None:
        self.identity = Identity(seed)
        self.key, self.config, self.now_s = self.identity.key, config, now_s
        self.done = False
        # Our key has signed in a game whose journal is gone, so it mustn't sign there again.
        self.needs_new_key = False
        self.addresses: tuple[str, ...] = ()
        self.notices = Notices()
        self._housemates: set[bytes] = set()
        self._send, self._entropy = send, entropy
        self._outbox: Outbox = []
        self.mesh = Mesh(self.identity, self._outbox)
        self._recollection, self._shortening = recollection or Recollection(), Shortening()
        self._library, self._past = Library(), PastGames(transcripts)
        self._library.seen = self._recollection.seen
        self._library.additions.add(config.added)
        self._endings = EndingSender(self._past, self.mesh, self._outbox)
        self._joiner = GameJoiner(
            self.identity,
            self.mesh,
            self._library,
            journals,
            self._outbox,
            entropy,
            self.notices,
        )
        self._router = Router(
            self.mesh, self._library, self._joiner.fetcher, self._outbox, self._shared_with
        )
        self._numbering = Numbering(ask_ids)
        self.lobby = self._open_lobby(config)
        self.active: ActiveGame | None = None
        # The last game, which still answers those who missed its end.
        self.previous: ActiveGame | None = None
        self.ending: Ending | None = None
        self._deadline_s: float | None = None
        self.is_quitting = False
        # Who sent the frame that closed the game, and where the player wants to go from it.
        self._messenger: Presence | None = None
        self._destination: Sighting | None = None
        self._regathered_s = now_s
        if (game := journals.active()) is not None:
            self._sit_down(partial(self._joiner.resume, game, self.lobby, now_s))
            self._take_own_ending(game)

    def welcome(self, housemate: bytes) -> None:
        """Another seat on this computer is always linked, and needs no question to be let in."""
        self._housemates.add(housemate)
        self.mesh.link_up(housemate)
        if self.active:
            self.active.ballots.invited[housemate] = Vote.ADMIT

    def part_from(self, housemate: bytes) -> None:
        self._housemates.discard(housemate)
        self.mesh.link_down(housemate)
        if self.active:
            self.active.ballots.invited.pop(housemate, None)

    def follow(self, owner: bytes) -> None:
        self.config = replace(self.config, follows=owner)
        self.lobby.config = replace(self.lobby.config, follows=owner)

    def receive(self, sender: bytes, payload: bytes) -> None:
        """Raises ProtocolError if no honest laptop would send it."""
        current = self.active.match if self.active else None
        previous = self.previous.match if self.previous else None
        was_open = current is not None and not current.head.closed
        self._router.route(sender, payload, current, previous, self.now_s)
        if was_open and current and current.head.closed:
            self._messenger = self.mesh.presence(sender)

    def command(self, command: Command) -> None:
        """Raises LanplayError, and changes nothing, if it can't be done."""
        if command.do == "leave" or (command.do == "end" and self.active):
            self.is_quitting |= command.do == "leave" or self.config.once
            self._leave_the_game()
        elif command.do == "join" and (tables := self._ways_out()):
            self._destination = the_one(tables, command.value)
            self._leave_the_game()
        elif self.active and not self._is_starting:
            commands.in_game(self.active, self._numbering, command)
        elif command.do in commands.OWN_COMMANDS:
            self.config = commands.about_ourselves(self.config, command)
            self.lobby.config = commands.about_ourselves(self.lobby.config, command)
        else:
            commands.in_lobby(self.lobby, self._library, command)

    def give_up_key(self, why: str) -> None:
        """Outside a game only, since a seat belongs to its key."""
        if self.active is None and not self.done:
            self.notices.add(why)
            self.needs_new_key = self.done = True

    def tick(self) -> None:
        self.mesh.tick(self.now_s)
        self._endings.tick(self.active.header.genesis.id if self.active else None, self.now_s)
        if self.active:
            self.active.tick(self.now_s)
            if self.active.match.head.closed and self._deadline_s is None:
                self.ending = self._write_up(self.active)
                self.active.journal.shelve(self.now_s)
                self._deadline_s = self.now_s + (ENDING_S if self.config.once else 0)

    def flush(self) -> None:
        """After any input: acts on it, stores what must be stored, and only then sends."""
        settled = False
        while not (settled or self.done):
            before = self._landmarks()
            if self.active:
                self.active.advance(self.now_s)
                self.active.journal.store(self.now_s)
            if self._landmarks() == before:
                self._review()
            settled = self._landmarks() == before
        self._send_outbox()

    def _landmarks(self) -> object:
        """While one of these changes, acting once may have left more to do."""
        return self.mesh.version, self.active, self.active and self.active.match

    def _send_outbox(self) -> None:
        frames, self._outbox[:] = list(self._outbox), ()
        for key, frame in frames:
            self._send(key, frame)

    def suspend(self) -> None:
        """The process must stop, but the player hasn't left: the journal keeps their seat."""
        if self.active and not self.active.match.head.closed:
            self._write_up(self.active)

    @property
    def is_mid_wave(self) -> bool:
        """In a wave that needs no person, there is nothing new to show."""
        return self.active is not None and self.active.match.head.expects in UNATTENDED

    @property
    def table_keys(self) -> frozenset[bytes]:
        return frozenset(self.active.match.audience if self.active else self.lobby.members)

    @property
    def shown_name(self) -> str:
        """With a number after it, if someone else at the table has it too."""
        if self.active and self.key in self.active.dealer.players:
            return self.active.dealer.name(self.key)
        return self.lobby.names().get(self.key, self.config.name)

    @property
    def was_removed(self) -> bool:
        return self.active is not None and self.active.story.was_removed

    @property
    def is_unwanted(self) -> bool:
        """For a guest or a bot: the table has sent it away without its owner, or keeps it out."""
        if self.active is None:
            return self.lobby.gathering.is_unwanted
        head = self.active.match.head
        owner_went_too = self.config.follows in head.epoch.since.keys() - head.roster.keys
        return self.was_removed and not owner_went_too

    def has_asked(self, question: object) -> bool:
        return self._numbering.knows(question)

    def view(self) -> View:
        active, lobby, play = self.active, None, None
        if active and not self._is_starting:
            play = play_view(active, self._numbering)
            if play.trouble and (tables := self._ways_out()):
                ways_out = tuple(table.view() for table in tables)
                play = replace(play, trouble=replace(play.trouble, tables=ways_out))
        elif (
            not (self.is_quitting or self.lobby.gathering.is_emptying)
            and self.now_s >= self._regathered_s
        ):
            late = active.late_starters() if active else frozenset()
            lobby = self._recollection.with_best(
                self.lobby.view(late, self._joiner.fetcher.arrival)
            )
        return View(lobby, play, self.ending, self.notices.latest, self.addresses, done=self.done)

    def _take_own_ending(self, game: bytes) -> None:
        """The data folder may hold it already: from a bot, or from just before a crash."""
        if self.active and self._past.has_finished(game):
            with contextlib.suppress(ProtocolError):
                for frame in self._past.frames_for(game, self.key):
                    self.receive(self.key, frame)
            self._messenger = self._presence()

    def _ways_out(self) -> list[Sighting]:
        """The tables that we could go to, from a game that can't go on with us."""
        active = self.active
        if active is None or self._is_starting or (active.in_touch and not active.is_stranded()):
            return []
        game, everyone = active.header.genesis.id, self.mesh.everyone()
        # Those who have gone on without us are a table that we can ask to join.
        still_with_us = {
            k for k, p in everyone.items() if p.game == game and self.key in p.audience
        }
        others = {
            key: presence
            for key, presence in everyone.items()
            if key not in still_with_us and key not in self._housemates and key != self.key
        }
        return [
            table
            for table in sightings(others)
            if not table.is_stalled and (table.game != game or active.is_shut_out())
        ]

    def _leave_the_game(self) -> None:
        if self.active and not self.active.match.head.closed and self._deadline_s is None:
            self.active.leave()
            self._deadline_s = self.now_s + LEAVING_S

    def _write_up(self, active: ActiveGame) -> Ending | None:
        if active.match.head.closed:
            self._past.note(active.match.line)
        ending = write_up(active, self._past.transcripts.save, self.notices.add)
        return ending and self._recollection.look_back(ending)

    def _presence(self) -> Presence:
        config = self.config
        return Presence(
            config.seat(self.key),
            config.watching,
            addresses=self.addresses[:MAX_ADDRESSES],
            holds=self._library.holds,
            companions=frozenset(() if config.follows else self._housemates),
        )

    def _review(self) -> None:
        if active := self.active:
            # Until all have signed, the others need our lobby note to arrive at the same genesis.
            base = self._review_lobby() if self._is_starting else self._presence()
            if self._joiner.fell_through(active, self.lobby, self.now_s):
                self._stand_up(active)
                return
            self.mesh.announce(active.presence(base))
            if self._is_over(active):
                self._stand_up(active)
        elif self.is_quitting:
            self.done = True
        else:
            self.mesh.announce(self.lobby.presence(self._presence()))
            version = self.mesh.version
            self.mesh.announce(self._review_lobby())
            if self.mesh.version == version:
                self._sit_down(partial(self._joiner.enter, self.lobby, self.now_s))

    def _review_lobby(self) -> Presence:
        self.lobby.review(self.now_s)
        if length := self._shortening.review(self.lobby.requested, self.lobby.proposal):
            self.lobby.change(length)
            self.lobby.review(self.now_s)
        return self.lobby.presence(self._presence())

    @property
    def _is_starting(self) -> bool:
        """We have signed a start that isn't complete. For the player, this is still the lobby."""
        head = self.active.match.head if self.active else None
        return head is not None and head.height == 0 and head.hash == self._joiner.started

    def _sit_down(self, way_in: Callable[[], ActiveGame | None]) -> None:
        try:
            active = way_in()
        except JournalError as error:
            self._lose_key(str(error))
            return
        if active is not None:
            active.ballots.invited |= dict.fromkeys(sorted(self._housemates), Vote.ADMIT)
            self.active, self.ending, self._deadline_s = active, None, None
            self._messenger = self._destination = None
            _log.info("sitting down in game %s", active.header.genesis.id.hex()[:12])

    def _lose_key(self, why: str) -> None:
        if self.config.has_new_key and self.lobby.gathering.knocks:
            # No table can know a key that is this new, so a stranger is playing with us.
            self.lobby.gathering.shun(self.lobby.gathering.knocks)
            return
        outcome = tr("You join as a new player. The table can remove your old seat.")
        self.give_up_key(f"{why} {outcome}")

    def _is_over(self, active: ActiveGame) -> bool:
        if self._deadline_s is None:
            return False
        match = active.match
        if match.head.closed:
            # Someone who was skipped may be just about to come back.
            moved_on = {k for k, p in self.mesh.everyone().items() if p.game != match.genesis.id}
            stances = map(match.stances.get, match.head.roster.keys - match.poll.left - moved_on)
            served = all(stance and stance.has_ending for stance in stances)
        else:
            alone = match.poll.in_reach & self.table_keys <= {self.key}
            served = alone or self.key not in match.head.roster.keys
        return served or self.now_s >= self._deadline_s

    def _stand_up(self, active: ActiveGame) -> None:
        genesis, head = active.header.genesis, active.match.head
        self.ending = self.ending or self._write_up(active)
        active.journal.shelve(self.now_s)
        self.active, self._deadline_s = None, None
        if head.height == 0 and not active.match.stance.left:
            if self.key not in genesis.roster.keys:
                self.lobby.gathering.shun(genesis.id)
            return
        _log.info("standing up from game %s", genesis.id.hex()[:12])
        self.previous, self._regathered_s = active, self.now_s + REGATHERING_S * head.closed
        config = prepare_rematch(active.header, head, self.config, self._library, self._messenger)
        self._recollection.save(self.notices.add)
        if self._destination is None or head.closed:
            self.is_quitting |= self.config.once
            self.lobby = self._open_lobby(config)
            self.lobby.gathering.shun(genesis.id)
        else:
            if self._destination.game != genesis.id:
                self.notices.add(
                    tr("You have left that game. `lanplay history` has it, as unfinished.")
                )
            self.ending, self.lobby = None, self._open_lobby(self.config)
            self.lobby.gathering.shun(genesis.id)
            self.lobby.gathering.join(self._destination)

    def _open_lobby(self, config: LaunchConfig) -> Lobby:
        has_finished, notify = self._past.has_finished, self.notices.add
        return Lobby(
            config, self.mesh, self._library, self._entropy, notify, has_finished, self.now_s
        )

    def _shared_with(self, key: bytes) -> set[bytes]:
        """Only our own table may fetch its deck and genesis from us."""
        if key not in self.table_keys:
            return set()
        if self.active is None:
            return self.lobby.shared
        return {self.active.header.genesis.id, self.active.header.genesis.deck}
