"""The middle of the screen in a game: the card, and the choosing or the reveal."""

from dataclasses import replace

from lanplay.games.base import Layout, Result
from lanplay.session.view import PlayView
from lanplay.ui.screen import reveal
from lanplay.ui.screen.asking import beside_the_card, under_a_wide_card
from lanplay.ui.screen.blocks import (
    beside,
    boxed,
    middled,
    spaced,
)
from lanplay.ui.screen.card_pane import card_columns, card_pane
from lanplay.ui.screen.cells import (
    Line,
    wrap,
)
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import roster
from lanplay.ui.screen.scale import legend, scale
from lanplay.ui.screen.television import television_body


def play_body(play: PlayView, room: Room, counting: int = 0) -> list[Line]:
    if room.is_television and not play.trouble:
        return television_body(play, room, counting)
    is_asking = not (counting or play.trouble or play.early or play.result)
    if is_asking and (wide := under_a_wide_card(play, room)):
        return middled(wide, room.rows - 1)
    card_cells = card_columns(room, play.card)
    cells, rows = room.columns - card_cells - 3, min(room.rows, card_cells // 2 + 2)
    if play.card and play.card.photo:
        rows = room.rows
    left, shown = card_pane(play.card, room, rows - 1), play.early or play.result
    if counting:
        right = reveal.countdown(counting, cells, rows - 1)
    elif play.trouble:
        box = boxed(wrap(play.trouble.text, cells - 4, most=rows - 8), cells, "red")
        right = [*box, [], *roster(play, cells, rows - len(box) - 1)]
    elif shown and shown.layout in (Layout.PEOPLE, Layout.TALLY):
        right = [*_announcement(shown, room, cells), []]
        right += reveal.who_picked_whom(shown, cells, rows - len(right) - 3)
    elif shown:
        right = _on_the_scale(shown, play, replace(room, columns=cells), rows - 1)
        if not right:
            # The scale of a full table needs every row, so the verdict goes under the card.
            right, verdict = scale(shown, play, cells), reveal.verdict(shown, card_cells)
            left = [*card_pane(play.card, room, rows - len(verdict) - 1), *verdict]
    else:
        right = beside_the_card(play, cells, rows - 1)
    if play.standing.track and len(right) < rows - 2:
        right += [*[[]] * (rows - 2 - len(right)), reveal.track(play, cells)]
    return middled(beside(left, card_cells, right), room.rows - 1)


def _announcement(result: Result, room: Room, cells: int) -> list[Line]:
    letters = reveal.headline(result, room, cells)
    gap: list[Line] = [[]] if len(letters) > 3 else []
    return [*letters, *gap, *reveal.verdict(result, cells)]


def _on_the_scale(result: Result, play: PlayView, room: Room, rows: int) -> list[Line]:
    """With as much ceremony as fits. Empty if not even the verdict does."""
    marks, verdict = (
        scale(result, play, room.columns),
        reveal.verdict(result, room.columns),
    )
    top = verdict if play.early else _announcement(result, room, room.columns)
    airy = spaced(marks) if result.focus and room.rows >= 24 else marks
    layouts = (
        [*top, [], *airy, [], *legend(result, room.columns)],
        [*top, [], *marks, [], *legend(result, room.columns)],
        [*top, [], *marks],
        [*verdict, [], *marks],
    )
    return next((lines for lines in layouts if len(lines) <= rows), [])
