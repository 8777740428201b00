"""Orangino: how well does this trait fit me?

This module is what the lobby sees: the settings, the advice about them, and `GAME`. `duo` plays the
variant for two. `turns` plays the other three, with `laps` for whose turn it is, `stages` for what
a turn asks, `reveals` for what the answers come to, and `scoring` for what a rating pays. `phrases`
has all that can be said. docs/rules.md gives the rules for players.
"""

from collections.abc import Sequence

from lanplay.decks.cards import TRAIT_COLOURS, Deck
from lanplay.games.base import (
    Advice,
    Dial,
    Game,
    LobbySays,
    Player,
    Settings,
    State,
    Table,
    names_in,
    number,
    word,
)
from lanplay.games.log import Log
from lanplay.games.orangino.duo import Duo
from lanplay.games.orangino.laps import FEWEST_PLAYERS, Laps
from lanplay.games.orangino.phrases import Offers, Says, Teaches
from lanplay.games.orangino.turns import Orangino
from lanplay.i18n.facts import Fact
from lanplay.text import likeness

TURNS = range(1, 101)
MINUTES = range(601)
CARDS = range(1, 1001)
_DEFAULT_TURNS = 3
_DEFAULT_CARDS = 10
_MINUTES_FOR_A_CARD = 2
_COLOUR_FOR_DUO = "green"
ORDERS = ("together", "panel-first")
_ORDER_NAMES: dict[int | str, Fact] = {
    "together": Offers.REVEAL_TOGETHER(),
    "panel-first": Offers.REVEAL_PANEL_FIRST(),
}
VARIANTS = {
    "coins": (Teaches.LESSON_RATE(), Teaches.LESSON_COINS(), Teaches.LESSON_PERSUADE()),
    "reasons": (Teaches.LESSON_RATE(), Teaches.LESSON_SAY_WHY(), Teaches.LESSON_SHOW_LAST()),
    "no-markers": (Teaches.LESSON_RATE(), Teaches.LESSON_TALK(), Teaches.LESSON_NO_WINNER()),
    "duo": (Teaches.LESSON_RATE_BOTH(), Teaches.LESSON_COMPARE(), Teaches.LESSON_NO_SCORE()),
}
_VARIANT_NAMES = {
    "coins": Offers.VARIANT_COINS(),
    "reasons": Offers.VARIANT_REASONS(),
    "no-markers": Offers.VARIANT_NO_MARKERS(),
    "duo": Offers.VARIANT_DUO(),
}
RULES = Teaches.RULE_RATING(), Teaches.RULE_COINS(), Teaches.RULE_REASONS(), Teaches.RULE_DUO()


def chosen_colours(settings: Settings) -> list[str]:
    named = str(settings.get("colours", "")).split(",")
    return [colour for colour in TRAIT_COLOURS if colour in named]


def _default_colours(variant: str) -> list[str]:
    if variant == "duo":
        return list(TRAIT_COLOURS)
    return [colour for colour in TRAIT_COLOURS if colour != _COLOUR_FOR_DUO]


def _settle(requested: Settings) -> Settings:
    variant = word(requested, "variant", tuple(VARIANTS))
    colours = chosen_colours(requested) or _default_colours(variant)
    settings: dict[str, int | str] = {
        "variant": variant,
        "colours": ",".join(colours),
        "only": names_in(requested, "only"),
        "minutes": number(requested, "minutes", 0, MINUTES),
    }
    if variant == "no-markers":
        settings["order"] = word(requested, "order", ORDERS)
    if variant == "duo":
        settings["cards"] = number(requested, "cards", _DEFAULT_CARDS, CARDS)
    else:
        settings["turns"] = number(requested, "turns", _DEFAULT_TURNS, TURNS)
    return settings


def _dials(settings: Settings) -> tuple[Dial, ...]:
    dials = []
    if not settings["minutes"]:
        if settings["variant"] == "duo":
            dials.append(Dial("cards", LobbySays.DIAL_CARDS(), CARDS))
        else:
            dials.append(Dial("turns", Offers.DIAL_TURNS(), TURNS))
    dials.append(Dial("minutes", Offers.DIAL_MINUTES(), MINUTES, {0: Offers.NO_TIME_LIMIT()}))
    if "order" in settings:
        dials.append(Dial("order", Offers.DIAL_ORDER(), ORDERS, _ORDER_NAMES))
    return tuple(dials)


