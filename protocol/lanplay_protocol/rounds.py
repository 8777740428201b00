"""The sealed round, in which everyone picks before anyone sees a pick.

- *Commit*: each player sends a hash of their pick and some fresh secret bytes.
- *Lock*: each signs that they stand by those commitments. One may instead ask for a *redo*, to
  change their pick, or carry a *wish* for another card. Then nothing is opened.
- *Reveal*: each sends the *opening* of their commitment: the secret bytes, and the pick.
- *Show*: if the task names a late player, their opening comes in a wave of its own.

A card is drawn by the same round, with no picks: the hash of all the secret bytes chooses it. So
a card usually takes two rounds, a draw and then the picks. What players call the reveal is the end
of the second.

A round is known by its *deal*, the hash of the wave that ended the round before. `Round.check`
judges our own messages just as it does the others'.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from lanplay_protocol.codec import KEY_BYTES
from lanplay_protocol.crypto import SECRET_BYTES, commitment, digest, uniform
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.genesis import Genesis, cards_in
from lanplay_protocol.messages import Kind, Message, Wave, is_wish_signed
from lanplay_protocol.script import DRAW, Drawn, Outcome, Picked, Spoiled, Swapped, Task

# How often one player can make the table commit again in one round.
MAX_REDOS = 3


@dataclass(frozen=True)
class Round:
    """A round as far as it has got. `phase` is the kind of wave that it needs next."""

    game: bytes
    deal: bytes
    task: Task
    redos: tuple[bytes, ...] = ()
    phase: Kind = Kind.COMMIT
    commitments: Mapping[bytes, bytes] = field(default_factory=dict)
    openings: Mapping[bytes, bytes] = field(default_factory=dict)
    time_up: bool = False
    # Whose commitments a regroup has taken out.
    left_out: frozenset[bytes] = frozenset()

    @property
    def locked(self) -> bool:
        return self.phase is Kind.REVEAL or self.phase is Kind.SHOW

    def is_due(self, key: bytes) -> bool:
        """Whether this wave must bring that player's opening."""
        return key in self.commitments and (key == self.task.late) == (self.phase is Kind.SHOW)

    def opens(self, key: bytes, opening: bytes) -> bool:
        return commitment(self.game, self.deal, key, opening) == self.commitments.get(key)

    def grants(self, wish: bytes) -> bool:
        return wish[:KEY_BYTES] in self.task.swappers and is_wish_signed(wish, self.game, self.deal)

    def may_redo(self, key: bytes) -> bool:
        return key in self.commitments and self.redos.count(key) < MAX_REDOS

    def check(self, message: Message) -> None:
        author, task = message.author, self.task
        if message.wish is not None and not self.grants(message.wish):
            raise ProtocolError("a swap isn't allowed, or isn't signed")
        if self.phase is Kind.COMMIT:
            if message.task != task.packed:
                raise ProtocolError("a commit is for another task")
            if message.commitment is None and task.what == DRAW:
                raise ProtocolError("a player doesn't contribute to a draw")
            if message.commitment is not None and author not in task.asked:
                raise ProtocolError("a player picks who wasn't asked")
        elif self.phase is Kind.LOCK:
            if message.redo and not self.may_redo(author):
                raise ProtocolError("a player changes a pick too often, or has none to change")
        elif self.is_due(author):
            if message.opening is None or not self.opens(author, message.opening):
                raise ProtocolError("an opening doesn't match its commitment")
        elif message.opening is not None:
            raise ProtocolError("an opening isn't due")

    def after(self, wave: Wave, pool: int, genesis: Genesis) -> "Round | Outcome":
        """The wave's messages have passed `check`."""
        for message in wave:
            if message.wish is not None:
                return Swapped(message.wish[:KEY_BYTES])
        if self.phase is Kind.COMMIT:
            commitments = {m.author: m.commitment for m in wave if m.commitment is not None}
            return Round(self.game, self.deal, self.task, self.redos, Kind.LOCK, commitments)
        if self.phase is Kind.LOCK:
            if redos := tuple(m.author for m in wave if m.redo):
                return Round(self.game, self.deal, self.task, self.redos + redos)
            return self._opened(Kind.REVEAL, {}, 2 * sum(m.time_up for m in wave) > len(wave))
        openings = {**self.openings, **{m.author: m.opening for m in wave if m.opening is not None}}
        if self.phase is Kind.REVEAL and self.task.late in self.commitments:
            return self._opened(Kind.SHOW, openings, self.time_up)
        return (
            self._drawn(openings, pool, genesis)
            if self.task.what == DRAW
            else self._picked(openings)
        )

    def locked_without(self, owners: frozenset[bytes]) -> "Round":
        """For a regroup that takes the place of the lock. All other commitments are fixed."""
        standing = {key: sealed for key, sealed in self.commitments.items() if key not in owners}
        return replace(self, phase=Kind.REVEAL, commitments=standing, left_out=owners)

    def with_carried(self, carried: Iterable[bytes]) -> "Round":
        """Takes in the valid openings that a regroup's signers have seen.

        It doesn't matter who carries one, so getting its owner skipped can't hide it.
        """
        pairs = ((item[:KEY_BYTES], item[KEY_BYTES:]) for item in carried)
        valid = {key: value for key, value in pairs if self.is_due(key) and self.opens(key, value)}
        return self._opened(self.phase, {**self.openings, **valid}, self.time_up)

    def _opened(self, phase: Kind, openings: Mapping[bytes, bytes], time_up: bool) -> "Round":
        return replace(self, phase=phase, openings=openings, time_up=time_up)

    def _drawn(
        self, openings: Mapping[bytes, bytes], pool: int, genesis: Genesis
    ) -> Drawn | Spoiled:
        if missing := tuple(key for key in self.commitments if key not in openings):
            return Spoiled(missing)
        seed = digest("seed", *(openings[key][:SECRET_BYTES] for key in self.commitments))
        cards = genesis.mix.candidates(cards_in(genesis.pool), cards_in(pool), seed)
        return Drawn(cards[uniform("card", seed, len(cards))], seed, self.time_up)

    def _picked(self, openings: Mapping[bytes, bytes]) -> Picked:
        opened = {key: opening[SECRET_BYTES:] for key, opening in openings.items()}
        wrong = tuple(sorted(key for key, pick in opened.items() if not self.task.allows(pick)))
        picks = {key: None if key in wrong else opened.get(key) for key in self.commitments}
        return Picked(picks, wrong, self.time_up, self.deal, self.left_out)
