"""A real laptop, Ada's, whose links are in the fuzzer's hands: two players and a stranger.

The bench holds the others' keys, so it can sign whatever the fuzzer makes up. Ada may refuse a
frame or a command with its one error type. Any other exception is a finding.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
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
from tools.vectors.games import by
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
    (start,) = table.waves
    header = JournalHeader(table.genesis, table.deck, "")
    own = Signed(by("Ada", start), table.genesis.id)
    return header.packed(), pack_record(own), pack_record(start)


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
            self.announce(name, self.body(self.presence(name)))

    def presence(self, name: str) -> Presence:
        """An honest one: ready in Ada's lobby, or in her game, at which the stranger knocks."""
        seat = self.seat
        key = key_of(name)
        presence = Presence(Seat(key, name), links=frozenset([seat.key]))
        if adas := seat.mesh.presence(seat.key):
            presence = replace(presence, holds=adas.holds)
        if plan := seat.lobby.proposal.plan:
            presence = replace(presence, consents=plan.id, holds_genesis=plan.draft.id)
        if seat.active is None:
            return presence
        game = seat.active.header.genesis.id
        seated = seat.active.match.head.roster.keys
        presence = replace(presence, game=game, ever_seated=seated, audience=seated)
        if key in seated:
            return replace(presence, started=True)
        return replace(presence, knocks=game)

    def body(self, content: Presence | Stance) -> bytes:
        self._serial += 1
        return pack(content.seat.key, self._serial, *content.fields())

    def announce(self, name: str, body: bytes) -> None:
        """Signs and delivers a presence."""
        signature = identity(name).sign("presence", body)
        self.deliver(name, Frame.PRESENCE.of(signature + body))

    def take_stance(self, name: str, game: bytes, body: bytes) -> None:
        """Signs and delivers a stance."""
        signature = identity(name).sign("stance", game + body)
        self.deliver(name, Frame.STANCE.of(game, signature + body))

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
