"""Each kind of abuse meets its limit while an honest link carries on, in virtual time."""

import logging
from ipaddress import ip_address

import pytest
import trio

from lanplay.net import limits, pacing
from lanplay.net.addresses import Endpoint
from lanplay.net.peers import PeerBook
from lanplay.net.tls import Credentials
from lanplay.net.wire import Preamble
from tests.net.loopback import KEYS, SEEDS

FULL = bytes(limits.MAX_PAYLOAD_BYTES)


async def assert_undisturbed(world, ada, bo):
    bo.network.send(ada.key, b"play goes on")
    await world.eventually(lambda: b"play goes on" in ada.frames)
    assert bo.changes == ["up"]


@pytest.mark.parametrize(
    "garbage",
    [b"GET / HTTP/1.1\r\n\r\n", b"\x16\x03\x01\x02\x00", Preamble(2, b"no certificate").encode()],
)
async def test_a_browser_or_other_garbage_is_dropped_at_once(world, mock_clock, garbage):
    ada, bo = await world.pair()
    client = await world.connect(ada)
    await client.stream.send_all(garbage)
    assert await client.is_dropped()
    await assert_undisturbed(world, ada, bo)


async def test_a_stranger_who_repeats_our_certificate_is_no_twin(world, mock_clock):
    ada, bo = await world.pair()
    client = await world.connect(ada)
    await client.introduce(Credentials(SEEDS[0]).certificate)
    await client.stream.aclose()
    await world.advance(limits.HANDSHAKE_S)
    assert ada.network.status.twin is None
    await assert_undisturbed(world, ada, bo)


async def test_callers_that_hang_up_at_once_like_a_port_scan_do_no_harm(world, mock_clock):
    ada, bo = await world.pair()
    for _ in range(100):
        await (await world.connect(ada)).stream.aclose()
    await assert_undisturbed(world, ada, bo)


async def test_a_slow_drip_gets_no_more_time_than_silence(world, mock_clock):
    ada = await world.player(0)
    drip, silent = await world.connect(ada), await world.connect(ada)
    for byte in b"LANPLAY":
        await drip.stream.send_all(bytes([byte]))
        await world.advance(limits.HANDSHAKE_S / 8)
    assert not await drip.is_dropped()
    await world.advance(limits.HANDSHAKE_S / 4)
    assert await drip.is_dropped()
    assert await silent.is_dropped()


async def test_hundreds_of_idle_connections_keep_no_friend_out(world, mock_clock):
    ada, bo = await world.pair()
    idle = []
    for _ in range(300):
        idle.append(await world.connect(ada))
        if len(idle) > limits.MAX_HALF_OPEN:
            async with idle.pop(0).stream as oldest:
                while await oldest.receive_some():
                    pass
    await world.client(ada, 2)
    assert KEYS[2] in ada.links
    await assert_undisturbed(world, ada, bo)


@pytest.mark.parametrize("bad", [(len(FULL) + 1).to_bytes(4), b"\0\0\0\x08nonsense\0\0\0\x01x"])
async def test_a_bad_frame_drops_the_link_for_longer_each_time(world, mock_clock, bad):
    ada, bo = await world.pair()
    for back_off_s in (limits.FIRST_BACK_OFF_S, 2 * limits.FIRST_BACK_OFF_S):
        await (await world.client(ada, 2)).stream.send_all(bad)
        await world.advance(back_off_s - 0.1)
        assert ada.links == {bo.key}
        with pytest.raises(trio.BrokenResourceError):
            await world.client(ada, 2)
        await world.advance(0.2)
    assert not ada.frames
    await assert_undisturbed(world, ada, bo)


async def test_bytes_that_are_not_tls_drop_the_link(world, mock_clock):
    ada, bo = await world.pair()
    client = await world.client(ada, 2)
    await client.stream.transport_stream.send_all(b"\x17\x03\x03\x00\x20" + bytes(32))
    await world.eventually(lambda: ada.links == {bo.key})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("payload", "count", "burst", "per_s"),
    [
        (b"x", 60_000, limits.FRAME_BURST, limits.FRAMES_PER_S),
        (FULL, 220, limits.BYTE_BURST // len(FULL), limits.BYTES_PER_S // len(FULL)),
    ],
    ids=["frames", "bytes"],
)
async def test_a_flood_is_slowed_but_not_lost(world, mock_clock, payload, count, burst, per_s):
    ada, bo = await world.pair()
    flooder = await world.client(ada, 2)
    world.nursery.start_soon(flooder.send, *[payload] * count)
    await world.eventually(lambda: len(ada.frames) >= burst - 1)
    await world.advance(1)
    assert len(ada.frames) < burst + 2 * per_s
    await assert_undisturbed(world, ada, bo)
    await world.until(lambda: len(ada.frames) == count + 1, within_s=6)


