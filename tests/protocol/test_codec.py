import contextlib
import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lanplay_protocol.codec import MAX_ITEMS, MAX_NUMBER, pack, unpack, unpack_all
from lanplay_protocol.errors import ProtocolError

ROOMY = 1 << 20
READERS = {
    bytes: lambda fields: fields.blob(0, 8),
    str: lambda fields: fields.text(8),
    int: lambda fields: fields.number(),
    bool: lambda fields: fields.flag(),
    list: lambda fields: fields.array(8),
}


def fields_of(*values):
    return unpack(pack(*values), ROOMY)


@given(st.binary(max_size=8), st.text(max_size=8), st.integers(0, MAX_NUMBER), st.booleans())
def test_values_come_back(blob, text, number, flag):
    fields = fields_of(blob, text, number, flag, None)
    found = fields.blob(0, 8), fields.text(8), fields.number(), fields.flag(), fields.nil()
    assert found == (blob, text, number, flag, True)
    fields.end()


@pytest.mark.parametrize("wanted", READERS)
def test_types_are_exact(wanted):
    for value in (b"1", "1", 1, True, [], None, 1.0, {}):
        refusal = (
            contextlib.nullcontext() if type(value) is wanted else pytest.raises(ProtocolError)
        )
        with refusal:
            READERS[wanted](fields_of(value))
    with pytest.raises(ProtocolError):
        READERS[wanted](fields_of())


@pytest.mark.parametrize(
    ("read", "fits", "too_much"),
    [
        (lambda f: f.number(), MAX_NUMBER, MAX_NUMBER + 1),
        (lambda f: f.number(), 0, -1),
        (lambda f: f.number(7), 7, 8),
        (lambda f: f.blob(2), b"ab", b"a"),
        (lambda f: f.blob(2), b"ab", b"abc"),
        (lambda f: f.blob_or_nil(0, 2), None, b"abc"),
        (lambda f: f.text(2), "😀😀", "abc"),
        (lambda f: f.number_or_text(2), "ab", True),
        (lambda f: f.blobs(2, 1), [b"a"] * 2, [b"a"] * 3),
        (lambda f: f.rows(2), [[], []], [[], 0]),
        (lambda f: f.array(MAX_ITEMS + 1), [0] * MAX_ITEMS, [0] * (MAX_ITEMS + 1)),
    ],
)
def test_limits(read, fits, too_much):
    read(fields_of(fits))
    with pytest.raises(ProtocolError):
        read(fields_of(too_much))


def test_the_size_limit_and_extra_fields():
    data = pack(1, 2)
    with pytest.raises(ProtocolError):
        unpack(data, len(data) - 1)
    with pytest.raises(ProtocolError):
        unpack(data, len(data)).end()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"", id="nothing"),
        pytest.param(b"\x01", id="no array"),
        pytest.param(b"\x90\x00", id="a byte after the end"),
        pytest.param(b"\x92\x01", id="cut short"),
        pytest.param(b"\x91\xc1", id="the unused marker"),
        pytest.param(b"\x91\xa1\xff", id="not UTF-8"),
        pytest.param(b"\x91\xa3\xed\xa0\x80", id="a surrogate"),
        pytest.param(msgpack.packb([{"a": 1}]), id="a map"),
        pytest.param(msgpack.packb([msgpack.ExtType(1, b"x")]), id="an extension"),
        pytest.param(msgpack.packb([msgpack.Timestamp(1)]), id="a timestamp"),
        pytest.param(b"\x91" * 100_000 + b"\x90", id="deep nesting"),
        pytest.param(b"\xdd\xff\xff\xff\xff", id="an array of 4 billion"),
        pytest.param(b"\x91\xc6\xff\xff\xff\xff", id="a bin of 4 GiB"),
        pytest.param(b"\xdc\x01\x00" * 50_000, id="nested promises of full arrays"),
    ],
)
def test_refused_in_little_memory(data):
    tracemalloc.start()
    try:
        with pytest.raises(ProtocolError):
            unpack(data, ROOMY)
        assert tracemalloc.get_traced_memory()[1] < 4 * ROOMY
    finally:
        tracemalloc.stop()


def test_a_stream_must_end_with_an_array():
    data = pack(1) + pack(2, b"two")
    assert [fields.number() for fields in unpack_all(data, 8)] == [1, 2]
    for damaged, most_bytes in ((data[:-1], 8), (data + b"\0", 8), (data, 4)):
        with pytest.raises(ProtocolError):
            list(unpack_all(damaged, most_bytes))


@given(st.binary())
def test_any_bytes_give_fields_or_the_one_error(data):
    with contextlib.suppress(ProtocolError):
        unpack(b"\x92" + data, ROOMY).rows(MAX_ITEMS)
    with contextlib.suppress(ProtocolError):
        list(unpack_all(data, ROOMY))
