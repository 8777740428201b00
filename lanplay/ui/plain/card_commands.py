"""What follows the word `card`, in the lobby or during a game."""

from collections.abc import Iterator

from lanplay.i18n.sentences import tr
from lanplay.session.commands import TypeCard
from lanplay.ui.card_lists import lines_of, listed_cards
from lanplay.ui.plain.replies import Reply
from lanplay.ui.plain.words import typed


def typed_cards(text: str, takes_traits: bool) -> Iterator[Reply]:
    if len(lines_of(text)) > 1:
        yield from listed_cards(text, takes_traits)
    elif takes_traits:
        yield _trait(text)
    else:
        yield TypeCard(text)


def _trait(text: str) -> Reply:
    parts = [part.strip() for part in text.split(";")]
    # The colour may be left out.
    if len(parts) not in (2, 3):
        return tr(
            "Type {card}, then a trait, its definition and its colour, with ; between them.",
            card=typed("card"),
        )
    return TypeCard(*parts)
