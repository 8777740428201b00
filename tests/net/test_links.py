"""Links between honest peers, in virtual time."""

import os

import pytest
import trio

from lanplay.errors import LanplayError
from lanplay.net import limits
from lanplay.net.tls import Credentials
from lanplay.net.wire import Preamble
from tests.net.loopback import KEYS, SEEDS, Player


async def test_frames_arrive_whole_and_in_order_through_a_burst_of_16_mib(world, mock_clock):
    ada, bo = await world.pair()
    big = os.urandom(limits.MAX_PAYLOAD_BYTES)
    payloads = [payload for n in range(64) for payload in (big, b"%d" % n)]
    for payload in payloads:
        ada.network.send(bo.key, payload)
    await world.eventually(lambda: len(bo.frames) == len(payloads))
    assert bo.frames == payloads


async def test_a_frame_that_comes_with_the_hello_does_not_wait_for_another(world, mock_clock):
    ada = await world.player(0)
    client, credentials = await world.connect(ada), Credentials(SEEDS[1])
    theirs = await client.introduce(credentials.certificate)
    await client.secure(credentials.context_trusting(theirs, server_side=False))
    await client.stream.send_all(bytes(2) + b"12345678" + (2).to_bytes(4) + b"hi")
    await world.eventually(lambda: ada.frames == [b"hi"])


async def test_flush_gets_the_last_frames_out_before_leaving(world, mock_clock):
    ada, bo = await world.pair()

    async def leave():
        for _ in range(40):
            ada.network.send(bo.key, bytes(limits.MAX_PAYLOAD_BYTES))
        await ada.network.flush()
        ada.scope.cancel()

    world.nursery.start_soon(leave)
    await world.until(lambda: not bo.links, within_s=3)
    assert len(bo.frames) == 40
    assert ada.changes == ["up"]


async def test_send_needs_no_link_but_a_payload_that_fits(world, mock_clock):
    ada = await world.player(0)
    ada.network.send(KEYS[1], b"anyone?")
    with pytest.raises(ValueError):
        ada.network.send(KEYS[1], bytes(limits.MAX_PAYLOAD_BYTES + 1))


async def test_when_everyone_dials_everyone_each_pair_keeps_one_link(world, mock_clock):
    players = [await world.player(number) for number in range(6)]
    for player in players:
        for other in players:
            player.network.learn(other.key, [other.address])
            player.network.join(other.address)
    await world.advance(2 * limits.SILENCE_S)
    for player in players:
        assert player.changes == ["up"] * 5
        assert player.network.status.problems == (
            f"{player.address} is this player's own address. Type a friend's.",
        )


async def test_a_silent_peer_is_down_after_the_limit_and_not_before(world, mock_clock):
    ada = await world.player(0)
    await world.advance(0.3)
    await world.client(ada, 1)
    await world.advance(limits.SILENCE_S - 0.1)
    assert ada.changes == ["up"]
    await world.advance(0.2)
    assert ada.changes == ["up", "down"]


@pytest.mark.parametrize("asleep_s", [3, 3600])
async def test_time_that_we_slept_through_is_not_the_peers_silence(world, mock_clock, asleep_s):
    ada = await world.player(0)
    client = await world.client(ada, 1)
    await world.advance(1)
    world.clock.jump(asleep_s)
    await world.advance(1)
    await client.send(b"still here")
    await world.until(lambda: ada.frames)
    assert ada.changes == ["up"]


async def test_a_duplicate_is_turned_down_and_a_new_token_replaces_the_link(world, mock_clock):
    ada = await world.player(0)
    first = await world.client(ada, 1, b"token #1")
    with pytest.raises(trio.BrokenResourceError):
        await world.client(ada, 1, b"token #1")
    assert ada.changes == ["up"]
    await world.client(ada, 1, b"token #2")
    assert ada.changes == ["up", "down", "up"]
    assert await first.is_dropped()


