from functools import lru_cache

import pytest

from lanplay_protocol import crypto, messages, notes
from tests.session.room import Room
from tests.session.table import Table


@pytest.fixture(autouse=True)
def check_each_signature_once(monkeypatch):
    """The laptops all verify the same bytes, so one real call answers for all."""
    is_signed = lru_cache(256)(crypto.is_signed)
    for module in (messages, notes):
        monkeypatch.setattr(module, "is_signed", is_signed)


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def room(tmp_path):
    room = Room(tmp_path)
    yield room
    for computer in room.computers:
        if computer.laptop:
            computer.laptop.close()
