"""Checks a transcript by playing it again through the fold that the players ran."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal, cast

from lanplay.decks.wire import unpack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence, tr
from lanplay.i18n.system_errors import cause
from lanplay.record.caveats import Caveat, merged
from lanplay.record.dealer import Dealer
from lanplay.record.reasons import Reason, UnsoundGame, describe_code, describe_error
from lanplay.record.summary import stored_caveat, stored_fact, with_words
from lanplay.storage.paths import read_at_most
from lanplay_protocol.codec import Fields
from lanplay_protocol.errors import BeyondLimit, ProtocolError
from lanplay_protocol.genesis import blob_hash
from lanplay_protocol.messages import read_wave
from lanplay_protocol.position import Position
from lanplay_protocol.proofs import Offence, Proof, Witness
from lanplay_protocol.transcript import (
    HEADERS,
    MAGIC,
    MAX_TRANSCRIPT_BYTES,
    read_transcript,
    why_unreadable,
)

Verdict = Literal["fair", "cheated", "altered", "unfinished"]

_ZIP_MAGIC = b"PK\3\4"
_GZIP_MAGIC = b"\x1f\x8b"


class _Offences(Phrasebook):
    """By the name of the protocol's `Offence`."""

    TWO_MESSAGES = "{name}'s laptop told different players different things."
    OLD_HEAD = "{name}'s laptop tried to wind the game back."
    OUT_OF_RANGE = "{name}'s laptop sealed a pick that wasn't on offer."


class _Place(Phrasebook):
    """Where an audit failed. The reason stands by itself, and may be in English."""

    FAILED_IN_FILE = "in the file, {reason}"
    FAILED_IN_SET_UP = "in the set-up, {reason}"
    FAILED_IN_STEP = "in step {step} of {steps}, {reason}"
    FAILED_IN_PROOF = "in a proof, {reason}"


def accusation(name: str, offence: Offence) -> str:
    return sentence(_Offences[offence.name](name=name))


@dataclass(frozen=True)
class Report:
    """`line` is what checked out; with a `problem`, nothing in the file is vouched for."""

    line: Sequence[Position] = ()
    proofs: Sequence[Proof] = ()
    problem: str | None = None

    @property
    def dealer(self) -> Dealer:
        return dealer_at(self.line[-1])

    @property
    def caught(self) -> dict[bytes, Offence]:
        if self.problem:
            return {}
        caught = dict.fromkeys(sorted(self.dealer.out_of_range), Offence.OUT_OF_RANGE)
        return caught | {proof.cheat: proof.offence for proof in self.proofs}

    @property
    def cheats(self) -> dict[str, Offence]:
        return {self.dealer.name(key): offence for key, offence in self.caught.items()}

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        return () if self.problem else merged(self.dealer.caveats)

    @property
    def shared(self) -> dict[str, list[str]]:
        """For each laptop's owner, their guests. It is no caveat: they chose to trust it."""
        return {} if self.problem else self.dealer.shared

    @property
    def verdict(self) -> Verdict:
        if self.problem:
            return "altered"
        if self.cheats:
            return "cheated"
        return "fair" if self.line[-1].closed else "unfinished"

    @property
    def fingerprint(self) -> str | None:
        """From the last round's last wave, which is the same even if the closing was redone."""
        return None if self.problem else self.line[-1].play.deal[:16].hex(" ", 2)

    @property
    def forks(self) -> int:
        return len({position.game for position in self.line}) - 1

    def summary(self) -> dict[str, object]:
        """For `--json`, with its sentences in the current language."""
        if self.problem:
            nothing: dict[str, object] = {"fingerprint": None, "cheats": [], "caveats": []}
            return {"verdict": self.verdict, "scores": {}, **nothing, "problem": self.problem}
        return with_words(self.stored_summary(), self.dealer.standing.outcome, self.caveats)

    def stored_summary(self) -> dict[str, object]:
        """Of a sound transcript, in no language."""
        dealer, finished = self.dealer, self.line[-1].closed
        return {
            "shared": self.shared,
            "verdict": self.verdict,
            "scores": dict(dealer.standing.scores),
            "fingerprint": self.fingerprint,
            "cheats": list(self.cheats),
            "caveats": list(map(stored_caveat, self.caveats)),
            "game": dealer.game.name,
            "variant": dealer.settings["variant"],
            "players": [player.name for player in dealer.players.values()],
            "finished": finished,
            "won": None if dealer.standing.won is None else dealer.standing.won and finished,
            "feat": dealer.standing.feat,
            "outcome": stored_fact(dealer.standing.outcome),
            "forks": self.forks,
            "pool": self.line[0].play.pool.bit_count(),
            "left_out": dealer.left_out,
            "added": dealer.added,
        }


