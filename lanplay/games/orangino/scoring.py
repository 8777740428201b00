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
# On an orange card too.
COINS_FOR_PERSUADING = 1


def coins_for(matches: int, panel: int, rating: int, orange: bool) -> int:
    """A majority pays one coin, and the whole panel two. An orange card pays the rating instead."""
    if not is_majority(matches, panel):
        return 0
    if orange:
        return rating
    if matches == panel:
        return 2
    return 1


def explain(matches: int, panel: int, rating: int, orange: bool) -> Fact:
    """Why `coins_for` pays what it does."""
    if not matches:
        return Says.NOBODY_MATCHED()
    if not is_majority(matches, panel):
        return Says.NO_MAJORITY(n=matches, panel=panel)
    all_matched = matches == panel
    if orange:
        pays_less_than_usual = all_matched and rating == 1
        if pays_less_than_usual:
            pays = Says.ORANGE_PAYS_ONLY_ONE()
        else:
            pays = Says.ORANGE_PAYS(n=rating)
        return Common.TWO_SENTENCES(first=Says.MATCHED(n=matches, panel=panel), second=pays)
    if all_matched:
        return Says.ALL_MATCHED()
    return Says.MAJORITY(n=matches, panel=panel)
