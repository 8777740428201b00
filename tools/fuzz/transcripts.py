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
from tools.fuzz.dice import MESSAGE_HEADER, Dice, some_of
from tools.vectors.games import FOUR
from tools.vectors.table import Table, identity, key_of, roster_of

MOST_WAVES = 40
_OUT_OF_RANGE = 9
_NAMES = {key_of(name): name for name in FOUR}


def transcript(data: bytes) -> None:
    report = audit(data)
    second = verify.verify(data)
    # Whatever the audit finds must be fit to show and to store.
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
            if dice.one_in(4):
                wave = _with_one_bent(wave, table, dice)
            try:
                table.add(wave)
            except ProtocolError:
                if dice.one_in(4):
                    table.force(wave)
                    break
    transcript(table.transcript())


def _next_wave(table: Table, dice: Dice) -> Wave:
    kind = table.head.expects
    someone = dice.choice(table.present)
    if kind is None or dice.one_in(6):
        return _any_regroup(table, someone, dice)
    objector = someone if dice.one_in(6) else ""
    if kind is Kind.COMMIT:
        task = table.round.task
        choices = (*task.choices * 4, _OUT_OF_RANGE)
        picks = {name: bytes([dice.choice(choices)]) * task.size for name in table.present}
        return table.commits(picks, swapper=objector)
    if kind is Kind.LOCK:
        return table.locks(redo=objector)
    if kind in (Kind.REVEAL, Kind.SHOW):
        return table.reveals()
    return table.signed(kind)


def _any_regroup(table: Table, someone: str, dice: Dice) -> Wave:
    seated, absent = some_of(FOUR, someone, dice)
    carry = [name for name in table.openings if dice.one_in(2)]
    roster = roster_of(seated, absent, fork=dice.one_in(6))
    return table.regroups(roster, carry, steps_back=int(dice.one_in(16)))


def _with_one_bent(wave: Wave, table: Table, dice: Dice) -> Wave:
    """Now and then, the honest message and the bent one also go into the table as a proof."""
    at = dice.below(len(wave))
    bent = _bent(wave[at], table, dice)
    if dice.one_in(4):
        table.accuse(wave[at], bent)
    return (*wave[:at], bent, *wave[at + 1 :])


def _bent(message: Message, table: Table, dice: Dice) -> Message:
    head = table.head
    author = identity(_NAMES[message.author])
    known = [*_NAMES, head.hash, head.game, sign_wish(author, head.game, head.play.deal)]
    known += table.openings.values()
    body = dice.bend(message.raw[SIGNATURE_BYTES:], known, MESSAGE_HEADER)
    return parse_message(author.sign("message", body) + body)
