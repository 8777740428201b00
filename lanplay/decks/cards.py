"""What a card and a deck are.

One of Us plays with pictures and texts, and Orangino with traits. A picture is either built in,
and found by its id, or a player's own `Photo`, whose pixels travel with the card.
"""

import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, Self

CardKind = Literal["picture", "text", "trait"]

# What a built-in text is, as its `detail` says. Only the first edition of One of Us has songs.
TEXT_SORTS = ("quote", "habit", "situation", "song")

# Each colour stands for one side of a personality.
TRAIT_COLOURS = ("orange", "red", "yellow", "blue", "purple", "grey", "green")

BYTES_PER_COLOUR = 3
MAX_PALETTE_COLOURS = 256
_PHOTOS_KEPT_INFLATED = 4


@dataclass(frozen=True)
class Photo:
    """A player's own picture, in a form so plain that showing it needs no image decoder.

    It stays compressed, since a deck's photos would fill 60 MB otherwise.
    """

    width: int
    height: int
    # Row by row from the top left. With a palette, these are the `indices`, compressed by zlib.
    # Without one they are the bare `rgb`, as in the small photos of earlier transcripts.
    pixels: bytes = field(repr=False)
    # Up to 256 colours, as one byte each of red, green and blue (sRGB).
    palette: bytes = field(default=b"", repr=False)
    # Only for its owner to know it by. It is no part of a deck's bytes.
    file_name: str = field(default="", repr=False, compare=False)

    @classmethod
    def from_indices(cls, width: int, height: int, indices: bytes, palette: bytes) -> Self:
        return cls(width, height, zlib.compress(indices), palette)

    @property
    # untranslated: `unpack_deck` puts its own words in place of each ValueError
    def indices(self) -> bytes:
        """Each pixel's place in the palette. Never inflates more than the photo's stated size."""
        count = self.width * self.height
        inflater = zlib.decompressobj()
        try:
            indices = inflater.decompress(self.pixels, max_length=count + 1)
        except zlib.error as error:
            raise ValueError("the pixels are damaged") from error
        if len(indices) != count or not inflater.eof or inflater.unused_data:
            raise ValueError("the pixels don't match the size")
        return indices

    @property
    def rgb(self) -> bytes:
        """One byte each of red, green and blue for each pixel."""
        if not self.palette:
            return self.pixels
        return _in_full_colour(self)


@lru_cache(_PHOTOS_KEPT_INFLATED)
def _in_full_colour(photo: Photo) -> bytes:
    indices = photo.indices
    rgb = bytearray(BYTES_PER_COLOUR * len(indices))
    for channel in range(BYTES_PER_COLOUR):
        levels = photo.palette[channel::BYTES_PER_COLOUR].ljust(MAX_PALETTE_COLOURS, b"\0")
        rgb[channel::BYTES_PER_COLOUR] = indices.translate(levels)
    return bytes(rgb)


@dataclass(frozen=True)
class Card:
    """One card. Its id is the same on every laptop; a trait also has a colour."""

    id: str
    kind: CardKind
    # Empty only for a photo that has no caption.
    text: str
    # A trait's definition, a picture's description, or what sort of text this is.
    detail: str = ""
    colour: str = ""
    # Only on a picture. A built-in picture has none: every laptop finds its pixels by the id.
    photo: Photo | None = None

    @property
    def number(self) -> str:
        """The end of an id such as `own-7`, by which a photo with no caption is known."""
        _, _, number = self.id.rpartition("-")
        return number

    @property
    def sort(self) -> str:
        """One of `TEXT_SORTS`, or empty if it is no such text."""
        if self.kind == "text" and self.detail in TEXT_SORTS:
            return self.detail
        return ""

    def as_json(self) -> dict[str, str]:
        # untranslated: JSON is in English
        text = self.text or f"Photo {self.number}"
        fields = {"id": self.id, "kind": self.kind, "text": text}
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
        return any(card.photo for card in self.cards)
