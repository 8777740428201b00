import io
import os
import struct
import sys
import zlib

import pillow_heif
import pytest
from PIL import ExifTags, Image

from lanplay.cli.deck import check
from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card, Photo
from lanplay.decks.pictures import picture_of, pixels
from lanplay.decks.readers.files import read_deck
from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.errors import LanplayError

pillow_heif.register_heif_opener()

RED, BLUE = (255, 0, 0), (0, 0, 255)


def flag():
    """Wide, with red on the left and blue on the right."""
    image = Image.new("RGB", (400, 200), BLUE)
    image.paste(RED, (0, 0, 200, 200))
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def plain(shade):
    return saved(Image.new("RGB", (4, 3), (shade, 0, 0)), "PNG")


def colour_at(photo, x, y):
    at = 3 * (y * photo.width + x)
    return pytest.approx(tuple(photo.rgb[at : at + 3]), abs=12)


@pytest.fixture
def read(tmp_path):
    def read(data, name="Our_big day.jpg"):
        (tmp_path / name).write_bytes(data)
        return read_deck(str(tmp_path / name)).deck

    return read


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_photo_is_small_upright_and_without_its_metadata(read, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = "Secret Name"
    data = saved(flag(), kind, exif=exif.tobytes())
    assert b"Secret Name" in data
    deck = read(data, "Our_big day")
    (card,) = deck.cards
    assert (card.kind, card.text) == ("picture", "Our big day")
    assert (card.photo.width, card.photo.height) == (160, 320)
    assert (colour_at(card.photo, 80, 40), colour_at(card.photo, 80, 280)) == (RED, BLUE)
    assert len(pack_deck(deck)) < 5_000
    assert unpack_deck(pack_deck(deck)) == deck


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (saved(Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "PNG"), (255, 255, 255)),
        (saved(Image.new("P", (9, 9), RED), "PNG"), RED),
        (saved(Image.new("I;16", (9, 9), 0x8000), "PNG"), (128, 128, 128)),
        (saved(Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "JPEG"), RED),
        (saved(flag(), "JPEG", icc_profile=b"not a profile"), RED),
        (saved(flag(), "MPO", save_all=True, append_images=[flag().rotate(180)]), RED),
    ],
    ids=["transparent", "palette", "16 bits", "CMYK", "bad profile", "a phone's second frame"],
)
def test_other_kinds_of_pixel(read, data, colour):
    assert colour_at(read(data).cards[0].photo, 1, 1) == colour


def claiming(width, height):
    data = plain(0)
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


MOVING = {"save_all": True, "append_images": [flag().rotate(180)]}
REFUSED = {
    "cut short": (saved(flag(), "PNG")[:200], "damaged or cut short"),
    "empty": (b"", "not a JPEG, PNG, WebP or HEIC"),
    "another format": (saved(flag(), "TIFF"), "not a JPEG, PNG, WebP or HEIC"),
    "huge": (claiming(12_000, 11_000), "more than 120 megapixels"),
    "vast": (claiming(90_000, 90_000), "more than 120 megapixels"),
    **{kind: (saved(flag(), kind, **MOVING), "animated") for kind in ("PNG", "WEBP", "GIF")},
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_photo_gets_its_own_message(read, case):
    data, cause = REFUSED[case]
    with pytest.raises(LanplayError, match=rf"day\.jpg: .*{cause}"):
        read(data)


def test_a_file_too_large_is_refused(tmp_path):
    (path := tmp_path / "a.jpg").touch()
    os.truncate(path, 65 << 20)
    with pytest.raises(LanplayError, match="larger than 64 MiB"):
        read_deck(str(path))


def test_a_folder_gives_its_photos_and_names_what_it_leaves_out(tmp_path):
    files = {"b.JPG": plain(2), "b.png": plain(3), "a.png": plain(1), "copy.png": plain(1)}
    for name, data in (files | {"bad.heic": b"x", "a.mov": b"x", "._a.png": b"x"}).items():
        (tmp_path / name).write_bytes(data)
    steps = []
    reading = read_deck(str(tmp_path), lambda *step: steps.append(step))
    cards = [(card.text, card.photo.rgb[0]) for card in reading.deck.cards]
    assert cards == [("a", 1), ("b", 2), ("b", 3)]
    assert steps == [(done, 5) for done in range(6)]
    broken, copy, other = reading.notes
    assert broken.startswith('Left out "bad.heic": this is not a JPEG')
    assert copy == 'Left out "copy.png": it is a duplicate of "a.png".'
    assert other.endswith(': "a.mov".')


def test_a_folder_of_bad_photos_or_too_many_is_refused(tmp_path):
    for number in range(200):
        (tmp_path / f"{number}.png").touch()
    with pytest.raises(LanplayError, match="none of its photos can be used"):
        read_deck(str(tmp_path))
    (tmp_path / "more.png").touch()
    with pytest.raises(LanplayError, match=r"201 photos\. Choose at most 200"):
        read_deck(str(tmp_path))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "party").mkdir()
    for shade, name in enumerate(["party/cat.png", "party/my dog.png", "private.png"]):
        (tmp_path / name).write_bytes(plain(shade))

    def table(content):
        (tmp_path / "party/ours.csv").write_text(content)
        return read_deck(str(tmp_path / "party/ours.csv"))

    return table


