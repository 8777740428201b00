"""One card from what a player typed, with the limits and the messages of a file's cards."""

from dataclasses import replace

from lanplay.decks.cards import Card
from lanplay.decks.readers.collector import BadFile, Cell, Collector
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr


def typed_card(
    text: str, definition: str | None = None, colour: str = "", *, card_id: str = "own-1"
) -> Card:
    """A text card, or with a definition a trait (grey if it has no colour). Raises LanplayError."""
    collector = Collector()
    try:
        if definition is None:
            collector.add_text(1, Cell(text))
        else:
            collector.add_trait(1, Cell(text), Cell(definition), Cell(colour))
    except BadFile as error:
        # The cause is worded to follow a file's name, and here it stands alone.
        sentence = error.cause[0].upper() + error.cause[1:]
        raise LanplayError(sentence) from None
    if not collector.cards:
        raise LanplayError(tr("The card is empty. Type some words for it."))
    return replace(collector.cards[0], id=card_id)
