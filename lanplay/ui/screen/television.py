"""A spectator's screen on a large terminal, where all that matters is read from the sofa.

It has the card on the left, like a player's screen. But what a player reads in ordinary text is
here a `table` in large letters, with a row for each player. A full table has to make do with
smaller letters, two columns or shorter names, and as a last resort with ordinary text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from lanplay.decks.translated import translated
from lanplay.games.base import Layout, Option, Result, Standing
from lanplay.i18n.sentences import sentence, tr
from lanplay.session.view import PlayView
from lanplay.ui.screen import reveal
from lanplay.ui.screen.asking import focus_name
from lanplay.ui.screen.blocks import (
    beside,
    blank,
    filled,
    middled,
    stacked,
)
from lanplay.ui.screen.card_pane import picture
from lanplay.ui.screen.cells import (
    Line,
    Span,
    fit,
    text_width,
    wrap,
)
from lanplay.ui.screen.lettering import LINE_ROWS, columns_of, letters, paragraph, rows_of
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import ranking
from lanplay.ui.screen.text_card import text_card
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import voters

_LARGE_CARD_CELLS = 96
_SMALL_CARD_CELLS = 64
_GAP = 4
# For accents, above a line of letters.
_ROWS_FOR_MARKS = 2
# A headline is sized as for a room of this height, which leaves a full table its larger letters.
_HEADLINE_ROOM_ROWS = 26
_ORDINARY_TEXT = 0
# What a table tries, in order: a size of letters, and at most how many letters a name has.
_ATTEMPTS = ((2, None), (1, None), (1, 12), (1, 6), (_ORDINARY_TEXT, 12))

# A few words that stand side by side. Rows line up like a table's.
Row = Sequence[Span]


def television_body(play: PlayView, room: Room, counting: int) -> list[Line]:
    card_cells = _card_cells(room)
    cells = room.columns - card_cells - _GAP
    rows = room.rows - 1
    card = play.card
    left: list[Line] = []
    caption: list[Line] = []
    if card and card.kind == "picture":
        left = picture(card, card_cells // 2, room, times=2)
    if card and left:
        caption = _small_words(translated(card).text, "", cells, most_lines=2)
    elif card:
        left = text_card(card, room, card_cells, rows)
    status = _small_words(sentence(play.standing.status[0]), "dim", cells, most_lines=1)
    spare = rows - len(caption) - len(status)
    shown = play.early or play.result
    if counting:
        middle = reveal.countdown(counting, cells, spare, size=10)
    elif shown:
        middle = _reveal(shown, room, cells, spare)
    else:
        middle = _asking(play, room, cells, spare)
    right = [*caption, *filled(middle, spare), *status]
    return beside(middled(left, rows), card_cells, right, _GAP)


def _card_cells(room: Room) -> int:
    is_tall_enough = room.rows >= _LARGE_CARD_CELLS // 2
    is_wide_enough = room.columns > 2 * _LARGE_CARD_CELLS
    if is_tall_enough and is_wide_enough:
        return _LARGE_CARD_CELLS
    return _SMALL_CARD_CELLS


def scoreboard(standing: Standing, cells: int, rows: int) -> list[Line]:
    entries = [[Span(name), Span(str(score), "yellow")] for name, score in ranking(standing)]
    return table(entries, cells, rows)


def table(entries: Sequence[Row], cells: int, rows: int) -> list[Line]:
    """In the largest letters that fit, with two columns or shorter names if that helps."""
    half = (cells - _GAP) // 2
    split = (len(entries) + 1) // 2
    for size, longest in _ATTEMPTS:
        cut = [[_shortened(span, longest) for span in row] for row in entries]
        one_column = _drawn(cut, size, cells, rows)
        if one_column:
            return one_column
        left = _drawn(cut[:split], size, half, rows)
        right = _drawn(cut[split:], size, half, rows)
        if left and right:
            return beside(left, half, right, _GAP)
    return []


def _shortened(span: Span, longest: int | None) -> Span:
    """What is dim is no name but a word of ours, and stays whole."""
    if span.style == "dim":
        return span
    return span._replace(text=span.text[:longest])


def _drawn(entries: Sequence[Row], size: int, cells: int, rows: int) -> list[Line]:
    """Empty if they don't fit."""
    gap = 2 * size + 1
    columns = []
    for column in zip_longest(*entries, fillvalue=Span("")):
        columns.append(gap + max(_cells_of(span.text, size) for span in column))
    height = sum(_height_of(entry, size) for entry in entries)
    if height > rows or sum(columns) - gap > cells:
        return []
    return stacked(_drawn_row(entry, size, columns) for entry in entries)