def test_an_image_column_mixes_photos_with_texts(table):
    reading = table("image,text\ncat.png,The boss\n,Tea\nmy dog.png,\n")
    cards = [(card.kind, card.text) for card in reading.deck.cards]
    assert cards == [("picture", "The boss"), ("text", "Tea"), ("picture", "my dog")]
    assert reading.notes == ()


def test_a_photo_from_elsewhere_is_pointed_out(table):
    assert table("image\n../private.png").notes[0].startswith("Row 2: the photo is outside")


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ("cow.png", "no such file"),
        ("ours.csv", "not a JPEG"),
        ("https://example.invalid/cat.png", "fetches nothing"),
        (r"\\host\cat.png", "fetches nothing"),
    ],
)
def test_a_bad_image_in_a_table_is_named_and_its_text_is_still_a_card(table, image, cause):
    reading = table(f"text,image\nCat,cat.png\nCow,{image}")
    assert [card.kind for card in reading.deck.cards] == ["picture", "text"]
    assert reading.notes[0].startswith("Row 3: read without") and cause in reading.notes[0]
    with pytest.raises(LanplayError, match=f"row 3: the image .*{cause}"):
        table(f"text,image\nCat,cat.png\n,{image}")


def test_a_long_table_of_texts_may_keep_links_under_image(table):
    rows = (f"Card {n},https://example.invalid/{n}.png" for n in range(500))
    reading = table("\n".join(["text,image", *rows]))
    assert (len(reading.deck.cards), len(reading.notes)) == (500, 1)


def test_without_decoders_photos_can_be_shown_but_not_loaded(read, tmp_path, monkeypatch):
    packed = pack_deck(read(plain(7)))
    monkeypatch.delitem(sys.modules, "lanplay.decks.readers.shrinking")
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(LanplayError, match=r"\d: this copy of lanplay lacks the photo decoders"):
        read_deck(str(tmp_path))
    assert picture_of(unpack_deck(packed).cards[0], 1, 1) == (("#070000",),)


def test_check_lists_a_photo_and_draws_no_bar_into_a_pipe(tmp_path, capsys):
    (tmp_path / "cat.png").write_bytes(plain(1))
    check(str(tmp_path), as_json=False)
    out, err = capsys.readouterr()
    assert out.startswith("1. cat (photo, 4 x 3)\n")
    assert err == ""


def test_a_photo_is_scaled_to_fit_and_keeps_its_shape():
    card = Card("picture-cat", "picture", "Us", photo=Photo(2, 1, bytes([*RED, *BLUE])))
    assert picture_of(card, 4, 9) == (("#ff0000", "#ff0000", "#0000ff", "#0000ff"),) * 2
    middle = bytes.fromhex(picture_of(card, 3, 9)[0][1][1:])
    assert tuple(middle) == pytest.approx((127.5, 0, 127.5), abs=0.5)
    assert picture_of(card, 9, 1) == (("#ff0000", "#0000ff"),)
    assert picture_of(card, 9, 0) is None


def test_a_built_in_picture_comes_in_the_largest_size_that_fits():
    card = builtin_deck("one-of-us").cards[0]
    assert picture_of(card, 60, 40) == pixels(card.id, 32)
    assert picture_of(card, 60, 23) is None
    assert picture_of(Card(card.id, "text", "Tea"), 60, 60) is None
