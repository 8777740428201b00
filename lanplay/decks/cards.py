"""What a card and a deck are."""

from dataclasses import dataclass, field
from typing import Literal

CardKind = Literal["picture", "text", "trait"]

# Each colour stands for one side of a personality.
TRAIT_COLOURS = ("orange", "red", "yellow", "blue", "purple", "grey", "green")


@dataclass(frozen=True)
class Photo:
    """A player's own picture as bare pixels, so that showing it needs no image decoder."""

    width: int
    height: int
    # Row by row from the top left, one byte each of red, green and blue (sRGB).
    rgb: bytes = field(repr=False)


@dataclass(frozen=True)
class Card:
    """One card. Its id is the same on every laptop; a trait also has a colour."""

    id: str
    kind: CardKind
    text: str
    # A trait's definition, a picture's description, or what sort of text this is.
    detail: str = ""
    colour: str = ""
    # Only on a picture. A built-in picture has none: every laptop finds its pixels by the id.
    photo: Photo | None = None

    def as_json(self) -> dict[str, str]:
        fields = {"id": self.id, "kind": self.kind, "text": self.text}
        if self.kind == "trait":
            fields |= {"definition": self.detail, "colour": self.colour}
        elif self.detail:
            fields["description"] = self.detail
        return fields


@dataclass(frozen=True)
class Deck:
    """Cards in a fixed order, since a draw names one by its place. All are traits, or none is."""

    name: str
    cards: tuple[Card, ...]

    @property
    def holds_traits(self) -> bool:
        return self.cards[0].kind == "trait"

    @property
    def holds_photos(self) -> bool:
        """Whether any card has a photo, which sets the version of the deck's bytes."""
        return any(card.photo for card in self.cards)
