"""A card made of words: a block of colour like a picture, with its text as large as fits.

The block is called its paper. A terminal with 16 colours or fewer gets a box instead. Large letters
can be hard to read up close, so the text is always given in ordinary letters too.
"""

from lanplay.decks.cards import Card
from lanplay.decks.translated import translated
from lanplay.i18n.colours import colour_name, side_of
from lanplay.i18n.sentences import tr
from lanplay.ui.screen.blocks import BOX_CELLS, BOX_ROWS, blank, boxed, middled, stacked_within
from lanplay.ui.screen.cells import Line, Span, centred, ellipsis_for, fit, width, wrap
from lanplay.ui.screen.lettering import paragraph
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.palette import has_many_colours
from lanplay.ui.wording.game import quoted

# Dark enough for white letters. A trait goes by its colour, and a text by its sort.
_PAPERS = {
    "orange": "#af5f00",
    "red": "#af0000",
    "yellow": "#878700",
    "blue": "#005faf",
    "purple": "#5f00af",
    "grey": "#585858",
    "green": "#005f00",
    "quote": "#005f5f",
    "habit": "#87005f",
    "situation": "#005f87",
    "song": "#87005f",
}
_USUAL_PAPER = "#5f5f87"
_MARGIN = 2


def text_card(card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    """The card in exactly this size: in large letters if they fit, and else in ordinary ones."""
    large = in_large_letters(card, room, cells, rows)
    if large:
        return large
    card = translated(card)
    inner = cells - 2 * _MARGIN
    most = rows - BOX_ROWS
    parts = [_side(card, inner), wrap(quoted(card), inner, "bold"), _about(card, inner)]
    lines = stacked_within([part for part in parts if part], most)
    if len(lines) > most:
        ellipsis = ellipsis_for(f"{card.text} {card.detail}")
        # Translators: At most 26 letters. It follows an ellipsis, where a card is cut short.
        rest = tr("press ? for the rest")
        lines = [*lines[: most - 1], [Span(f"{ellipsis} {rest}")]]
    return _on_paper(lines, card, room, cells, rows)


def in_large_letters(card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    """The card in exactly this size, or nothing if its text doesn't fit in large letters."""
    card = translated(card)
    if _has_paper(room):
        # Paper needs a blank row only above the letters.
        inner = cells - _MARGIN
        inner_rows = rows - 1
    else:
        inner = cells - BOX_CELLS
        inner_rows = rows - BOX_ROWS
    below = _small_print(card, room, inner)
    if room.is_television and card.kind == "trait":
        definition = paragraph(card.detail, "bold", room, inner, rows // 2, largest=1)
        if definition:
            below = [*blank(2), *definition, *below]
    below += _side(card, inner)
    spare = inner_rows - len(below)
    large = paragraph(card.text, "bold", room, inner, spare, _largest_size(room))
    if not large:
        return []
    if _has_paper(room) and len(large) == spare:
        large = [[], *large]
    return _on_paper([*large, *below], card, room, cells, rows)


def _largest_size(room: Room) -> int:
    if room.is_television:
        return 3
    return 2


def colour_and_side(colour: str) -> str:
    return tr("{colour}: {side}", colour=colour_name(colour), side=side_of(colour))


def _sorts() -> dict[str, str]:
    return {
        "quote": tr("Who would say it?"),
        "habit": tr("Who does this?"),
        "situation": tr("Who would do this?"),
        "song": tr("♪ A song title ♪"),
    }


def _small_print(card: Card, room: Room, cells: int) -> list[Line]:
    """What stands below large letters: the same text, and what it is about."""
    lines = [*wrap(quoted(card), cells, "bold"), *_about(card, cells)]
    if len(lines) == 2:
        upper, lower = lines
        on_one_row = [*upper, Span("  "), *lower]
        if width(on_one_row) <= cells:
            return [on_one_row]
    if card.sort and not room.is_television:
        # The sort isn't worth a row of its own.
        return lines[:-1]
    return lines


def _side(card: Card, cells: int) -> list[Line]:
    """Which side of a personality a trait is about."""
    if card.kind != "trait":
        return []
    return wrap(colour_and_side(card.colour), cells)


def _about(card: Card, cells: int) -> list[Line]:
    """A trait's definition, or a text's sort."""
    if card.kind == "trait":
        return wrap(card.detail, cells)
    return wrap(_sorts().get(card.detail, card.detail), cells)


def _has_paper(room: Room) -> bool:
    return has_many_colours(room.colours)


def _on_paper(lines: list[Line], card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    if not _has_paper(room):
        inside = [centred(line, cells - BOX_CELLS) for line in lines]
        return boxed(middled(inside, rows - BOX_ROWS), cells, card.colour or "dim")
    paper = _PAPERS.get(card.colour or card.detail, _USUAL_PAPER)
    white_on_paper = f"#ffffff bg:{paper}"
    painted = []
    for line in middled(lines, rows):
        spans = fit(centred(line, cells), cells)
        painted.append([span._replace(style=f"{span.style} {white_on_paper}") for span in spans])
    return painted
