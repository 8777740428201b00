import contextlib
import random
import tracemalloc
import zlib

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lanplay.decks.cards import Card, Deck, Photo
from lanplay.decks.wire import (
    MAX_CARDS,
    MAX_COMPRESSED_BYTES,
    MAX_DECK_PHOTOS,
    MAX_PACKED_BYTES,
    pack_deck,
    unpack_deck,
)
from lanplay.errors import LanplayError

TEXT = ["a", "text", "Tea", "", ""]
TRAIT = ["b", "trait", "Kind", "Helps.", "orange"]


def photo(width=2, height=1, rgb=b"RGBrgb", kind="picture"):
    return ["p", kind, "Us", "", "", width, height, rgb]


# Three pixels, of colours 1, 0 and 1, in a block that zlib stores as it is.
PIXELS = b"\x78\x01\x01\x03\x00\xfc\xff\x01\x00\x01\x00\x07\x00\x03"


def compressed(width=3, height=1, pixels=PIXELS, palette=b"RGBrgb", text="", card_id="own-7"):
    return [card_id, "picture", text, "", "", width, height, pixels, palette]


def packed(*rows, name="Ours", version=1):
    return msgpack.packb([version, name, list(rows)])


def test_the_bytes_are_pinned():
    deck = Deck("Ours", (Card("a", "text", "Tea"),))
    data = b"\x93\x01\xa4Ours\x91\x95\xa1a\xa4text\xa3Tea\xa0\xa0"
    assert pack_deck(deck) == data
    assert unpack_deck(data) == deck


def test_the_bytes_of_a_deck_with_an_earlier_photo_are_pinned():
    cards = Card("a", "text", "Tea"), Card("p", "picture", "Us", photo=Photo(2, 1, b"RGBrgb"))
    data = (
        b"\x93\x02\xa4Ours\x92\x95\xa1a\xa4text\xa3Tea\xa0\xa0"
        b"\x98\xa1p\xa7picture\xa2Us\xa0\xa0\x02\x01\xc4\x06RGBrgb"
    )
    assert pack_deck(Deck("Ours", cards)) == data
    assert unpack_deck(data) == Deck("Ours", cards)


def test_the_bytes_of_a_deck_with_a_photo_are_pinned():
    data = (
        b"\x93\x03\xa4Ours\x91\x99\xa5own-7\xa7picture\xa0\xa0\xa0"
        b"\x03\x01\xc4\x0e" + PIXELS + b"\xc4\x06RGBrgb"
    )
    deck = unpack_deck(data)
    (card,) = deck.cards
    assert (card.text, card.photo.rgb) == ("", b"rgbRGBrgb")
    assert card.as_json() == {"id": "own-7", "kind": "picture", "text": "Photo 7"}
    assert pack_deck(deck) == data


def test_200_photos_of_the_largest_size_with_the_longest_captions_pass():
    # Stored as it is, with 16 bytes or so of zlib's own.
    pixels = zlib.compress(random.Random(1).randbytes(320 * 246), 0)
    assert MAX_COMPRESSED_BYTES - 320 < len(pixels) <= MAX_COMPRESSED_BYTES
    rows = [compressed(320, 246, pixels, bytes(768), "🎉" * 300, f"c{n}") for n in range(200)]
    data = packed(*rows, version=3)
    assert len(data) + 200 * 320 < MAX_PACKED_BYTES
    assert len(unpack_deck(data).cards) == 200


def test_a_deck_at_the_limits_passes():
    rows = [[f"c{n}", "text", "Tea", "", ""] for n in range(MAX_CARDS - 1)]
    deck = unpack_deck(packed(*rows, ["z", "picture", "🎉" * 300, "é" * 300, ""], name="n" * 60))
    assert len(deck.cards) == MAX_CARDS


