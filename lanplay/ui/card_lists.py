"""A list that is pasted where one card was asked for. Each of its lines becomes a card."""

import re

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.commands import TypeCard

# Each is added and stored by itself, as a typed card is. A file is the way for more.
MAX_LISTED_CARDS = 200
# A spreadsheet's cells are pasted with tabs between them.
_BETWEEN_PARTS = re.compile(r"[;\t]")


def lines_of(text: str) -> list[str]:
    """The lines that aren't blank, stripped."""
    return [line.strip() for line in text.splitlines() if line.strip()]


def listed_cards(text: str, takes_traits: bool) -> list[TypeCard]:
    """A card for each distinct line. One bad line refuses the list, so that none is lost unseen."""
    lines = lines_of(text)
    if len(lines) > MAX_LISTED_CARDS:
        raise LanplayError(
            tr(
                "That is more than {number} lines. Save them in a file, and add that.",
                number=MAX_LISTED_CARDS,
            )
        )
    cards = []
    for number, line in enumerate(_without_marks(lines), start=1):
        # A list may end in a number that nobody has filled in.
        if not line:
            continue
        try:
            cards.append(_checked_card(line, takes_traits))
        except LanplayError as error:
            refusal = tr("Line {number}: {why}", number=number, why=str(error))
            raise LanplayError(refusal) from None
    return list(dict.fromkeys(cards))


def _without_marks(lines: list[str]) -> list[str]:
    """Takes the bullets or numbers off a list.

    A line that has none is kept too, since a paste has no preview to say that it was dropped.
    """
    from lanplay.decks.readers.marks import mark_lengths, mark_the_list

    lengths = mark_lengths(lines)
    if not mark_the_list(lengths):
        return lines
    return [line[length:].strip() for line, length in zip(lines, lengths, strict=True)]


def _checked_card(line: str, takes_traits: bool) -> TypeCard:
    from lanplay.decks.readers.typed import typed_card

    card = TypeCard(line)
    if takes_traits:
        parts = [part.strip() for part in _BETWEEN_PARTS.split(line)]
        # The colour may be left out.
        if len(parts) not in (2, 3):
            raise LanplayError(
                tr("Type a trait, its definition and its colour, with ; between them.")
            )
        card = TypeCard(*parts)
    typed_card(card.text, card.definition, card.colour)
    return card
