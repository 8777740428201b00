"""Orangino: how well does this trait fit me? Its settings, and which state plays each variant."""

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
_MINUTES_FOR_A_CARD = 2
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


def _settle(requested: Settings) -> Settings:
    variant = word(requested, "variant", tuple(VARIANTS))
    usual = [colour for colour in TRAIT_COLOURS if colour != "green" or variant == "duo"]
    settings: dict[str, int | str] = {
        "variant": variant,
        "colours": ",".join(chosen_colours(requested) or usual),
        "only": names_in(requested, "only"),
        "minutes": number(requested, "minutes", 0, MINUTES),
    }
    if variant == "duo":
        return settings | {"cards": number(requested, "cards", 10, CARDS)}
    if variant == "no-markers":
        settings["order"] = word(requested, "order", ORDERS)
    return settings | {"turns": number(requested, "turns", 3, TURNS)}


def _dials(settings: Settings) -> tuple[Dial, ...]:
    dials = []
    if not settings["minutes"]:
        cards = Dial("cards", LobbySays.DIAL_CARDS(), CARDS)
        turns = Dial("turns", Offers.DIAL_TURNS(), TURNS)
        dials.append(cards if settings["variant"] == "duo" else turns)
    dials.append(Dial("minutes", Offers.DIAL_MINUTES(), MINUTES, {0: Offers.NO_TIME_LIMIT()}))
    if "order" in settings:
        dials.append(Dial("order", Offers.DIAL_ORDER(), ORDERS, _ORDER_NAMES))
    return tuple(dials)


def _pool(settings: Settings, deck: Deck) -> Sequence[int]:
    """Single cards, one name on each line, win over colours."""
    if only := set(map(likeness, str(settings["only"]).splitlines())):
        return [n for n, card in enumerate(deck.cards) if likeness(card.text) in only]
    colours = chosen_colours(settings)
    return [n for n, card in enumerate(deck.cards) if card.colour in colours]


def _advise(settings: Settings, players: Sequence[Player], pool: int) -> Advice | None:
    duo, size = settings["variant"] == "duo", len(players)
    if size < FEWEST_PLAYERS:
        return Advice(Says.TOO_FEW(n=FEWEST_PLAYERS))
    if duo and size > 2:
        return Advice(
            Offers.TOO_MANY_FOR_DUO(), {"variant": "no-markers"}, Offers.FIX_PLAY_NO_MARKERS()
        )
    length, each = ("cards", 1) if duo else ("turns", size)
    needed = each * (1 if settings["minutes"] else int(settings[length]))
    if needed > pool:
        text = Offers.TOO_FEW_CARDS(n=needed, pool=pool)
        if pool >= each:
            most = pool // each
            shorter = LobbySays.FIX_PLAY_CARDS if duo else Offers.FIX_PLAY_TURNS
            return Advice(text, {length: most}, shorter(n=most))
        if settings["only"] or len(chosen_colours(settings)) < len(TRAIT_COLOURS):
            every_card = {"only": "", "colours": ",".join(TRAIT_COLOURS)}
            return Advice(text, every_card, Offers.FIX_USE_EVERY_CARD())
        return Advice(text, {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())
    if size == 2 and not duo:
        return Advice(
            Offers.DUO_SUITS_TWO(), {"variant": "duo"}, Offers.FIX_PLAY_DUO(), blocks=False
        )
    return None


def _length(settings: Settings, players: int) -> int:
    if minutes := int(settings["minutes"]):
        # Only a guess: the clock decides.
        return max(minutes // _MINUTES_FOR_A_CARD, 1)
    return int(settings["cards"]) if "cards" in settings else players * int(settings["turns"])


def _start(settings: Settings, table: Table) -> State:
    names = tuple(player.name for player in table.seated)
    timed = bool(settings["minutes"])
    if settings["variant"] == "duo":
        return Duo(names, None if timed else int(settings["cards"]))
    variant = str(settings["variant"])
    panel_first = variant == "reasons" or settings.get("order") == "panel-first"
    laps = Laps(None if timed else int(settings["turns"]), names)
    return Orangino(variant, panel_first, laps, {name: Log() for name in names})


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
    has_room=lambda settings, players, new: settings["variant"] != "duo",
    start=_start,
    length=_length,
    choices=("ban", "family"),
    variant_names=_VARIANT_NAMES,
)
