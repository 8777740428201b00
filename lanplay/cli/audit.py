"""`lanplay audit`: checks one transcript or compares several, for a person or for a program."""

import json
from collections.abc import Sequence
from pathlib import Path

from lanplay.cli.stored_games import find_transcript, stored_games
from lanplay.errors import LanplayError
from lanplay.games.base import results_in
from lanplay.i18n.sentences import tr
from lanplay.record.audit import Report, audit_file
from lanplay.record.comparison import Comparison
from lanplay.ui.json.events import json_result
from lanplay.ui.output import say
from lanplay.ui.wording.audit import side_by_side, story

EXIT_CODES = {"fair": 0, "cheated": 1, "altered": 1, "unfinished": 3}
_NOT_THE_SAME_GAME = 1


def run(files: Sequence[str], as_json: bool) -> int:
    """With no file, it audits this laptop's last game."""
    if files:
        paths = [find_transcript(file) for file in files]
    else:
        paths = stored_games()[:1]
    if not paths:
        raise LanplayError(tr("This laptop has no game to audit yet. Play one, or name a file."))
    if len(paths) == 1:
        return _audit_one(paths[0], as_json)
    return _compare(paths, as_json)


def _audit_one(path: Path, as_json: bool) -> int:
    report = audit_file(path)
    if as_json:
        say(json.dumps(_json_report(report)))
    else:
        say("\n".join(story(report)))
    return EXIT_CODES[report.verdict]


def _compare(paths: Sequence[Path], as_json: bool) -> int:
    comparison = Comparison([audit_file(path) for path in paths])
    if as_json:
        say(json.dumps(_json_comparison(paths, comparison)))
    else:
        say("\n".join(side_by_side(paths, comparison)))
    if comparison.verdict == "fair" and not comparison.is_same_game:
        return _NOT_THE_SAME_GAME
    return EXIT_CODES[comparison.verdict]


def _json_report(report: Report) -> dict[str, object]:
    cards = []
    if not report.problem:
        cards = [json_result(result) for result in results_in(report.dealer.log)]
    return {**report.summary(), "cards": cards}


def _json_comparison(paths: Sequence[Path], comparison: Comparison) -> dict[str, object]:
    """The first file's report, with what all show together in place of its own findings."""
    files = zip(paths, comparison.reports, strict=True)
    return {
        **_json_report(comparison.reports[0]),
        "verdict": comparison.verdict,
        "cheats": [case.name for case in comparison.cases],
        "caveats": [caveat.as_json() for caveat in comparison.caveats],
        "same_game": comparison.is_same_game,
        "files": [{"file": str(path), **report.summary()} for path, report in files],
    }
