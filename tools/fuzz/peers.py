"""What the others at the bench do: honest moves to get the game on, and bent ones, all signed."""

from dataclasses import replace
from random import Random

from lanplay.session.commands import Answer, Join
from lanplay.session.play.match_journal import JournalHeader
from lanplay.storage.journal import Stored
from lanplay.ui.json.commands import read_command
from lanplay_protocol.blobs import MAX_CHUNK_BYTES, serve
from lanplay_protocol.crypto import SIGNATURE_BYTES, digest
from lanplay_protocol.frames import Frame
from lanplay_protocol.genesis import blob_hash
from lanplay_protocol.messages import sign_wish
from lanplay_protocol.position import Position
from lanplay_protocol.roster import Claim, Seat, epoch_number
from lanplay_protocol.signer import Choice, Signer
from lanplay_protocol.stance import Ballot, Stance, Vote
from tools.fuzz.bench import GAMES, OTHERS, Bench, journal_of
from tools.fuzz.dice import MESSAGE_HEADER, Dice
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
        self._bench, self._seat, self._dice = bench, bench.seat, dice
        self._signers = {name: Signer(identity(name), Random(name).randbytes) for name in OTHERS}
        self._sent: list[bytes] = []

    def play(self) -> None:
        anywhere = (self._presence, self._presence, self._frame, self._link, self._wait, self._do)
        at_table = (*[self._go_on] * 4, self._message, self._stance, self._stance, self._regroup)
        for _ in range(MOST_MOVES):
            if not self._dice or self._seat.done:
                break
            moves = (*at_table, *anywhere) if self._seat.active else (*anywhere, self._invite)
            self._dice.choice(moves)(self._dice.choice(OTHERS))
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
        return active.header.genesis.id if active else bytes(32)

    def _bend(self, packed: bytes, header: int = 0) -> bytes:
        known = [*map(key_of, _EVERYONE), self._game, *self._bench.presence("Bo").holds]
        if self._seat.active:
            head = self._head
            known += head.hash, head.play.deal, (head.parent or head).hash, head.rank[0]
            known += (sign_wish(identity("Bo"), head.game, head.play.deal), *self._sent[-2:])
        return self._dice.bend(packed, known, header)

    def _presence(self, name: str) -> None:
        bench = self._bench
        body = self._bend(bench.body(bench.presence(name)))
        bench.deliver(name, Frame.PRESENCE.of(bench.note(name, body)))

    def _invite(self, name: str) -> None:
        """Lets the laptop into a game of other people's, and serves its genesis and deck."""
        bench, dice = self._bench, self._dice
        players, requested = dice.choice(GAMES)
        table = Table(OTHERS[: len(players)], requested)
        genesis = self._bend(table.genesis.packed)
        game, admitted = blob_hash(genesis), frozenset([self._seat.key])
        host = replace(bench.presence(name), game=game, started=True, audience=admitted)
        host = replace(host, holds=(game, table.genesis.deck), ever_seated=table.head.roster.keys)
        self._seat.mesh.link_up(key_of(name))
        bench.deliver(name, Frame.PRESENCE.of(bench.note(name, bench.body(host))))
        bench.command(Join())
        for blob in (genesis, table.deck):
            bench.deliver(name, serve(blob, 0, MAX_CHUNK_BYTES))

    def _stance(self, name: str) -> None:
        dice, since = self._dice, self._head.epoch.since
        about = key_of(dice.choice(_EVERYONE))
        vote = dice.choice(list(Vote))
        claim = Claim(about, bot=False) if vote is Vote.ADMIT else None
        ballots = (Ballot(about, since.get(about, 0), vote, claim),)[: dice.below(2)]
        stance = Stance(Seat(key_of(name), name), self._head.game, ballots=ballots)
        stance = replace(stance, enters=since.get(key_of(name), 0))
        note = self._bench.note(name, self._bend(self._bench.body(stance)), self._game)
        self._bench.deliver(name, Frame.STANCE.of(self._game, note))

    def _go_on(self, _: str) -> None:
        """One wave, nearly always as honest players would sign it."""
        head, play = self._head, self._seat.view().play
        for question in filter(None, (play.admit, play.question) if play else ()):
            values = [self._dice.choice(question.options).value] * len(question.texts)
            value = tuple(values) if len(values) > 1 else values[0]
            if not question.answered:
                self._bench.command(Answer(question.id, value))
        for name, signer in self._signers.items():
            if current := head.play.round:
                pick = current.task.choices[:1] * current.task.size
                signer.choice = Choice(current.deal, current.task.what, pick)
                signer.shown = current.deal
            if signed := signer.next(head, None, False):
                signer.note(signed)
                send = self._send_bent if self._dice.below(16) == 15 else self._send
                send(name, signed.message.raw)

    def _message(self, name: str) -> None:
        head = self._head
        signed = self._signers[name].next(head, None, False)
        raws = [*([signed.message.raw] if signed else []), *self._sent[-3:]]
        if raws:
            self._send_bent(name, self._dice.choice(raws))

    def _regroup(self, name: str) -> None:
        """The roster that the laptop wants, or any other."""
        dice, head, active = self._dice, self._head, self._seat.active
        seated = [each for each in _EVERYONE if each == name or dice.below(4) < 3]
        absent = [dice.choice(seated)] if len(seated) > 2 and dice.below(2) else []
        # A fork with an absent seat can't even be signed: the parser refuses it.
        roster = roster_of(seated, absent, fork=dice.below(8) == 7 and not absent)
        if active and dice.below(4) < 3:
            roster = active.match.wanted or roster
        epoch = roster.epoch(epoch_number(head.rank[0]) + dice.choice((1, 1, 1, 2, 5000)))
        for other, signer in self._signers.items():
            if key_of(other) in roster.present:
                named = head if dice.below(8) < 7 else head.parent or head
                signed = signer.regroup(named, roster, epoch, ())
                signer.note(signed)
                self._send(other, signed.message.raw)

    def _frame(self, name: str) -> None:
        dice, game, sent = self._dice, self._game, self._sent[-2:]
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
        raw = dice.below(4) == 3
        self._bench.deliver(
            name, dice.take(dice.below(64)) if raw else self._bend(dice.choice(frames))
        )

    def _link(self, name: str) -> None:
        mesh = self._seat.mesh
        (mesh.link_down if key_of(name) in mesh.links else mesh.link_up)(key_of(name))
        self._bench.settle()

    def _wait(self, _: str) -> None:
        self._bench.wait(self._dice.choice((0.25, 1.0, 6.0)))

    def _do(self, name: str) -> None:
        do = self._dice.choice(_COMMANDS)
        self._bench.command(read_command({"do": do, "value": None if do == "join" else name}))

    def _send_bent(self, name: str, message: bytes) -> None:
        body = self._bend(message[SIGNATURE_BYTES:], MESSAGE_HEADER)
        self._send(name, identity(name).sign("message", body) + body)

    def _send(self, name: str, message: bytes) -> None:
        self._sent.append(message)
        self._bench.deliver(name, Frame.MESSAGES.of(self._game, [message]))
