"""Orangino with a focus player and a panel: the variants coins, reasons and no-markers.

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

A panel member must not be able to hurt the focus player by withholding. So a withheld rating is
a match, and a withheld answer comes over. Where only those make the majority, the focus player
chooses between the coins and a second card.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from lanplay.decks.cards import Card
from lanplay.games.base import (
    NO,
    YES,
    YES_NO,
    Answered,
    Ask,
    Common,
    Deal,
    Dealt,
    End,
    Entry,
    Event,
    Layout,
    Pause,
    Regrouped,
    Result,
    Sequel,
    Standing,
    Step,
    Swapped,
    Table,
    cards_left,
    is_majority,
)
from lanplay.games.log import Log
from lanplay.games.orangino.laps import FEWEST_PLAYERS, Laps
from lanplay.games.orangino.phrases import Says
from lanplay.games.orangino.scoring import RATINGS, coins_for, explain
from lanplay.i18n.facts import Fact

# A pick has an option for each question, and these answer a single one.
_YES = (YES,)
_NO = (NO,)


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


@dataclass(frozen=True)
class Orangino:
    """The state of a game."""

    variant: str
    panel_first: bool
    laps: Laps
    # The colour of each coin or point.
    coins: Mapping[str, Log[str]]
    turn: Turn | None = None
    # After a turn, the next card waits for everyone's "next".
    talking: bool = False
    log: Log[Entry] = field(default_factory=Log)

    def step(self, table: Table) -> Step:
        turn = self.turn
        here = self.laps.here(table)
        if turn is None and self.laps.is_over(table):
            return End()
        if len(here) < FEWEST_PLAYERS:
            return Pause(Says.TOO_FEW(n=FEWEST_PLAYERS))
        if turn is None or turn.stage == "deal":
            return Deal(waits=self.talking)
        if turn.stage == "rate":
            return self._ask_for_ratings(turn, table)
        if turn.stage == "concede":
            return _ask_dissenters(turn, here)
        return _ask_focus_player(turn)

    def after(self, event: Event, table: Table) -> "Orangino":
        state = self
        if isinstance(event, Dealt | Answered) and event.time_up:
            state = replace(self, laps=replace(self.laps, time_up=True))
        if isinstance(event, Regrouped):
            return state._after_regroup(table)
        if isinstance(event, Dealt):
            return state._after_deal(event, table)
        turn = self.turn
        if turn is None:
            return state
        if isinstance(event, Swapped):
            waiting = replace(turn, stage="deal", swapped=True)
            return state._with_turn(waiting, Says.SWAPPED(who=turn.focus))
        if isinstance(event, Answered):
            return state._after_answers(turn, event, table)
        # The round was voided. Ratings may have been seen, but a yes or no is just asked again.
        if turn.stage == "rate":
            return state._drop_card(turn, table)
        return state

    def standing(self, table: Table) -> Standing:
        onlookers = table.present - self.laps.here(table)
        standing = Standing(
            scores={},
            status=self._status(table),
            outcome=Says.LAST_CARD(),
            card=self._open_card(),
            focus=self.turn.focus if self.turn else None,
            unit=Says.COINS if self.variant == "coins" else Says.POINTS,
            onlookers=tuple(sorted(onlookers)),
        )
        if self.variant == "no-markers":
            return standing
        scores = {name: len(coins) for name, coins in self.coins.items()}
        return replace(standing, scores=scores, outcome=self._outcome(scores), coins=self.coins)

    # What the players are asked and told.

    def _ask_for_ratings(self, turn: Turn, table: Table) -> Ask:
        has_spare = table.cards_left > self.laps.cards_needed(table)
        may_swap = has_spare and not turn.swapped
        has_bonus = self.variant == "coins" and turn.card.colour == "orange"
        return Ask(
            kind="rate",
            questions=(Says.RATE(focus=turn.focus),),
            asked=self.laps.here(table),
            options=RATINGS,
            swappers=frozenset([turn.focus]) if may_swap else frozenset(),
            late=turn.focus if self.panel_first else None,
            layout=Layout.SCALE,
            meanwhile=Says.WAIT_FOR_A_LAP(),
            hint=Says.ORANGE_BONUS() if has_bonus else None,
        )

    def _open_card(self) -> Card | None:
        if self.turn is None or self.turn.stage == "deal":
            return None
        return self.turn.card

    def _status(self, table: Table) -> tuple[Fact, ...]:
        laps = self.laps
        lap = max(laps.lap, 1)
        if laps.turns is None:
            status = [Says.LAP(lap=lap)]
        else:
            status = [Says.LAP_OF(lap=lap, laps=laps.turns)]
        if laps.time_up:
            status.append(Says.LAST_LAP())
        if laps.turns is not None:
            status.append(cards_left(self._cards_to_come(table), self._open_card()))
        return tuple(status)

    def _cards_to_come(self, table: Table) -> int:
        # A game can end while turns are still owed to the absent.
        if self.step(table) == End():
            return 0
        return min(self.laps.cards_needed(table), table.cards_left)

    def _outcome(self, scores: Mapping[str, int]) -> Fact:
        best = max(scores.values())
        winners = tuple(name for name, score in scores.items() if score == best)
        is_tie = len(winners) > 1
        if self.variant == "coins":
            phrase = Says.SHARE_COINS if is_tie else Says.WINS_COINS
        else:
            phrase = Says.SHARE_POINTS if is_tie else Says.WINS_POINTS
        return phrase(n=best, who=winners)

    # The state after each event.

    def _after_regroup(self, table: Table) -> "Orangino":
        # A latecomer waits for the next lap, unless the game would pause without them.
        laps = self.laps.seat(table, up_to=FEWEST_PLAYERS)
        state = self._with_laps(laps)
        turn = self.turn
        if turn is None:
            return state
        here = laps.here(table)
        if turn.stage == "concede":
            is_paused = len(here) < FEWEST_PLAYERS
            if turn.dissenters & here or is_paused:
                return state
            return state._fail(turn, table, Says.NOBODY_TO_PERSUADE())
        if turn.focus in here:
            return state

        # The focus player is away. They get the turn back only if no card of it was rated.
        has_been_rated = turn.second or turn.stage not in ("deal", "rate")
        if has_been_rated:
            return state._forgo_second_card(turn)
        has_left_for_good = turn.focus not in laps.players
        if has_left_for_good:
            return state._with_turn(None, Says.TURN_PASSES())
        state = state._with_laps(laps.owing(turn.focus))
        return state._with_turn(None, Says.TURN_WAITS(focus=turn.focus))

    def _after_deal(self, event: Dealt, table: Table) -> "Orangino":
        if self.turn is not None:
            return self._with_turn(replace(self.turn, card=event.card, stage="rate"))
        state = self._after_regroup(table)
        before_draw = replace(table, cards_left=table.cards_left + 1)
        # Time may have run out during the draw, or the last player may have been skipped.
        if not state.laps.has_next(before_draw):
            if state.laps.time_up:
                return state._end_turn(Says.TIME_IS_UP())
            return state
        laps, focus = state.laps.next_turn(before_draw, event.lot)
        return state._with_laps(laps)._with_turn(Turn(focus, event.card))

    def _after_answers(self, turn: Turn, event: Answered, table: Table) -> "Orangino":
        if turn.stage == "rate":
            return self._after_ratings(turn, event, table)
        if turn.stage == "concede":
            return self._after_concessions(turn, event, table)

        # The other stages ask the focus player alone, and sealing nothing means no.
        answer = event.picks.get(turn.focus, _NO)
        if answer is None:
            return self._end_turn(Says.ANSWER_WITHHELD(focus=turn.focus))
        if turn.stage == "persuade":
            if answer == _YES:
                return self._make_case(turn, table)
            return self._fail(turn, table, Says.LETS_IT_GO(focus=turn.focus))
        if answer == _YES:
            second = Turn(turn.focus, turn.card, stage="deal", swapped=turn.swapped, second=True)
            return self._with_turn(second, Says.TAKES_SECOND(focus=turn.focus))
        return self._forgo_second_card(turn)

    def _after_ratings(self, turn: Turn, event: Answered, table: Table) -> "Orangino":
        focus = turn.focus
        panel = {name: pick for name, pick in event.picks.items() if name != focus}
        if not panel:
            return self._drop_card(turn, table)

        def result(verdict: Fact, headline: Fact, reason: Fact, scored: bool | None) -> Result:
            return Result(
                card=turn.card,
                options=RATINGS,
                picks=event.picks,
                layout=Layout.SCALE,
                verdict=verdict,
                reason=reason,
                headlines=(headline,),
                scored=scored,
                focus=focus,
            )

        own_pick = event.picks.get(focus)
        if own_pick is None:
            headline = Says.NO_COMPARISON_IN_SHORT()
            reason = Says.NO_NUMBER(focus=focus)
            return self._end_turn(result(Says.NO_COMPARISON(), headline, reason, scored=False))

        (rating,) = own_pick
        dissenters = frozenset(
            name for name, pick in panel.items() if pick is not None and pick != own_pick
        )
        matches = len(panel) - len(dissenters)
        reason = Says.MATCHED(n=matches, panel=len(panel))
        if self.variant == "no-markers":
            verdict = Says.SAYS(focus=focus, rating=rating.label)
            headline = Common.NAME(name=rating.label)
            return self._end_turn(result(verdict, headline, reason, scored=None))
        if self.variant == "reasons":
            verdict = Says.POINTS_FOR(n=matches, focus=focus)
            reveal = result(verdict, Says.POINTS(n=matches), reason, scored=matches > 0)
            return self._pay(turn, matches)._end_turn(reveal)

        is_orange = turn.card.colour == "orange"
        coins = coins_for(matches, len(panel), rating.number, is_orange)
        reason = explain(matches, len(panel), rating.number, is_orange)
        shown = list(panel.values()).count(own_pick)
        rated = replace(turn, panel=len(panel), dissenters=dissenters, shown=shown)
        if coins:
            verdict = Says.COINS_FOR(n=coins, focus=focus)
            reveal = result(verdict, Says.COINS_IN_SHORT(n=coins), reason, scored=True)
            return self._win(rated, coins, table, reveal)
        if matches:
            reveal = result(Says.ALMOST(), Says.ALMOST_IN_SHORT(), reason, scored=None)
            return self._with_turn(replace(rated, stage="persuade"), reveal)
        reveal = result(Says.NO_COINS(), Says.NO_COINS_IN_SHORT(), reason, scored=False)
        return self._end_turn(reveal)

    def _after_concessions(self, turn: Turn, event: Answered, table: Table) -> "Orangino":
        # Converts said yes. Those who came over are the converts, and whoever withheld an answer.
        converts = []
        came_over: list[str | Fact] = []
        for name, answer in sorted(event.picks.items()):
            if answer == _YES:
                converts.append(name)
                came_over.append(name)
            elif answer is None:
                came_over.append(Says.WITHHELD(who=name))
        matches = turn.panel - len(turn.dissenters)
        if came_over:
            reason = Says.AFTER_THE_CASE(matches=matches, panel=turn.panel, n=len(came_over))
        else:
            reason = Says.AFTER_THE_CASE_IN_VAIN(n=matches, panel=turn.panel)

        def sequel(news: Fact, verdict: Fact, headline: Fact, scored: bool) -> Sequel:
            return Sequel(
                kind=news.kind,
                particulars=news.particulars,
                verdict=verdict,
                reason=reason,
                headlines=(headline,),
                scored=scored,
                converts=tuple(converts),
            )

        if is_majority(matches + len(came_over), turn.panel):
            phrase = Says.CAME_OVER_ON_ORANGE if turn.card.colour == "orange" else Says.CAME_OVER
            news = phrase(n=len(came_over), who=tuple(came_over), focus=turn.focus)
            verdict = Says.COINS_FOR(n=1, focus=turn.focus)
            won = sequel(news, verdict, Says.COINS_IN_SHORT(n=1), scored=True)
            persuaded = replace(turn, shown=turn.shown + len(converts))
            return self._win(persuaded, 1, table, won)
        if came_over:
            news = Says.TOO_FEW_CAME_OVER(n=len(came_over), who=tuple(came_over))
        else:
            news = Says.NOBODY_CAME_OVER()
        lost = sequel(news, Says.NO_COINS(), Says.NO_COINS_IN_SHORT(), scored=False)
        return self._fail(turn, table, lost)

    # The ways in which a turn goes on or ends.

    def _drop_card(self, turn: Turn, table: Table) -> "Orangino":
        has_spare = table.cards_left > len(self.laps.due(table))
        if has_spare:
            return self._with_turn(replace(turn, stage="deal"), Common.DROPPED())
        return self._end_turn(Says.DROPPED_WITH_NO_SPARE())

    def _make_case(self, turn: Turn, table: Table) -> "Orangino":
        state = self._with_turn(replace(turn, stage="concede"), Says.MAKES_A_CASE(focus=turn.focus))
        # The dissenters may all have gone since they rated.
        return state._after_regroup(table)

    def _win(self, turn: Turn, coins: int, table: Table, entry: Entry) -> "Orangino":
        # A panel member must not be able to withhold so as to hand out one coin, in place of a
        # second card that may pay more.
        rests_on_withheld_picks = not is_majority(turn.shown, turn.panel)
        if rests_on_withheld_picks and self._may_take_second(turn, table):
            choosing = replace(turn, stage="second-card", offered=coins)
            return self._with_turn(choosing, entry, Says.HAS_A_CHOICE(focus=turn.focus))
        return self._pay(turn, coins)._end_turn(entry)

    def _fail(self, turn: Turn, table: Table, note: Fact) -> "Orangino":
        """A few matches have not become a majority, which earns a second card if there is one."""
        if self._may_take_second(turn, table):
            return self._with_turn(replace(turn, stage="second-card"), note)
        if _is_entitled_to_second(turn, table):
            return self._end_turn(note, Says.NO_SECOND_TO_SPARE())
        return self._end_turn(note)

    def _forgo_second_card(self, turn: Turn) -> "Orangino":
        if turn.offered:
            note = Says.KEEPS(focus=turn.focus, n=turn.offered)
            return self._pay(turn, turn.offered)._end_turn(note)
        return self._end_turn(Says.TURN_PASSES())

    def _may_take_second(self, turn: Turn, table: Table) -> bool:
        has_spare = table.cards_left > self.laps.turns_pending()
        return has_spare and _is_entitled_to_second(turn, table)

    def _pay(self, turn: Turn, coins: int) -> "Orangino":
        won = [turn.card.colour] * coins
        held = self.coins[turn.focus].plus(*won)
        return replace(self, coins={**self.coins, turn.focus: held})

    def _with_laps(self, laps: Laps) -> "Orangino":
        """Whoever has just been dealt in starts with no coins."""
        newcomers = {name: Log[str]() for name in laps.players if name not in self.coins}
        return replace(self, laps=laps, coins={**self.coins, **newcomers})

    def _with_turn(self, turn: Turn | None, *entries: Entry) -> "Orangino":
        """Goes on at once, with no wait for anyone's "next"."""
        return replace(self, turn=turn, talking=False, log=self.log.plus(*entries))

    def _end_turn(self, *entries: Entry) -> "Orangino":
        return replace(self, turn=None, talking=True, log=self.log.plus(*entries))


def _is_entitled_to_second(turn: Turn, table: Table) -> bool:
    return not turn.second and turn.focus in table.present


def _ask_dissenters(turn: Turn, here: frozenset[str]) -> Ask:
    return Ask(
        kind="concede",
        questions=(Says.CONCEDE(focus=turn.focus),),
        asked=turn.dissenters & here,
        options=YES_NO,
        meanwhile=Says.IS_PERSUADING(focus=turn.focus),
        for_focus=Says.MAKE_YOUR_CASE(),
    )


def _ask_focus_player(turn: Turn) -> Ask:
    """Whether to make a case, or whether to take a second card."""
    if turn.stage == "persuade":
        question = Says.PERSUADE()
        meanwhile = Says.MAY_PERSUADE(focus=turn.focus)
    else:
        question = Says.SECOND_CARD_OR_COINS(n=turn.offered) if turn.offered else Says.SECOND_CARD()
        meanwhile = Says.MAY_TAKE_SECOND(focus=turn.focus)
    return Ask(
        kind=turn.stage,
        questions=(question,),
        asked=frozenset([turn.focus]),
        options=YES_NO,
        meanwhile=meanwhile,
        is_secret=False,
    )