def _pool(settings: Settings, deck: Deck) -> Sequence[int]:
    """The traits that `only` names, if it names any, and otherwise those of the chosen colours."""
    named = {likeness(name) for name in str(settings["only"]).splitlines()}
    if named:
        return [place for place, card in enumerate(deck.cards) if likeness(card.text) in named]
    colours = chosen_colours(settings)
    return [place for place, card in enumerate(deck.cards) if card.colour in colours]


def _advise(settings: Settings, players: Sequence[Player], pool: int) -> Advice | None:
    is_duo = settings["variant"] == "duo"
    if len(players) < FEWEST_PLAYERS:
        return Advice(Says.TOO_FEW(n=FEWEST_PLAYERS))
    if is_duo and len(players) > 2:
        fix = {"variant": "no-markers"}
        return Advice(Offers.TOO_MANY_FOR_DUO(), fix, Offers.FIX_PLAY_NO_MARKERS())
    if advice := _advice_on_cards(settings, len(players), pool):
        return advice
    if len(players) == 2 and not is_duo:
        fix = {"variant": "duo"}
        return Advice(Offers.DUO_SUITS_TWO(), fix, Offers.FIX_PLAY_DUO(), blocks=False)
    return None


def _advice_on_cards(settings: Settings, players: int, pool: int) -> Advice | None:
    """If the pool is too small: a shorter game, or else every trait, or else the built-in deck."""
    is_duo = settings["variant"] == "duo"
    # The shortest game is one card of `duo`, or one turn each. A timed game needs no more.
    shortest = 1 if is_duo else players
    if settings["minutes"]:
        needed = shortest
    else:
        needed = _length(settings, players)
    if needed <= pool:
        return None
    text = Offers.TOO_FEW_CARDS(n=needed, pool=pool)
    if pool >= shortest:
        if is_duo:
            return Advice(text, {"cards": pool}, LobbySays.FIX_PLAY_CARDS(n=pool))
        turns = pool // players
        return Advice(text, {"turns": turns}, Offers.FIX_PLAY_TURNS(n=turns))
    leaves_colours_out = len(chosen_colours(settings)) < len(TRAIT_COLOURS)
    if settings["only"] or leaves_colours_out:
        every_card = {"only": "", "colours": ",".join(TRAIT_COLOURS)}
        return Advice(text, every_card, Offers.FIX_USE_EVERY_CARD())
    return Advice(text, {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())


def _length(settings: Settings, players: int) -> int:
    if minutes := int(settings["minutes"]):
        # Only a guess: the clock decides.
        return max(minutes // _MINUTES_FOR_A_CARD, 1)
    if "cards" in settings:
        return int(settings["cards"])
    return players * int(settings["turns"])


def _has_room(settings: Settings, players: Sequence[Player], newcomer: Player) -> bool:
    return settings["variant"] != "duo"


def _start(settings: Settings, table: Table) -> State:
    names = tuple(player.name for player in table.seated)
    variant = str(settings["variant"])
    if variant == "duo":
        return Duo(names, _unless_timed(settings, "cards"))
    laps = Laps(_unless_timed(settings, "turns"), names)
    panel_first = variant == "reasons" or settings.get("order") == "panel-first"
    return Orangino(variant, panel_first, laps, coins={name: Log() for name in names})


def _unless_timed(settings: Settings, name: str) -> int | None:
    """A setting for the game's length, or None if the clock decides."""
    if settings["minutes"]:
        return None
    return int(settings[name])


GAME = Game(
    name="orangino",
    title="Orangino",
    deck="orangino",
    variants=VARIANTS,
    rules=RULES,
    settle=_settle,
    dials=_dials,
    pool=_pool,
    advise=_advise,
    has_room=_has_room,
    start=_start,
    length=_length,
    choices=("ban", "family"),
    variant_names=_VARIANT_NAMES,
)
