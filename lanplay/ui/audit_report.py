"""`lanplay audit`: a transcript's story, what was checked, and what no transcript can prove."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from lanplay.audit import OFFENCES, Report, audit_file, cross_examine, saw_the_same
from lanplay.errors import LanplayError
from lanplay.games.base import Result, counted
from lanplay.storage.archive import Archive
from lanplay.storage.home import data_folder
from lanplay.text import harmless
from lanplay.ui.json_events import json_result
from lanplay.ui.output import say
from lanplay.ui.wording import describe_card, describe_picks, title
from lanplay_protocol.messages import Kind
from lanplay_protocol.roster import epoch_number

EXIT_CODES = {"fair": 0, "cheated": 1, "altered": 1, "unfinished": 3}
_VERDICTS = {
    "fair": "FAIR. Nobody could see a pick before their own was fixed.",
    "cheated": "CHEATED. The proof bears the cheat's own signature.",
    "unfinished": "UNFINISHED. All that was played is sound, and nobody is accused.",
}
_LIMITS = (
    "A transcript can't prove: timing, or whose fault a silence was (withheld is no accusation); "
    "that nobody showed their screen; that a name is who it claims to be; or that no other "
    "branch of the game exists. For that last one, compare fingerprints, or audit several "
    "players' files together."
)


def run(files: Sequence[str], as_json: bool) -> int:
    paths = [Path(file) for file in files] or Archive(data_folder()).games()[:1]
    if not paths:
        raise LanplayError("This laptop has no game to audit yet. Play one, or name a file.")
    reports = [audit_file(path) for path in paths]
    facts = reports[0].summary() | {"cards": _cards(reports[0])}
    lines = list(story(reports[0])) if len(reports) == 1 else []
    if len(reports) > 1:
        facts |= _compare(paths, reports, lines)
    say(json.dumps(facts) if as_json else "\n".join(lines))
    return EXIT_CODES[str(facts["verdict"])] or int(facts.get("same_game") is False)


def story(report: Report) -> Iterator[str]:
    if report.problem:
        yield f"ALTERED: {report.problem}."
        yield "The file was changed or damaged after the game, which says nothing against any"
        yield "player. Every laptop at the table has a copy: audit another."
        return
    dealer, cards = report.dealer, 0
    yield f"{title(dealer.game, dealer.settings)}, with the deck “{dealer.deck.name}”"
    yield from (f"  {p.name} (key {key.hex()[:16]})" for key, p in dealer.players.items())
    for entry in dealer.log:
        if isinstance(entry, Result):
            cards += 1
            yield f"\nCard {cards}: {describe_card(entry.card)}"
            yield from (f"  {line}" for line in describe_picks(entry))
            yield f"  {entry.verdict} {entry.reason}"
        else:
            yield f"  {entry}"
    scores = ", ".join(f"{name} {score}" for name, score in dealer.standing.scores.items())
    yield f"\n{report.summary()['outcome']}" + f" Scores: {scores}." * bool(scores) + "\n"
    yield from textwrap.wrap(_checked(report), 79)
    yield from textwrap.wrap(_LIMITS, 79)
    yield ""
    proofs = {dealer.name(proof.cheat): proof for proof in report.proofs}
    for name, offence in report.cheats.items():
        yield f"{name}'s laptop {OFFENCES[offence]}."
        for message in (proofs[name].first, proofs[name].second) if name in proofs else ():
            place = f"wave {message.rank[1]} of epoch {epoch_number(message.rank[0])}"
            yield f"  It signed {message.kind.name.lower()} {message.hash.hex()[:16]} for {place}."
    if report.forks:
        yield "This game was forked: some players went on without a majority of the table."
    yield f"Fingerprint: {report.fingerprint}"
    yield _VERDICTS[report.verdict].replace(".", ", as a fork." if report.forks else ".", 1)


def _checked(report: Report) -> str:
    messages = [message for position in report.line for message in position.wave]
    openings = sum(m.opening is not None for m in messages if m.kind is not Kind.REGROUP)
    draws = (report.line[0].play.pool ^ report.line[-1].play.pool).bit_count()
    return (
        f"Checked: {counted(len(messages), 'signature')}, in an unbroken chain of "
        f"{counted(len(report.line) - 1, 'wave')}; {counted(openings, 'opening')}, each against a "
        f"commitment that everyone had locked; and {counted(draws, 'draw')}, made again from the "
        "players' random bytes."
    )


def _cards(report: Report) -> list[dict[str, object]]:
    log = () if report.problem else report.dealer.log
    return [json_result(entry) for entry in log if isinstance(entry, Result)]


def _compare(paths: list[Path], reports: list[Report], lines: list[str]) -> dict[str, object]:
    sound = [report for report in reports if not report.problem]
    names = {key: p.name for report in sound for key, p in report.dealer.players.items()}
    cheats = {names[proof.cheat]: proof.offence for proof in cross_examine(sound)}
    for path, report in zip(paths, reports, strict=True):
        cheats |= report.cheats
        lines.append(
            f"{harmless(str(path))}: {report.verdict}, {report.fingerprint or report.problem}"
        )
    same = saw_the_same(reports)
    if len(sound) < len(reports):
        lines.append("A changed or damaged file can't be compared, and accuses nobody.")
    elif same:
        lines.append("These laptops saw the same game.")
    elif len({report.line[0].hash for report in sound}) > 1:
        lines.append("These are different games.")
    else:
        forked = any(report.forks for report in sound)
        lines.append(f"These laptops did not see the same game{': it was forked' * forked}.")
    lines += (f"{name}'s laptop {OFFENCES[offence]}." for name, offence in cheats.items())
    verdicts = {report.verdict for report in reports} | ({"cheated"} if cheats else set())
    files = [{"file": str(p), **r.summary()} for p, r in zip(paths, reports, strict=True)]
    return {
        "verdict": next(v for v in ("cheated", "altered", "fair", "unfinished") if v in verdicts),
        "cheats": list(cheats),
        "same_game": same,
        "files": files,
    }
