"""The story of a game that is over, on a television.

Little fits in large letters, and nobody is there to scroll. So the cheer and the outcome stay at
the top, and the rest of the story is cut into slides, which take turns below them.
"""

from collections.abc import Iterator

from lanplay.games.base import Standing
from lanplay.i18n.sentences import listed, tr
from lanplay.session.view import Ending, PlayView
from lanplay.ui.screen.blocks import beside, block_width, ruled
from lanplay.ui.screen.cells import Line, Span, clip, wrap
from lanplay.ui.screen.ending_story import cheer, gallery
from lanplay.ui.screen.lettering import LINE_ROWS, banner, broken, columns_of, letters
from lanplay.ui.screen.page import Room, Ui
from lanplay.ui.screen.people_pane import ranking
from lanplay.ui.screen.reveal import track
from lanplay.ui.screen.slides import DOTS_ROWS, in_slides
from lanplay.ui.screen.television_text import WIDE_GAP, large_words, table, words
from lanplay.ui.wording.ending import against_the_best, outcome, tonight
from lanplay.ui.wording.recap import Highlight, recap

# Two lines of large letters with accents.
_OUTCOME_ROWS = 9
# A name under a picture, with its accents.
_NAME_ROWS = LINE_ROWS + 2
_PICTURE_CELLS = (48, 32, 24)
_MOST_NAME_LETTERS = 10

_Blocks = list[list[Line]]


def television_story(ui: Ui, ending: Ending, room: Room, rows: int) -> list[Line]:
    top = [*_top(ending, room), []]
    rows -= len(top)
    slide_rows = rows - DOTS_ROWS
    # Each block has a heading above it.
    sections = list(_sections(ending, room, slide_rows - 1))
    slides = in_slides(sections, slide_rows)
    return [*top, *ui.slideshow.shown(ending.play.id, slides, rows, ui.now_s)]


def _top(ending: Ending, room: Room) -> list[Line]:
    """The cheer, with the outcome beside it."""
    texts, colour = cheer(ending)
    large = banner(texts, colour, room, room.columns * 3 // 5)
    indent = block_width(large)
    if large:
        indent += 2 * WIDE_GAP
    cells = room.columns - indent
    said = words(outcome(ending), "", cells, _OUTCOME_ROWS)
    if ending.play.standing.track:
        said.append(track(ending.play, cells))
    return beside(large, indent, said, gap=0)


def _sections(ending: Ending, room: Room, rows: int) -> Iterator[tuple[Line, _Blocks]]:
    play = ending.play
    cells = room.columns
    is_each_for_themselves = play.standing.won is None
    if is_each_for_themselves and play.standing.scores:
        yield ruled(tr("Scores"), cells), [_scoreboard(play.standing, cells, rows)]
    best = against_the_best(ending)
    if best:
        yield [], _in_parts(best, "yellow", cells, rows)
    pictures = _gallery(play, room, rows)
    if pictures:
        yield [], [pictures]
    for heading, highlights in recap(play.log).items():
        yield ruled(heading, cells), _highlights(highlights, play, cells, rows)
    totals = []
    for total in tonight(ending):
        totals += _in_parts(total, "", cells, rows)
    yield ruled(tr("Tonight"), cells), totals


def _scoreboard(standing: Standing, cells: int, rows: int) -> list[Line]:
    entries = [[Span(name), Span(str(score), "yellow")] for name, score in ranking(standing)]
    return table(entries, cells, rows)


def _gallery(play: PlayView, room: Room, rows: int) -> list[Line]:
    def name_in_letters(name: str, cells: int) -> list[Line]:
        colour = play.standing.colours.get(name, "")
        return [[], *table([[Span(name, colour)]], cells, _NAME_ROWS)]

    for cells in _PICTURE_CELLS:
        if cells // 2 + 1 + _NAME_ROWS <= rows:
            return gallery(play, room, cells, name_in_letters)
    return []


def _highlights(highlights: list[Highlight], play: PlayView, cells: int, rows: int) -> _Blocks:
    """A block for each highlight, with the names on its left. A long one takes several blocks."""
    widest = max(columns_of(_short_names(highlight)) for highlight in highlights)
    column = min(max(widest, cells // 8), cells // 3)
    blocks = []
    for highlight in highlights:
        colour = play.standing.colours.get(listed(highlight.who), "orange")
        who = large_words(_short_names(highlight), colour, column, rows)
        if not who:
            clipped = [clip(name, column - 1) for name in highlight.who]
            who = wrap(listed(clipped), column, f"bold {colour}", most=rows)
        for what in _in_parts(highlight.what, "", cells - column - WIDE_GAP, rows):
            blocks.append(beside(who, column, what, WIDE_GAP))
    return blocks


def _short_names(highlight: Highlight) -> str:
    return listed([name[:_MOST_NAME_LETTERS] for name in highlight.who])


def _in_parts(text: str, style: str, cells: int, rows: int) -> _Blocks:
    """A text of any length in large letters, in parts that each fit a slide."""
    lines = broken(text, 1, cells)
    if not lines:
        return [wrap(text, cells, f"bold {style}", most=rows)]
    parts: _Blocks = [[]]
    for line in lines:
        drawn = letters(line, style, 1)
        if len(parts[-1]) + len(drawn) > rows:
            parts.append([])
        parts[-1] += drawn
    return parts
