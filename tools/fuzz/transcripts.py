"""The audit against the second verifier, on raw bytes and on games whose players sign anything."""

import contextlib
import json

from lanplay.record.audit import audit
from lanplay.ui.wording.audit import story
from lanplay_protocol.crypto import SIGNATURE_BYTES
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import Kind, Message, Wave, parse_message, sign_wish
from protocol import verify
from tools.fuzz.bench import GAMES, require
from tools.fuzz.dice import MESSAGE_HEADER, Dice
from tools.vectors.games import FOUR
from tools.vectors.table import Table, identity, key_of, roster_of

MOST_WAVES = 40
_NAMES = {key_of(name): name for name in FOUR}


def transcript(data: bytes) -> None:
    report, second = audit(data), verify.verify(data)
    json.dumps([list(story(report)), report.summary()])
    # Only the audit knows the games' rules, so it may refuse what the verifier accepts.
    if not report.problem:
        cheats = {report.dealer.name(bytes.fromhex(key)) for key in second["cheats"]}
        found = second["verdict"], second["fingerprint"], cheats
        require(found == (report.verdict, report.fingerprint, set(report.cheats)), str(second))


def signed_transcript(data: bytes) -> None:
    dice = Dice(data)
    table = Table(*dice.choice(GAMES))
    while dice and len(table.waves) < MOST_WAVES:
        # A bent message may be too malformed to build, and the last wave may break the rules.
        with contextlib.suppress(ProtocolError):
            wave = _next_wave(table, dice)
            if dice.below(4) == 3:
                at = dice.below(len(wave))
                bent = _bent(wave[at], table, dice)
                if dice.below(4) == 3:
                    table.accuse(wave[at], bent)
                wave = (*wave[:at], bent, *wave[at + 1 :])
            try:
                table.add(wave)
            except ProtocolError:
                if dice.below(4) == 3:
                    table.force(wave)
                    break
    transcript(table.transcript())


def _next_wave(table: Table, dice: Dice) -> Wave:
    kind, someone = table.head.expects, dice.choice(table.present)
    if kind is None or dice.below(6) == 5:
        seated = [name for name in FOUR if name == someone or dice.below(4) < 3]
        absent = [dice.choice(seated)] if len(seated) > 2 and dice.below(2) else []
        carry = [name for name in table.openings if dice.below(2)]
        roster = roster_of(seated, absent, fork=dice.below(6) == 5)
        return table.regroups(roster, carry, steps_back=dice.below(16) // 15)
    special = someone if dice.below(6) == 5 else ""
    if kind is Kind.COMMIT:
        task = table.round.task
        choices = (*task.choices * 4, 9)
        picks = {name: bytes([dice.choice(choices)]) * task.size for name in table.present}
        return table.commits(picks, swapper=special)
    if kind is Kind.LOCK:
        return table.locks(redo=special)
    return table.reveals() if kind in (Kind.REVEAL, Kind.SHOW) else table.signed(kind)


def _bent(message: Message, table: Table, dice: Dice) -> Message:
    head, author = table.head, identity(_NAMES[message.author])
    known = [*_NAMES, head.hash, head.game, sign_wish(author, head.game, head.play.deal)]
    known += table.openings.values()
    body = dice.bend(message.raw[SIGNATURE_BYTES:], known, MESSAGE_HEADER)
    return parse_message(author.sign("message", body) + body)
