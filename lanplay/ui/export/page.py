"""Puts the page together: the cover, the portraits, and then each game card by card.

All but the date comes from the audit's reports, so the page shows what the transcripts prove. A
page of several games is an evening: its cover has the totals, and its portraits draw on every game.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from babel.dates import format_date

from lanplay.decks.translated import translated
from lanplay.games.base import Entry, Layout, Result, Standing, results_in
from lanplay.i18n.facts import Fact
from lanplay.i18n.language import spoken
from lanplay.i18n.sentences import listed, sentences, tr, tr_plural
from lanplay.record.audit import Report
from lanplay.record.caveats import accuses_nobody, standing_out
from lanplay.record.evening import PastGame
from lanplay.ui.export.cards import symbols
from lanplay.ui.export.markup import Html, Prose, classes, tag
from lanplay.ui.export.portraits import portraits
from lanplay.ui.export.reveals import chip, reveal
from lanplay.ui.wording.ending import evening_totals
from lanplay.ui.wording.game import label_of, left_out, title, verdict_name
from lanplay.ui.wording.recap import remarks

# `lanplay audit` knows an exported page by the generator's name, near its start.
# untranslated: markup
_HEAD = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="generator" content="lanplay export 1">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
"""
_STYLE_FILE = Path(__file__).with_name("style.css")


def as_html(*reports: Report, day: date | None = None) -> str:
    """The games in the order in which they were played."""
    results = [result for report in reports for result in results_in(report.dealer.log)]
    players = _players(reports)
    colours = _colours(players, results)
    card_texts = [translated(result.card).text for result in results]
    prose = Prose([*colours, *card_texts])

    heading = _heading(reports)
    page_title = heading
    cover = []
    if day:
        when = format_date(day, "full", spoken().locale)
        page_title = f"{heading}, {when}"
        cover.append(tag("p", tag("time", when, datetime=day.isoformat())))
    cover.append(tag("h1", heading))
    cover.append(tag("p", (chip(name, colours[name]) for name in players)))
    is_evening = len(reports) > 1
    if is_evening:
        cover += _evening_in_short(reports, len(results), prose)
        games = [_one_of_several(report, n, prose) for n, report in enumerate(reports, start=1)]
    else:
        cover.append(_outcome(reports[0], prose))
        games = [tag("section", tag("h2", tr("How it went")), _course(reports[0], prose))]

    footer = tr("Played with lanplay. This page is a keepsake; the transcript is the proof.")
    parts = (
        tag("title", page_title),
        tag("style", Html(_STYLE_FILE.read_text(encoding="utf-8"))),
        symbols(result.card for result in results),
        tag("header", cover),
        _wall(portraits(colours, results, prose)),
        *games,
        tag("footer", footer),
    )
    return _HEAD.format(language=spoken().code) + "\n".join(parts) + "\n</html>\n"


def _players(reports: Sequence[Report]) -> list[str]:
    names = (player.name for report in reports for player in report.dealer.players.values())
    return list(dict.fromkeys(names))


def _colours(players: Sequence[str], results: Sequence[Result]) -> dict[str, str]:
    """For each player, and each team that could be picked. Empty for those who have none."""
    colours = dict.fromkeys(players, "")
    for result in results:
        if result.layout is Layout.PEOPLE:
            for option in result.options:
                colours[label_of(option)] = option.colour
    return colours


def _heading(reports: Sequence[Report]) -> str:
    if len(reports) > 1:
        return tr("Our evening")
    return _title(reports[0])


def _title(report: Report) -> str:
    return title(report.dealer.game, report.dealer.settings)


def _outcome(report: Report, prose: Prose) -> Html:
    return tag("p", prose(str(report.summary()["outcome"])), class_="outcome")


def _evening_in_short(reports: Sequence[Report], cards: int, prose: Prose) -> Iterator[Html]:
    counts = (
        tr_plural("{n} game", "{n} games", len(reports)),
        tr_plural("{n} card", "{n} cards", cards),
    )
    yield tag("p", ", ".join(counts), class_="outcome")
    games = [PastGame.of(report.stored_summary()) for report in reports]
    for line in evening_totals(games):
        yield tag("p", prose(line))


def _wall(people: Sequence[Html]) -> Html:
    if not people:
        return Html()
    return tag("section", tag("h2", tr("Who we are")), tag("div", people, class_="wall"))


def _one_of_several(report: Report, number: int, prose: Prose) -> Html:
    heading = tr("Game {number}: {title}", number=number, title=_title(report))
    return tag("section", tag("h2", heading), _outcome(report, prose), _course(report, prose))


def _course(report: Report, prose: Prose) -> Iterator[Html]:
    """How one game went: its score, its highlights, each card, and the audit's findings."""
    standing = report.dealer.standing
    results = results_in(report.dealer.log)
    before_the_first, *after_each = _notes_around_results(report.dealer.log)
    if standing.track:
        yield _track(results)
    else:
        yield _score_table(standing)
    yield from _highlights(results, prose)
    for note in sentences(before_the_first):
        yield tag("p", prose(note), class_="aside")
    cards = zip(results, after_each, strict=True)
    yield tag("div", (reveal(result, notes, prose) for result, notes in cards), class_="cards")
    yield tag("div", _small_print(report, prose), class_="aside")


def _notes_around_results(log: Sequence[Entry]) -> list[list[Fact]]:
    """What happened before the first result, and then after each."""
    notes: list[list[Fact]] = [[]]
    for entry in log:
        if isinstance(entry, Result):
            notes.append([])
        else:
            notes[-1].append(entry)
    return notes


def _track(results: Sequence[Result]) -> Html:
    return tag("p", map(_mark, results), class_="track")


def _mark(result: Result) -> Html:
    if result.scored:
        return tag("i", "●", class_="hit")
    return tag("i", "×", class_="miss")


def _score_table(standing: Standing) -> Html:
    rows = []
    for name, score in Counter(standing.scores).most_common():
        colours = standing.coins.get(name, ())
        coins = [tag("i", class_=classes("coin", colour)) for colour in colours]
        who = tag("th", tag("bdi", name))
        rows.append(tag("tr", who, tag("td", str(score)), tag("td", coins)))
    return tag("table", rows)


def _highlights(results: Sequence[Result], prose: Prose) -> Iterator[Html]:
    """The recap, without who was picked for what, which the portraits show."""
    for heading, highlights in remarks(results).items():
        lines = []
        for highlight in highlights:
            who = tag("strong", prose(listed(highlight.who)))
            lines.append(tag("li", who, " ", prose(highlight.what)))
        yield tag("h3", heading)
        yield tag("ul", lines)


def _small_print(report: Report, prose: Prose) -> Iterator[Html]:
    if caveats := report.caveats:
        yield tag("h3", tr("Caveats"))
        yield tag("ul", (tag("li", prose(caveat.message)) for caveat in caveats))
        in_sum = " ".join([*standing_out(caveats), accuses_nobody()])
        yield tag("p", prose(in_sum))
    audit = tr(
        "Audit: {verdict}. Fingerprint: {fingerprint}.",
        verdict=verdict_name(report.verdict),
        fingerprint=report.fingerprint or "",
    )
    yield tag("p", f"{audit} {left_out(report.dealer.left_out)}")
