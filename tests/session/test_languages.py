"""What the session itself tells a player passes through the catalogues."""

import pytest

from lanplay.errors import LanplayError
from tests.i18n.pseudo import PSEUDO, speaking, untranslated
from tests.session.table import NAMES

# A setting and its choices go by the names of their flags.
ALLOWED = (*NAMES, "cards colours kinds all pictures texts")


def refusals(node, *commands):
    for command in commands:
        with pytest.raises(LanplayError) as refused:
            node.do(*command)
        yield str(refused.value)


def test_the_lobbys_refusals_are_translated(table):
    with speaking(PSEUDO):
        ada = table.launch("Ada")
        table.wait(1)
        said = refusals(
            ada,
            *(("ready",), ("start",), ("swap",), ("remove", "Bo"), ("guest", "Ada")),
            *((what, "x" * 33) for what in ("name", "team", "table", "guest")),
            *(("set", {name: "0"}) for name in ("cards", "colours", "kinds")),
        )
        assert untranslated(" ".join(said), *ALLOWED) == set()


def test_a_games_refusals_and_its_trouble_are_translated(table):
    with speaking(PSEUDO):
        ada, *others = table.start(3)
        said = list(refusals(ada, ("ready",), ("fork",), ("skip", "Ada"), ("skip", "Di")))
        for node in others:
            node.do("leave")
        table.until(lambda: ada.view.play.trouble)
        assert untranslated(" ".join([*said, ada.view.play.trouble.text]), *ALLOWED) == set()
