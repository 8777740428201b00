"""A real laptop, Ada's, whose links are in the fuzzer's hands: two players and a stranger."""

import contextlib
from collections.abc import Sequence
from functools import cache
from random import Random

from lanplay.errors import LanplayError
from lanplay.games.base import Settings
from lanplay.session.commands import Command
from lanplay.session.config import LaunchConfig
from lanplay.session.play.match_journal import JournalHeader
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.storage.journal import MemoryJournals
from lanplay.ui.json.face import JsonFace
from lanplay_protocol.codec import pack
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import MAX_FRAME_BYTES, Frame
from lanplay_protocol.presence import Presence
from lanplay_protocol.records import pack_record
from lanplay_protocol.roster import Seat
from lanplay_protocol.signer import Signed
from lanplay_protocol.stance import Stance
from tools.simulator.machine import Shelf
from tools.vectors.table import DUO, ONE_CARD, TRIO, Table, fixed_bytes, identity, key_of

OTHERS = ("Bo", "Cy", "Di")
GAMES: tuple[tuple[Sequence[str], Settings], ...] = (
    (TRIO, ONE_CARD),
    (TRIO, {"game": "orangino", "variant": "coins", "turns": 1}),
    (TRIO, {"game": "orangino", "variant": "reasons", "turns": 1}),
    (TRIO[:2], DUO),
)


class BrokenContract(Exception):
    """A reader did something other than give a value or its own error."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise BrokenContract(otherwise)


@cache
def journal_of(game: int) -> tuple[bytes, ...]:
    """Ada's records of a game that has just started."""
    table = Table(*GAMES[game])
    own = next(m for m in table.waves[0] if m.author == key_of("Ada"))
    header = JournalHeader(table.genesis, table.deck, "")
    return header.packed(), pack_record(Signed(own, table.genesis.id)), pack_record(table.waves[0])


class Bench:
    """A real laptop for a fuzzer to talk to."""

    def __init__(self, records: Sequence[bytes] = (), game: bytes = b"") -> None:
        journals = MemoryJournals()
        if records:
            journals.append(game, records)
        config = LaunchConfig("Ada", players=3)
        entropy = Random(0).randbytes
        self.seat = LocalSeat(fixed_bytes("Ada"), config, journals, Shelf(), _send, entropy, 0.0)
        self._face = JsonFace(lambda _: True)
        self._serial = 0
        self.settle()

    def meet(self, names: Sequence[str]) -> None:
        for name in names:
            self.seat.mesh.link_up(key_of(name))
            self.deliver(name, Frame.PRESENCE.of(self.note(name, self.body(self.presence(name)))))

    def presence(self, name: str) -> Presence:
        """In Ada's lobby and ready, or in her game. The stranger knocks."""
        seat, key = self.seat, key_of(name)
        active, proposed = seat.active, seat.lobby.proposal.plan
        game = active.header.genesis.id if active else None
        seated = active.match.head.roster.keys if active else frozenset()
        own = seat.mesh.presence(seat.key)
        return Presence(
            Seat(key, name),
            links=frozenset([seat.key]),
            holds=own.holds if own else (),
            consents=proposed.id if proposed else None,
            ready=proposed.draft.id if proposed else None,
            knocks=None if key in seated else game,
            game=game,
            started=key in seated,
            ever_seated=seated,
            audience=seated,
        )

    def body(self, content: Presence | Stance) -> bytes:
        self._serial += 1
        return pack(content.seat.key, self._serial, *content.fields())

    def note(self, name: str, body: bytes, game: bytes = b"") -> bytes:
        return identity(name).sign("stance" if game else "presence", game + body) + body

    def deliver(self, name: str, frame: bytes) -> None:
        with contextlib.suppress(ProtocolError):
            self.seat.receive(key_of(name), frame)
        self.settle()

    def command(self, command: Command) -> None:
        with contextlib.suppress(LanplayError):
            self.seat.command(command)
        self.settle()

    def wait(self, seconds: float) -> None:
        self.seat.now_s += seconds
        self.seat.tick()
        self.settle()

    def settle(self) -> None:
        """Whatever came in, nothing here may raise."""
        self.seat.flush()
        self._face.show(self.seat.view())


def _send(key: bytes, frame: bytes) -> None:
    require(len(frame) <= MAX_FRAME_BYTES, "the laptop sent a frame that is too long")
