"""A spectator's screen on a large terminal, where all that matters is read from the sofa."""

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
    middled,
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
from lanplay.ui.screen.text_card import text_card
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import voters

# A picture's width in cells, and the pixels that are doubled to fill it.
_PICTURES = {96: 48, 64: 32}
_GAP = 4
_LONGEST_NAME = 12
_ROWS_FOR_MARKS = 2

# A few words that stand side by side. Rows line up like a table's.
Row = Sequence[Span]


def television_body(play: PlayView, room: Room, counting: int) -> list[Line]:
    card_cells = next((size for size in _PICTURES if size // 2 <= room.rows), min(_PICTURES))
    card_cells = card_cells if 2 * card_cells < room.columns else min(_PICTURES)
    cells, rows = room.columns - card_cells - _GAP, room.rows - 1
    card, left = play.card, list[Line]()
    if card and card.kind == "picture":
        left = picture(card, _PICTURES[card_cells], room, times=2)
    caption = _small_words(translated(card).text, "", cells, 2) if card and left else []
    if card and not left:
        left = text_card(card, room, card_cells, rows)
    status = _small_words(sentence(play.standing.status[0]), "dim", cells, 1)
    spare = rows - len(caption) - len(status)
    if counting:
        right = reveal.countdown(counting, cells, spare, size=10)
    elif shown := play.early or play.result:
        right = _reveal(shown, room, cells, spare)
    else:
        right = _asking(play, room, cells, spare)
    right = [*caption, *right, *[[]] * (spare - len(right)), *status]
    return beside(middled(left, rows), card_cells, right, _GAP)


def scoreboard(standing: Standing, cells: int, rows: int) -> list[Line]:
    ranked = sorted(standing.scores.items(), key=lambda item: -item[1])
    return table([[Span(name), Span(str(score), "yellow")] for name, score in ranked], cells, rows)


def table(entries: Sequence[Row], cells: int, rows: int) -> list[Line]:
    """In the largest letters that fit, with two columns or shorter names if that helps."""
    half, split = (cells - _GAP) // 2, (len(entries) + 1) // 2
    for size, longest in ((2, None), (1, None), (1, _LONGEST_NAME), (1, 6), (0, _LONGEST_NAME)):
        cut = [[_shortened(span, longest) for span in row] for row in entries]
        if lines := _drawn(cut, size, cells, rows):
            return lines
        left, right = _drawn(cut[:split], size, half, rows), _drawn(cut[split:], size, half, rows)
        if left and right:
            return beside(left, half, right, _GAP)
    return []


def _shortened(span: Span, longest: int | None) -> Span:
    """What is dim is no name but a word of ours, and stays whole."""
    return span if span.style == "dim" else span._replace(text=span.text[:longest])


def _drawn(entries: Sequence[Row], size: int, cells: int, rows: int) -> list[Line]:
    """Empty if they don't fit. Size 0 is ordinary text, as is whatever we have no letters for."""
    gap = 2 * size + 1
    texts = [[span.text for span in entry] for entry in entries]
    heights = [max(rows_of(row, size), 1) for row in texts]
    columns = [
        gap + max(columns_of(span.text) * size or text_width(span.text) for span in column)
        for column in zip_longest(*entries, fillvalue=Span(""))
    ]
    if sum(heights) > rows or sum(columns) - gap > cells:
        return []
    lines: list[Line] = []
    for entry, row, height in zip(entries, texts, heights, strict=True):
        words = [
            letters(span.text, span.style, size, neighbours=row)
            if size and columns_of(span.text)
            else middled([[Span(span.text, f"bold {span.style}")]], height)
            for span in entry
        ]
        for parts in zip(*words, strict=True):
            fitted = (fit(part, wide) for part, wide in zip(parts, columns, strict=False))
            lines.append([span for part in fitted for span in part])
    return lines


def _small_words(text: str, style: str, cells: int, most_lines: int) -> list[Line]:
    """In the smallest of the large letters."""
    for lines in range(1, most_lines + 1):
        rows = lines * LINE_ROWS + _ROWS_FOR_MARKS
        if large := paragraph(text, style, Room(cells, 0), cells, rows, largest=1):
            return [*large, []]
    return [*wrap(text, cells, f"bold {style}", most=2), []]


def _asking(play: PlayView, room: Room, cells: int, rows: int) -> list[Line]:
    focus, lines = play.standing.focus, list[Line]()
    if focus:
        lines += [*focus_name(focus, room, cells), [], []]
    if play.ask:
        lines += [*wrap(sentence(play.ask.questions[0]), cells, "bold", most=3), []]
    people = [
        [
            Span(person.name, play.standing.colours.get(person.name, "")),
            Span("√", "green") if person.done else Span("…", "dim"),
        ]
        for person in play.people
        if not person.skipped
    ]
    return lines + table(people, cells, rows - len(lines))


def _reveal(result: Result, room: Room, cells: int, rows: int) -> list[Line]:
    # A smaller headline leaves the rows of a full table their larger letters.
    headline = reveal.headline(result, replace(room, rows=min(room.rows, 26)), cells)
    lines = [*headline, [], *reveal.verdict(result, cells), []]
    if result.layout is Layout.MUTUAL:
        entries = list(_mutual(result))
    else:
        entries = list(_ratings(result) if result.layout is Layout.SCALE else _picks(result))
    entries += [
        [Span(name), Span(""), Span(reveal.why_missing(result, name), "dim")]
        for name in result.passed
    ]
    return lines + table(entries, cells, rows - len(lines))


def _picks(result: Result) -> Iterator[Row]:
    colours = {label_of(option): option.colour for option in result.options}

    def row(name: str, colour: str, chosen: Option) -> Row:
        return Span(name, colour), Span("►", "dim"), Span(label_of(chosen), chosen.colour)

    for chosen, names in voters(result).items():
        yield from (row(name, colours.get(name, ""), chosen) for name in names)
    for name, pick in result.picks.items():
        colour = colours.get(name, "")
        if name in result.split:
            yield from (row(who, colour, chosen) for who, chosen in result.split[name].items())
        elif not pick:
            yield Span(name, colour), Span(""), Span(reveal.why_missing(result, name), "dim")


def _ratings(result: Result) -> Iterator[Row]:
    own = result.picks.get(result.focus or "")
    for name in sorted(result.picks, key=lambda name: name != result.focus):
        pick = result.picks[name]
        if name in result.converts and pick and own:
            yield Span(name, "green"), Span(f"{pick[0].number}►{own[0].number}", "green")
        else:
            style = "orange" if name == result.focus else "green" if own and pick == own else ""
            yield _rating(name, pick[0] if pick else None, style)


def _mutual(result: Result) -> Iterator[Row]:
    for name, pick in result.picks.items():
        own = pick[0] if pick else None
        yield _rating(name, own, "orange")
        for other, theirs in result.picks.items():
            seen = theirs[-1] if theirs else None
            if other != name:
                # Translators: Below a player's own rating, how {name} rated them. End on the name.
                rater = tr("by {name}", name=other)
                yield _rating(rater, seen, "green" if seen and seen == own else "")


def _rating(name: str, rating: Option | None, style: str) -> Row:
    return Span(name, style), Span(str(rating.number) if rating else "-", style)
