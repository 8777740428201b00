"""The story of a game that is over: a cheer, the scores, its highlights and its best pictures.

It may scroll, but it is better if it needn't. So in a small window it gives up the pictures first,
and then the blank rows between its sections.
"""

from dataclasses import replace
from typing import NamedTuple

from lanplay.games.base import Layout, Standing, results_in
from lanplay.i18n.sentences import listed, sentence, tr
from lanplay.session.view import Ending, PlayView
from lanplay.ui.screen.blocks import (
    GAP,
    beside,
    first_that_fits,
    in_two_columns,
    ruled,
    stacked,
)
from lanplay.ui.screen.card_pane import THUMBNAIL, thumbnail
from lanplay.ui.screen.cells import (
    Line,
    Span,
    centred,
    clip,
    fit,
    padded,
    widest,
    width,
    wrap,
)
from lanplay.ui.screen.lettering import banner, with_gap_below
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import ranking
from lanplay.ui.screen.reveal import favourite, track
from lanplay.ui.screen.television import scoreboard
from lanplay.ui.wording.ending import against_the_best, outcome, tonight
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import Highlight, recap

# What the cheer must leave for the outcome beside it.
_OUTCOME_CELLS = 31
# What a score's row needs besides the name and the coins: the place and the number.
_PLACE_AND_SCORE_CELLS = 9
_LEAST_COINS = 7


class _Cheer(NamedTuple):
    """The first of its texts that fits is drawn in large letters."""

    texts: list[str]
    colour: str


def story(ending: Ending, room: Room, rows: int) -> list[Line]:
    sections = _sections(ending, room, rows)
    airy = stacked(sections, gap=1)
    top = _top(ending, room)
    layouts = []
    gallery = _gallery(ending.play, room)
    if gallery:
        # A room with no rows gets the smallest letters.
        small_top = _top(ending, replace(room, rows=0))
        layouts.append([*top, *airy, [], *gallery])
        layouts.append([*small_top, *airy, [], *gallery])
    layouts.append([*top, *airy])
    layouts.append([*top, *stacked(sections)])
    return first_that_fits(layouts, rows) or [*top, *airy]


def _sections(ending: Ending, room: Room, rows: int) -> list[list[Line]]:
    standing = ending.play.standing
    cells = room.columns
    sections = []
    is_each_for_themselves = standing.won is None
    if is_each_for_themselves and standing.scores:
        large = scoreboard(standing, cells, rows // 2) if room.is_television else []
        scores = large or _scores(standing, cells)
        sections.append([ruled(tr("Scores"), cells), *scores])
    totals = tonight(ending)
    if totals:
        lines = stacked(wrap(total, cells, most=4) for total in totals)
        sections.append([ruled(tr("Tonight"), cells), *lines])
    return sections + _highlights(ending.play, cells)


def _highlights(play: PlayView, cells: int) -> list[list[Line]]:
    """The names of all the sections stand in one column."""
    by_heading = recap(play.log)
    names = [listed(each.who) for highlights in by_heading.values() for each in highlights]
    column = min(widest(names), cells // 3)
    sections = []
    for heading, highlights in by_heading.items():
        lines = stacked(_highlight(each, play, column, cells) for each in highlights)
        sections.append([ruled(heading, cells), *lines])
    return sections


def _highlight(highlight: Highlight, play: PlayView, column: int, cells: int) -> list[Line]:
    name_cells = column
    if len(highlight.who) > 1:
        # For the comma after a name.
        name_cells -= 1
    who = listed([clip(name, name_cells) for name in highlight.who])
    colour = play.standing.colours.get(who, "")
    what = wrap(highlight.what, cells - column - 2, most=5)
    return beside(wrap(who, column, f"bold {colour}"), column, what, gap=2)


def _gallery(play: PlayView, room: Room) -> list[Line]:
    """Pictures that won a point, each over the name of the player whom it suits."""
    lines: list[Line] = []
    used = 0
    for result in results_in(play.log):
        if used + THUMBNAIL > room.columns:
            break
        suits_someone = result.scored and result.layout is Layout.PEOPLE
        if not suits_someone:
            continue
        picture = thumbnail(result.card, room)
        if not picture:
            continue
        name = centred([Span(label_of(favourite(result)), "bold")], THUMBNAIL)
        exhibit = [fit(line, THUMBNAIL) for line in (*picture, name)]
        lines = beside(lines, used, exhibit, gap=0)
        used += THUMBNAIL + 2
    return lines


def _top(ending: Ending, room: Room) -> list[Line]:
    """The cheer, with the outcome beside it."""
    cheer = _cheer(ending)
    letters = banner(cheer.texts, cheer.colour, room, room.columns - _OUTCOME_CELLS - GAP)
    indent = width(letters[0]) if letters else 0
    cells = room.columns - indent - GAP
    said = wrap(outcome(ending), cells, "bold", most=6)
    said += wrap(against_the_best(ending), cells, "bold yellow")
    if ending.play.standing.track:
        said.append(track(ending.play, cells))
    if not letters:
        return [*said, []]
    return with_gap_below(beside(letters, indent, said))


def _cheer(ending: Ending) -> _Cheer:
    standing = ending.play.standing
    if not ending.finished:
        return _Cheer([], "")
    if standing.cheer:
        went_well = standing.won or standing.is_proud
        colour = "green" if went_well else "orange"
        return _Cheer([sentence(standing.cheer)], colour)
    if standing.won is None:
        return _cheer_for_the_best(standing)
    if standing.won:
        # Translators: In large letters if it has at most 10. "You" is the whole table.
        return _Cheer([tr("You win!"), tr("Bravo!")], "green")
    return _Cheer([tr("Next time")], "orange")


def _cheer_for_the_best(standing: Standing) -> _Cheer:
    if not standing.scores:
        return _Cheer([tr("The end")], "orange")
    best = max(standing.scores.values())
    winners = [name for name, score in standing.scores.items() if score == best]
    if len(winners) > 1:
        return _Cheer([tr("A tie!")], "orange")
    name = winners[0]
    return _Cheer([tr("{name} wins!", name=name), tr("{name}!", name=name), tr("Bravo!")], "green")


def _scores(standing: Standing, cells: int) -> list[Line]:
    half = (cells - GAP) // 2
    for_name_and_coins = half - _PLACE_AND_SCORE_CELLS
    column = min(widest(standing.scores), for_name_and_coins - _LEAST_COINS)
    lines = []
    for name, score in ranking(standing):
        ahead = [other for other in standing.scores.values() if other > score]
        place = Span(f"{len(ahead) + 1:>2}. ", "dim")
        style = "" if ahead else "bold"
        label = Span(f"{padded(name, column)} {score:>3} ", style)
        colours = standing.coins.get(name, ())[: for_name_and_coins - column]
        coins = [Span("●", colour) for colour in colours]
        lines.append([place, label, *coins])
    return in_two_columns(lines, half)
