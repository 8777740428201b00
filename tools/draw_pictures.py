"""Rasterise art/*.svg into the picture cards: python -m tools.draw_pictures [--sheets FOLDER]

One SVG is one card. Its file name gives the id, its <title> the caption and its <desc> the
description. Draw on a 32 by 32 grid, over an opaque background, in flat colours from the
xterm-256 palette; whole-number edges stay sharpest.
"""

import argparse
import base64
import io
import json
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from lanplay.decks.pictures import LARGE_SIDE, SIZES, XTERM_COLOURS

ROOT = Path(__file__).resolve().parent.parent
ART = ROOT / "art"
DATA = ROOT / "lanplay" / "decks" / "data"

SAMPLES_PER_SIDE = 6
# How strongly a colour that is rare in the picture is preferred within one pixel. Without
# it, eyes and thin lines lose every vote to what lies behind them.
DETAIL_BIAS = 0.15

SHEET_COLUMNS = 7
SHEET_ROWS = 5
SHEET_TILE = 192
SHEET_GAP = 12
SHEET_BACKGROUNDS = {"dark": "#121212", "light": "#ffffff"}

PALETTE = [
    channel
    for number in range(256)
    for channel in bytes.fromhex(XTERM_COLOURS.get(number, "#000000")[1:])
]
COLOUR_NUMBERS = {colour: number for number, colour in XTERM_COLOURS.items()}


class ArtError(Exception):
    """An SVG that can't become a card."""


@dataclass(frozen=True)
class Picture:
    """One picture card's source."""

    card: dict[str, str]
    # By size: one xterm colour number a pixel, row by row.
    rasters: dict[int, bytes]
    # The drawing itself, for the exported page.
    symbol: str
    svg: str


def read_picture(path: Path) -> Picture:
    svg = path.read_text(encoding="utf-8")
    try:
        card = read_card(path.stem, svg)
        rasters = {size: rasterise(svg, size) for size in SIZES}
        return Picture(card, rasters, as_symbol(card["id"], svg), svg)
    except (ArtError, ElementTree.ParseError) as error:
        raise ArtError(f"{path.name}: {error}") from error


def read_card(slug: str, svg: str) -> dict[str, str]:
    root = ElementTree.fromstring(svg)
    caption = root.findtext("{*}title")
    description = root.findtext("{*}desc")
    if not caption or not description:
        raise ArtError("needs a <title> and a <desc>")
    return {"id": f"picture-{slug}", "kind": "picture", "text": caption, "detail": description}


def as_symbol(card_id: str, svg: str) -> str:
    """An SVG symbol of the card's id. Its inner ids get that as a prefix, to share a page."""
    root = ElementTree.fromstring(svg)
    root[:] = [part for part in root if not part.tag.endswith(("}title", "}desc"))]
    for part in root.iter():
        _namespace, _, part.tag = part.tag.rpartition("}")
        part.text = None
        part.tail = None
        for name, mark in (("id", ""), ("href", "#")):
            if name in part.attrib:
                part.set(name, f"{mark}{card_id}--{part.attrib[name].removeprefix(mark)}")
    root.tag = "symbol"
    root.set("id", card_id)
    return ElementTree.tostring(root, encoding="unicode")


def rasterise(svg: str, size: int) -> bytes:
    """Give each pixel one of the colours drawn in it: blends turn to mud in 256 colours."""
    samples = sample_colours(svg, size * SAMPLES_PER_SIDE)
    areas = enumerate(samples.histogram())
    weights = {number: area**-DETAIL_BIAS for number, area in areas if area}
    cell_bytes = SAMPLES_PER_SIDE**2
    raster = bytearray()
    for top in range(0, samples.height, SAMPLES_PER_SIDE):
        row = samples.crop((0, top, samples.width, top + SAMPLES_PER_SIDE))
        # Column by column, the samples of each pixel lie together.
        columns = row.transpose(Image.Transpose.TRANSPOSE).tobytes()
        for start in range(0, len(columns), cell_bytes):
            cell = columns[start : start + cell_bytes]
            raster.append(winning_colour(cell, weights))
    return bytes(raster)


def winning_colour(samples: bytes, weights: dict[int, float]) -> int:
    """The colour with the most weighted votes. In a tie, the higher number wins."""
    is_plain = samples.count(samples[0]) == len(samples)
    if is_plain:
        return samples[0]
    candidates = sorted(set(samples), reverse=True)
    return max(candidates, key=lambda colour: samples.count(colour) * weights[colour])


