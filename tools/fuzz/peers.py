"""What the others at the bench do: honest moves to get the game on, and bent ones, all signed.

The fuzzer's input is read as throws of `Dice`, which choose each move and who makes it. A bent
move starts as an honest one, has a few fields changed, and is signed afterwards. So it gets past
the signature check, to the code that random bytes would never reach.
"""

from dataclasses import replace
from random import Random

from lanplay.session.commands import Answer, Join
from lanplay.session.play.match_journal import JournalHeader
from lanplay.session.view import Question
from lanplay.storage.journal import Stored
from lanplay.ui.json.commands import read_command
from lanplay_protocol.blobs import MAX_CHUNK_BYTES, serve
from lanplay_protocol.codec import HASH_BYTES
from lanplay_protocol.crypto import SIGNATURE_BYTES, digest
from lanplay_protocol.frames import Frame
from lanplay_protocol.genesis import blob_hash
from lanplay_protocol.messages import sign_wish
from lanplay_protocol.position import Position
from lanplay_protocol.roster import Claim, Seat, epoch_number
from lanplay_protocol.signer import Choice, Signer
from lanplay_protocol.stance import Ballot, Stance, Vote
from tools.fuzz.bench import GAMES, OTHERS, Bench, journal_of
from tools.fuzz.dice import MESSAGE_HEADER, Dice, some_of
from tools.simulator.positions import epoch_of
from tools.vectors.table import Table, identity, key_of, roster_of

MOST_MOVES = 60
_EVERYONE = ("Ada", *OTHERS)
_COMMANDS = ("swap", "skip", "unskip", "remove", "back", "fork", "point", "ready", "join", "end")


def bench_in_game(number: int) -> Bench:
    records = journal_of(number % len(GAMES))
    bench = Bench(records, JournalHeader.read(Stored(list(records))).genesis.id)
    bench.meet(OTHERS)
    return bench


def bench_in_lobby() -> Bench:
    bench = Bench()
    bench.meet(OTHERS[:2])
    return bench


def in_lobby(data: bytes) -> None:
    Peers(bench_in_lobby(), Dice(data)).play()


def in_game(data: bytes) -> None:
    dice = Dice(data)
    Peers(bench_in_game(dice.below(len(GAMES))), dice).play()


