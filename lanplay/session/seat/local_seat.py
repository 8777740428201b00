"""One seat of this laptop: frames, ticks and commands in; frames and views out.

A seat's life goes round:

    lobby ──all are ready──▶ starting ──all have signed──▶ playing ──closed, or we leave──▶ ending
      ▲                          │ it falls through                                           │
      └──────────────────────────┴────────────────────────────────────────────────────────────┘

A latecomer, or a seat that comes back after a restart, goes straight to playing. `lobby` is always
there, and rests while there is an `active` game.

Inputs record what has happened, and a tick also winds up a game that is over or deserted. Frames
leave only through `flush`, which signs, stores, and only then sends. The time and the storage are
passed in, so the real client and the simulator drive this same class.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from lanplay.games import settle
from lanplay.games.base import Settings
from lanplay.i18n.sentences import tr
from lanplay.session import commands
from lanplay.session.commands import Command
from lanplay.session.config import LaunchConfig, Wishes
from lanplay.session.lobby.lobby import Lobby
from lanplay.session.lobby.obeying import add_for_the_next_game, obey_in_lobby
from lanplay.session.lobby.shortening import Shortening
from lanplay.session.lobby.tables import the_one
from lanplay.session.lobby.viewing import lobby_view
from lanplay.session.notices import Notices
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.ending import write_up
from lanplay.session.play.obeying import obey_in_game
from lanplay.session.play.questions import Numbering
from lanplay.session.play.viewing import play_view
from lanplay.session.seat.bars import Bars
from lanplay.session.seat.departure import Departure
from lanplay.session.seat.joiner import GameJoiner
from lanplay.session.seat.lost_games import LostGames
from lanplay.session.seat.past_games import EndingSender, PastGames
from lanplay.session.seat.recollection import Recollection
from lanplay.session.seat.router import Router
from lanplay.session.seat.ways_out import Desertion, ways_out, with_ways_out
from lanplay.session.table_cards.cards import TableCards
from lanplay.session.table_cards.photo_edits import PhotoEdits
from lanplay.session.view import Ending, LobbyView, PlayView, View
from lanplay.storage.archive import Transcripts
from lanplay.storage.journal import JournalError, Journals
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import Outbox
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import UNATTENDED
from lanplay_protocol.presence import MAX_ADDRESSES, Presence

# The next lobby is shown once the others have had time to finish too.
REGATHERING_S = 0.5
_log = logging.getLogger("lanplay.session")


class LocalSeat:
    """Its caller sets `now_s`, gives an input, and calls `flush`."""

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
        self.key = self.identity.key
        self.config = config
        self.now_s = now_s
        self.addresses: tuple[str, ...] = ()
        self.notices = Notices()
        self.is_quitting = False
        self.done = False
        # Our key has signed in a game whose journal is gone, so it mustn't sign there again.
        self.needs_new_key = False
        self.lost_game: bytes | None = None

        self._send = send
        self._entropy = entropy
        self._outbox: Outbox = []
        self._housemates: set[bytes] = set()
        self.mesh = Mesh(self.identity, self._outbox)

        self._recollection = recollection or Recollection()
        photo_edits = PhotoEdits(self._recollection.folder, self.notices.add)
        self.cards = TableCards(
            self._recollection.seen, self._recollection.seen_added, photo_edits=photo_edits
        )
        self.cards.add(config.added)
        self._past = PastGames(transcripts)
        self._endings = EndingSender(self._past, self.mesh, self._outbox)
        self._joiner = GameJoiner(
            self.identity, self.mesh, self.cards, journals, self._outbox, entropy, self.notices
        )
        self._router = Router(
            self.mesh, self.cards, self._joiner.fetcher, self._outbox, self._blob_for
        )
        keep_bars = partial(self._recollection.keep_bars, notify=self.notices.add)
        self._bars = Bars(self._recollection.barred, self.mesh, keep_bars, self.notices.add)
        self._lost_games = LostGames(self.notices.add)
        self._numbering = Numbering(ask_ids)
        self._shortening = Shortening()
        self._desertion = Desertion()

        self.lobby = self._open_lobby(config.wishes)
        self.active: ActiveGame | None = None
        # The last game, which still answers those who missed its end.
        self.previous: ActiveGame | None = None
        self.ending: Ending | None = None
        self._departure = Departure()
        self._regathered_s = now_s

        self._resumed = journals.active()
        if (game := self._resumed) is not None:
            self._sit_down(partial(self._joiner.resume, game, self._presence(), now_s))
            self._take_own_ending(game)

    # What the laptop can read.

    @property
    def match(self) -> Match | None:
        """Of the active game."""
        return _match_of(self.active)

    @property
    def is_mid_wave(self) -> bool:
        """In a wave that needs no person, there is nothing new to show."""
        return self.active is not None and self.active.match.expects in UNATTENDED

    @property
    def can_swap(self) -> bool:
        return self.active is not None and self.active.match.can_swap

    @property
    def table_keys(self) -> frozenset[bytes]:
        if self.active:
            return frozenset(self.active.match.audience)
        return frozenset(self.lobby.members)

    @property
    def table_name(self) -> str:
        if self.active:
            return self.active.header.table
        return self.lobby.gathering.table

    @property
    def table_settings(self) -> Settings:
        if self.active:
            return self.active.header.genesis.settings
        return settle(self.lobby.asked_for)

    @property
    def gives_the_deck(self) -> bool:
        if self.active:
            return self.active.header.genesis.private.deck_owner == self.key
        return self.lobby.asked_for.get("deck") == self.key.hex()

    @property
    def shown_name(self) -> str:
        """With a number after it, if someone else at the table has it too."""
        if self.active and self.key in self.active.dealer.players:
            return self.active.dealer.name(self.key)
        return self.lobby.names().get(self.key, self.config.name)

    @property
    def is_unwanted(self) -> bool:
        """For a guest or a bot: the table has sent it away without its owner, or keeps it out."""
        if self.active is None:
            return self.lobby.gathering.is_unwanted
        owner_went_too = self.config.follows in self.active.match.unseated
        return self.active.story.was_removed and not owner_went_too

    def has_asked(self, question: int) -> bool:
        return self._numbering.knows(question)

    def view(self) -> View:
        lobby = None
        play = None
        if playing := self._playing:
            play = self._play_view(playing)
        else:
            lobby = self._lobby_view()
        return View(
            lobby=lobby,
            play=play,
            ending=self.ending,
            notices=self.notices.latest,
            addresses=self.addresses,
            done=self.done,
        )

    # Inputs.

    def receive(self, sender: bytes, payload: bytes) -> bool:
        """False if the flush can wait. Raises ProtocolError if no honest laptop would send it."""
        current = self.match
        previous = _match_of(self.previous)
        was_open = current is not None and not current.is_over
        is_news = self._router.route(sender, payload, current, previous, self.now_s)
        if was_open and current and current.is_over:
            self._departure.messenger = self.mesh.presence(sender)
        return is_news or bool(self._outbox)

    def command(self, command: Command) -> None:
        """Raises LanplayError, and changes nothing, if it can't be done."""
        playing = self._playing
        match command:
            case commands.Leave():
                self.is_quitting = True
                self._leave_the_game()
            case commands.End() if self.active:
                self.is_quitting |= self.config.once
                self._leave_the_game()
            case commands.Join(table) if playing and (ways := ways_out(playing, self._housemates)):
                self._departure.destination = the_one(ways, table)
                self._leave_the_game()
            case commands.AddCards(is_typed=True) if playing:
                game = playing.dealer.game
                add_for_the_next_game(command, game, self.cards, self.config.watching)
            case commands.Unskip(name) if name in self._turned_away():
                self._relent(self._turned_away()[name])
            case _ if playing:
                obey_in_game(command, playing, self._numbering)
            case commands.Rename(name):
                self.config = replace(self.config, name=name)
            case commands.JoinTeam(team):
                self.config = replace(self.config, team=team)
            case commands.Watch(only_watches):
                self.config = replace(self.config, watching=only_watches)
            case _:
                # Whatever else is done in a lobby, such as adding a card or getting ready.
                only_watches = self.config.watching
                obey_in_lobby(command, self.lobby, self.cards, only_watches, self.notices.add)

    def tick(self) -> None:
        self.mesh.tick(self.now_s)
        self._endings.tick(self.match, self.now_s)
        active = self.active
        if active is None:
            return
        active.tick(self.now_s)
        departure = self._departure
        if departure.has_begun:
            return
        if active.match.is_over:
            self.ending = self._write_up(active)
            active.journal.shelve(self.now_s)
            departure.finish(self.now_s, will_quit=self.config.once)
            return
        departure.destination = self._desertion.review(active, self._housemates, self.now_s)
        if departure.destination:
            departure.leave(active, self.now_s)

    def welcome(self, housemate: bytes) -> None:
        """Another seat on this computer is always linked, and needs no question to be let in."""
        self._housemates.add(housemate)
        self.mesh.link_up(housemate)
        if self.active:
            self.active.ballots.invite_housemates([housemate])

    def part_from(self, housemate: bytes) -> None:
        self._housemates.discard(housemate)
        self.mesh.link_down(housemate)
        if self.active:
            self.active.ballots.uninvite(housemate)

    def follow(self, owner: bytes, lost_game: bytes | None) -> None:
        """Our laptop's owner has a new key, perhaps because of that game."""
        self.config = replace(self.config, follows=owner, owners_lost_game=lost_game)

    def give_up_key(self, why: str) -> None:
        """Outside a game only, since a seat belongs to its key."""
        if self.active is None and not self.done:
            self.notices.add(why)
            self.needs_new_key = True
            self.done = True

    def suspend(self) -> None:
        """The process must stop, but the player hasn't left: the journal keeps their seat."""
        if self.active and not self.active.match.is_over:
            self._write_up(self.active)

    # Acting on them.

    def flush(self) -> None:
        """After any input: acts on it, stores what must be stored, and only then sends."""
        is_settled = False
        while not (is_settled or self.done):
            before = self._landmarks()
            if self.active:
                self.active.advance(self.now_s)
                self.active.journal.store(self.now_s)
            is_hurrying = self.active is not None and self.active.is_hurrying
            if self._landmarks() == before and not is_hurrying:
                self._review()
            is_settled = self._landmarks() == before
        self._router.serve()
        self._send_outbox()

    def _landmarks(self) -> object:
        """While one of these changes, acting once may have left more to do."""
        return self.mesh.version, self.active, self.match

    def _send_outbox(self) -> None:
        frames = list(self._outbox)
        self._outbox.clear()
        for key, frame in frames:
            self._send(key, frame)

    def _review(self) -> None:
        """Announces where we are, and takes the next step round if it is due."""
        if self.active:
            self._review_the_game(self.active)
        elif self.is_quitting:
            self.done = True
        else:
            own = self._presence()
            self.mesh.announce(self.lobby.presence(own))
            version = self.mesh.version
            self.mesh.announce(self._review_the_lobby())
            if self.mesh.version == version:
                self._sit_down(partial(self._joiner.enter, self.lobby, own, self.now_s))

    def _review_the_game(self, active: ActiveGame) -> None:
        if self._playing:
            own = self._presence()
        else:
            # Until all have signed, the others need our lobby note to arrive at the same genesis.
            own = self._review_the_lobby()
        if self._joiner.fell_through(active, self.lobby, self.now_s):
            self._stand_up(active)
            return
        active.announce(own)
        if self._playing and self._is_owner:
            self._bars.follow_game(active)
        if self._departure.is_due(active, self.now_s):
            self._stand_up(active)

    def _review_the_lobby(self) -> Presence:
        lobby = self.lobby
        lobby.review(self._presence(), self.now_s)
        if self._is_owner:
            self._bars.follow_lobby(lobby)
        if length := self._shortening.review(lobby.requested, lobby.proposal):
            lobby.change(length)
            lobby.review(self._presence(), self.now_s)
        return lobby.presence(self._presence())

    @property
    def _is_owner(self) -> bool:
        return self.config.follows is None

    @property
    def _playing(self) -> ActiveGame | None:
        """The active game, unless it is still starting. For the player, that is still the lobby."""
        if self.active is None:
            return None
        match = self.active.match
        is_starting = not match.has_started and match.game == self._joiner.started
        if is_starting:
            return None
        return self.active

    def _presence(self) -> Presence:
        """Who we are. The lobby and the game each add their own fields."""
        companions: frozenset[bytes] = frozenset()
        if self._is_owner:
            companions = frozenset(self._housemates)
        return Presence(
            self.config.seat(self.key),
            self.config.watching,
            addresses=self.addresses[:MAX_ADDRESSES],
            holds=self.cards.holds,
            bars=self._bars.in_reach,
            companions=companions,
        )

    def _blob_for(self, key: bytes, wanted: bytes) -> bytes | None:
        return (self.active or self.lobby).blob_for(key, wanted)

    def _play_view(self, active: ActiveGame) -> PlayView:
        play = play_view(active, self._numbering)
        if turned_away := self._turned_away():
            play = replace(play, turned_away=tuple(turned_away))
        return with_ways_out(play, active, self._housemates)

    def _lobby_view(self) -> LobbyView | None:
        is_regathering = self.now_s < self._regathered_s
        if self.is_quitting or is_regathering or self.lobby.gathering.is_emptying:
            return None
        late: frozenset[bytes] = frozenset()
        if self.active:
            late = self.active.late_starters()
        arrival = self._joiner.fetcher.arrival
        view = lobby_view(self.lobby, self.cards, late, arrival, self.now_s)
        return replace(self._recollection.with_best(view), turned_away=tuple(self._turned_away()))

    def _turned_away(self) -> dict[str, bytes]:
        return self._bars.names(self.lobby, self._playing)

    def _relent(self, key: bytes) -> None:
        self._bars.lift(key)
        self.lobby.relent(key)
        if self.active:
            self.active.vote(key, None)

    # Into a game.

    def _sit_down(self, way_in: Callable[[], ActiveGame | None]) -> None:
        try:
            active = way_in()
        except JournalError as error:
            self._lose_key(str(error))
            return
        if active is None:
            return
        active.ballots.invite_housemates(sorted(self._housemates))
        self.active = active
        self.ending = None
        self._departure = Departure()
        _log.info("sitting down in game %s", active.short_id)

    def _lose_key(self, why: str) -> None:
        gathering = self.lobby.gathering
        game = self._joiner.asked_into
        if game and not self._lost_games.may_cost_the_key(game, gathering, self.config):
            self._lost_games.stay_out(game, why, gathering, self.config)
            return
        self.lost_game = game or self._resumed
        outcome = tr("You join as a new player. The table can remove your old seat.")
        self.give_up_key(f"{why} {outcome}")

    def _take_own_ending(self, game: bytes) -> None:
        """The data folder may hold it already: from a bot, or from just before a crash."""
        if self.active and self._past.has_finished(game):
            with contextlib.suppress(ProtocolError):
                for frame in self._past.frames_for(game, self.key):
                    self.receive(self.key, frame)
            self._departure.messenger = self._presence()

    # Out of one.

    def _leave_the_game(self) -> None:
        if self.active:
            self._departure.leave(self.active, self.now_s)

    def _write_up(self, active: ActiveGame) -> Ending | None:
        if active.match.is_over:
            self._past.note(active.match.line)
        ending = write_up(active, self._past.transcripts.save, self.notices.add)
        if ending is None:
            return None
        return self._recollection.look_back(ending)

    def _stand_up(self, active: ActiveGame) -> None:
        match = active.match
        self.ending = self.ending or self._write_up(active)
        active.journal.shelve(self.now_s)
        self.active = None
        if match.has_started or match.has_left:
            _log.info("standing up from game %s", active.short_id)
            self._go_to_the_next_lobby(active)
        elif not match.has_seat:
            # We knocked, were let in, and never got the game.
            self.lobby.gathering.shun(match.game)

    def _go_to_the_next_lobby(self, active: ActiveGame) -> None:
        match = active.match
        departure = self._departure
        self.previous = active
        self.cards.after_game(match.head)
        self._recollection.save(self.cards.seen, self.cards.seen_added, self.notices.add)
        if match.is_over:
            self._regathered_s = self.now_s + REGATHERING_S
        self.lobby = self._open_lobby(departure.next_wishes(active, self.config.wishes))
        departure.arrive_in(self.lobby, active, self.config.watching, self.notices.add)
        if departure.has_a_destination(active):
            self.ending = None
        elif self.config.once:
            self.is_quitting = True

    def _open_lobby(self, wishes: Wishes) -> Lobby:
        return Lobby(
            wishes,
            self._presence(),
            self.mesh,
            self.cards,
            self._entropy,
            self.notices.add,
            self._past.has_finished,
            self.now_s,
        )


def _match_of(game: ActiveGame | None) -> Match | None:
    if game is None:
        return None
    return game.match
