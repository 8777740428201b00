"""The built-in cards in the player's language."""

from dataclasses import replace
from functools import cache

from lanplay.decks.builtin import BUILTIN_DECKS, editions_of
from lanplay.decks.cards import Card
from lanplay.i18n.language import spoken
from lanplay.i18n.sentences import tr


@cache
def builtin_cards() -> dict[str, Card]:
    """Of every edition, since an old transcript may hold a card that has been retired."""
    decks = [deck for name in BUILTIN_DECKS for deck in editions_of(name)]
    return {card.id: card for deck in decks for card in deck.cards}


def translatable(card: Card) -> dict[str, str]:
    """Its fields that hold words. A text's detail is only a tag, and a song keeps its title."""
    if card.kind != "text":
        return {"text": card.text, "detail": card.detail}
    if card.detail == "song":
        return {}
    return {"text": card.text}


def translated(card: Card) -> Card:
    """The card as it is named. A player's own stays as it is, even if it takes a built-in id.

    A photo with no caption is named by its number.
    """
    if not card.text:
        return replace(card, text=tr("Photo {number}", number=card.number))
    if builtin_cards().get(card.id) != card:
        return card
    words = {
        field: spoken().cards.pgettext(card.id, english)
        for field, english in translatable(card).items()
    }
    return replace(card, text=words.get("text", card.text), detail=words.get("detail", card.detail))
