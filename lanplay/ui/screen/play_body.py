"""The middle of the screen in a game: the card, and the choosing or the reveal.

The card is on the left. On its right is whatever is happening: the countdown, some trouble, a
reveal by its `Layout`, or else the question. Two cases are laid out elsewhere: a spectator's
television, and a card of words that takes the whole width while the table chooses.
"""

from lanplay.games.base import Layout, Result
from lanplay.session.view import PlayView, Trouble
from lanplay.ui.screen import reveal
from lanplay.ui.screen.asking import beside_the_card, under_a_wide_card
from lanplay.ui.screen.blocks import (
    BOX_CELLS,
    BOX_ROWS,
    GAP,
    beside,
    boxed,
    filled,
    first_that_fits,
    middled,
    spaced,
)
from lanplay.ui.screen.card_pane import card_columns, card_pane
from lanplay.ui.screen.cells import Line, wrap
from lanplay.ui.screen.lettering import with_gap_below
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import roster
from lanplay.ui.screen.scale import legend, scale
from lanplay.ui.screen.television import television_body

_LEAST_ROSTER_ROWS = 5


def play_body(
    play: PlayView, room: Room, counting: int = 0, takes_turns: bool = False
) -> list[Line]:
    """The body of a game's page.

    `counting` is the number that the countdown shows, or 0 if there is none. `takes_turns` says
    that several people share this keyboard.
    """
    if room.is_television and not play.trouble:
        return television_body(play, room, counting)
    is_asking = not (counting or play.trouble or reveal.shown_result(play))
    lines = []
    if is_asking:
        lines = under_a_wide_card(play, room, takes_turns)
    if not lines:
        lines = _side_by_side(play, room, counting)
    return middled(lines, room.rows - 1)


def _side_by_side(play: PlayView, room: Room, counting: int) -> list[Line]:
    card_cells = card_columns(room, play.card)
    cells = room.columns - card_cells - GAP
    if play.card and play.card.photo:
        rows = room.rows - 1
    else:
        # A square picture, and its caption.
        rows = min(room.rows - 1, card_cells // 2 + 1)
    left = card_pane(play.card, room, rows)
    shown = reveal.shown_result(play)
    if counting:
        right = reveal.countdown(counting, cells, rows)
    elif play.trouble:
        right = _trouble(play.trouble, play, cells, rows)
    elif shown is None:
        right = beside_the_card(play, cells, rows)
    elif shown.layout in (Layout.PEOPLE, Layout.TALLY):
        right = [*_announcement(shown, room, cells), []]
        right += reveal.who_picked_whom(shown, cells, rows - len(right) - 2)
    else:
        right = _on_the_scale(shown, play, room, cells, rows)
        if not right:
            # The scale of a full table needs every row, so the verdict goes under the card.
            right = scale(shown, play, cells)
            verdict = reveal.verdict(shown, card_cells)
            left = [*card_pane(play.card, room, rows - len(verdict)), *verdict]
    has_room_for_the_track = len(right) < rows - 1
    if play.standing.track and has_room_for_the_track:
        right = [*filled(right, rows - 1), reveal.track(play, cells)]
    return beside(left, card_cells, right)


def _trouble(trouble: Trouble, play: PlayView, cells: int, rows: int) -> list[Line]:
    text = wrap(trouble.text, cells - BOX_CELLS, most=rows - BOX_ROWS - _LEAST_ROSTER_ROWS)
    box = boxed(text, cells, "red")
    return [*box, [], *roster(play, cells, rows - len(box))]


def _announcement(result: Result, room: Room, cells: int) -> list[Line]:
    headline = with_gap_below(reveal.headline(result, room, cells))
    return [*headline, *reveal.verdict(result, cells)]


def _on_the_scale(result: Result, play: PlayView, room: Room, cells: int, rows: int) -> list[Line]:
    """The scale, with as much of its headline and legend as fits.

    It is empty if there isn't even room for the verdict above the scale.
    """
    marks = scale(result, play, cells)
    verdict = reveal.verdict(result, cells)
    meanings = legend(result, cells)
    if play.early:
        top = verdict
    else:
        top = _announcement(result, room, cells)
    layouts = []
    if result.focus and room.is_tall:
        layouts.append([*top, [], *spaced(marks), [], *meanings])
    layouts += [
        [*top, [], *marks, [], *meanings],
        [*top, [], *marks],
        [*verdict, [], *marks],
    ]
    return first_that_fits(layouts, rows)
