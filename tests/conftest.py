import gc
import os
from pathlib import Path

import pytest

from lanplay.i18n import language

LAN_TESTS = Path(__file__).parent / "lan"
NET_TESTS = Path(__file__).parent / "net"
STORAGE_TESTS = Path(__file__).parent / "storage"

# No test may reach this machine's own network. Tests in namespaces drop it for their children.
os.environ["LANPLAY_INTERFACE"] = "127.0.0.1"
os.environ["LANPLAY_LANG"] = "en"
# Nor may the terminal that the suite is run in change the colours and pictures of a screen.
for name in ("COLORTERM", "TERM_PROGRAM", "LC_TERMINAL", "WT_SESSION", "KONSOLE_VERSION"):
    os.environ.pop(name, None)
for name in ("TMUX", "STY", "ZELLIJ"):
    os.environ.pop(name, None)
os.environ["TERM"] = "xterm-256color"

# A worker holds thousands of tests, which the collector would otherwise search again and again.
gc.set_threshold(50_000)


def pytest_configure(config):
    """The safeguards' runs turn the plugin off, since its import outlasts their one test."""
    if config.pluginmanager.has_plugin("hypothesispytest"):
        from hypothesis import settings

        settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
        settings.load_profile("seeded")


def pytest_collection_finish():
    """The tests and their modules last as long as the worker, so the collector can leave them."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks every test on a LAN as slow, and puts the tests in an order that keeps the cores busy.

    Slow tests start first, so that none is left to last. Those on a LAN wait a lot, so they are
    spread among the other slow ones, which compute.
    """
    for item in items:
        if item.path.is_relative_to(LAN_TESTS):
            item.add_marker("slow")
    waiting, computing, quick = [], [], []
    for item in items:
        if not item.get_closest_marker("slow"):
            quick.append(item)
        elif item.path.is_relative_to(LAN_TESTS) or item.path.is_relative_to(NET_TESTS):
            waiting.append(item)
        else:
            computing.append(item)
    items[:] = interleaved(waiting, computing) + quick


def interleaved(*lists):
    """Each list keeps its order, and is spread evenly over the whole."""
    places = {item: n / len(items) for items in lists for n, item in enumerate(items)}
    return sorted(places, key=places.get)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(request, monkeypatch):
    """Only a power cut shows a flush. The storage tests and all real processes still make them."""
    if request.path.is_relative_to(STORAGE_TESTS):
        return
    for name in ("fsync", "fdatasync"):
        if hasattr(os, name):
            monkeypatch.setattr(os, name, lambda descriptor: None)


@pytest.fixture(scope="session")
def releases(tmp_path_factory, worker_id):
    """Where the released sources are unpacked, and so compiled, once for all workers."""
    folder = tmp_path_factory.getbasetemp()
    return folder if worker_id == "master" else folder.parent


@pytest.fixture(autouse=True)
def english():
    """A test that changes the language doesn't change it for the next."""
    language.speak(language.load(language.ENGLISH))
