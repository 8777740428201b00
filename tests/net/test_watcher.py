"""Both watchers, on bare sockets."""

import socket

import pytest
import trio
import trio.testing


@pytest.fixture
async def running(watcher, nursery):
    made = watcher()
    nursery.start_soon(made.run)
    return made


@pytest.fixture
def readable():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.send(b"never read")
        yield ours


async def test_a_socket_that_is_always_readable_lets_other_tasks_run(running, readable):
    reads = []
    async with trio.open_nursery() as nursery:
        nursery.start_soon(
            running.watch, readable, lambda now: reads.append(now) or len(reads) < 99
        )
        while not reads:
            await trio.lowlevel.checkpoint()
        assert len(reads) < 20
    assert len(reads) == 99


async def test_a_cancelled_watch_gets_no_more_calls(running):
    ours, theirs = socket.socketpair()
    cancelled, later = [], []
    with ours, theirs:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(running.watch, ours, cancelled.append)
            await trio.testing.wait_all_tasks_blocked()
            nursery.cancel_scope.cancel()
        theirs.send(b"hello")
        await running.watch(ours, later.append)
    assert (len(cancelled), len(later)) == (0, 1)