def render(svg: str, side: int) -> Image.Image:
    """Without anti-aliasing, so it has only the colours that were drawn."""
    png = resvg_py.svg_to_bytes(
        svg, width=side, height=side, shape_rendering="crisp_edges", skip_system_fonts=True
    )
    return Image.open(io.BytesIO(png)).convert("RGBA")


def sample_colours(svg: str, side: int) -> Image.Image:
    """An image whose values are xterm colour numbers."""
    image = render(svg, side)
    if image.size != (side, side):
        raise ArtError("needs a square viewBox")
    if image.getchannel("A").getextrema() != (255, 255):
        raise ArtError("needs an opaque background")
    # A palette has room for all of xterm's colours, so this only numbers those that were drawn.
    indexed = image.convert("RGB").quantize()
    colours = [f"#{colour}" for colour in bytes(indexed.getpalette() or ()).hex(" ", 3).split()]
    strays = sorted(set(colours) - COLOUR_NUMBERS.keys())
    if strays:
        raise ArtError(f"not in the xterm-256 palette: {', '.join(strays[:5])}")
    numbers = bytes(COLOUR_NUMBERS[colour] for colour in colours)
    number_by_index = numbers.ljust(256)
    return Image.frombytes("L", image.size, indexed.tobytes().translate(number_by_index))


def write_package_data(pictures: list[Picture], folder: Path) -> None:
    packed = {
        picture.card["id"]: {
            size: base64.b64encode(zlib.compress(raster, 9)).decode()
            for size, raster in picture.rasters.items()
        }
        for picture in pictures
    }
    cards = [picture.card for picture in pictures]
    write_json(cards, folder / "pictures.json")
    write_json(packed, folder / "pixels.json")
    write_json({each.card["id"]: each.symbol for each in pictures}, folder / "drawings.json")
    write_large_pictures(pictures, folder / "large")


def write_large_pictures(pictures: list[Picture], folder: Path) -> None:
    """Flat colours pack well. The edges become smooth when a picture is scaled down."""
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.webp"):
        stale.unlink()
    for picture in pictures:
        image = render(picture.svg, LARGE_SIDE).convert("RGB")
        image.save(folder / f"{picture.card['id']}.webp", lossless=True)


def write_json(content: object, path: Path) -> None:
    text = json.dumps(content, indent=1, ensure_ascii=False) + "\n"
    path.write_text(text, encoding="utf-8", newline="\n")


def write_contact_sheets(pictures: list[Picture], folder: Path) -> None:
    """Sheets have no captions, so that a picture has to speak for itself."""
    folder.mkdir(parents=True, exist_ok=True)
    per_sheet = SHEET_COLUMNS * SHEET_ROWS
    for page, start in enumerate(range(0, len(pictures), per_sheet), start=1):
        for size in SIZES:
            for theme, background in SHEET_BACKGROUNDS.items():
                sheet = contact_sheet(pictures[start : start + per_sheet], size, background)
                sheet.save(folder / f"{size}px-{theme}-{page}.png")


def contact_sheet(pictures: list[Picture], size: int, background: str) -> Image.Image:
    step = SHEET_TILE + SHEET_GAP
    extent = (SHEET_COLUMNS * step + SHEET_GAP, SHEET_ROWS * step + SHEET_GAP)
    sheet = Image.new("RGB", extent, background)
    for place, picture in enumerate(pictures):
        tile = Image.frombytes("P", (size, size), picture.rasters[size])
        tile.putpalette(PALETTE)
        row, column = divmod(place, SHEET_COLUMNS)
        enlarged = tile.resize((SHEET_TILE, SHEET_TILE), Image.Resampling.NEAREST)
        sheet.paste(enlarged, (SHEET_GAP + column * step, SHEET_GAP + row * step))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sheets", type=Path, metavar="FOLDER", help="also write contact sheets")
    arguments = parser.parse_args()
    try:
        pictures = [read_picture(path) for path in sorted(ART.glob("*.svg"), key=lambda p: p.stem)]
    except ArtError as error:
        sys.exit(str(error))
    write_package_data(pictures, DATA)
    if arguments.sheets:
        write_contact_sheets(pictures, arguments.sheets)
    print(f"Drew {len(pictures)} pictures.")


if __name__ == "__main__":
    main()
