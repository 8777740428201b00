"""The games that this laptop has finished, and their endings for those who missed them.

A laptop that was shut before the last card still takes that game to be under way, perhaps days
later. Its presence says so. Whoever holds the whole transcript then sends it the waves, as far as
it had a seat, and it finishes the game like anyone else.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from lanplay.record.audit import audit
from lanplay.storage.archive import Transcripts
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import Outbox
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.position import Position, last_height_for
from lanplay_protocol.relay import frames_of_waves
from lanplay_protocol.transcript import read_transcript

# Strangers can announce any number of games that we have never heard of.
_MOST_UNKNOWN = 256
# At the end of every game the others lag for a moment, and need no help.
_FIRST_WAIT_S = 0.4
_FRAMES_IN_A_TICK = 4


@dataclass(frozen=True)
class _Finished:
    """The last wave tells which of our copies is the whole game."""

    last_wave: list[bytes]
    # How many waves each player may have: all of them, or those until they lost their seat.
    shares: Mapping[bytes, int]


class PastGames:
    """Answers for the archive. It reads a transcript only once someone announces that game."""

    def __init__(self, transcripts: Transcripts) -> None:
        self.transcripts = transcripts
        # None for a game of which we hold only a part.
        self._known: dict[bytes, _Finished | None] = {}
        self._unknown: set[bytes] = set()

    def note(self, line: Sequence[Position]) -> None:
        """A game that has just closed here. It stays finished, even if it couldn't be saved."""
        shares = {key: last_height_for(key, line) for key in line[-1].seating.since}
        self._known[line[0].hash] = _Finished(line[-1].raws, shares)

    def has_finished(self, game: bytes) -> bool:
        if game not in self._known and game not in self._unknown:
            self._look_up(game)
        return self._known.get(game) is not None

    def frames_for(self, game: bytes, key: bytes) -> Iterator[bytes]:
        """The waves that this player had a seat for. A stranger gets none."""
        finished = self._known.get(game)
        if finished is None or key not in finished.shares:
            return
        for copy in self.transcripts.copies(game):
            try:
                waves = read_transcript(copy).waves
            except ProtocolError:
                continue
            if waves[-1:] == [finished.last_wave]:
                yield from frames_of_waves(game, waves[: finished.shares[key]])
                return

    def _look_up(self, game: bytes) -> None:
        for copy in self.transcripts.copies(game):
            self._known.setdefault(game, None)
            try:
                line = audit(copy).line
            except ProtocolError:
                continue
            if line and line[0].hash == game and line[-1].closed:
                self.note(line)
        if game not in self._known:
            if len(self._unknown) >= _MOST_UNKNOWN:
                self._unknown.clear()
            self._unknown.add(game)


@dataclass
class _Delivery:
    """One laptop's ending, on its way. It is sent again, ever less often, until they have it."""

    due_s: float
    wait_s: float = 4.0
    frames: Iterator[bytes] = field(default_factory=lambda: iter(()))


class EndingSender:
    """Sends a finished game, unasked, to each of its players who says that it is still on.

    They can't know whom to ask: whoever holds the ending may have sat down after they went.
    """

    def __init__(self, past: PastGames, mesh: Mesh, outbox: Outbox) -> None:
        self._past = past
        self._mesh = mesh
        self._outbox = outbox
        self._deliveries: dict[tuple[bytes, bytes], _Delivery] = {}

    def tick(self, own: Match | None, now_s: float) -> None:
        """`own` is the game that we are in ourselves, which looks after its own ending."""
        self._deliveries = {
            behind: self._deliveries.get(behind) or _Delivery(now_s + _FIRST_WAIT_S)
            for behind in self._those_behind(own)
        }
        for (key, game), delivery in self._deliveries.items():
            frames = list(islice(delivery.frames, _FRAMES_IN_A_TICK))
            if not frames and now_s >= delivery.due_s:
                delivery.frames = self._past.frames_for(game, key)
                delivery.due_s = now_s + delivery.wait_s
                delivery.wait_s *= 2
                frames = list(islice(delivery.frames, _FRAMES_IN_A_TICK))
            self._outbox.extend((key, frame) for frame in frames)

    def _those_behind(self, own: Match | None) -> Iterator[tuple[bytes, bytes]]:
        """Each neighbour who is still in a game that we have finished, with that game."""
        for key, presence in self._mesh.everyone().items():
            game = presence.game
            is_ours = own is not None and game == own.game
            if game is None or is_ours or not presence.started:
                continue
            if key in self._mesh.links and self._past.has_finished(game):
                yield key, game
