import contextlib

import pytest

from tests.namespaces import Lan, require_namespaces
from tests.players import open_party


@pytest.fixture
def sealed(tmp_path):
    """`async with sealed(n) as party`: n laptops on a LAN of their own."""
    require_namespaces()

    @contextlib.asynccontextmanager
    async def party_of(laptops):
        with Lan(laptops) as lan:
            async with open_party(tmp_path, lan, starts_warm=True) as party:
                yield party

    return party_of
