"""Games that the released programs played with the first edition of One of Us, seen from today."""

import json

from lanplay.decks.builtin import builtin_deck, editions_of
from lanplay.decks.translated import translated
from lanplay.games.base import results_in
from tests.i18n.pseudo import speaking
from tests.lan.test_upgrade import SHORT, assert_audits_as_it_did
from tests.released import FIRST, SECOND, released_program

FIRST_EDITION = editions_of("one-of-us")[0]


def assert_is_fair_with_no_caveat(player, report, releases, commit):
    assert (report.dealer.deck, report.caveats) == (FIRST_EDITION, ())
    assert_audits_as_it_did(player.last("over")["transcript"], "fair", releases, commit)


async def test_a_game_of_the_first_release_gains_no_caveat(sealed, releases):
    async with sealed(3) as party:
        players = await party.gather(3, *SHORT, program=released_program(releases, FIRST))
        report = await party.finish(*players)
    assert_is_fair_with_no_caveat(players[0], report, releases, FIRST)


async def test_a_familys_game_of_texts_gains_no_caveat_and_its_cards_stay_seen(sealed, releases):
    table = "--guest", "Gus", "--guest", "Hal", "--family", "--kinds", "texts"
    # More cards than the edition has songs for children, so some are sure to be quotes.
    length = "--players", 3, "--cards", 15, "--target", 15
    async with sealed(1) as party:
        ada = await party.launch("Ada", *table, *length, program=released_program(releases, SECOND))
        report = await party.finish(ada)
        assert_is_fair_with_no_caveat(ada, report, releases, SECOND)
        assert len(json.loads((ada.home / "memory.json").read_bytes())["seen"]) == 1

        played = [result.card for result in results_in(report.dealer.log)]
        kept = [card for card in played if card in builtin_deck("one-of-us").cards]
        assert len(played) == 15 and kept
        with speaking("sv"):
            assert all(translated(card).text != card.text for card in kept)

        await ada.relaunch(*table, "--players", 4)
        await party.until(lambda: len(ada.last("lobby").get("players", ())) == 3)
        assert ada.last("lobby")["left_out"] == len(kept)
