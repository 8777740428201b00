"""`lanplay audit`: a transcript's story, what was checked, and what no transcript can prove."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from operator import or_
from pathlib import Path

from lanplay.cli.stored_games import find_transcript, stored_games
from lanplay.errors import LanplayError
from lanplay.games.base import Entry, Result
from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import labelled, sentence, tr, tr_plural
from lanplay.record.audit import Report, accusation, audit_file, cross_examine, saw_the_same
from lanplay.record.caveats import Caveat, about_card, accuses_nobody, standing_out, touch_a_pick
from lanplay.text import harmless
from lanplay.ui.json.events import json_result
from lanplay.ui.output import say
from lanplay.ui.wording.ending import no_laptop_could_peek, who_shared
from lanplay.ui.wording.game import (
    describe_card,
    describe_picks,
    left_out,
    title,
    verdict_name,
    verdict_of,
)
from lanplay.ui.wording.lobby import added_by
from lanplay_protocol.proofs import Offence, Proof
from lanplay_protocol.roster import epoch_number

EXIT_CODES = {"fair": 0, "cheated": 1, "altered": 1, "unfinished": 3}
_WIDTH = 79


class _Limits(Phrasebook):
    """What no transcript can prove."""

    CANNOT_PROVE_FAULT = (
        "Whose fault a silence was. Someone who was skipped, or whose pick was withheld, may just "
        "have lost the Wi-Fi."
    )
    CANNOT_PROVE_WHO = (
        "That nobody looked at a neighbour's screen, that a name is who it claims to be, or that "
        "no one person held several seats. More than half of the seats can skip a player at will."
    )
    CANNOT_PROVE_WHOSE_LAPTOP = (
        "That nobody looked at a neighbour's screen, that a name is who it claims to be, or that "
        "no laptop posed as several. More than half of the laptops can skip a player at will."
    )
    CANNOT_PROVE_SAME_GAME = (
        "That the others saw this same game, or that nothing was cut off the file's end, such as a "
        "proof of cheating. For that, check several players' files together: lanplay audit FILE "
        "FILE"
    )


class _Evidence(Phrasebook):
    """What a cheat's laptop did, by the name of the protocol's `Offence`."""

    TWO_MESSAGES = "It signed two different messages where the game allows only one."
    OLD_HEAD = "It signed for a step of the game, and later signed as if it never had."
    OUT_OF_RANGE = "It signed that pick, which was scored as withheld."


def run(files: Sequence[str], as_json: bool) -> int:
    paths = list(map(find_transcript, files)) or stored_games()[:1]
    if not paths:
        raise LanplayError(tr("This laptop has no game to audit yet. Play one, or name a file."))
    reports = [audit_file(path) for path in paths]
    facts = reports[0].summary() | {"cards": _cards(reports[0])}
    if len(reports) == 1:
        lines = list(story(reports[0]))
    else:
        comparison, lines = _compare(paths, reports)
        facts |= comparison
    say(json.dumps(facts) if as_json else "\n".join(lines))
    return EXIT_CODES[str(facts["verdict"])] or int(facts.get("same_game") is False)


def story(report: Report) -> Iterator[str]:
    if report.problem:
        yield from _wrapped(tr("What failed: {problem}.", problem=report.problem))
        yield from _wrapped(tr("Every laptop at the table has its own copy, so audit a friend's."))
        yield tr("ALTERED. This file was changed or damaged, which accuses no player.")
        return
    yield from _set_up(report)
    yield from _card_by_card(report.dealer.log)
    yield "\n" + _final_score(report)
    yield "\n" + tr("What was checked")
    for check in _checks(report):
        yield from _wrapped(check, "  - ")
    yield tr("What this file can't prove")
    counts_laptops = report.line[0].genesis.is_current
    who = _Limits.CANNOT_PROVE_WHOSE_LAPTOP if counts_laptops else _Limits.CANNOT_PROVE_WHO
    for limit in (_Limits.CANNOT_PROVE_FAULT, who, _Limits.CANNOT_PROVE_SAME_GAME):
        yield from _wrapped(sentence(limit()), "  - ")
    yield ""
    yield from _caveats(report.caveats)
    proofs = {proof.cheat: proof for proof in report.proofs}
    for key, offence in report.caught.items():
        yield from _accusation(report, key, offence, proofs.get(key))
    if report.forks:
        yield from _wrapped(
            tr(
                "This game was forked: some players chose to go on by themselves, which takes no "
                "majority. The others may hold a different ending."
            )
        )
    yield tr("Fingerprint: {fingerprint}", fingerprint=report.fingerprint or "")
    if report.shared:
        yield from _wrapped(who_shared(report.shared))
    yield " ".join(_verdict(report))


def _verdict(report: Report) -> Iterator[str]:
    is_fork, caveats = bool(report.forks), len(report.caveats)
    if report.verdict == "cheated":
        yield tr("CHEATED, as a fork.") if is_fork else tr("CHEATED.")
        yield tr("The proof bears the cheat's own signature.")
    elif report.verdict == "unfinished":
        yield tr("UNFINISHED, as a fork.") if is_fork else tr("UNFINISHED.")
        yield tr("All that was played is sound, and nobody is accused.")
    elif not caveats:
        yield tr("FAIR, as a fork.") if is_fork else tr("FAIR.")
        if report.shared:
            yield no_laptop_could_peek()
        else:
            yield tr("Nobody could see a pick before their own was fixed.")
    else:
        if is_fork:
            yield tr_plural(
                "FAIR, as a fork, with {n} caveat.", "FAIR, as a fork, with {n} caveats.", caveats
            )
        else:
            yield tr_plural("FAIR, with {n} caveat.", "FAIR, with {n} caveats.", caveats)
        if touch_a_pick(report.caveats):
            yield tr("Not every pick counted: see above.")
        elif report.shared:
            yield no_laptop_could_peek()
        else:
            yield tr("Nobody could peek at a pick.")


def _caveats(caveats: Sequence[Caveat]) -> Iterator[str]:
    if caveats:
        yield tr("Caveats: what could have given someone an edge")
        for caveat in caveats:
            yield from _wrapped(caveat.message, "  - ")
        yield from _wrapped(" ".join((*standing_out(caveats), accuses_nobody())))
        yield ""


def _wrapped(text: str, bullet: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _set_up(report: Report) -> Iterator[str]:
    dealer, cards = report.dealer, report.line[0].play.pool.bit_count()
    game = title(dealer.game, dealer.settings)
    yield tr("{game}, with the deck “{deck}”", game=game, deck=dealer.deck.name)
    pool = tr_plural("The pool held {n} card.", "The pool held {n} cards.", cards)
    seen = left_out(dealer.left_out) or tr("None was left out as seen.")
    yield from _wrapped(f"{pool} {seen}")
    yield from _wrapped(added_by(dealer.added))
    yield tr("The players, each with the key that their laptop signs with:")
    for key, player in dealer.players.items():
        yield "  " + tr("{name} (key {key})", name=player.name, key=key.hex()[:16])


def _card_by_card(log: Sequence[Entry]) -> Iterator[str]:
    numbers = count(1)
    if log and not isinstance(log[0], Result):
        yield "\n" + tr("Before the first result:")
    for entry in log:
        if isinstance(entry, Result):
            yield "\n" + about_card(next(numbers), describe_card(entry.card))
            yield from (f"  {line}" for line in describe_picks(entry))
            yield f"  {verdict_of(entry)}"
        else:
            yield f"  {sentence(entry)}"


def _final_score(report: Report) -> str:
    standing, finished = report.dealer.standing, report.line[-1].closed
    told = sentence(standing.outcome) if finished else tr("The file stops before the game's end.")
    if standing.won is not None:
        # A table that wins or loses together has its score in the outcome.
        so_far = tr("Scores so far: table {score}.", score=sum(standing.scores.values()))
        return told if finished else f"{told} {so_far}"
    if not (scores := ", ".join(f"{name} {score}" for name, score in standing.scores.items())):
        return told
    if finished:
        return f"{told} " + tr("Scores: {scores}.", scores=scores)
    return f"{told} " + tr("Scores so far: {scores}.", scores=scores)


def _checks(report: Report) -> Iterator[str]:
    signatures = sum(len(position.roster.signers) for position in report.line[1:])
    openings = sum(m.opening is not None for position in report.line for m in position.wave)
    draws = (report.line[0].play.pool ^ report.line[-1].play.pool).bit_count()
    # Translators: there are always several signatures.
    steps = tr_plural(
        "{signatures} signatures, on {n} step of the game.",
        "{signatures} signatures, on {n} steps of the game.",
        len(report.line) - 1,
        signatures=signatures,
    )
    yield f"{steps} " + tr(
        "Everyone present signed each step, and no step is changed or out of order."
    )
    if openings:
        envelopes = tr_plural(
            "{n} sealed envelope, for picks and for drawing cards.",
            "{n} sealed envelopes, for picks and for drawing cards.",
            openings,
        )
        yield f"{envelopes} " + tr(
            "Each was opened only after all were locked, and held just what had been sealed in it."
        )
    if draws:
        yield tr_plural(
            "{n} card draw, made again from everyone's sealed random numbers, with the same "
            "result.",
            "{n} card draws, made again from everyone's sealed random numbers, with the same "
            "result.",
            draws,
        )


def _accusation(report: Report, key: bytes, offence: Offence, proof: Proof | None) -> Iterator[str]:
    yield accusation(report.dealer.name(key), offence)
    yield f"  {sentence(_Evidence[offence.name]())}"
    whose = tr("Its key is {key}.", key=key.hex()[:16])
    if proof is None:
        yield f"  {whose}"
        return
    yield f"  {whose} " + tr("These are the messages:")
    for message in proof.first, proof.second:
        name = f"{message.kind.name.lower()} {message.hash.hex()[:16]}"
        # Translators: a wave is a step of the game, and a new epoch begins when players change.
        yield "    " + tr(
            "{message}, wave {wave} of epoch {epoch}",
            message=name,
            wave=message.rank[1],
            epoch=epoch_number(message.rank[0]),
        )


def _cards(report: Report) -> list[dict[str, object]]:
    log = () if report.problem else report.dealer.log
    return [json_result(entry) for entry in log if isinstance(entry, Result)]


def _compare(paths: list[Path], reports: list[Report]) -> tuple[dict[str, object], list[str]]:
    lines: list[str] = []
    for path, report in zip(paths, reports, strict=True):
        detail = report.problem or tr(
            "fingerprint {fingerprint}", fingerprint=report.fingerprint or ""
        )
        lines += harmless(str(path)), f"  {labelled(verdict_name(report.verdict), detail)}"
    lines.append("")
    sound = [report for report in reports if not report.problem]
    # Named as in the game of the proof: in another game, that key may have had a friend's name.
    found = [*cross_examine(sound), *((r, proof) for r in sound for proof in r.proofs)]
    cases: dict[bytes, tuple[Report, Offence, Proof | None]] = {
        **{key: (r, offence, None) for r in sound for key, offence in r.caught.items()},
        **{proof.cheat: (report, proof.offence, proof) for report, proof in found},
    }
    # Files of one game mostly hold the same caveats, which are told once.
    caveats = list(reduce(or_, (Counter(r.caveats) for r in sound), Counter[Caveat]()).elements())
    lines += _caveats(caveats)
    for key, (report, offence, proof) in cases.items():
        lines += _accusation(report, key, offence, proof)
    if len(sound) < len(reports):
        lines += _wrapped(tr("A changed or damaged file can't be compared, and accuses nobody."))
    if len(sound) > 1:
        likeness = _likeness(sound)
        if len(sound) < len(reports):
            likeness = tr("That leaves the other files.") + f" {likeness}"
        lines += _wrapped(likeness)
    verdicts = {report.verdict for report in reports} | ({"cheated"} if cases else set())
    facts: dict[str, object] = {
        "verdict": next(v for v in ("cheated", "altered", "fair", "unfinished") if v in verdicts),
        "cheats": [report.dealer.name(key) for key, (report, _, _) in cases.items()],
        "caveats": [caveat.as_json() for caveat in caveats],
        "same_game": saw_the_same(reports),
        "files": [{"file": str(p), **r.summary()} for p, r in zip(paths, reports, strict=True)],
    }
    return facts, lines


def _likeness(reports: list[Report]) -> str:
    if len({report.line[0].hash for report in reports}) > 1:
        return tr("These files are of different games.")
    if not saw_the_same(reports):
        if any(report.forks for report in reports):
            return tr("These laptops did not see the same game: it was forked.")
        return tr("These laptops did not see the same game.")
    if len({report.fingerprint for report in reports}) > 1:
        return tr(
            "These laptops saw the same game, as far as each file goes. The fingerprints differ "
            "only because a laptop stopped early."
        )
    return tr("These laptops saw the same game.")
