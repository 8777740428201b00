import json
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest
from PIL import Image, ImageChops

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card
from lanplay.decks.images import coarse_image, smooth_image
from lanplay.decks.pictures import SIZES, XTERM_COLOURS, pixels
from tools import draw_pictures
from tools.draw_pictures import ART, DATA, ROOT, ArtError, read_picture, render

CARDS = {card["id"]: card for card in json.loads((DATA / "pictures.json").read_bytes())}
SVGS = sorted(ART.glob("*.svg"))
STALE = "run: python -m tools.draw_pictures"

LABELS = "<title>A square</title><desc>A red square.</desc>"
RED = '<rect width="32" height="32" fill="#ff0000"/>'


def flat_pixels(card_id, size=32):
    return [colour for row in pixels(card_id, size) for colour in row]


def write_svg(folder, body):
    path = folder / "sample.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{body}</svg>')
    return path


def test_the_deck_has_105_pictures_with_their_own_ids_captions_and_descriptions():
    cards = [card for card in builtin_deck("one-of-us").cards if card.kind == "picture"]
    assert len(cards) == 105
    for field in ("id", "text", "detail"):
        assert len({getattr(card, field).casefold() for card in cards}) == 105


def test_captions_and_descriptions_are_short_plain_text():
    for card in CARDS.values():
        assert len(card["text"]) < 30
        assert len(card["text"]) < len(card["detail"]) < 110
        words = card["text"] + card["detail"]
        assert words.isascii() and words.isprintable()


def test_the_package_holds_exactly_the_pictures_in_art():
    drawn = {f"picture-{path.stem}" for path in SVGS}
    assert set(CARDS) == drawn, STALE
    assert set(json.loads((DATA / "pixels.json").read_bytes())) == drawn, STALE


@pytest.mark.slow
@pytest.mark.parametrize("path", SVGS, ids=lambda path: path.stem)
def test_the_package_data_is_in_step_with_the_svg(path):
    picture = read_picture(path)
    card_id = picture.card["id"]
    assert CARDS[card_id] == picture.card, STALE
    for size in SIZES:
        assert [len(row) for row in pixels(card_id, size)] == [size] * size
        drawn = [XTERM_COLOURS[number] for number in picture.rasters[size]]
        assert flat_pixels(card_id, size) == drawn, STALE


@pytest.mark.parametrize("path", SVGS[::35], ids=lambda path: path.stem)
def test_a_large_drawing_is_that_of_its_svg(path):
    """A few will do, since the tool writes them all with the small ones. Edges may differ."""
    large = coarse_image(Card(f"picture-{path.stem}", "picture", "A drawing"), (128, 128))
    drawn = render(path.read_text(encoding="utf-8"), 128).convert("RGB")
    difference = ImageChops.difference(large, drawn)
    assert difference.convert("L").histogram()[0] > 0.96 * 128 * 128, STALE


def test_the_large_drawings_are_all_there_and_take_under_a_megabyte():
    files = list((DATA / "large").iterdir())
    assert {file.stem for file in files} == set(CARDS), STALE
    assert sum(file.stat().st_size for file in files) < 1_000_000


def test_a_drawing_is_sharp_at_a_televisions_size():
    image = smooth_image(Card("picture-cat", "picture", "A cat"), (1800, 1800))
    drawn = set(flat_pixels("picture-cat", 48))
    areas = image.getcolors(1800 * 1800)
    blurred = sum(area for area, colour in areas if f"#{bytes(colour).hex()}" not in drawn)
    assert blurred < 0.01 * 1800 * 1800


def test_svgs_are_small_and_made_of_shapes_alone():
    for path in SVGS:
        svg = path.read_text(encoding="utf-8")
        assert len(svg) < 2500, path.name
        assert "<text" not in svg and "<image" not in svg, path.name
        # With a repeated id, <use> silently mirrors the wrong group.
        assert svg.count('id="half"') <= 1, path.name


@pytest.mark.parametrize("size", SIZES)
def test_no_picture_is_nearly_blank(size):
    for card_id in CARDS:
        areas = Counter(flat_pixels(card_id, size))
        assert len(areas) >= 4, card_id
        assert max(areas.values()) < 0.8 * size * size, card_id


def test_no_picture_is_another_one_recoloured():
    # Where neighbouring pixels differ doesn't depend on which colours they have.
    def edges(rows):
        across = {("-", x, y) for y in range(32) for x in range(31) if rows[y][x] != rows[y][x + 1]}
        down = {("|", x, y) for y in range(31) for x in range(32) if rows[y][x] != rows[y + 1][x]}
        return across | down

    outlines = {card_id: edges(pixels(card_id)) for card_id in CARDS}
    for (first, a), (second, b) in combinations(outlines.items(), 2):
        assert len(a & b) / len(a | b) < 0.4, (first, second)


def test_colour_numbers_are_xterms():
    assert list(XTERM_COLOURS) == list(range(16, 256))
    known = {16: "#000000", 67: "#5f87af", 196: "#ff0000", 232: "#080808", 255: "#eeeeee"}
    assert {number: XTERM_COLOURS[number] for number in known} == known


@pytest.mark.parametrize("card_id", ["", "cat", "picture-none", "../pixels.json", "picture-cat\0"])
def test_an_unknown_id_has_no_picture(card_id):
    assert pixels(card_id) is None


def test_an_unknown_size_is_refused():
    with pytest.raises(ValueError, match="not 16"):
        pixels("picture-cat", 16)


def test_a_drawing_in_half_blocks_needs_no_image_library():
    script = (
        "import sys; sys.modules.update(PIL=None, resvg_py=None);"
        "from lanplay.decks.pictures import pixels; assert pixels('picture-cat')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=60)


def test_edges_are_never_blended(tmp_path):
    disc = '<circle cx="16" cy="16" r="9.3" fill="#0000ff"/>'
    picture = read_picture(write_svg(tmp_path, LABELS + RED + disc))
    assert all(set(raster) == {196, 21} for raster in picture.rasters.values())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (RED, "needs a <title>"),
        (LABELS + '<circle cx="16" cy="16" r="9"/>', "opaque background"),
        (LABELS + RED.replace("#ff0000", "#123456"), "palette: #123456"),
        ("<g>", "mismatched tag"),
    ],
)
def test_bad_art_is_refused_with_its_name_and_the_cause(tmp_path, body, cause):
    with pytest.raises(ArtError, match=f"sample.svg: .*{cause}"):
        read_picture(write_svg(tmp_path, body))


def test_the_tool_writes_the_data_and_contact_sheets(tmp_path, monkeypatch):
    write_svg(tmp_path, LABELS + RED)
    monkeypatch.setattr(draw_pictures, "ART", tmp_path)
    monkeypatch.setattr(draw_pictures, "DATA", tmp_path)
    monkeypatch.setattr(sys, "argv", ["draw_pictures", "--sheets", str(tmp_path / "sheets")])
    draw_pictures.main()
    assert json.loads((tmp_path / "pictures.json").read_bytes()) == [
        {"id": "picture-sample", "kind": "picture", "text": "A square", "detail": "A red square."}
    ]
    with Image.open(tmp_path / "sheets" / "32px-light-1.png") as sheet:
        assert sheet.getpixel((100, 100)) == (255, 0, 0)
