"""An audit's report in words: the game's story, what was checked, and what no file can prove.

`story` tells of one transcript, and ends with its verdict, where a terminal leaves it in sight.
`side_by_side` tells of several. Both give lines of a fixed width, whatever the screen.
"""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from lanplay.games.base import Entry, Result
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.i18n.sentences import labelled, sentence, sentences, tr, tr_plural
from lanplay.record.audit import Report, accusation, saw_the_same
from lanplay.record.caveats import Caveat, about_card, accuses_nobody, standing_out, touch_a_pick
from lanplay.record.comparison import Case, Comparison, cases_in
from lanplay.text import harmless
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
from lanplay_protocol.roster import epoch_number

_WIDTH = 79
# How much of a key or a hash is shown.
_HEX_DIGITS = 16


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


def story(report: Report) -> Iterator[str]:
    if report.problem:
        yield from _wrapped(tr("What failed: {problem}.", problem=report.problem))
        yield from _wrapped(tr("Every laptop at the table has its own copy, so audit a friend's."))
        yield tr("ALTERED. This file was changed or damaged, which accuses no player.")
        return
    yield from _set_up(report)
    yield from _card_by_card(report.dealer.log)
    yield "\n" + " ".join(_final_score(report))
    yield "\n" + tr("What was checked")
    yield from _bullets(_checks(report))
    yield tr("What this file can't prove")
    yield from _bullets(sentences(_limits(report)))
    yield ""
    yield from _caveats(report.caveats)
    for case in cases_in(report):
        yield from _accusation(case)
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
    yield f"{_verdict(report)} {_what_the_verdict_means(report)}"


def side_by_side(paths: Sequence[Path], comparison: Comparison) -> Iterator[str]:
    for path, report in zip(paths, comparison.reports, strict=True):
        fingerprint = tr("fingerprint {fingerprint}", fingerprint=report.fingerprint or "")
        yield harmless(str(path))
        yield "  " + labelled(verdict_name(report.verdict), report.problem or fingerprint)
    yield ""
    yield from _caveats(comparison.caveats)
    for case in comparison.cases:
        yield from _accusation(case)
    sound = comparison.sound
    is_any_altered = len(sound) < len(comparison.reports)
    if is_any_altered:
        yield from _wrapped(tr("A changed or damaged file can't be compared, and accuses nobody."))
    if len(sound) > 1:
        agreement = _agreement(sound)
        if is_any_altered:
            agreement = tr("That leaves the other files.") + f" {agreement}"
        yield from _wrapped(agreement)


def _limits(report: Report) -> list[Fact]:
    counts_laptops = report.line[0].genesis.is_current
    if counts_laptops:
        who = _Limits.CANNOT_PROVE_WHOSE_LAPTOP()
    else:
        who = _Limits.CANNOT_PROVE_WHO()
    return [_Limits.CANNOT_PROVE_FAULT(), who, _Limits.CANNOT_PROVE_SAME_GAME()]


def _verdict(report: Report) -> str:
    if report.forks:
        return _verdict_on_a_fork(report)
    if report.verdict == "cheated":
        return tr("CHEATED.")
    if report.verdict == "unfinished":
        return tr("UNFINISHED.")
    if caveats := len(report.caveats):
        return tr_plural("FAIR, with {n} caveat.", "FAIR, with {n} caveats.", caveats)
    return tr("FAIR.")


def _verdict_on_a_fork(report: Report) -> str:
    if report.verdict == "cheated":
        return tr("CHEATED, as a fork.")
    if report.verdict == "unfinished":
        return tr("UNFINISHED, as a fork.")
    if caveats := len(report.caveats):
        return tr_plural(
            "FAIR, as a fork, with {n} caveat.", "FAIR, as a fork, with {n} caveats.", caveats
        )
    return tr("FAIR, as a fork.")


def _what_the_verdict_means(report: Report) -> str:
    if report.verdict == "cheated":
        return tr("The proof bears the cheat's own signature.")
    if report.verdict == "unfinished":
        return tr("All that was played is sound, and nobody is accused.")
    if touch_a_pick(report.caveats):
        return tr("Not every pick counted: see above.")
    if report.shared:
        return no_laptop_could_peek()
    if report.caveats:
        return tr("Nobody could peek at a pick.")
    return tr("Nobody could see a pick before their own was fixed.")


