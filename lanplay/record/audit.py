"""Checks a transcript by playing it again through the fold that the players ran.

`audit` checks every signature, and steps from position to position just as a laptop does in live
play. So it needs no rules of its own, and can't disagree with the game. Its `Report` has one of
four verdicts:

- *altered*: some check failed. The file is at fault, and no player is accused.
- *cheated*: the file is sound, and holds a player's own signature on something forbidden.
- *fair*: it is sound, and reaches the game's closing wave.
- *unfinished*: it is sound as far as it goes.

One file shows one laptop's view. `cross_examine` and `saw_the_same` lay several side by side.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal, cast

from lanplay.errors import LanplayError
from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence, tr
from lanplay.i18n.system_errors import cause
from lanplay.record.caveats import Caveat, merged
from lanplay.record.dealer import Dealer
from lanplay.record.private_cards import dealer_for
from lanplay.record.reasons import Reason, UnsoundGame, describe_code, describe_error
from lanplay.record.summary import stored_caveat, stored_fact, with_words
from lanplay.storage.paths import read_at_most
from lanplay_protocol.codec import Fields
from lanplay_protocol.errors import BeyondLimit, ProtocolError
from lanplay_protocol.messages import read_wave
from lanplay_protocol.position import Position
from lanplay_protocol.proofs import Offence, Proof, Witness
from lanplay_protocol.transcript import (
    HEADERS,
    MAGIC,
    MAX_TRANSCRIPT_BYTES,
    private_card_drawn_at,
    read_transcript,
    why_unreadable,
)

Verdict = Literal["fair", "cheated", "altered", "unfinished"]

_FINGERPRINT_BYTES = 16
# Enough of a file's start to tell what sort of file it is.
_SNIFFED_BYTES = 200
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
    """What an audit found.

    `line` has every position of the game, from before its start. With a `problem` it is empty,
    since nothing in that file is vouched for.
    """

    line: Sequence[Position] = ()
    proofs: Sequence[Proof] = ()
    problem: str | None = None

    @property
    def dealer(self) -> Dealer:
        return dealer_at(self.line[-1])

    @property
    def finished(self) -> bool:
        return self.line[-1].closed

    @property
    def caught(self) -> dict[bytes, Offence]:
        """What each cheat did, by their key. `cheats` has the same by their name."""
        if self.problem:
            return {}
        caught = dict.fromkeys(sorted(self.dealer.out_of_range), Offence.OUT_OF_RANGE)
        return caught | {proof.cheat: proof.offence for proof in self.proofs}

    @property
    def cheats(self) -> dict[str, Offence]:
        return {self.dealer.name(key): offence for key, offence in self.caught.items()}

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        if self.problem:
            return ()
        return merged(self.dealer.caveats)

    @property
    def shared(self) -> dict[str, list[str]]:
        """For each laptop's owner, their guests. It is no caveat: they chose to trust it."""
        if self.problem:
            return {}
        return self.dealer.shared

    @property
    def verdict(self) -> Verdict:
        if self.problem:
            return "altered"
        if self.cheats:
            return "cheated"
        if self.finished:
            return "fair"
        return "unfinished"

    @property
    def fingerprint(self) -> str | None:
        """From the last round's last wave, which is the same even if the closing was redone."""
        if self.problem:
            return None
        return self.line[-1].play.deal[:_FINGERPRINT_BYTES].hex(" ", bytes_per_sep=2)

    @property
    def forks(self) -> int:
        return len({position.game for position in self.line}) - 1

    def summary(self) -> dict[str, object]:
        """For `--json`, with its sentences in the current language."""
        if self.problem:
            return {
                "verdict": self.verdict,
                "scores": {},
                "fingerprint": None,
                "cheats": [],
                "caveats": [],
                "problem": self.problem,
            }
        return with_words(self.stored_summary(), self.dealer.standing.outcome, self.caveats)

    def stored_summary(self) -> dict[str, object]:
        """The summary of a sound transcript, as it is stored: in no language."""
        dealer = self.dealer
        won = dealer.standing.won
        if won and not self.finished:
            won = False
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
            "finished": self.finished,
            "won": won,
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
    """The proofs against a player of this game, about this game. A stranger can sign anything."""
    games = {position.game for position in line}
    ever_seated = line[-1].seating.since
    return [proof for proof in proofs if proof.cheat in ever_seated and proof.first.game in games]


def audit(data: bytes) -> Report:
    """Judges a transcript. Raises BeyondLimit, which says nothing about whether it is sound."""
    line: list[Position] = []
    place = _Place.FAILED_IN_FILE()
    try:
        transcript = read_transcript(data)
        place = _Place.FAILED_IN_SET_UP()
        genesis = transcript.genesis
        if not transcript.waves:
            raise UnsoundGame(Reason.UNSIGNED)
        dealer = dealer_for(genesis, transcript.deck, transcript.cards)
        line.append(Position.before(genesis, dealer))
        for number, raws in enumerate(transcript.waves, start=1):
            place = _Place.FAILED_IN_STEP(step=number, steps=len(transcript.waves))
            wave = tuple(message.verify() for message in read_wave(Fields([raws])))
            line.append(line[-1].then(wave))
        place = _Place.FAILED_IN_FILE()
        if [card.hash for card in transcript.cards] != _private_cards_drawn(line):
            raise UnsoundGame(Reason.STRAY_CARD)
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


def _private_cards_drawn(line: Sequence[Position]) -> list[bytes]:
    """Their hashes, in the order of the draws."""
    hashes = map(private_card_drawn_at, line)
    return [digest for digest in hashes if digest]


def audit_file(path: Path) -> Report:
    """Raises LanplayError for a file that can't be judged at all, not even as altered."""
    try:
        data = read_at_most(path, MAX_TRANSCRIPT_BYTES)
        reason = _why_no_transcript(data)
        if reason is None:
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
    start = data[:_SNIFFED_BYTES]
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
    """Whether all files are of one course of one game, even if some laptop stopped early."""
    if any(report.problem for report in reports) or any(cross_examine(reports)):
        return False
    pairs = combinations(reports, 2)
    return all(_leads_to(first, second) or _leads_to(second, first) for first, second in pairs)


def _leads_to(first: Report, second: Report) -> bool:
    """Whether the second holds all of the first that is final."""
    if first.finished:
        return second.finished and first.fingerprint == second.fingerprint
    held = {position.hash for position in second.line}
    # A fork's id is the hash of its wave.
    is_same_branch = first.line[-1].game in held
    return is_same_branch and _last_final(first.line).hash in held


def _last_final(line: Sequence[Position]) -> Position:
    """A wave is final once a later one that is no regroup is complete."""
    ordinary = [position for position in line if _follows_an_ordinary_wave(position)]
    return ordinary[-1].parent or line[0]


def _follows_an_ordinary_wave(position: Position) -> bool:
    _, waves_since_the_regroup = position.rank
    return waves_since_the_regroup > 0
