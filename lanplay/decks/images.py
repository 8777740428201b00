"""A picture card as one of Pillow's images, at any size.

Pillow is slow to load, so this module is imported only when a picture needs it. A photo, which may
be a peer's, goes in as bare pixels. The only files that are decoded are our own drawings.
"""

from pathlib import Path

from PIL import Image
from PIL.WebPImagePlugin import WebPImageFile

from lanplay.decks.cards import Card

# Each drawing in flat colours and without loss, as `CARD-ID.webp`.
_DRAWINGS = Path(__file__).with_name("data") / "large"
# The screen is slow to draw each new pair of colours, and remembers it for good.
_COARSE_COLOURS = 64


def smooth_image(card: Card, size: tuple[int, int]) -> Image.Image:
    """For real pixels. The card must have a picture: see `pictures.size_of`."""
    if card.photo:
        return _original(card).resize(size, Image.Resampling.BICUBIC)
    # This filter leaves no halo around an edge.
    return _original(card).resize(size, Image.Resampling.HAMMING, reducing_gap=1.0)


def coarse_image(card: Card, size: tuple[int, int]) -> Image.Image:
    """For half blocks. A drawing keeps its own colours, since blends turn to mud among 256."""
    if card.photo:
        reduced = smooth_image(card, size).quantize(_COARSE_COLOURS, dither=Image.Dither.NONE)
        return reduced.convert("RGB")
    return _original(card).resize(size, Image.Resampling.NEAREST)


def _original(card: Card) -> Image.Image:
    if card.photo:
        return Image.frombytes("RGB", (card.photo.width, card.photo.height), card.photo.rgb)
    with WebPImageFile(_DRAWINGS / f"{card.id}.webp") as drawing:
        drawing.load()
        return drawing
