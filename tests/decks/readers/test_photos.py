import io
import os
import struct
import subprocess
import sys
import zlib
from random import Random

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


def noise(side=160):
    return Image.frombytes("RGB", (side, side), Random(1).randbytes(3 * side * side))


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


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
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
    assert b"Secret" not in pack_deck(deck) + card.photo.rgb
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
    "half a JPEG": (saved(noise(), "JPEG")[:-500], "damaged or cut short"),
    "half a first scan": (saved(noise(), "JPEG", progressive=True)[:350], "damaged or cut short"),
    "huge": (claiming(12_000, 11_000), "more than 120 megapixels"),
    "vast": (claiming(90_000, 90_000), "more than 210 megapixels"),
    **{kind: (saved(flag(), kind, **MOVING), "animated") for kind in ("PNG", "WEBP", "GIF")},
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_photo_gets_its_own_message(read, case):
    data, cause = REFUSED[case]
    with pytest.raises(LanplayError, match=rf"day\.jpg: .*{cause}"):
        read(data)


def test_even_noise_keeps_its_size_and_fits_the_limit(read):
    deck = read(saved(noise(320), "BMP"))
    photo = deck.cards[0].photo
    assert (photo.width, photo.height) == (320, 320)
    assert len(photo.pixels) + len(photo.palette) < 80_000
    assert unpack_deck(pack_deck(deck)) == deck


def test_a_panorama_keeps_a_row(read):
    photo = read(saved(Image.new("RGB", (4000, 2), RED), "JPEG")).cards[0].photo
    assert (photo.width, photo.height, colour_at(photo, 319, 0)) == (320, 1, RED)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_with_no_end_marker_is_the_same_photo(read, progressive):
    data = saved(noise(), "JPEG", progressive=progressive)
    assert data.endswith(b"\xff\xd9")
    assert read(data[:-2]) == read(data)


def exif_of(*tags):
    """Each tag is its number, its type, its count and its value, of up to four bytes."""
    entries = b"".join(struct.pack(">HHI4s", *tag) for tag in tags)
    return b"Exif\0\0MM\0*\0\0\0\x08" + struct.pack(">H", len(tags)) + entries + bytes(4)


SIDEWAYS = (0x0112, 3, 1, b"\0\x06")
ODD_TAGS = {
    "a resolution of one letter": [(0x011A, 2, 2, b"7"), (0x0128, 3, 1, b"\0\x02")],
    "a word for a number": [(0x0128, 2, 3, b"in")],
    "a position beyond the end": [(0x8825, 4, 1, b"\xff\xff\xff\xff")],
}


@pytest.mark.parametrize("case", ODD_TAGS)
def test_an_odd_exif_tag_costs_neither_the_photo_nor_its_orientation(read, case):
    photo = read(saved(flag(), "JPEG", exif=exif_of(SIDEWAYS, *ODD_TAGS[case]))).cards[0].photo
    assert (photo.width, photo.height, colour_at(photo, 80, 40)) == (160, 320, RED)


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "HEIF", "AVIF"])
def test_a_ruined_exif_does_not_cost_the_photo(read, kind):
    data = saved(Image.new("RGB", (16, 16), RED), kind, exif=exif_of((0x010F, 2, 3, b"Us")))
    assert b"MM\0*" in data
    assert colour_at(read(data.replace(b"MM\0*", b"????")).cards[0].photo, 1, 1) == RED