@pytest.mark.parametrize(("ours", "theirs"), [(0, 1), (1, 0)])
async def test_a_quiet_link_is_replaced_before_it_times_out(world, mock_clock, ours, theirs):
    ada, bo = await world.player(ours), await world.player(theirs)
    await world.client(ada, theirs)
    ada.network.learn(bo.key, [bo.address])
    await world.advance(limits.DOUBT_S - 0.1)
    assert not bo.links
    await world.advance(0.3)
    assert (ada.changes, bo.changes) == (["up", "down", "up"], ["up"])


@pytest.mark.parametrize("restarting", [0, 1])
async def test_a_restarted_peer_is_dialled_again_whichever_side_dialled_first(
    world, mock_clock, restarting
):
    players = await world.pair()
    gone, staying = players[restarting], players[1 - restarting]
    gone.scope.cancel()
    await world.advance(3.1)
    back = await world.player(restarting, port=gone.network.port)
    await world.until(lambda: back.links and staying.links, within_s=0.6)
    assert staying.changes == ["up", "down", "up"]


async def test_a_join_keeps_trying_and_says_so(world, mock_clock):
    ada, bo = await world.player(0), await world.player(1)
    bo.scope.cancel()
    await world.settle()
    ada.network.join(bo.address)
    await world.until(lambda: "No answer" in "".join(ada.statuses[-1].problems))
    await world.player(1, port=bo.network.port)
    await world.until(lambda: ada.links and not ada.statuses[-1].problems)


async def test_a_hint_that_leads_to_another_key_makes_no_link(world, mock_clock):
    ada, bo = await world.player(0), await world.player(1)
    ada.network.learn(KEYS[2], [bo.address])
    await world.advance(1)
    assert not ada.changes
    # The same address does lead to a link, once the hint names its real key.
    ada.network.learn(bo.key, [bo.address])
    await world.until(lambda: ada.links == {bo.key})


async def test_a_busy_port_is_explained_and_the_fallback_survives_a_restart(world, mock_clock):
    busy = (await world.player(0)).network.port
    bo = await world.player(11, port=busy)
    assert bo.network.status.problems == (
        f"Port {busy} is busy or not allowed, so lanplay listens on port {bo.network.port}.",
    )
    bo.scope.cancel()
    await world.settle()
    assert (await world.player(11, port=busy)).network.port == bo.network.port


async def test_another_version_is_listed_once_and_forgotten_when_it_goes(world, mock_clock):
    ada = await world.player(0)
    for _ in range(2):
        await (await world.connect(ada)).introduce(b"from the future", version=3)
    await world.until(lambda: ada.statuses[-1].other_versions == (("127.0.0.1", 3),))
    await world.until(lambda: not ada.statuses[-1].other_versions, limits.OTHER_VERSION_S + 2)


async def test_another_version_is_dialled_only_slowly(world, mock_clock):
    ada = await world.player(0)
    address, calls = await world.server(Preamble(1, b"").encode())
    ada.network.join(address)
    await world.advance(limits.SLOW_REDIAL_S + 1)
    assert ada.network.status.other_versions == (("127.0.0.1", 1),)
    assert len(calls) == 2


@pytest.mark.parametrize("flag", [{"interface": "wlan0"}, {"interface": "0.0.0.0"}, {"port": -1}])
async def test_a_hopeless_flag_is_a_plain_lanplay_error(flag):
    with pytest.raises(LanplayError):
        await Player(0, **flag).network.run()


async def test_the_listeners_own_errors_are_not_taken_for_a_lost_link(world, mock_clock):
    ada, bo = Player(0), await world.player(1)

    def disk_is_full(key):
        raise OSError("the disk is full")

    ada.link_up = disk_is_full
    ada.network.join(bo.address)
    with pytest.raises(ExceptionGroup) as caught:
        await ada.network.run()
    assert caught.group_contains(OSError, match="disk")
