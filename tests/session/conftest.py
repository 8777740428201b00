import pytest

from tests.session.room import Room
from tests.session.table import Table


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