def grey_jpeg(width, height):
    """Written directly, which takes no memory. A blank square of 16 pixels is always four bytes."""
    data = saved(Image.new("RGB", (16, 16), (128, 128, 128)), "JPEG")
    header, square = data[:-6], data[-6:-2]
    header = header.replace(b"\x08\x00\x10\x00\x10", struct.pack(">BHH", 8, height, width))
    return header + square * (width * height // 256) + data[-2:]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to a limit on memory")
def test_a_phones_200_megapixels_are_read_in_little_memory(tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(grey_jpeg(16320, 12240))
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (150 << 20, 150 << 20));"
        "from lanplay.decks.readers.files import read_deck;"
        "photo = read_deck(sys.argv[1]).deck.cards[0].photo;"
        "print(photo.width, photo.height, *set(photo.rgb))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path]) == b"320 240 128\n"


@pytest.mark.parametrize("name", ["scan.tiff", "scan", "raw.dng"])
def test_the_advice_for_another_format_is_to_save_as_jpeg(read, tmp_path, name):
    (tmp_path / "other.tif").touch()
    with pytest.raises(LanplayError, match="Save it again as JPEG"):
        read(saved(flag(), "TIFF"), name)
    with pytest.raises(LanplayError, match="save it as JPEG"):
        read_deck(str(tmp_path))
    (tmp_path / "cat.png").write_bytes(plain(1))
    assert read_deck(str(tmp_path)).notes[-1].endswith("save it as JPEG.")


def test_a_photo_that_is_only_in_icloud_is_named_and_the_others_load(tmp_path):
    (tmp_path / ".Pier.jpg.icloud").write_bytes(b"bplist00")
    for source in ("", "Pier.jpg", ".Pier.jpg.icloud"):
        with pytest.raises(LanplayError, match=r"Pier\.jpg.*not yet downloaded from iCloud"):
            read_deck(str(tmp_path / source))
    (tmp_path / "cat.png").write_bytes(plain(1))
    reading = read_deck(str(tmp_path))
    assert [card.text for card in reading.deck.cards] == ["cat"]
    (note,) = reading.notes
    assert note.startswith('Left out "Pier.jpg": not yet downloaded')


def test_a_missing_heic_decoder_costs_only_heic_files(tmp_path, monkeypatch):
    (tmp_path / "phone.heic").write_bytes(saved(flag(), "HEIF"))
    (tmp_path / "cat.png").write_bytes(plain(1))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.delitem(sys.modules, "lanplay.decks.readers.shrinking", raising=False)
    reading = read_deck(str(tmp_path))
    assert [card.text for card in reading.deck.cards] == ["cat"]
    assert reading.notes == (
        'Left out "phone.heic": lanplay has no HEIC decoder on this computer. Save it as JPEG.',
    )


def test_a_cameras_name_for_a_photo_is_not_in_the_deck(tmp_path):
    for shade, name in enumerate(["IMG_4821.png", "PXL_20240612_101010123.png"]):
        (tmp_path / name).write_bytes(plain(shade))
    reading = read_deck(str(tmp_path))
    assert [card.as_json()["text"] for card in reading.deck.cards] == ["Photo 1", "Photo 2"]
    assert reading.notes == ()
    data = pack_deck(reading.deck)
    assert b"4821" not in data and b"2024" not in data


def test_a_file_too_large_is_refused(tmp_path):
    (path := tmp_path / "a.jpg").touch()
    os.truncate(path, 129 << 20)
    with pytest.raises(LanplayError, match="larger than 128 MiB"):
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
    with pytest.raises(LanplayError, match=r"\d: the photo decoders don't load"):
        read_deck(str(tmp_path))
    assert unpack_deck(packed).cards[0].photo.rgb[:3] == bytes([7, 0, 0])


def test_check_lists_a_photo_and_draws_no_bar_into_a_pipe(tmp_path, capsys):
    (tmp_path / "cat.png").write_bytes(plain(1))
    check(str(tmp_path), as_json=False)
    out, err = capsys.readouterr()
    assert out.startswith("1. cat (photo, 4 x 3)\n")
    assert err == ""


def test_a_photo_is_scaled_to_fit_and_keeps_its_shape():
    card = Card("picture-cat", "picture", "Us", photo=Photo(2, 1, bytes([*RED, *BLUE])))
    enlarged = picture_of(card, 4, 9)
    assert [(len(row), row[0], row[-1]) for row in enlarged] == [(4, "#ff0000", "#0000ff")] * 2
    middle = bytes.fromhex(picture_of(card, 3, 9)[0][1][1:])
    assert tuple(middle) == pytest.approx((127.5, 0, 127.5), abs=0.5)
    assert picture_of(card, 9, 1) == (("#ff0000", "#0000ff"),)
    assert picture_of(card, 9, 0) is None


def test_a_built_in_picture_comes_in_the_largest_size_that_fits():
    card = builtin_deck("one-of-us").cards[0]
    assert picture_of(card, 60, 40) == pixels(card.id, 32)
    assert picture_of(card, 60, 23) is None
    assert picture_of(Card(card.id, "text", "Tea"), 60, 60) is None