class Peers:
    """Other players who sign whatever the dice say."""

    def __init__(self, bench: Bench, dice: Dice) -> None:
        self._bench = bench
        self._seat = bench.seat
        self._dice = dice
        self._signers = {name: Signer(identity(name), Random(name).randbytes) for name in OTHERS}
        self._sent: list[bytes] = []

    def play(self) -> None:
        # A move that is listed more often is made more often.
        anywhere = [self._presence, self._presence, self._frame, self._link, self._wait, self._do]
        at_table = [self._go_on] * 4 + [self._message, self._stance, self._stance, self._regroup]
        for _ in range(MOST_MOVES):
            if not self._dice or self._seat.done:
                break
            if self._seat.active:
                move = self._dice.choice([*at_table, *anywhere])
            else:
                move = self._dice.choice([*anywhere, self._invite])
            move(self._dice.choice(OTHERS))
        if not self._seat.done:
            self._seat.suspend()

    @property
    def _head(self) -> Position:
        active = self._seat.active or self._seat.previous
        if active is None:
            raise ValueError("the laptop has been in no game")
        return active.match.head

    @property
    def _game(self) -> bytes:
        active = self._seat.active or self._seat.previous
        if active is None:
            return bytes(HASH_BYTES)
        return active.header.genesis.id

    def _bend(self, packed: bytes, header: int = 0) -> bytes:
        known = [*map(key_of, _EVERYONE), self._game, *self._bench.presence("Bo").holds]
        if self._seat.active:
            head = self._head
            parent = head.parent or head
            wish = sign_wish(identity("Bo"), head.game, head.play.deal)
            known += [head.hash, head.play.deal, parent.hash, epoch_of(head.rank), wish]
            known += self._sent[-2:]
        return self._dice.bend(packed, known, header)

    def _presence(self, name: str) -> None:
        bench = self._bench
        body = self._bend(bench.body(bench.presence(name)))
        bench.announce(name, body)

    def _invite(self, name: str) -> None:
        """Lets the laptop into a game of other people's, and serves its genesis and deck."""
        bench = self._bench
        players, requested = self._dice.choice(GAMES)
        table = Table(OTHERS[: len(players)], requested)
        genesis = self._bend(table.genesis.packed)
        game = blob_hash(genesis)
        host = replace(
            bench.presence(name),
            game=game,
            started=True,
            audience=frozenset([self._seat.key]),
            holds=(game, table.genesis.deck),
            ever_seated=table.head.roster.keys,
        )
        self._seat.mesh.link_up(key_of(name))
        bench.announce(name, bench.body(host))
        bench.command(Join())
        for blob in (genesis, table.deck):
            bench.deliver(name, serve(blob, 0, MAX_CHUNK_BYTES))

    def _stance(self, name: str) -> None:
        key = key_of(name)
        stance = Stance(Seat(key, name), self._head.game, enters=self._since(key))
        ballot = self._any_ballot()
        if self._dice.one_in(2):
            stance = replace(stance, ballots=(ballot,))
        body = self._bend(self._bench.body(stance))
        self._bench.take_stance(name, self._game, body)

    def _any_ballot(self) -> Ballot:
        about = key_of(self._dice.choice(_EVERYONE))
        vote = self._dice.choice(list(Vote))
        if vote is Vote.ADMIT:
            return Ballot(about, self._since(about), vote, Claim(about, bot=False))
        return Ballot(about, self._since(about), vote)

    def _since(self, key: bytes) -> int:
        return self._head.seating.since.get(key, 0)

    def _go_on(self, _: str) -> None:
        """One wave, nearly always as honest players would sign it."""
        head = self._head
        if play := self._seat.view().play:
            for question in (play.admit, play.question):
                if question is not None:
                    self._let_ada_answer(question)
        for name, signer in self._signers.items():
            if current := head.play.round:
                pick = current.task.choices[:1] * current.task.size
                signer.choice = Choice(current.deal, current.task.what, pick)
                signer.shown = current.deal
            if signed := signer.next(head, None, False):
                signer.note(signed)
                if self._dice.one_in(16):
                    self._send_bent(name, signed.message.raw)
                else:
                    self._send(name, signed.message.raw)

    def _let_ada_answer(self, question: Question) -> None:
        option = self._dice.choice(question.options)
        if not question.answered:
            self._bench.command(Answer.of(question.id, [option] * len(question.texts)))

    def _message(self, name: str) -> None:
        """Bends that player's next message, or one that was sent lately."""
        raws = self._sent[-3:]
        if signed := self._signers[name].next(self._head, None, False):
            raws.insert(0, signed.message.raw)
        if raws:
            self._send_bent(name, self._dice.choice(raws))

    def _regroup(self, name: str) -> None:
        """Signs for the roster that the laptop wants, or for any other."""
        dice = self._dice
        head = self._head
        seated, absent = some_of(_EVERYONE, name, dice)
        # A fork with an absent seat can't even be signed: the parser refuses it.
        is_fork = dice.one_in(8) and not absent
        roster = roster_of(seated, absent, is_fork)
        if self._seat.active and not dice.one_in(4):
            roster = self._seat.active.match.wanted or roster
        leap = dice.choice((1, 1, 1, 2, 5000))
        epoch = roster.epoch(epoch_number(epoch_of(head.rank)) + leap)
        for other, signer in self._signers.items():
            if key_of(other) not in roster.present:
                continue
            named = head
            if dice.one_in(8):
                named = head.parent or head
            signed = signer.regroup(named, roster, epoch, ())
            signer.note(signed)
            self._send(other, signed.message.raw)

    def _frame(self, name: str) -> None:
        dice = self._dice
        if dice.one_in(4):
            frame = dice.take(dice.below(64))
        else:
            frame = self._bend(dice.choice(self._sound_frames()))
        self._bench.deliver(name, frame)

    def _sound_frames(self) -> list[bytes]:
        game = self._game
        sent = self._sent[-2:]
        frames = [
            Frame.CENSUS.of(digest("census")),
            Frame.WANT.of(game, 0, MAX_CHUNK_BYTES),
            Frame.CHUNK.of(4, 0, b"deck"),
            Frame.MESSAGES.of(game, sent),
            Frame.PROOF.of(game, sent),
        ]
        if self._seat.active:
            head = self._head
            frames += (
                Frame.HAVE.of(game, head.game, *head.rank, [game], b""),
                Frame.WAVES.of(game, [[message.raw for message in head.wave], sent]),
            )
        return frames

    def _link(self, name: str) -> None:
        mesh = self._seat.mesh
        key = key_of(name)
        if key in mesh.links:
            mesh.link_down(key)
        else:
            mesh.link_up(key)
        self._bench.settle()

    def _wait(self, _: str) -> None:
        self._bench.wait(self._dice.choice((0.25, 1.0, 6.0)))

    def _do(self, name: str) -> None:
        do = self._dice.choice(_COMMANDS)
        if do == "join":
            self._bench.command(read_command({"do": do}))
        else:
            self._bench.command(read_command({"do": do, "value": name}))

    def _send_bent(self, name: str, message: bytes) -> None:
        body = self._bend(message[SIGNATURE_BYTES:], MESSAGE_HEADER)
        self._send(name, identity(name).sign("message", body) + body)

    def _send(self, name: str, message: bytes) -> None:
        self._sent.append(message)
        self._bench.deliver(name, Frame.MESSAGES.of(self._game, [message]))
