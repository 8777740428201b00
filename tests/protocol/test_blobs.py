"""Fetching a blob from sources that are slow, silent or lying."""

from random import Random

import pytest

from lanplay.i18n.sentences import sentence
from lanplay.session.lobby.proposal import Advises
from lanplay.session.lobby.viewing import about_the_download
from lanplay_protocol.blobs import Arrival, Fetcher, read_want, serve
from lanplay_protocol.codec import unpack
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import Frame
from lanplay_protocol.genesis import blob_hash

BLOB = Random(1).randbytes(693_000)
HASH = blob_hash(BLOB)
STEP_S = 0.01


def fields_of(frame):
    fields = unpack(frame, 2**20)
    fields.number()
    return fields


def honest(offset, most):
    return serve(BLOB, offset, most)


def download(sources, bytes_per_s=10**8):
    """Over one link that carries a frame at a time. Gives the seconds and the bytes it took."""
    outbox, on_the_way, free_s, carried = [], [], 0.0, 0
    fetcher = Fetcher(outbox)
    for step in range(20_000):
        now_s = step * STEP_S
        while on_the_way and on_the_way[0][0] <= now_s:
            _, source, frame = on_the_way.pop(0)
            if blob := fetcher.receive(source, fields_of(frame), now_s):
                assert blob == BLOB
                return now_s, carried
        fetcher.fetch(HASH, list(sources), now_s)
        for source, want in outbox:
            if frame := sources[source](*read_want(fields_of(want))[1:]):
                free_s, carried = (
                    max(free_s, now_s) + len(frame) / bytes_per_s,
                    carried + len(frame),
                )
                on_the_way.append((free_s, source, frame))
        outbox.clear()
    raise AssertionError("it never arrived")


@pytest.mark.parametrize("kbit_per_s", [100, 400, 4000])
@pytest.mark.parametrize("sources", [1, 3])
def test_it_takes_what_the_link_needs(kbit_per_s, sources):
    bytes_per_s = kbit_per_s * 125
    seconds, carried = download({bytes([n]): honest for n in range(sources)}, bytes_per_s)
    assert carried < 1.01 * len(BLOB) and seconds < 1.1 * len(BLOB) / bytes_per_s


def test_a_want_must_give_a_size():
    with pytest.raises(ProtocolError):
        read_want(fields_of(Frame.WANT.of(HASH, 0)))


def test_the_next_source_goes_on_where_a_silent_one_stopped():
    def stops(offset, most):
        return honest(offset, most) if offset < 400_000 else None

    assert download({b"a": honest, b"b": stops})[1] < 1.01 * len(BLOB)


@pytest.mark.parametrize(
    "liar",
    [
        lambda offset, most: serve(bytes(len(BLOB)), offset, most),
        lambda offset, most: None if offset else serve(bytes(len(BLOB)), 0, most),
        lambda offset, most: serve(BLOB, offset, 1),
    ],
    ids=["all wrong", "spoils the start", "a byte at a time"],
)
def test_a_liar_only_delays_it(liar):
    assert download({b"a": honest, b"b": liar})[0] < 10


def test_the_lobby_tells_progress_and_then_a_standstill():
    arrival = Arrival(b"", 250_000, 693_000, moved_s=10.0)
    assert (
        sentence(about_the_download(Advises.FETCHING_DECK(), arrival, 11.0))
        == "Fetching the deck. 30% of 693 KB are here."
    )
    assert "large packets" in sentence(about_the_download(Advises.FETCHING_DECK(), arrival, 25.0))
