"""Puts the page together: the cover, the portraits, and then each game card by card."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from babel.dates import format_date

from lanplay.decks.translated import translated
from lanplay.games.base import Layout, Result, Standing, results_in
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
    players = list(dict.fromkeys(p.name for r in reports for p in r.dealer.players.values()))
    colours = dict.fromkeys(players, "") | {
        label_of(option): option.colour
        for result in results
        if result.layout is Layout.PEOPLE
        for option in result.options
    }
    prose = Prose([*colours, *(translated(result.card).text for result in results)])
    heading = tr("Our evening") if reports[1:] else _title(reports[0])
    when = format_date(day, "full", spoken().locale) if day else ""
    cover = (
        tag("p", tag("time", when, datetime=day.isoformat())) if day else "",
        tag("h1", heading),
        tag("p", (chip(name, colours[name]) for name in players)),
        *_summary(reports, len(results), prose),
    )
    people = portraits(colours, results, prose)
    parts = (
        tag("title", f"{heading}, {when}" if day else heading),
        tag("style", Html(_STYLE_FILE.read_text(encoding="utf-8"))),
        symbols(result.card for result in results),
        tag("header", cover),
        tag("section", tag("h2", tr("Who we are")), tag("div", people, class_="wall"))
        if people
        else "",
        *(_game(report, n if reports[1:] else None, prose) for n, report in enumerate(reports, 1)),
        tag(
            "footer",
            tr("Played with lanplay. This page is a keepsake; the transcript is the proof."),
        ),
    )
    return _HEAD.format(language=spoken().code) + "\n".join(parts) + "\n</html>\n"


def _title(report: Report) -> str:
    return title(report.dealer.game, report.dealer.settings)


def _outcome(report: Report, prose: Prose) -> Html:
    return tag("p", prose(str(report.summary()["outcome"])), class_="outcome")


def _summary(reports: Sequence[Report], cards: int, prose: Prose) -> Iterator[Html]:
    if len(reports) == 1:
        yield _outcome(reports[0], prose)
        return
    counts = (
        tr_plural("{n} game", "{n} games", len(reports)),
        tr_plural("{n} card", "{n} cards", cards),
    )
    yield tag("p", ", ".join(counts), class_="outcome")
    totals = evening_totals([PastGame.of(report.stored_summary()) for report in reports])
    yield from (tag("p", prose(line)) for line in totals)


def _game(report: Report, number: int | None, prose: Prose) -> Html:
    log = report.dealer.log
    # What happened before the first result, and after each.
    notes: list[list[Fact]] = [[]]
    for entry in log:
        if isinstance(entry, Result):
            notes.append([])
        else:
            notes[-1].append(entry)
    reveals = (reveal(*card, prose) for card in zip(results_in(log), notes[1:], strict=True))
    return tag(
        "section",
        tag(
            "h2",
            tr("Game {number}: {title}", number=number, title=_title(report))
            if number
            else tr("How it went"),
        ),
        _outcome(report, prose) if number else "",
        _score(report.dealer.standing, results_in(log)),
        _highlights(report, prose),
        (tag("p", prose(note), class_="aside") for note in sentences(notes[0])),
        tag("div", reveals, class_="cards"),
        tag("div", _small_print(report, prose), class_="aside"),
    )


def _score(standing: Standing, results: Sequence[Result]) -> Html:
    if standing.track:
        marks = (
            tag("i", "●", class_="hit") if r.scored else tag("i", "×", class_="miss")
            for r in results
        )
        return tag("p", marks, class_="track")
    rows = (
        tag(
            "tr",
            tag("th", tag("bdi", name)),
            tag("td", str(score)),
            tag(
                "td",
                (
                    tag("i", class_=classes("coin", colour))
                    for colour in standing.coins.get(name, ())
                ),
            ),
        )
        for name, score in sorted(standing.scores.items(), key=lambda item: -item[1])
    )
    return tag("table", rows)


def _highlights(report: Report, prose: Prose) -> Iterator[Html]:
    """Who was picked for what is in the portraits, with the pictures."""
    for heading, facts in remarks(results_in(report.dealer.log)).items():
        lines = (tag("li", tag("strong", prose(listed(f.who))), " ", prose(f.what)) for f in facts)
        yield from (tag("h3", heading), tag("ul", lines))


def _small_print(report: Report, prose: Prose) -> Iterator[Html]:
    if caveats := report.caveats:
        yield tag("h3", tr("Caveats"))
        yield tag("ul", (tag("li", prose(caveat.message)) for caveat in caveats))
        yield tag("p", prose(" ".join((*standing_out(caveats), accuses_nobody()))))
    audit = tr(
        "Audit: {verdict}. Fingerprint: {fingerprint}.",
        verdict=verdict_name(report.verdict),
        fingerprint=report.fingerprint or "",
    )
    yield tag("p", f"{audit} {left_out(report.dealer.left_out)}")
