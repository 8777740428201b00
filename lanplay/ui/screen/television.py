"""A spectator's screen on a large terminal, where all that matters is read from the sofa.

It has the card on the left, like a player's screen. But what a player reads in ordinary text is
here a `table` in large letters, with a row for each player. A reveal on a scale takes the whole
width, and the card moves up to make room.
"""

from collections.abc import Iterator
from dataclasses import replace

from lanplay.decks.cards import Card
from lanplay.decks.translated import translated
from lanplay.games.base import Layout, Option, Result
from lanplay.i18n.sentences import sentence
from lanplay.session.view import PlayView
from lanplay.ui.screen import reveal
from lanplay.ui.screen.asking import focus_name
from lanplay.ui.screen.blocks import beside, blank, filled, middled
from lanplay.ui.screen.card_pane import picture
from lanplay.ui.screen.cells import Line, Span, wrap
from lanplay.ui.screen.lettering import LINE_ROWS
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.television_scale import large_scale
from lanplay.ui.screen.television_text import WIDE_GAP, Row, done_mark, large_words, table
from lanplay.ui.screen.text_card import text_card
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import voters

_LARGE_CARD_CELLS = 96
_SMALL_CARD_CELLS = 64
# For accents, above a line of letters.
_ROWS_FOR_MARKS = 2
# A headline is sized as for a room of this height, which leaves a full table its larger letters.
_HEADLINE_ROOM_ROWS = 26
_LEAST_ROWS_ABOVE_A_SCALE = 10


def television_body(play: PlayView, room: Room, counting: int) -> list[Line]:
    rows = room.rows - 1
    shown = reveal.shown_result(play)
    if shown and not counting and shown.layout in (Layout.SCALE, Layout.MUTUAL):
        return _on_the_scale(shown, room, rows)
    card_cells = _card_cells(room)
    cells = room.columns - card_cells - WIDE_GAP
    card = play.card
    left: list[Line] = []
    caption: list[Line] = []
    if card:
        drawing = picture(card, room, card_cells, rows)
        left = drawing or text_card(card, room, card_cells, rows)
        if drawing and card.text:
            caption = _small_words(translated(card).text, "", cells, most_lines=2)
    status = _small_words(sentence(play.standing.status[0]), "dim", cells, most_lines=1)
    spare = rows - len(caption) - len(status)
    if counting:
        middle = reveal.countdown(counting, cells, spare, size=10)
    elif shown:
        middle = _reveal(shown, room, cells, spare)
    else:
        middle = _asking(play, room, cells, spare)
    right = [*caption, *filled(middle, spare), *status]
    return beside(middled(left, rows), card_cells, right, WIDE_GAP)


def _card_cells(room: Room) -> int:
    is_tall_enough = room.rows >= _LARGE_CARD_CELLS // 2
    is_wide_enough = room.columns > 2 * _LARGE_CARD_CELLS
    if is_tall_enough and is_wide_enough:
        return _LARGE_CARD_CELLS
    return _SMALL_CARD_CELLS


def _small_words(text: str, style: str, cells: int, most_lines: int) -> list[Line]:
    """The text in the smallest of the large letters, or else in ordinary ones, and a blank row."""
    for lines in range(1, most_lines + 1):
        rows = lines * LINE_ROWS + _ROWS_FOR_MARKS
        large = large_words(text, style, cells, rows)
        if large:
            return [*large, []]
    return [*wrap(text, cells, f"bold {style}", most=2), []]


def _asking(play: PlayView, room: Room, cells: int, rows: int) -> list[Line]:
    lines: list[Line] = []
    if play.standing.focus:
        lines += [*focus_name(play.standing.focus, room, cells), *blank(2)]
    if play.ask:
        lines += [*wrap(sentence(play.ask.questions[0]), cells, "bold", most=3), []]
    people = []
    for person in play.people:
        if person.skipped:
            continue
        colour = play.standing.colours.get(person.name, "")
        people.append([Span(person.name, colour), done_mark(person, not_yet="…")])
    return lines + table(people, cells, rows - len(lines))


def _headline(result: Result, room: Room, cells: int) -> list[Line]:
    lower_room = replace(room, rows=min(room.rows, _HEADLINE_ROOM_ROWS))
    return reveal.headline(result, lower_room, cells)


def _reveal(result: Result, room: Room, cells: int, rows: int) -> list[Line]:
    lines = [*_headline(result, room, cells), [], *reveal.verdict(result, cells), []]
    entries = list(_picks(result))
    entries += [_no_pick(result, name) for name in result.passed]
    return lines + table(entries, cells, rows - len(lines))


def _on_the_scale(result: Result, room: Room, rows: int) -> list[Line]:
    card_cells = _card_cells(room)
    cells = room.columns - card_cells - WIDE_GAP
    top_rows = max(rows // 4 + 1, _LEAST_ROWS_ABOVE_A_SCALE)
    told = _announcement(result, room, cells, top_rows)
    card = _low_card(result.card, room, card_cells, top_rows)
    top = beside(card, card_cells, middled(told, top_rows), WIDE_GAP)
    return [*top, [], *large_scale(result, room.columns, rows - len(top) - 1)]


def _announcement(result: Result, room: Room, cells: int, rows: int) -> list[Line]:
    headline = _headline(result, room, cells)
    if not headline:
        headline = large_words(sentence(result.verdict), "orange", cells, rows - 2)
    if not headline:
        return reveal.verdict(result, cells)
    reason = large_words(sentence(result.reason), "", cells, rows - len(headline) - 1)
    if not reason:
        reason = reveal.verdict(result, cells)
    return [*headline, [], *reason]


def _low_card(card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    """The card in a few rows. It is drawn as on a laptop, so only its name is large."""
    laptop = replace(room, is_television=False)
    return picture(card, laptop, cells, rows) or text_card(card, laptop, cells, rows)


def _picks(result: Result) -> Iterator[Row]:
    for chosen, names in voters(result).items():
        for name in names:
            yield _pick(name, reveal.colour_of(result, name), chosen)
    for name, pick in result.picks.items():
        colour = reveal.colour_of(result, name)
        if name in result.split:
            for member, chosen in result.split[name].items():
                yield _pick(member, colour, chosen)
        elif not pick:
            yield _no_pick(result, name, colour)


def _pick(name: str, colour: str, chosen: Option) -> Row:
    return [Span(name, colour), Span("►", "dim"), Span(label_of(chosen), chosen.colour)]


def _no_pick(result: Result, name: str, colour: str = "") -> Row:
    return [Span(name, colour), Span(""), Span(reveal.why_missing(result, name), "dim")]
