"""Modified clients. Each is the real laptop, with signers that lie and a link that filters.

A `Crook` decides when to play a trick. Its `CrookedSigner` asks the honest signer what to sign
next, and may put something else in its place. To be two-faced, it leaves a `Double` with the
crook, whose `tamper` swaps that into the frames that go to the victims.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from lanplay_protocol.codec import HASH_BYTES, pack, unpack
from lanplay_protocol.crypto import SECRET_BYTES, SIGNATURE_BYTES, commitment
from lanplay_protocol.frames import MAX_FRAME_BYTES, Frame
from lanplay_protocol.match import Match
from lanplay_protocol.messages import MAX_MESSAGE_BYTES, Kind, Message, sign_wish
from lanplay_protocol.position import Position
from lanplay_protocol.roster import MAX_SEATS, Roster
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW
from lanplay_protocol.signer import Signed, Signer
from tools.simulator.machine import Node

TRICKS = (
    "two commits",
    "two locks",
    "tell only some",
    "copy a commitment",
    "replay a commitment",
    "open to another value",
    "withhold a reveal",
    "steer a draw",
    "pick out of range",
    "name an old head",
    "name a head that doesn't exist",
    "sign for another seat",
    "hint at a swap and assent",
)


class Double(NamedTuple):
    """What some players are sent in place of one message. With no `substitute`, it is nothing."""

    victims: frozenset[bytes]
    substitute: bytes | None


class Crook:
    """Plays `tricks` when it can, `times` in all, and is honest in between."""

    def __init__(
        self, tricks: Sequence[str], times: int, chance: Random, counts: Counter[str]
    ) -> None:
        self.tricks = tricks
        self.times = times
        self.chance = chance
        self._counts = counts
        self.eagerness = 0.4
        self.accomplices: Sequence[Node] = ()
        # By the bytes of the message that each replaces.
        self.doubles: dict[bytes, Double] = {}

    def corrupt(self, match: Match) -> None:
        if not isinstance(match._signer, CrookedSigner):
            match._signer = CrookedSigner(match, self)

    def plays(self, trick: str) -> bool:
        """Whether it plays that trick now, which uses up one of its `times`."""
        is_able = trick in self.tricks and self.times > 0
        if not is_able or self.chance.random() >= self.eagerness:
            return False
        self.times -= 1
        self._counts[f"cheat: {trick}"] += 1
        return True

    def tamper(self, key: bytes, frame: bytes) -> bytes | None:
        """What that player is sent in place of the frame, if anything."""
        substitutes = {
            raw: double.substitute for raw, double in self.doubles.items() if key in double.victims
        }
        if not any(raw in frame for raw in substitutes):
            return frame
        fields = unpack(frame, MAX_FRAME_BYTES)
        if fields.number() != Frame.MESSAGES:
            return None
        game = fields.blob(HASH_BYTES)
        raws = fields.blobs(MAX_SEATS, 0, MAX_MESSAGE_BYTES)
        told = (substitutes.get(raw, raw) for raw in raws)
        return Frame.MESSAGES.of(game, [raw for raw in told if raw is not None])


class CrookedSigner(Signer):
    """Takes the place of a match's signer, with all that it knew."""

    def __init__(self, match: Match, crook: Crook) -> None:
        vars(self).update(vars(match._signer))
        self._match = match
        self._crook = crook
        # For each head: what it signs there. A copy has to wait for a commitment to come in.
        self._decided: dict[bytes, Callable[[], Signed | None]] = {}
        # For each commitment that it has copied, the key of its true owner.
        self._copied: dict[bytes, bytes] = {}

    def next(self, head: Position, wish: bytes | None, time_up: bool) -> Signed | None:
        current = head.play.round
        if current is not None and (original := self._copied_from(current)):
            if current.locked and head.expects is current.phase and self._is_due(head):
                return self._copy_opening(head, current, original)
            if head.expects is Kind.LOCK and head.next_rank > self.mark:
                return self._sign(head, Kind.LOCK, False, False, None)
        is_own_hint = wish is not None and wish.startswith(self.key)
        if is_own_hint and "hint at a swap and assent" in self._crook.tricks:
            wish = None
        honest = super().next(head, wish, time_up)
        if honest is None or current is None:
            return honest
        if head.hash not in self._decided:
            self._decided[head.hash] = self._decide(head, current, honest)
        return self._decided[head.hash]()

    def _is_due(self, head: Position) -> bool:
        """Whether the next wave needs a message that this seat has yet to sign."""
        return head.next_rank > self.mark and self.key in head.roster.present

    def _copied_from(self, current: Round) -> bytes | None:
        """The player whose commitment it has passed off as its own in this round, if any."""
        return self._copied.get(current.commitments.get(self.key, b""))

    def _copy_opening(self, head: Position, current: Round, original: bytes) -> Signed | None:
        theirs = self._match._chain.heard(head.next_rank).get(original)
        if theirs is None:
            return None
        return self._sign(head, current.phase, theirs.opening)

    def regroup(
        self, head: Position, roster: Roster, epoch: bytes, seen: Iterable[Message]
    ) -> Signed:
        if head.height > 1 and self._crook.plays("name an old head"):
            line = self._match._chain.line
            head = line[self._crook.chance.randrange(max(1, head.height - 6), head.height)]
        elif self._crook.plays("name a head that doesn't exist"):
            own_epoch, index = head.rank
            head = replace(head, hash=bytes(HASH_BYTES), rank=(own_epoch, index + 9))
        return super().regroup(head, roster, epoch, seen)

    def _decide(
        self, head: Position, current: Round, honest: Signed
    ) -> Callable[[], Signed | None]:
        crook = self._crook
        message = honest.message
        if message.commitment is not None and current.task.what != DRAW:
            if crook.plays("copy a commitment"):
                return lambda: self._copy_commitment(head, current)
            honest = self._false_commit(head, current, honest)
        elif message.opening is not None:
            steers = current.task.what == DRAW and crook.plays("steer a draw")
            if steers or crook.plays("withhold a reveal"):
                return lambda: None
            if crook.plays("open to another value"):
                other = message.opening[:SECRET_BYTES] + current.task.choices[-1:] + b"\x01"
                honest = self._sign(head, message.kind, other)
        self._double(head, current, honest.message)
        return lambda: honest

    def _copy_commitment(self, head: Position, current: Round) -> Signed | None:
        for key, theirs in self._match._chain.heard(head.next_rank).items():
            if theirs.commitment is not None:
                self._copied[theirs.commitment] = key
                return self._sign(head, Kind.COMMIT, current.task.packed, theirs.commitment, None)
        return None

    def _false_commit(self, head: Position, current: Round, honest: Signed) -> Signed:
        crook = self._crook
        if self._secrets and crook.plays("replay a commitment"):
            sealed, opening = next(iter(self._secrets.items()))
        elif crook.plays("pick out of range"):
            opening = crook.chance.randbytes(SECRET_BYTES) + b"\x63"
            sealed = commitment(head.game, current.deal, self.key, opening)
        else:
            if self.key in current.task.swappers and crook.plays("hint at a swap and assent"):
                self._match.take_stance(wish=sign_wish(self._identity, head.game, current.deal))
            return honest
        signed = self._sign(head, Kind.COMMIT, current.task.packed, sealed, None)
        return Signed(signed.message, signed.deal, opening)

    def pick_for(self, current: Round) -> bytes | None:
        sealed = self._secrets.get(current.commitments.get(self.key, b""))
        if sealed is None:
            return super().pick_for(current)
        return sealed[SECRET_BYTES:]

    def cannot_open(self, current: Round) -> bool:
        return False

    def _double(self, head: Position, current: Round, message: Message) -> None:
        """May arrange for half of the honest players to get something else than `message`."""
        crook = self._crook
        others = [key for key in head.roster.signers if not self._is_in_the_gang(key)]
        if not others:
            return
        victims = frozenset(crook.chance.sample(others, max(1, len(others) // 2)))
        if message.commitment is not None and crook.plays("two commits"):
            sealed = crook.chance.randbytes(HASH_BYTES)
            other = self._sign(head, Kind.COMMIT, current.task.packed, sealed, None).message.raw
        elif message.kind is Kind.LOCK and current.may_redo(self.key) and crook.plays("two locks"):
            other = self._sign(head, Kind.LOCK, not message.redo, False, None).message.raw
        elif crook.plays("sign for another seat"):
            other = self._in_the_name_of(others[0], message)
        elif crook.plays("tell only some"):
            other = None
        else:
            return
        crook.doubles[message.raw] = Double(victims, other)

    def _is_in_the_gang(self, key: bytes) -> bool:
        return key == self.key or any(node.has_held(key) for node in self._crook.accomplices)

    def _in_the_name_of(self, author: bytes, message: Message) -> bytes:
        """The message with another author, and still our signature."""
        # `pack` makes an array, whose first byte is no part of the key's encoding.
        ours = pack(self.key)[1:]
        theirs = pack(author)[1:]
        body = message.raw[SIGNATURE_BYTES:].replace(ours, theirs, 1)
        return self._identity.sign("message", body) + body