def _drawn_row(entry: Row, size: int, columns: Sequence[int]) -> list[Line]:
    texts = [span.text for span in entry]
    height = _height_of(entry, size)
    lines = blank(height)
    for span, cells in zip(entry, columns, strict=False):
        if _is_large(span.text, size):
            word = letters(span.text, span.style, size, neighbours=texts)
        else:
            word = middled([[Span(span.text, f"bold {span.style}")]], height)
        for line, part in zip(lines, word, strict=True):
            line.extend(fit(part, cells))
    return lines


def _is_large(text: str, size: int) -> bool:
    """Whatever we have no letters for stays ordinary text."""
    return size != _ORDINARY_TEXT and columns_of(text) > 0


def _cells_of(text: str, size: int) -> int:
    if _is_large(text, size):
        return columns_of(text) * size
    return text_width(text)


def _height_of(entry: Row, size: int) -> int:
    if size == _ORDINARY_TEXT:
        return 1
    return rows_of([span.text for span in entry], size)


def _small_words(text: str, style: str, cells: int, most_lines: int) -> list[Line]:
    """In the smallest of the large letters."""
    for lines in range(1, most_lines + 1):
        rows = lines * LINE_ROWS + _ROWS_FOR_MARKS
        large = paragraph(text, style, Room(cells, 0), cells, rows, largest=1)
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
        mark = Span("√", "green") if person.done else Span("…", "dim")
        people.append([Span(person.name, colour), mark])
    return lines + table(people, cells, rows - len(lines))


def _reveal(result: Result, room: Room, cells: int, rows: int) -> list[Line]:
    lower_room = replace(room, rows=min(room.rows, _HEADLINE_ROOM_ROWS))
    headline = reveal.headline(result, lower_room, cells)
    lines = [*headline, [], *reveal.verdict(result, cells), []]
    if result.layout is Layout.MUTUAL:
        entries = list(_mutual(result))
    elif result.layout is Layout.SCALE:
        entries = list(_ratings(result))
    else:
        entries = list(_picks(result))
    entries += [_no_pick(result, name) for name in result.passed]
    return lines + table(entries, cells, rows - len(lines))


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


def _ratings(result: Result) -> Iterator[Row]:
    """The focus player's comes first."""
    own = None
    if result.focus is not None and result.focus in result.picks:
        own = _answer(result, result.focus)
        yield _rating(result.focus, own, "orange")
    for name in result.picks:
        if name == result.focus:
            continue
        rating = _answer(result, name)
        if name in result.converts and rating and own:
            yield [Span(name, "green"), Span(f"{rating.number}►{own.number}", "green")]
        else:
            yield _rating(name, rating, _agreement_style(rating, own))


def _mutual(result: Result) -> Iterator[Row]:
    for name in result.picks:
        own = _answer(result, name)
        yield _rating(name, own, "orange")
        for other in result.picks:
            if other == name:
                continue
            rating = _answer(result, other, question=1)
            # Translators: Below a player's own rating, how {name} rated them. End on the name.
            rater = tr("by {name}", name=other)
            yield _rating(rater, rating, _agreement_style(rating, own))


def _answer(result: Result, name: str, question: int = 0) -> Option | None:
    pick = result.picks[name]
    return pick[question] if pick else None


def _agreement_style(rating: Option | None, own: Option | None) -> str:
    agrees = rating is not None and rating == own
    return "green" if agrees else ""


def _rating(name: str, rating: Option | None, style: str) -> Row:
    number = str(rating.number) if rating else "-"
    return [Span(name, style), Span(number, style)]
