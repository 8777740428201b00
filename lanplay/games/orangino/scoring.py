"""The scale, and what a number of matches pays."""

from lanplay.games.base import Common, Option, is_majority
from lanplay.games.orangino.phrases import Says
from lanplay.i18n.facts import Fact

RATINGS = (
    Option(1, 1, Says.RATING_1()),
    Option(2, 2, Says.RATING_2()),
    Option(3, 3, Says.RATING_3()),
    Option(4, 4, Says.RATING_4()),
)


def coins_for(matches: int, panel: int, rating: int, orange: bool) -> int:
    if not is_majority(matches, panel):
        return 0
    if orange:
        return rating
    return 2 if matches == panel else 1


def explain(matches: int, panel: int, rating: int, orange: bool) -> Fact:
    if not matches:
        return Says.NOBODY_MATCHED()
    if not is_majority(matches, panel):
        return Says.NO_MAJORITY(n=matches, panel=panel)
    if orange:
        surprising = (rating, matches) == (1, panel)
        pays = Says.ORANGE_PAYS_ONLY_ONE() if surprising else Says.ORANGE_PAYS(n=rating)
        return Common.TWO_SENTENCES(first=Says.MATCHED(n=matches, panel=panel), second=pays)
    return Says.ALL_MATCHED() if matches == panel else Says.MAJORITY(n=matches, panel=panel)