def _caveats(caveats: Sequence[Caveat]) -> Iterator[str]:
    if caveats:
        yield tr("Caveats: what could have given someone an edge")
        yield from _bullets(caveat.message for caveat in caveats)
        yield from _wrapped(" ".join((*standing_out(caveats), accuses_nobody())))
        yield ""


def _bullets(items: Iterable[str]) -> Iterator[str]:
    for item in items:
        yield from _wrapped(item, bullet="  - ")


def _wrapped(text: str, bullet: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _in_short(key_or_hash: bytes) -> str:
    return key_or_hash.hex()[:_HEX_DIGITS]


def _set_up(report: Report) -> Iterator[str]:
    dealer = report.dealer
    cards = report.line[0].play.pool.bit_count()
    game = title(dealer.game, dealer.settings)
    if dealer.deck is None:
        yield tr("{game}, with {owner}'s own deck", game=game, owner=dealer.deck_owner or "")
    else:
        yield tr("{game}, with the deck “{deck}”", game=game, deck=dealer.deck.name)
    pool = tr_plural("The pool held {n} card.", "The pool held {n} cards.", cards)
    seen = left_out(dealer.left_out) or tr("None was left out as seen.")
    yield from _wrapped(f"{pool} {seen}")
    yield from _wrapped(added_by(dealer.added))
    yield tr("The players, each with the key that their laptop signs with:")
    for key, player in dealer.players.items():
        yield "  " + tr("{name} (key {key})", name=player.name, key=_in_short(key))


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


def _final_score(report: Report) -> Iterator[str]:
    standing = report.dealer.standing
    if report.finished:
        yield sentence(standing.outcome)
    else:
        yield tr("The file stops before the game's end.")
    plays_together = standing.won is not None
    if plays_together:
        # Such a table's final score is in the outcome.
        if not report.finished:
            yield tr("Scores so far: table {score}.", score=sum(standing.scores.values()))
    elif standing.scores:
        scores = ", ".join(f"{name} {score}" for name, score in standing.scores.items())
        if report.finished:
            yield tr("Scores: {scores}.", scores=scores)
        else:
            yield tr("Scores so far: {scores}.", scores=scores)


def _checks(report: Report) -> Iterator[str]:
    signatures = sum(len(position.roster.signers) for position in report.line[1:])
    messages = (message for position in report.line for message in position.wave)
    openings = sum(message.opening is not None for message in messages)
    # A pool has a bit for each card that is still in it.
    drawn_cards = report.line[0].play.pool & ~report.line[-1].play.pool
    draws = drawn_cards.bit_count()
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


def _accusation(case: Case) -> Iterator[str]:
    evidence = _Evidence[case.offence.name]
    yield accusation(case.name, case.offence)
    yield f"  {sentence(evidence())}"
    whose = tr("Its key is {key}.", key=_in_short(case.key))
    if case.proof is None:
        yield f"  {whose}"
        return
    yield f"  {whose} " + tr("These are the messages:")
    for message in case.proof.first, case.proof.second:
        name = f"{message.kind.name.lower()} {_in_short(message.hash)}"
        epoch, wave = message.rank
        # Translators: a wave is a step of the game, and a new epoch begins when players change.
        yield "    " + tr(
            "{message}, wave {wave} of epoch {epoch}",
            message=name,
            wave=wave,
            epoch=epoch_number(epoch),
        )


def _agreement(reports: Sequence[Report]) -> str:
    games = {report.line[0].hash for report in reports}
    if len(games) > 1:
        return tr("These files are of different games.")
    if not saw_the_same(reports):
        if any(report.forks for report in reports):
            return tr("These laptops did not see the same game: it was forked.")
        return tr("These laptops did not see the same game.")
    fingerprints = {report.fingerprint for report in reports}
    if len(fingerprints) > 1:
        return tr(
            "These laptops saw the same game, as far as each file goes. The fingerprints differ "
            "only because a laptop stopped early."
        )
    return tr("These laptops saw the same game.")
