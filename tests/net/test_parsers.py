import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nacl.signing import SigningKey

from lanplay.net.adverts import parse_advert
from lanplay.net.certificate import certificate_for, key_in
from lanplay.net.errors import BadFrame
from lanplay.net.limits import MAX_ENDPOINTS, MAX_PAYLOAD_BYTES
from lanplay.net.wire import (
    LINK_VERSION,
    MAGIC,
    FrameReader,
    Hello,
    Preamble,
    encode_frame,
    parse_hello,
    split_preamble,
)

IDENTITY = SigningKey(bytes(range(32)))
KEY = bytes(IDENTITY.verify_key)
CERTIFICATE = certificate_for(IDENTITY)
IP = "10.77.0.1"
TXT = {b"v": b"2", b"k": KEY.hex().encode()}


def test_the_documented_preamble_is_ours():
    page = (Path(__file__).parents[2] / "docs" / "links.md").read_text(encoding="utf-8")
    example = page.split("```hex\n")[1].split("```")[0]
    digits = "".join(line.partition("#")[0] for line in example.splitlines())
    assert bytes.fromhex(digits) == Preamble(LINK_VERSION, CERTIFICATE).encode()


def test_a_preamble_is_incomplete_until_its_last_byte_and_keeps_what_follows():
    data = Preamble(7, b"body").encode()
    assert all(split_preamble(data[:cut]) is None for cut in range(len(data)))
    assert split_preamble(data + b"tls") == ((7, b"body"), b"tls")


@pytest.mark.parametrize("data", [b"G", b"\x16\x03\x01", MAGIC + b"\x00\x01\x04\x01"])
def test_a_wrong_preamble_is_refused_at_its_first_wrong_byte(data):
    with pytest.raises(BadFrame):
        split_preamble(data)


def test_a_certificate_with_any_byte_changed_is_refused():
    assert key_in(CERTIFICATE) == KEY
    for at, byte in enumerate(CERTIFICATE):
        with pytest.raises(BadFrame):
            key_in(CERTIFICATE[:at] + bytes([byte ^ 1]) + CERTIFICATE[at + 1 :])


def test_a_degenerate_key_that_anyone_can_sign_for_is_refused():
    neutral = b"\x01" + bytes(31)
    forged = CERTIFICATE.replace(KEY, neutral).replace(KEY.hex().encode(), neutral.hex().encode())
    with pytest.raises(BadFrame, match="signature"):
        key_in(forged[:-64] + neutral + bytes(32))


def test_the_bytes_of_a_hello_and_a_frame():
    assert Hello(24816, b"12345678").encode() == b"\x60\xf012345678"
    assert parse_hello(b"\x60\xf012345678") == (24816, b"12345678")
    assert encode_frame(b"hi") == b"\0\0\0\x02hi"


@given(st.lists(st.binary(max_size=40)), st.integers(1, 50))
def test_frames_survive_any_cutting(payloads, size):
    stream, reader = b"".join(map(encode_frame, payloads)), FrameReader()
    pieces = (stream[at : at + size] for at in range(0, len(stream), size))
    assert [payload for piece in pieces for payload in reader.feed(piece)] == payloads


def test_an_oversized_frame_is_refused_from_its_length_alone():
    assert FrameReader().feed(MAX_PAYLOAD_BYTES.to_bytes(4)) == []
    with pytest.raises(BadFrame):
        FrameReader().feed((MAX_PAYLOAD_BYTES + 1).to_bytes(4))


def test_an_advert_keeps_a_bounded_number_of_usable_addresses():
    junk = ["0.0.0.0", "224.0.0.251", "255.255.255.255", IP, IP]
    many = [f"10.77.1.{host}" for host in range(1, 99)]
    advert = parse_advert("a", {**TXT, b"V": b"9", b"x": None}, 80, junk + many)
    assert (advert.key, advert.version, len(advert.endpoints)) == (KEY, 2, MAX_ENDPOINTS)
    assert [str(endpoint) for endpoint in advert.endpoints[:2]] == ["10.77.0.1:80", "10.77.1.1:80"]


@pytest.mark.parametrize(
    ("txt", "port", "ips"),
    [
        ({}, 80, [IP]),
        ({**TXT, b"k": None}, 80, [IP]),
        ({**TXT, b"k": TXT[b"k"][:-2]}, 80, [IP]),
        ({**TXT, b"v": b"-1"}, 80, [IP]),
        (TXT, 0, [IP]),
        (TXT, 80, []),
    ],
)
def test_a_malformed_advert_is_refused(txt, port, ips):
    with pytest.raises(BadFrame):
        parse_advert("a", txt, port, ips)


@given(st.binary(max_size=400), st.lists(st.ip_addresses().map(str)), st.integers())
def test_parsers_raise_only_bad_frame(data, ips, port):
    for parse in (
        lambda: split_preamble(MAGIC + data),
        lambda: key_in(data),
        lambda: parse_hello(data),
        lambda: FrameReader().feed(data),
        lambda: parse_advert("a", {b"v": data[:2], b"k": data[2:]}, port, ips),
        lambda: parse_advert("a", TXT, port, ips),
    ):
        with contextlib.suppress(BadFrame):
            parse()