REFUSED = [
    (packed(), "no cards"),
    (packed(TEXT, TEXT), "card 2 has the id"),
    (packed(TEXT, TRAIT), "card 2 belongs to another game"),
    (packed(TRAIT, TEXT), "card 2 belongs to another game"),
    (packed(["../a", "picture", "Tea", "", ""]), "unusable id"),
    (packed(["a", "video", "Tea", "", ""]), "unknown kind"),
    (packed(["a", "text", "Tea", "", "red"]), "unknown colour"),
    (packed(["a", "trait", "Kind", "Helps.", ""]), "unknown colour"),
    (packed(["a", "trait", "Kind", "", "red"]), "definition that is blank"),
    (packed(["a", "text", " ", "", ""]), "blank"),
    (packed(["a", "text", "x" * 301, "", ""]), "longer than 300"),
    (packed(["a", "text", "Tea", "x" * 301, ""]), "longer than 300"),
    (packed(["a", "text", "\x1b[2J", "", ""]), "control codes"),
    (packed(["a", "text", "Tea", "a\u202eb", ""]), "control codes"),
    (packed(TEXT, name="n" * 61), "name is longer than 60"),
    (packed(TEXT, name="a\nb"), "name holds control codes"),
    (packed(*[TEXT] * (MAX_CARDS + 1)), "more than 10,000 cards"),
    (bytes(MAX_PACKED_BYTES + 1), "larger than 16 MiB"),
    (packed(TEXT) + b"\x00", "not packed the way"),
    (packed(TEXT).replace(b"\xa3Tea", b"\xd9\x03Tea"), "not packed the way"),
    (packed(TEXT).replace(b"Tea", b"\xed\xa0\x80"), "damaged"),
    (packed(TEXT)[:-1], "damaged"),
    (packed(TEXT[:4]), "damaged"),
    (packed(["a", "text", b"Tea", "", ""]), "damaged"),
    (msgpack.packb([True, "Ours", [TEXT]]), "damaged"),
    (packed(TEXT, version=4), "another version"),
    (packed(photo(), version=3), "not packed the way"),
    (packed(compressed(), version=2), "not packed the way"),
    (packed([*photo(), b""], version=2), "not packed the way"),
    (packed(["a", "picture", "", "", ""]), "blank"),
    (packed(compressed(text=" "), version=3), "blank"),
    (packed(compressed(321, 1, zlib.compress(bytes(321))), version=3), "empty or too large"),
    (packed(compressed(width=2), version=3), "don't match its size"),
    (packed(compressed(width=4), version=3), "don't match its size"),
    (packed(compressed(pixels=PIXELS[:-1]), version=3), "don't match its size"),
    (packed(compressed(pixels=PIXELS[:-1] + b"x"), version=3), "don't match its size"),
    (packed(compressed(pixels=PIXELS + b"more"), version=3), "don't match its size"),
    (packed(compressed(palette=b"RGB"), version=3), "don't match its size"),
    (packed(compressed(palette=b"RGBrgbR"), version=3), "don't match its size"),
    (packed(compressed(palette=bytes(3 * 257)), version=3), "don't match its size"),
    (packed(compressed(pixels=bytes(MAX_COMPRESSED_BYTES + 1)), version=3), "damaged"),
    (packed(*[compressed()] * (MAX_DECK_PHOTOS + 1), version=3), "more than 1,000 photos"),
    (packed(TEXT, version=2), "not packed the way"),
    (packed(photo()), "not packed the way"),
    (packed(photo(kind="text"), version=2), "is not a picture"),
    (packed(photo(81, 1, bytes(243)), version=2), "empty or too large"),
    (packed(photo(2, 0, b""), version=2), "empty or too large"),
    (packed(photo(rgb=b"RGB"), version=2), "don't match its size"),
    (packed(photo(rgb="RGBrgb"), version=2), "damaged"),
    (packed(photo(height=True), version=2), "damaged"),
    (packed(photo(-2, -1), version=2), "damaged"),
    (b"", "damaged"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_bad_deck_is_refused_with_its_cause(data, cause):
    with pytest.raises(LanplayError, match=cause):
        unpack_deck(data)


def test_announced_arrays_are_never_allocated():
    tracemalloc.start()
    with pytest.raises(LanplayError):
        unpack_deck(b"\x93\x01" + b"\xdc\x27\x10" * 1000)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 4 << 20


def test_a_photo_is_never_inflated_beyond_its_stated_size():
    data = packed(compressed(320, 320, zlib.compress(bytes(8 << 20), 1)), version=3)
    tracemalloc.start()
    with pytest.raises(LanplayError, match="don't match its size"):
        unpack_deck(data)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 4 << 20


@given(
    st.sampled_from([packed(TRAIT), packed(photo(), version=2), packed(compressed(), version=3)]),
    st.integers(0, 55),
    st.integers(0, 3),
    st.binary(max_size=6),
)
def test_damage_raises_only_our_error(data, at, cut, noise):
    with contextlib.suppress(LanplayError):
        unpack_deck(data[:at] + noise + data[at + cut :])
