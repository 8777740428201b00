"""A game as one HTML page that needs nothing else. All of people's text is escaped."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from lanplay.audit import Report
from lanplay.cards import Card
from lanplay.decks.pictures import pixels
from lanplay.games.base import Result, listed
from lanplay.text import harmless
from lanplay.ui.recap import Fact, recap
from lanplay.ui.wording import describe_picks, ranking, title

_PICTURE_SIZE = 48
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="lanplay export 1">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 17px/1.5 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
section { display: flex; flex-wrap: wrap; gap: 1.5rem; padding: 1.2rem 0;
  border-top: 1px solid #8886 }
figure { margin: 0; width: 12rem; text-align: center }
section > div { flex: 1 1 16rem }
svg { width: 12rem; border-radius: .6rem }
.words { border: 3px solid #888; border-radius: .6rem; padding: 1.4rem .8rem;
  box-sizing: border-box }
ul { margin: .3rem 0; padding-left: 1.2rem } p { margin: .3rem 0 } small, footer { opacity: .7 }
</style>
"""


def as_html(report: Report) -> str:
    dealer = report.dealer
    heading = title(dealer.game, dealer.settings)
    entries = (_result(e) if isinstance(e, Result) else _tag("p", e) for e in dealer.log)
    audit = f"Audit: {report.verdict}. Fingerprint: {report.fingerprint}."
    parts = (
        _tag("title", heading),
        _tag("h1", heading),
        _tag("p", listed([player.name for player in dealer.players.values()])),
        _tag("h2", str(report.summary()["outcome"])),
        _tag("p", " · ".join(ranking(dealer.standing))),
        *(_facts(topic, facts) for topic, facts in recap(dealer.log).items()),
        *entries,
        _tag("footer", f"{audit} This page is a keepsake; the transcript is the proof."),
    )
    return _HEAD + "\n".join(parts) + "\n</html>\n"


def _tag(name: str, text: str) -> str:
    return f'<{name} dir="auto">{escape(harmless(text))}</{name}>'


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', line) for line in lines)}</ul>"


def _facts(heading: str, facts: Iterable[Fact]) -> str:
    return _tag("h3", heading) + _list(f"{listed(fact.who)}: {fact.what}" for fact in facts)


def _result(result: Result) -> str:
    story = (
        _tag("strong", result.verdict) + _tag("p", result.reason) + _list(describe_picks(result))
    )
    return f"<section>{_card(result.card)}<div>{story}</div></section>"


def _card(card: Card) -> str:
    grid = pixels(card.id, _PICTURE_SIZE) if card.kind == "picture" else None
    if grid is None:
        # A trait's colour is one of seven fixed words, which CSS knows too.
        border = f' style="border-color: {escape(card.colour)}"' if card.colour else ""
        words = _tag("strong", card.text) + "<br>" + _tag("small", card.detail)
        return f'<div style="flex: none"><figure class="words"{border}>{words}</figure></div>'
    strokes: dict[str, str] = {}
    for y, row in enumerate(grid):
        x = 0
        for colour, run in groupby(row):
            length = len(list(run))
            strokes[colour] = strokes.get(colour, "") + f"M{x} {y}.5h{length}"
            x += length
    paths = "".join(f'<path stroke="{colour}" d="{d}"/>' for colour, d in strokes.items())
    box = f'viewBox="0 0 {_PICTURE_SIZE} {_PICTURE_SIZE}" shape-rendering="crispEdges"'
    picture = f'<svg role="img" aria-label="{escape(card.detail)}" {box}>{paths}</svg>'
    return f"<figure>{picture}{_tag('figcaption', card.text)}</figure>"