async def test_a_flood_takes_turns_with_other_links(world, mock_clock):
    ada, bo = await world.pair()
    await (await world.client(ada, 2)).send(*[b"x"] * 3000)
    bo.network.send(ada.key, b"me too")
    await world.eventually(lambda: len(ada.frames) == 3001)
    assert ada.frames.index(b"me too") < 10 * limits.FRAMES_PER_TURN


async def test_a_peer_that_never_reads_is_dropped_at_the_queue_limit(world, mock_clock):
    ada, bo = await world.pair()
    await world.client(ada, 2)
    for _ in range(2 * limits.MAX_QUEUE_BYTES // len(FULL)):
        ada.network.send(KEYS[2], FULL)
    assert KEYS[2] in ada.links, "the listener is never called from inside send"
    await world.eventually(lambda: ada.links == {bo.key})
    await assert_undisturbed(world, ada, bo)


async def test_a_peer_that_beats_but_never_reads_holds_up_neither_flush_nor_memory(
    world, mock_clock
):
    ada = await world.player(0)
    client, flushed = await world.client(ada, 2), trio.Event()
    for _ in range(100):
        ada.network.send(KEYS[2], FULL)

    async def flush():
        await ada.network.flush()
        flushed.set()

    world.nursery.start_soon(flush)
    for _ in range(int(limits.QUEUE_STALL_S) - 1):
        await world.advance(1)
        await client.send(b"")
    assert flushed.is_set() and ada.links
    await world.until(lambda: not ada.links, within_s=3)


async def test_all_queues_together_are_bounded_and_strangers_go_first(world, mock_clock):
    ada = await world.player(0)
    ada.network.favour(KEYS[1:3])
    for number in range(1, 9):
        await world.client(ada, number)
        for _ in range(120):
            ada.network.send(KEYS[number], FULL)
    await world.advance(limits.HEARTBEAT_S + 0.1)
    assert set(KEYS[1:3]) < ada.links < set(KEYS[1:9])


async def test_with_every_link_taken_only_the_table_gets_in(world, mock_clock, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINKS", 3)
    ada = await world.player(0)
    ada.network.favour([KEYS[3], KEYS[5]])
    for number in (1, 2, 3):
        await world.client(ada, number)
    with pytest.raises(trio.BrokenResourceError):
        await world.client(ada, 4)
    await world.client(ada, 5)
    assert ada.links == {KEYS[1], KEYS[3], KEYS[5]}


async def test_false_hints_cost_a_bounded_number_of_dials_and_dont_delay_the_table(
    world, mock_clock
):
    ada, bo = await world.player(0), await world.player(1)
    address, calls = await world.server()
    for number in range(2000):
        ada.network.learn(number.to_bytes(32), [address, "junk", address])
    await world.advance(1)
    assert len(calls) == limits.MAX_STRANGER_DIALS
    ada.network.favour([bo.key])
    ada.network.learn(bo.key, [bo.address])
    await world.until(lambda: ada.links, within_s=0.2)


def test_rumours_displace_neither_a_friend_nor_its_proven_address():
    book, home = PeerBook(), Endpoint(ip_address("10.0.0.1"), 1)
    book.favoured = frozenset([b"table"])
    book.entry(b"table", 0)
    book.linked(b"met", home, 0)
    for n in range(2, 1000):
        book.hint(b"%d" % n, [home], n)
        book.hint(b"met", [home._replace(port=n)], 0)
    assert len(book.peers) == limits.MAX_PEERS + 1
    assert book.peers[b"met"].endpoints[0] == home
    assert len(book.peers[b"met"].endpoints) == 1 + limits.MAX_ENDPOINTS
    assert book.redial_s(b"met", 500) == limits.SLOW_REDIAL_S
    book.forget_stale(9999)
    assert list(book.peers) == [b"table"]
    assert book.redial_s(b"table", 9999) == limits.REDIAL_S


def test_one_noisy_event_neither_fills_the_log_nor_hides_others(caplog, monkeypatch):
    monkeypatch.setattr(pacing, "LOG_LINES_PER_S", 1e-9)
    with caplog.at_level(logging.INFO, "lanplay.net"):
        for n in range(1000):
            pacing.log("noise %d", n)
        pacing.log("news")
    assert caplog.messages[pacing.LOG_BURST :] == ["news"]
