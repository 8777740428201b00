import contextlib
import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lanplay.cards import Card, Deck
from lanplay.decks.wire import MAX_CARDS, MAX_PACKED_BYTES, pack_deck, unpack_deck
from lanplay.errors import LanplayError

TEXT = ["a", "text", "Tea", "", ""]
TRAIT = ["b", "trait", "Kind", "Helps.", "orange"]


def packed(*rows, name="Ours"):
    return msgpack.packb([1, name, list(rows)])


def test_the_bytes_are_pinned():
    deck = Deck("Ours", (Card("a", "text", "Tea"),))
    data = b"\x93\x01\xa4Ours\x91\x95\xa1a\xa4text\xa3Tea\xa0\xa0"
    assert pack_deck(deck) == data
    assert unpack_deck(data) == deck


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
    (bytes(MAX_PACKED_BYTES + 1), "larger than 4 MiB"),
    (packed(TEXT) + b"\x00", "not packed the way"),
    (packed(TEXT).replace(b"\xa3Tea", b"\xd9\x03Tea"), "not packed the way"),
    (packed(TEXT).replace(b"Tea", b"\xed\xa0\x80"), "damaged"),
    (packed(TEXT)[:-1], "damaged"),
    (packed(TEXT[:4]), "damaged"),
    (packed(["a", "text", b"Tea", "", ""]), "damaged"),
    (msgpack.packb([True, "Ours", [TEXT]]), "damaged"),
    (msgpack.packb([2, "Ours", [TEXT]]), "another version"),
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
    assert peak_bytes < MAX_PACKED_BYTES


@given(st.integers(0, 40), st.integers(0, 3), st.binary(max_size=6))
def test_damage_raises_only_our_error(at, cut, noise):
    data = packed(TRAIT)
    with contextlib.suppress(LanplayError):
        unpack_deck(data[:at] + noise + data[at + cut :])
