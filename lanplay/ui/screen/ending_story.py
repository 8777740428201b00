"""The story of a game that is over: a cheer, the scores, its highlights and its best pictures.

It may scroll, but it is better if it needn't. So in a small window it gives up the pictures first,
and then the blank rows between its sections.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from lanplay.games.base import Layout, Standing, results_in
from lanplay.i18n.sentences import listed, sentence, tr
from lanplay.session.view import Ending, PlayView
from lanplay.ui.screen.blocks import (
    GAP,
    beside,
    block_width,
    first_that_fits,
    in_two_columns,
    middled,
    ruled,
    stacked,
)
from lanplay.ui.screen.card_pane import picture
from lanplay.ui.screen.cells import Line, Span, centred, clip, fit, padded, widest, wrap
from lanplay.ui.screen.lettering import banner, with_gap_below
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import ranking
from lanplay.ui.screen.reveal import favourite, track
from lanplay.ui.wording.ending import against_the_best, outcome, tonight
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import Highlight, recap

# What the cheer must leave for the outcome beside it.
_OUTCOME_CELLS = 31
# What a score's row needs besides the name and the coins: the place and the number.
_PLACE_AND_SCORE_CELLS = 9
_LEAST_COINS = 7
_THUMBNAIL_CELLS = 24
_PICTURE_GAP = 2


class Cheer(NamedTuple):
    """The words that greet the end of a game. The first text that fits is drawn large."""

    texts: list[str]
    colour: str


def story(ending: Ending, room: Room, rows: int) -> list[Line]:
    sections = _sections(ending, room)
    airy = stacked(sections, gap=1)
    top = _top(ending, room)
    layouts = []
    pictures = gallery(ending.play, room, _THUMBNAIL_CELLS, _name_below)
    if pictures:
        # A room with no rows gets the smallest letters.
        small_top = _top(ending, replace(room, rows=0))
        layouts.append([*top, *airy, [], *pictures])
        layouts.append([*small_top, *airy, [], *pictures])
    layouts.append([*top, *airy])
    layouts.append([*top, *stacked(sections)])
    return first_that_fits(layouts, rows) or [*top, *airy]


def _sections(ending: Ending, room: Room) -> list[list[Line]]:
    standing = ending.play.standing
    cells = room.columns
    sections = []
    is_each_for_themselves = standing.won is None
    if is_each_for_themselves and standing.scores:
        sections.append([ruled(tr("Scores"), cells), *_scores(standing, cells)])
    totals = tonight(ending)
    if totals:
        lines = stacked(wrap(total, cells, most=4) for total in totals)
        sections.append([ruled(tr("Tonight"), cells), *lines])
    return sections + _highlights(ending.play, cells)


def _highlights(play: PlayView, cells: int) -> list[list[Line]]:
    """A section for each heading of the recap. The names of all of them share one column."""
    by_heading = recap(play.log)
    names = []
    for highlights in by_heading.values():
        names += [listed(highlight.who) for highlight in highlights]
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


def gallery(
    play: PlayView, room: Room, cells: int, label: Callable[[str, int], list[Line]]
) -> list[Line]:
    """A row of the pictures that won a point, each `cells` wide.

    Below each is the name of the player whom it suits, which `label` draws in a given width.
    """
    lines: list[Line] = []
    used = 0
    for result in results_in(play.log):
        if used + cells > room.columns:
            break
        suits_someone = result.scored and result.layout is Layout.PEOPLE
        if not suits_someone:
            continue
        drawn = picture(result.card, room, cells, cells // 2)
        if not drawn:
            continue
        winner = label_of(favourite(result))
        name = [centred(line, cells) for line in label(winner, cells)]
        exhibit = [fit(line, cells) for line in (*middled(drawn, cells // 2), *name)]
        lines = beside(lines, used, exhibit, gap=0)
        used += cells + _PICTURE_GAP
    return lines


def _name_below(name: str, cells: int) -> list[Line]:
    return [[Span(clip(name, cells), "bold")]]


def _top(ending: Ending, room: Room) -> list[Line]:
    """The cheer, with the outcome beside it."""
    texts, colour = cheer(ending)
    letters = banner(texts, colour, room, room.columns - _OUTCOME_CELLS - GAP)
    indent = block_width(letters)
    cells = room.columns - indent - GAP
    said = wrap(outcome(ending), cells, "bold", most=6)
    said += wrap(against_the_best(ending), cells, "bold yellow")
    if ending.play.standing.track:
        said.append(track(ending.play, cells))
    if not letters:
        return [*said, []]
    return with_gap_below(beside(letters, indent, said))


def cheer(ending: Ending) -> Cheer:
    standing = ending.play.standing
    if not ending.finished:
        return Cheer([], "")
    if standing.cheer:
        went_well = standing.won or standing.is_proud
        colour = "green" if went_well else "orange"
        return Cheer([sentence(standing.cheer)], colour)
    if standing.won is None:
        return _cheer_for_the_best(standing)
    if standing.won:
        # Translators: In large letters if it has at most 10. "You" is the whole table.
        return Cheer([tr("You win!"), tr("Bravo!")], "green")
    return Cheer([tr("Next time")], "orange")


def _cheer_for_the_best(standing: Standing) -> Cheer:
    if not standing.scores:
        return Cheer([tr("The end")], "orange")
    best = max(standing.scores.values())
    winners = [name for name, score in standing.scores.items() if score == best]
    if len(winners) > 1:
        return Cheer([tr("A tie!")], "orange")
    name = winners[0]
    return Cheer([tr("{name} wins!", name=name), tr("{name}!", name=name), tr("Bravo!")], "green")


def _scores(standing: Standing, cells: int) -> list[Line]:
    half = (cells - GAP) // 2
    for_name_and_coins = half - _PLACE_AND_SCORE_CELLS
    column = min(widest(standing.scores), for_name_and_coins - _LEAST_COINS)
    lines = []
    for name, score in ranking(standing):
        ahead = [other for other in standing.scores.values() if other > score]
        place = Span(f"{len(ahead) + 1:>2}. ", "dim")
        is_first = not ahead
        style = "bold" if is_first else ""
        label = Span(f"{padded(name, column)} {score:>3} ", style)
        colours = standing.coins.get(name, ())[: for_name_and_coins - column]
        coins = [Span("●", colour) for colour in colours]
        lines.append([place, label, *coins])
    return in_two_columns(lines, half)
