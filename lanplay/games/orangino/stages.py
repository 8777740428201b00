"""One turn of Orangino: its stages, and what the players are asked at each.

In each turn, everyone rates how well a trait fits the focus player, and the panel's ratings are
compared with the focus player's own. In reasons and no-markers, that is the whole turn. In coins, a
turn can go through more stages:

    rate          A majority of matches pays, and no match pays nothing. Either ends the turn.
                  With some matches, but too few:
    persuade      The focus player chooses whether to make a case. If they do:
    concede       Each dissenter chooses whether to come over. A majority now pays one coin.
    second-card   After making no case, or one that failed, the focus player may start again with
                  another card, once in a turn.

A turn is at the stage `deal` while it waits for another card: after a swap, after a dropped card,
or for the second card.
"""

from dataclasses import dataclass
from typing import Literal

from lanplay.decks.cards import Card
from lanplay.games.base import YES_NO, Ask, Layout, Table
from lanplay.games.orangino.phrases import Says
from lanplay.games.orangino.scoring import RATINGS
from lanplay.i18n.facts import Fact


@dataclass(frozen=True)
class Turn:
    """One focus player's turn, from its card to its last question."""

    focus: str
    card: Card
    stage: Literal["deal", "rate", "persuade", "concede", "second-card"] = "rate"
    swapped: bool = False
    # Whether this is the turn's second card.
    second: bool = False
    # How many of the others sealed a rating.
    panel: int = 0
    dissenters: frozenset[str] = frozenset()
    # Matches that were really shown, not just counted because a pick was withheld.
    shown: int = 0
    # Coins that the focus player gets by turning down the second card.
    offered: int = 0

    @property
    def is_orange(self) -> bool:
        return self.card.colour == "orange"

    @property
    def has_been_rated(self) -> bool:
        """Whether any card of this turn has."""
        return self.second or self.stage not in ("deal", "rate")

    def is_entitled_to_second(self, table: Table) -> bool:
        return not self.second and self.focus in table.present


def ask_for_ratings(
    turn: Turn, here: frozenset[str], *, may_swap: bool, panel_first: bool, pays_coins: bool
) -> Ask:
    swappers: frozenset[str] = frozenset()
    if may_swap:
        swappers = frozenset([turn.focus])
    late = None
    if panel_first:
        late = turn.focus
    hint = None
    if pays_coins and turn.is_orange:
        hint = Says.ORANGE_BONUS()
    return Ask(
        kind="rate",
        questions=(Says.RATE(focus=turn.focus),),
        asked=here,
        options=RATINGS,
        swappers=swappers,
        late=late,
        layout=Layout.SCALE,
        meanwhile=Says.WAIT_FOR_A_LAP(),
        hint=hint,
    )


def ask_whether_to_persuade(turn: Turn) -> Ask:
    return _ask_focus_player(turn, Says.PERSUADE(), Says.MAY_PERSUADE(focus=turn.focus))


def ask_dissenters(turn: Turn, here: frozenset[str]) -> Ask:
    return Ask(
        kind="concede",
        questions=(Says.CONCEDE(focus=turn.focus),),
        asked=turn.dissenters & here,
        options=YES_NO,
        meanwhile=Says.IS_PERSUADING(focus=turn.focus),
        for_focus=Says.MAKE_YOUR_CASE(),
    )


def ask_about_second_card(turn: Turn) -> Ask:
    if turn.offered:
        question = Says.SECOND_CARD_OR_COINS(n=turn.offered)
    else:
        question = Says.SECOND_CARD()
    return _ask_focus_player(turn, question, Says.MAY_TAKE_SECOND(focus=turn.focus))


def _ask_focus_player(turn: Turn, question: Fact, meanwhile: Fact) -> Ask:
    return Ask(
        kind=turn.stage,
        questions=(question,),
        asked=frozenset([turn.focus]),
        options=YES_NO,
        meanwhile=meanwhile,
        is_secret=False,
    )
