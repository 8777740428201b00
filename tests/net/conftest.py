import contextlib
import threading

import pytest
import pytest_trio
import trio

from lanplay.net.watcher import SharedWatcher, Watcher
from tests.namespaces import Lan, require_namespaces
from tests.net.laptop import PATIENCE_S, Laptop
from tests.net.loopback import World


@pytest.fixture(params=[*dict.fromkeys([Watcher, SharedWatcher])], ids=lambda kind: kind.__name__)
def watcher(request, monkeypatch):
    """On Linux, each test also runs with the watcher of macOS and Windows."""
    monkeypatch.setattr("lanplay.net.mesh.SharedWatcher", request.param)
    return request.param


@pytest_trio.trio_fixture
async def world(mock_clock, watcher):
    assert trio.lowlevel.current_clock() is mock_clock, "the test must also ask for mock_clock"
    with contextlib.ExitStack() as sockets:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_fail_if_stuck)
            yield World(nursery, mock_clock, sockets)
            nursery.cancel_scope.cancel()


async def _fail_if_stuck():
    """No timeout of trio's can end a test whose clock stands still."""
    over = threading.Event()
    try:
        await trio.to_thread.run_sync(over.wait, PATIENCE_S, abandon_on_cancel=True)
    finally:
        over.set()
    raise TimeoutError("the test is stuck")


@pytest.fixture
def lan():
    require_namespaces()
    with Lan(3) as lan:
        yield lan


@pytest.fixture
def start(lan):
    """Starts a player on the LAN. None of them may write on stderr."""
    laptops = []

    def start(number, **options):
        laptops.append(Laptop(lan, number, **options))
        return laptops[-1]

    yield start
    assert not "".join([laptop.stop() for laptop in laptops if laptop.process.returncode is None])
