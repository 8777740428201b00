import pytest

from tests.session.table import Table


@pytest.fixture
def table():
    return Table()
