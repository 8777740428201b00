"""What an honest player signs next, and the local rules that keep their picks safe.

The fold says which waves are valid. The rules here are those that a player keeps for their own
sake, whatever the others do:

- Sign only above the *mark*, the highest rank signed so far. So we never sign two messages for one
  rank, nor go back to an epoch that we left.
- Open a commitment only when the round is locked.
- Open at most one pick in a round. If the table is made to commit anew after that, pass.

These rules hold across a crash because each `Signed` is written to the disk before it is sent, and
is given to `Signer.note` again at a restart.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from lanplay_protocol.crypto import SECRET_BYTES, Entropy, Identity, commitment
from lanplay_protocol.messages import Kind, Message, Rank, sign_message
from lanplay_protocol.position import Position
from lanplay_protocol.roster import Roster
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW


@dataclass(frozen=True)
class Signed:
    """A message of ours, with what must be on the disk before it is sent."""

    message: Message
    deal: bytes
    opening: bytes | None = None


@dataclass(frozen=True)
class Choice:
    """The player's pick for one round. It is stored at once, so that a restart can seal it."""

    deal: bytes
    what: str
    pick: bytes


class Signer:
    """Holds our secrets, and opens a pick only after a complete lock, and only once in a round."""

    def __init__(self, identity: Identity, entropy: Entropy) -> None:
        self.key = identity.key
        # We sign only above this, so never twice for one place, nor in an epoch that we left.
        self.mark: Rank = (b"", 0)
        self.choice: Choice | None = None
        # The deal in which the late player has said "show".
        self.shown = b""
        # The last deal in which a regroup fixed our pick before we could ask to change it.
        self.overruled = b""
        self._identity = identity
        self._entropy = entropy
        self._last: Message | None = None
        self._objection: Message | None = None
        self._secrets: dict[bytes, bytes] = {}
        self._revealed: dict[bytes, bytes] = {}

    def note(self, signed: Signed) -> None:
        """Called for each message that we sign, and again when the journal is read."""
        message = signed.message
        if message.rank > self.mark:
            self.mark = message.rank
            self._last = message
        if message.objects:
            self._objection = message
        if message.commitment is not None and signed.opening is not None:
            self._secrets[message.commitment] = signed.opening
        if message.opening is not None:
            self._revealed[signed.deal] = message.opening

    def has_signed_in(self, game: bytes) -> bool:
        """Whether our mark is on that branch."""
        return self._last is not None and self._last.game == game

    def pick_for(self, current: Round) -> bytes | None:
        choice = self.choice
        task = current.task
        if choice is None or (choice.deal, choice.what) != (current.deal, task.what):
            if task.waits:
                return None
            # No person is prompted, so the commitment holds only the fresh bytes.
            return b""
        if not task.allows(choice.pick):
            return None
        return choice.pick

    def has_revealed(self, current: Round) -> bool:
        # A draw hides no opinion, and needs everyone's fresh bytes each time.
        return current.task.what != DRAW and current.deal in self._revealed

    def has_opened(self, deal: bytes) -> bool:
        return deal in self._revealed

    def has_locked(self, head: Position) -> bool:
        """Whether it is too late to change a pick or to swap."""
        current = head.play.round
        last = self._last
        if current is None or current.locked:
            return True
        if last is None or last.kind is not Kind.LOCK or last.rank != head.next_rank:
            return False
        return not last.redo

    def cannot_open(self, current: Round) -> bool:
        return current.locked and current.is_due(self.key) and self._opening(current) is None

    def next(self, head: Position, wish: bytes | None, time_up: bool) -> Signed | None:
        kind = head.expects
        current = head.play.round
        if kind is None or head.next_rank <= self.mark or self.key not in head.roster.present:
            return None
        if current is None or kind is not current.phase:
            return self._sign(head, kind)
        if kind is Kind.COMMIT:
            return self._commit(head, current, wish)
        if kind is Kind.LOCK:
            sealed = self._secrets.get(current.commitments.get(self.key, b""))
            changed = sealed is None or sealed[SECRET_BYTES:] != self.pick_for(current)
            return self._sign(head, kind, changed and current.may_redo(self.key), time_up, wish)
        if not current.is_due(self.key):
            return self._sign(head, kind, None)
        if kind is Kind.SHOW and self.shown != current.deal and not self.has_revealed(current):
            return None
        opening = self._opening(current)
        if opening is None:
            return None
        if self.pick_for(current) not in (None, opening[SECRET_BYTES:]):
            self.overruled = current.deal
        return self._sign(head, kind, opening)

    def regroup(
        self, head: Position, roster: Roster, epoch: bytes, seen: Iterable[Message]
    ) -> Signed:
        openings = {}
        if (current := head.play.round) is not None:
            openings = dict(current.openings)
            for message in seen:
                if message.opening is not None and current.opens(message.author, message.opening):
                    openings[message.author] = message.opening
        carried = [key + opening for key, opening in sorted(openings.items())]
        objection = None
        if self._objection is not None and self._objection.previous == head.hash:
            objection = self._objection.raw
        payload = roster.packed, *head.rank, carried, objection
        message = sign_message(
            self._identity, Kind.REGROUP, head.game, (epoch, 0), head.hash, *payload
        )
        return Signed(message, head.play.deal)

    def _commit(self, head: Position, current: Round, wish: bytes | None) -> Signed | None:
        task = current.task
        if wish is not None or self.key not in task.asked or self.has_revealed(current):
            return self._sign(head, Kind.COMMIT, task.packed, None, wish)
        pick = self.pick_for(current)
        if pick is None:
            return None
        opening = self._entropy(SECRET_BYTES) + pick
        sealed = commitment(head.game, current.deal, self.key, opening)
        signed = self._sign(head, Kind.COMMIT, task.packed, sealed, None)
        return Signed(signed.message, signed.deal, opening)

    def _opening(self, current: Round) -> bytes | None:
        opening = self._secrets.get(current.commitments[self.key])
        if self.has_revealed(current) and self._revealed[current.deal] != opening:
            return None
        return opening

    def _sign(self, head: Position, kind: Kind, *payload: object) -> Signed:
        message = sign_message(self._identity, kind, head.game, head.next_rank, head.hash, *payload)
        return Signed(message, head.play.deal)