def dealer_at(position: Position) -> Dealer:
    return cast(Dealer, position.play.script)


def belonging(proofs: Iterable[Proof], line: Sequence[Position]) -> list[Proof]:
    """A stranger can sign anything, but only a player's word in this game counts."""
    games, players = {position.game for position in line}, line[-1].epoch.since
    return [proof for proof in proofs if proof.cheat in players and proof.first.game in games]


def audit(data: bytes) -> Report:
    """Raises BeyondLimit, which says nothing about whether the game was sound."""
    line: list[Position] = []
    place = _Place.FAILED_IN_FILE()
    try:
        transcript = read_transcript(data)
        place = _Place.FAILED_IN_SET_UP()
        genesis = transcript.genesis
        if blob_hash(transcript.deck) != genesis.deck:
            raise UnsoundGame(Reason.OTHER_DECK)
        if not transcript.waves:
            raise UnsoundGame(Reason.UNSIGNED)
        line.append(Position.before(genesis, Dealer.start(genesis, unpack_deck(transcript.deck))))
        for number, raws in enumerate(transcript.waves, start=1):
            place = _Place.FAILED_IN_STEP(step=number, steps=len(transcript.waves))
            wave = read_wave(Fields([raws]))
            line.append(line[-1].then(tuple(message.verify() for message in wave)))
        place = _Place.FAILED_IN_PROOF()
        proofs = [Proof.read(Fields([raws])) for raws in transcript.proofs]
        if belonging(proofs, line) != proofs:
            raise UnsoundGame(Reason.STRANGE_PROOF)
    except BeyondLimit:
        raise
    except ProtocolError as error:
        problem = place.kind(**place.particulars, reason=describe_error(error))
        return Report(problem=sentence(problem))
    except LanplayError:
        return Report(problem=tr("the deck is not a valid deck"))
    return Report(line, proofs)


def audit_file(path: Path) -> Report:
    try:
        data = read_at_most(path, MAX_TRANSCRIPT_BYTES)
        reason = _why_no_transcript(data)
        if not reason:
            return audit(data)
    except OSError as error:
        reason = cause(error)
    except BeyondLimit as error:
        # Translators: {detail} is in English.
        reason = tr(
            "it goes beyond a limit that no real game reaches ({detail})", detail=str(error)
        )
    raise LanplayError(
        tr(
            "Can't audit {path}: {reason}. `lanplay history` lists your games.",
            path=str(path),
            reason=reason,
        )
    )


def _why_no_transcript(data: bytes) -> str | None:
    """Says what the file is instead, if it is one that a player may mistake for a transcript."""
    start = data[:200]
    if not start:
        return tr("it is empty")
    is_keepsake = b"lanplay export" in start
    is_summary = start.startswith(b'{"format": ')
    if is_keepsake or is_summary:
        return tr("it only describes a game, and the transcript's name ends in .lanplay")
    if start.startswith((_ZIP_MAGIC, _GZIP_MAGIC)):
        return tr("it is a compressed file, so unpack it first")
    if _was_saved_as_text(start):
        return tr("it was saved or sent as text, which spoils it, so get the file itself")
    if code := why_unreadable(data):
        return describe_code(code)
    return None


def _was_saved_as_text(start: bytes) -> bool:
    """An editor adds a byte-order mark, zeros (as UTF-16) or other line ends."""
    if start.startswith(HEADERS):
        return False
    without_zeros = start.replace(b"\0", b"")
    return re.match(rb"\W*%s(1|1\.1|2)\s" % MAGIC, without_zeros) is not None


def cross_examine(reports: Sequence[Report]) -> Iterator[tuple[Report, Proof]]:
    """Proofs that only show when the files lie side by side, each with a file of its game."""
    witness = Witness()
    for report in reports:
        for position in report.line[1:]:
            for proof in witness.take(position):
                yield report, proof


def saw_the_same(reports: Sequence[Report]) -> bool:
    """True also if one laptop stopped early. Its last wave wasn't final, so it may differ."""

    def leads_to(first: Report, second: Report) -> bool:
        if first.line[-1].closed:
            return second.line[-1].closed and first.fingerprint == second.fingerprint
        ordinary = [p for p in first.line if p.rank[1] > 0]
        final = ordinary[-1].parent or first.line[0]
        # A fork's id is the hash of its wave.
        return {final.hash, first.line[-1].game} <= {position.hash for position in second.line}

    def agree(first: Report, second: Report) -> bool:
        return leads_to(first, second) or leads_to(second, first)

    if any(report.problem for report in reports) or any(cross_examine(reports)):
        return False
    return all(agree(*two) for two in combinations(reports, 2))
