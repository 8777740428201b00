"""One seat's part in one game, and the only way into it: frames and choices in, frames out.

The caller repeats three steps:

1. It gives an input: `receive`, `tick`, `choose`, `show`, `swap`, `point` or `take_stance`.
   A frame may complete a wave, and move the head at once.
2. It calls `advance`, which signs all that can be signed and fills the outbox.
3. If `must_store`, it puts `unstored` on the disk and calls `mark_stored`. Only then may it send
   the outbox. If it can't store, it must drop the outbox and this object, and `replay` the journal
   into a new one. That is why an honest laptop never signs twice for one rank.

Between those steps it asks whatever it needs to know, of this class alone. The chain, the signer,
the poll and the relay stay behind it.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from lanplay_protocol.chain import Chain
from lanplay_protocol.codec import Fields
from lanplay_protocol.crypto import Entropy, Identity
from lanplay_protocol.frames import Frame, Outbox
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import Kind, Message, sign_wish
from lanplay_protocol.notes import Board
from lanplay_protocol.poll import RosterPoll
from lanplay_protocol.position import Position
from lanplay_protocol.presence import Presence, is_impostor
from lanplay_protocol.proofs import Proof
from lanplay_protocol.records import Progress, Record
from lanplay_protocol.regrouper import Regrouper
from lanplay_protocol.relay import Relay
from lanplay_protocol.roster import MAX_SEATS, Claim, Roster, Seat
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import Script
from lanplay_protocol.signer import Choice, Signed, Signer
from lanplay_protocol.stance import AGAINST, Stance
from lanplay_protocol.status import Holdup, OwnPart, holdup_of, own_part_in


class Match:
    """Has no I/O, clock or randomness of its own. Only its methods change it."""

    def __init__(
        self,
        genesis: Genesis,
        script: Script,
        identity: Identity,
        seat: Seat,
        mesh: Mesh,
        outbox: Outbox,
        entropy: Entropy,
    ) -> None:
        self.genesis = genesis
        self.key = identity.key
        self.stance = Stance(seat, genesis.id)
        self.played_s = 0.0
        self.unstored: list[Record] = []
        self.must_store = False
        # Rises whenever the roster, the votes or who is in reach may have changed.
        self.polls = 0
        self._identity = identity
        self._mesh = mesh
        self._entropy = entropy
        self._signer = Signer(identity, entropy)
        self._chain = Chain(genesis, script, self._follows_fork)
        self._stances = Board(identity, "stance", genesis.id, Stance.read)
        self._relay = Relay(self._chain, self._stances, mesh, outbox, genesis.id)
        self._regrouper = Regrouper(self.key, self._chain, self._relay)
        self._is_muted = False
        self._accepts_a_fork = False
        self._poll_inputs: object = None
        self._greeted: list[bytes] = []
        self._wishes: dict[bytes, bytes] = {}

    # The game as it stands.

    @property
    def head(self) -> Position:
        """Our best complete wave, for whoever folds a record from it."""
        return self._chain.head

    @property
    def line(self) -> Sequence[Position]:
        """The head and all that led to it."""
        return self._chain.line

    @property
    def game(self) -> bytes:
        """The game's first id, by which it is announced."""
        return self.genesis.id

    @property
    def branch(self) -> bytes:
        """Its id now, which a fork changes."""
        return self.head.game

    @property
    def has_started(self) -> bool:
        return self.head.height > 0

    @property
    def is_over(self) -> bool:
        return self.head.closed

    @property
    def round(self) -> Round | None:
        return self.head.play.round

    @property
    def expects(self) -> Kind | None:
        """The kind of the next ordinary wave. None when the game is paused or over."""
        return self.head.expects

    @property
    def heard(self) -> Mapping[bytes, Message]:
        """The messages so far of that wave, by author."""
        return self._chain.heard(self.head.next_rank)

    @property
    def time_limit_s(self) -> int | None:
        return self.head.play.script.time_limit_s

    @property
    def proofs(self) -> Mapping[bytes, Proof]:
        """For each player who was caught cheating."""
        return self._chain.proofs

    @property
    def is_halted(self) -> bool:
        return self._chain.halted

    # Who is in it.

    @property
    def roster(self) -> Roster:
        return self._chain.head.seating.roster

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.roster.seats

    @property
    def seated(self) -> frozenset[bytes]:
        return self.roster.keys

    @property
    def present(self) -> frozenset[bytes]:
        """The seated, less those who are skipped."""
        return self.roster.present

    @property
    def people(self) -> frozenset[bytes]:
        """The seated, less the bots."""
        return frozenset(seat.key for seat in self.seats if not seat.bot)

    @property
    def voters(self) -> frozenset[bytes]:
        return self.roster.voters

    @property
    def ever_seated(self) -> Set[bytes]:
        return self.head.seating.since.keys()

    @property
    def unseated(self) -> Set[bytes]:
        """Those who have had a seat, and have none now."""
        return self.ever_seated - self.seated

    def since(self, key: bytes) -> int:
        """When they last came or went, as an epoch's number. A vote on them must name it."""
        return self.head.seating.since.get(key, 0)

    def housemates_of(self, key: bytes) -> frozenset[bytes]:
        """Every seat on that seat's laptop, itself included."""
        return self.roster.with_housemates([key])

    # What the table says, as of the last `advance`.

    @property
    def in_reach(self) -> frozenset[bytes]:
        return self._poll.in_reach

    @property
    def is_in_touch(self) -> bool:
        """Whether a majority is in reach."""
        return self.head.is_quorum(self.in_reach)

    @property
    def is_stranded(self) -> bool:
        """Whether only a fork can go on."""
        return self.is_halted or self._poll.is_stranded

    @property
    def missing(self) -> frozenset[bytes]:
        """The seats that a fork would leave behind."""
        return self.seated - self._poll.remnant

    @property
    def leavers(self) -> frozenset[bytes]:
        return self._poll.left

    @property
    def away(self) -> frozenset[bytes]:
        return self._poll.away

    @property
    def forkers(self) -> frozenset[bytes]:
        return self._poll.forkers

    @property
    def audience(self) -> Set[bytes]:
        """The seated and the admitted. Nobody else gets what happens from now on."""
        return self._relay.audience

    @property
    def admitted(self) -> frozenset[bytes]:
        """Those whom a majority lets in, to play or to watch."""
        return self._poll.admitted

    @property
    def seatable(self) -> Mapping[bytes, Claim]:
        """Those of them who may sit down, and as what."""
        return self._poll.seatable

    @property
    def declined(self) -> frozenset[bytes]:
        return self._poll.declined

    @property
    def voted_out(self) -> frozenset[bytes]:
        """Those whom a majority votes to remove, until their seats are freed."""
        return self._poll.voted_out

    def voters_against(self, key: bytes) -> Set[bytes]:
        """The laptops that vote to skip or remove that seat, each by its voter."""
        return self._poll.voters(key, *AGAINST)

    def stance_of(self, key: bytes) -> Stance | None:
        return self._stances.get(key)

    @property
    def stances(self) -> dict[bytes, Stance]:
        return {key: note.content for key, note in self._stances.notes.items()}

    # Our own part.

    @property
    def seat(self) -> Seat:
        """The one that we have, or would take."""
        return self.stance.seat

    @property
    def is_bot(self) -> bool:
        return self.seat.bot

    @property
    def has_seat(self) -> bool:
        return self.key in self.seated

    @property
    def is_present(self) -> bool:
        return self.key in self.present

    @property
    def wanted(self) -> Roster | None:
        """The only roster that we would sign a regroup for."""
        return self._regrouper.wanted

    @property
    def is_getting_a_seat(self) -> bool:
        return self.wanted is not None and self.key in self.wanted.keys

    @property
    def has_left(self) -> bool:
        return self.stance.left

    @property
    def own_voter(self) -> bytes | None:
        """The seat through which our laptop counts. None if it has no vote."""
        return self.roster.voter_for(self.key)

    @property
    def has_a_say(self) -> bool:
        """Whether our laptop has a vote, and this seat is the one that casts it."""
        return self.own_voter is not None and self.roster.speaker_for(self.key) == self.key

    @property
    def can_swap(self) -> bool:
        return self.own_part.can_swap

    @property
    def own_part(self) -> OwnPart:
        return own_part_in(self.head, self._signer, is_swapping=self._wish() is not None)

    @property
    def holdup(self) -> Holdup:
        return holdup_of(self._chain, self._regrouper, self._signer.mark)

    @property
    def overruled(self) -> bytes:
        """The last deal in which our change of pick came too late, and the first was opened."""
        return self._signer.overruled

    def has_opened(self, deal: bytes) -> bool:
        """Whether our pick for that round has left this laptop."""
        return self._signer.has_opened(deal)

    def pointed_by(self, teammate: bytes) -> bytes | None:
        """The choice that they point at in the open round, for our eyes alone."""
        stance = self._stances.get(teammate)
        if stance is None or not stance.point:
            return None
        text = self._identity.overhear(teammate, stance.point)
        if not text or text[:-1] != self.head.play.deal:
            return None
        return text[-1:]

    # What the player can do.

    def choose(self, pick: bytes) -> None:
        """For the open round. It is sealed at the next `advance`, and opened after the lock."""
        if (current := self.head.play.round) is not None:
            self._signer.choice = Choice(current.deal, current.task.what, pick)
            self._store(self._signer.choice)

    def show(self) -> None:
        """As the late player, lets our pick be opened."""
        self._signer.shown = self.head.play.deal

    def swap(self) -> None:
        """Asks for another card, which can't be taken back."""
        self.take_stance(wish=sign_wish(self._identity, self.head.game, self.head.play.deal))

    def point(self, teammate: bytes, choice: bytes) -> None:
        text = self.head.play.deal + choice
        self.take_stance(point=self._identity.whisper(teammate, text, self._entropy))

    def rejoin(self) -> None:
        """We have asked to be let in again, so we follow a fork that was made without us."""
        self._accepts_a_fork = True

    def drop_wish(self) -> None:
        """Once its round is over, so that our stance doesn't carry it on."""
        self.take_stance(wish=None)

    def take_stance(self, **changes: Any) -> None:
        """Changes fields of our `Stance`: our votes, and what we ask for ourselves."""
        # This follows every frame, and hardly ever changes anything.
        if not changes.items() <= vars(self.stance).items():
            self.stance = replace(self.stance, **changes)

    # The journal.

    def replay(self, records: Iterable[Record]) -> None:
        """Takes back what an earlier Match of this game gave to be stored."""
        # It holds only the forks that we followed.
        self._accepts_a_fork = True
        for record in records:
            match record:
                case tuple():
                    self._chain.add_wave(record)
                case Signed():
                    self._signer.note(record)
                    self._chain.add(record.message)
                case Choice():
                    self._signer.choice = record
                case Proof():
                    self._chain.accuse(record)
                case Progress():
                    self.played_s = record.played_s
                    self.take_stance(left=record.left)
        self._accepts_a_fork = False
        self._chain.new_positions.clear()
        self._chain.new_proofs.clear()

    def note_progress(self) -> None:
        """Has the time played stored, and whether we have left."""
        self._store(Progress(int(self.played_s), self.stance.left))

    def mark_stored(self) -> None:
        self.unstored = []
        self.must_store = False

    def mute(self, is_muted: bool) -> None:
        """While muted, it follows the game but signs nothing that would have to be stored."""
        self._is_muted = is_muted

    # The network and the clock.

    def receive(self, sender: bytes, kind: Frame, fields: Fields) -> bool:
        """False if `advance` would have nothing new to do.

        Raises ProtocolError for a frame that no honest laptop would send.
        """
        if not self._listens_to(sender, kind):
            return False
        if kind is Frame.MESSAGES:
            return self._receive_messages(sender, fields)
        if kind is Frame.STANCE:
            self._relay.receive_stance(sender, fields)
        elif kind is Frame.HAVE:
            self._relay.receive_have(sender, fields)
        elif kind is Frame.WAVES:
            self._relay.receive_waves(sender, fields)
        elif kind is Frame.PROOF:
            self._chain.accuse(Proof.read(fields))
        return True

    def tick(self, now_s: float) -> None:
        """Asks for what we may have missed, if that is due."""
        if self._relay.repair.fires(now_s):
            self._relay.send_have(self._sources())

    def add_play_time(self, seconds: float) -> None:
        """Towards the game's time limit, if it has one."""
        self.played_s += seconds

    def advance(self, now_s: float) -> None:
        """Signs all that can be signed now. One message of ours may complete a wave, and so on."""
        signed: list[Message] = []
        # Someone whom our own regroup removes should still get it.
        recipients = set(self._relay.neighbours)
        while True:
            self._absorb()
            if len(signed) == MAX_SEATS or (move := self._move(now_s)) is None:
                break
            recipients.update(self._relay.neighbours)
            self._signer.note(move)
            self._store(move)
            self._chain.add(move.message, verified=True)
            self._hear(move.message)
            signed.append(move.message)
        if signed:
            self._relay.send_messages(signed, sorted(recipients))

    @property
    def _poll(self) -> RosterPoll:
        return self._regrouper.poll

    def _listens_to(self, sender: bytes, kind: Frame) -> bool:
        # A complete wave vouches for itself, so whoever holds the ending can bring it.
        if kind is Frame.WAVES or sender in self.audience or sender in self._greeted:
            return True
        # Someone who has lost their seat may ask how, and show that it was by cheating.
        return kind in (Frame.HAVE, Frame.PROOF) and sender in self.head.seating.since

    def _receive_messages(self, sender: bytes, fields: Fields) -> bool:
        """A lock or a reveal calls for nothing until its wave is complete. Most frames are such."""
        messages = self._relay.receive_messages(sender, fields)
        for message in messages:
            self._hear(message)
        only_wait = all(m.kind in (Kind.LOCK, Kind.REVEAL) and not m.wish for m in messages)
        return not only_wait or bool(self._chain.new_positions or self._chain.new_proofs)

    def _store(self, record: Record) -> None:
        self.unstored.append(record)
        self.must_store = True

    def _move(self, now_s: float) -> Signed | None:
        """Our next message: a regroup if one is needed, and otherwise the next of the round."""
        head = self.head
        # A start is the same however often it is signed, so a full disk needn't hold it up.
        if head.closed or (self._is_muted and head.height > 0):
            return None
        if head.height > 0 and (move := self._regrouper.sign(self._signer, now_s)):
            return move
        if head.next_rank <= self._signer.mark or self.is_halted:
            return None
        limit_s = head.play.script.time_limit_s
        time_up = limit_s is not None and self.played_s >= limit_s
        return self._signer.next(head, self._wish(), time_up)

    def _wish(self) -> bytes | None:
        """Any valid wish for another card that we have heard of."""
        current = self.head.play.round
        if current is None or current.locked:
            return None
        # Notes outlive their round, so most of these are stale.
        self._wishes = {key: wish for key, wish in self._wishes.items() if current.grants(wish)}
        return min(self._wishes.values(), default=None)

    def _hear(self, message: Message) -> None:
        if message.rank <= self.head.next_rank:
            self._relay.repair.reset()
        else:
            self._relay.repair.soon()
        if message.wish is not None and message.author in self.head.roster.keys:
            self._wishes[message.author] = message.wish
        if message.author == self.key and message.rank > self._signer.mark:
            # Ours, but not in the journal: its tail was lost.
            self._signer.note(Signed(message, self.head.play.deal))

    def _absorb(self) -> None:
        """Notes the chain's new waves and proofs for the journal, and polls the table anew."""
        chain = self._chain
        for position in chain.new_positions:
            self.unstored.append(position.wave)
            if own := position.signed_by(self.key):
                self._hear(own)
            if own and position.rank[1] > 0:
                self._accepts_a_fork = False
        for proof in chain.new_proofs:
            self._store(proof)
            self._relay.send_proof(proof, self._relay.neighbours)
        chain.new_positions.clear()
        chain.new_proofs.clear()
        if self._inputs() != self._poll_inputs:
            self._poll_the_table()
            self._poll_inputs = self._inputs()

    def _inputs(self) -> object:
        """All that the poll depends on. Only a change in it is news for the others."""
        head = self.head
        stage: object = head.closed
        if self.away & self.present:
            # Whether someone may step out depends on how far the round is.
            stage = head.hash
        notes = self.stance, self._stances.version, self._mesh.version
        return head.seating, head.unsettled, stage, len(self.proofs), notes

    def _poll_the_table(self) -> None:
        """Works out who is in reach, who may listen and what roster is wanted, and tells them."""
        self.polls += 1
        head = self.head
        relay = self._relay
        # A wish to fork is fulfilled by the fork.
        forks = self.stance.forks and self.stance.branch == head.game
        self.take_stance(branch=head.game, has_ending=head.closed, forks=forks)
        note = self._stances.post(self.stance)
        stances = self.stances
        self._wishes |= {key: stance.wish for key, stance in stances.items() if stance.wish}

        everyone = self._mesh.everyone()
        with_us = {key for key, presence in everyone.items() if self._is_with_us(presence)}
        in_reach = self._mesh.everyone(with_us).keys()
        impostors = {key for key, stance in stances.items() if is_impostor(stance.seat, everyone)}
        cheats = self.proofs.keys()
        self._regrouper.heed(RosterPoll(self.key, head, stances, in_reach, cheats, impostors))

        relay.address(self.seated | self.admitted)
        if note is not None:
            relay.send_stance(note, relay.neighbours)
        playing = {key for key, presence in everyone.items() if presence.game == self.game}
        sources = [key for key in self._sources() if key in playing]
        relay.send_have(key for key in sources if key not in self._greeted)
        self._greeted = sources
        relay.repair.soon()

    def _is_with_us(self, presence: Presence) -> bool:
        # A start can overtake the note that says that its signer has sat down.
        if presence.holds_genesis == self.game:
            return True
        # Those who have forked or removed us are still in the game, but no longer with us.
        is_without_us = presence.started and self.key not in presence.audience
        return presence.game == self.game and not is_without_us

    def _sources(self) -> list[bytes]:
        """Whom to ask. Someone far behind may know none of those who are seated by now."""
        return self._relay.neighbours or [
            key
            for key in sorted(self._mesh.links)
            if (presence := self._mesh.presence(key)) and presence.game == self.genesis.id
        ]

    def _follows_fork(self, fork: Position) -> bool:
        if self.key in fork.roster.keys:
            return self._signer.mark == fork.rank
        return self._accepts_a_fork or self.stance.left or self.key not in self.head.roster.keys
