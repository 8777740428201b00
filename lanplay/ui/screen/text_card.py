"""A card made of words: a block of colour like a picture, with its text as large as fits."""

from lanplay.decks.cards import Card
from lanplay.decks.translated import translated
from lanplay.i18n.colours import colour_name, side_of
from lanplay.i18n.sentences import tr
from lanplay.ui.screen.blocks import boxed, middled
from lanplay.ui.screen.cells import Line, Span, centred, ellipsis_for, fit, width, wrap
from lanplay.ui.screen.lettering import paragraph
from lanplay.ui.screen.page import Room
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
    "song": "#87005f",
}
_USUAL_PAPER = "#5f5f87"
_MARGIN = 2


def text_card(card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    """Exactly this large, in small letters if need be."""
    if large := in_large_letters(card, room, cells, rows):
        return large
    card = translated(card)
    inner, most = cells - 2 * _MARGIN, rows - 2
    side, about = _small_print(card, inner)
    parts = [part for part in (side, wrap(quoted(card), inner, "bold"), about) if part]
    lines = [line for part in parts for line in ([], *part)][1:]
    if len(lines) > most:
        lines = [line for part in parts for line in part]
    if len(lines) > most:
        # Translators: At most 26 letters. It follows an ellipsis, where a card is cut short.
        rest = tr("press ? for the rest")
        lines[most - 1 :] = [[Span(f"{ellipsis_for(f'{card.text} {card.detail}')} {rest}")]]
    return _on_paper(lines, card, room, cells, rows)


def in_large_letters(card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    """Empty if they don't fit. The text is given in small letters too."""
    card, has_paper = translated(card), _has_paper(room)
    inner = cells - (_MARGIN if has_paper else 2 * _MARGIN)
    side, about = _small_print(card, inner)
    below = [*wrap(quoted(card), inner, "bold"), *about]
    if len(below) == 2 and width(shared := [*below[0], Span("  "), *below[1]]) <= inner:
        below = [shared]
    elif card.kind == "text" and card.detail in _sorts() and not room.is_television:
        below = below[:-1]
    if room.is_television and card.kind == "trait":
        definition = paragraph(card.detail, "bold", room, inner, rows // 2, largest=1)
        below = [[], [], *definition, *below] if definition else below
    # Paper needs a blank row only above the letters, and a box needs two rows of its own.
    spare = rows - (1 if has_paper else 2) - len(below) - len(side)
    large = paragraph(card.text, "bold", room, inner, spare, 3 if room.is_television else 2)
    if not large:
        return []
    top: list[Line] = [[]] if has_paper and len(large) == spare else []
    return _on_paper([*top, *large, *below, *side], card, room, cells, rows)


def colour_and_side(colour: str) -> str:
    return tr("{colour}: {side}", colour=colour_name(colour), side=side_of(colour))


def _sorts() -> dict[str, str]:
    return {"quote": tr("Who would say it?"), "song": tr("♪ A song title ♪")}


def _small_print(card: Card, cells: int) -> tuple[list[Line], list[Line]]:
    """A trait's side of a personality, and the definition or the sort of text."""
    if card.kind == "trait":
        return wrap(colour_and_side(card.colour), cells), wrap(card.detail, cells)
    return [], wrap(_sorts().get(card.detail, card.detail), cells)


def _has_paper(room: Room) -> bool:
    return room.colours > 16


def _on_paper(lines: list[Line], card: Card, room: Room, cells: int, rows: int) -> list[Line]:
    if not _has_paper(room):
        inside = [centred(line, cells - 2 * _MARGIN) for line in lines]
        return boxed(middled(inside, rows - 2), cells, card.colour or "dim")
    paper = f"#ffffff bg:{_PAPERS.get(card.colour or card.detail, _USUAL_PAPER)}"
    return [
        [span._replace(style=f"{span.style} {paper}") for span in fit(centred(line, cells), cells)]
        for line in middled(lines, rows)
    ]
