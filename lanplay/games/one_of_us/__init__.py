"""One of Us: whom does this card suit? The table scores when a majority agrees.

This module is what the lobby sees: the settings, the advice about them, and `GAME`. `state` plays
the game, `colours` says who plays together, `scoring` judges one card, and `phrases` has all that
can be said. docs/rules.md gives the rules for players.
"""

import math
from collections.abc import Sequence

from lanplay.games.base import Advice, Dial, Game, LobbySays, Player, Settings, Table, number, word
from lanplay.games.one_of_us.colours import COLOURS, FEWEST_COLOURS, assign_colours, colours_needed
from lanplay.games.one_of_us.phrases import Offers, Says, Teaches
from lanplay.games.one_of_us.state import OneOfUs

LENGTHS = range(1, 1001)
_DEFAULT_CARDS = 15
VARIANTS = {
    "classic": (Teaches.LESSON_PICK(), Teaches.LESSON_MAJORITY(), Teaches.LESSON_TARGET()),
    "we-are-one": (Teaches.LESSON_PICK(), Teaches.LESSON_ALL_AGREE(), Teaches.LESSON_RUN()),
}
RULES = (
    Teaches.RULE_PICKING(),
    Teaches.RULE_SCORING(),
    Teaches.RULE_SWAPPING(),
    Teaches.RULE_WE_ARE_ONE(),
    Teaches.RULE_TEAMS(),
)


def _settle(requested: Settings) -> Settings:
    variant = word(requested, "variant", tuple(VARIANTS))
    cards = number(requested, "cards", _DEFAULT_CARDS, LENGTHS)
    if variant == "classic":
        two_thirds = math.ceil(2 * cards / 3)
        target = number(requested, "target", two_thirds, LENGTHS)
    else:
        target = cards
    return {"variant": variant, "cards": cards, "target": target}


def _dials(settings: Settings) -> tuple[Dial, ...]:
    dials = [Dial("cards", LobbySays.DIAL_CARDS(), LENGTHS)]
    if settings["variant"] == "classic":
        dials.append(Dial("target", Offers.DIAL_TARGET(), LENGTHS))
    return tuple(dials)


def _advise(settings: Settings, players: Sequence[Player], pool: int) -> Advice | None:
    return _advice_on_cards(settings, pool) or _advice_on_players(players)


def _advice_on_cards(settings: Settings, pool: int) -> Advice | None:
    cards = int(settings["cards"])
    target = int(settings["target"])
    if not pool:
        return Advice(LobbySays.EMPTY_DECK(), {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())
    if cards > pool:
        fix = {"cards": pool}
        if settings["variant"] == "classic":
            # The same share of the cards, rounded up: a harder game stays harder.
            fix["target"] = math.ceil(min(target, cards) * pool / cards)
        return Advice(LobbySays.SMALL_DECK(n=pool), fix, Offers.FIX_PLAY_FEWER_CARDS(cards=pool))
    if target > cards:
        text = Offers.TARGET_TOO_HIGH(n=cards, target=target)
        return Advice(text, {"target": cards}, Offers.FIX_AIM_FOR_POINTS(points=cards))
    return None


def _advice_on_players(players: Sequence[Player]) -> Advice | None:
    if len(players) == 2:
        duo = {"game": "orangino", "variant": "duo"}
        return Advice(Offers.ONLY_TWO(), duo, Offers.FIX_PLAY_DUO())
    colours = colours_needed(players)
    if colours < FEWEST_COLOURS:
        return Advice(Says.TOO_FEW(n=FEWEST_COLOURS))
    if colours > len(COLOURS):
        would_fit_in_teams = len(players) <= 2 * len(COLOURS)
        if would_fit_in_teams:
            text = Offers.TOO_MANY_COLOURS()
        else:
            text = Offers.TOO_MANY_PLAYERS()
        return Advice(text, {"game": "orangino", "variant": "coins"}, Offers.FIX_PLAY_ORANGINO())
    return None


def _has_room(settings: Settings, players: Sequence[Player], newcomer: Player) -> bool:
    return colours_needed([*players, newcomer]) <= len(COLOURS)


def _start(settings: Settings, table: Table) -> OneOfUs:
    return OneOfUs(
        cards=int(settings["cards"]),
        target=int(settings["target"]),
        unanimous=settings["variant"] == "we-are-one",
        colours=assign_colours(table.seated),
    )


GAME = Game(
    name="one-of-us",
    title="One of Us",  # untranslated: the game's name
    deck="one-of-us",
    variants=VARIANTS,
    rules=RULES,
    settle=_settle,
    dials=_dials,
    pool=lambda settings, deck: range(len(deck.cards)),
    advise=_advise,
    has_room=_has_room,
    start=_start,
    variant_names={"classic": Offers.VARIANT_CLASSIC(), "we-are-one": Offers.VARIANT_WE_ARE_ONE()},
)
