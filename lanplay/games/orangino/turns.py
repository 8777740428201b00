"""Orangino with a focus player and a panel: the variants coins, reasons and no-markers.

`Orangino` takes each turn from one of its `stages` to the next, and pays what it wins. `laps` says
whose turn it is, and `reveals` what the panel's picks come to.

A withheld pick counts for the focus player. Where only such picks make the majority, the focus
player chooses between the coins and a second card.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lanplay.decks.cards import Card
from lanplay.games.base import (
    NO,
    YES,
    Answered,
    Ask,
    Common,
    Deal,
    Dealt,
    End,
    Entry,
    Event,
    Pause,
    Regrouped,
    Standing,
    Step,
    Swapped,
    Table,
    cards_left,
    is_majority,
)
from lanplay.games.log import Log
from lanplay.games.orangino import stages
from lanplay.games.orangino.laps import FEWEST_PLAYERS, Laps
from lanplay.games.orangino.phrases import Says
from lanplay.games.orangino.reveals import Concessions, Ratings, no_comparison
from lanplay.games.orangino.scoring import COINS_FOR_PERSUADING
from lanplay.games.orangino.stages import Turn
from lanplay.i18n.facts import Fact, Phrasebook

# A pick has an option for each question, and these answer a single one.
_YES = (YES,)
_NO = (NO,)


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
        if turn.stage == "persuade":
            return stages.ask_whether_to_persuade(turn)
        if turn.stage == "concede":
            return stages.ask_dissenters(turn, here)
        return stages.ask_about_second_card(turn)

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
            focus=self._focus(),
            unit=self._unit(),
            onlookers=tuple(sorted(onlookers)),
        )
        if self.variant == "no-markers":
            return standing
        scores = {name: len(coins) for name, coins in self.coins.items()}
        return replace(standing, scores=scores, outcome=self._outcome(scores), coins=self.coins)

    # What the players are asked and told.

    def _ask_for_ratings(self, turn: Turn, table: Table) -> Ask:
        has_spare = table.cards_left > self.laps.cards_needed(table)
        return stages.ask_for_ratings(
            turn,
            self.laps.here(table),
            may_swap=has_spare and not turn.swapped,
            panel_first=self.panel_first,
            pays_coins=self.variant == "coins",
        )

    def _focus(self) -> str | None:
        if self.turn is None:
            return None
        return self.turn.focus

    def _unit(self) -> Phrasebook:
        if self.variant == "coins":
            return Says.COINS
        return Says.POINTS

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
            if is_tie:
                return Says.SHARE_COINS(n=best, who=winners)
            return Says.WINS_COINS(n=best, who=winners)
        if is_tie:
            return Says.SHARE_POINTS(n=best, who=winners)
        return Says.WINS_POINTS(n=best, who=winners)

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
        if turn.has_been_rated:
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
        panel = event.picks.keys() - {turn.focus}
        if not panel:
            return self._drop_card(turn, table)
        own_pick = event.picks.get(turn.focus)
        if own_pick is None:
            return self._end_turn(no_comparison(turn, event))

        (own_rating,) = own_pick
        ratings = Ratings(turn, event, own_rating)
        if self.variant == "no-markers":
            return self._end_turn(ratings.result_with_no_score())
        if self.variant == "reasons":
            return self._pay(turn, ratings.matches)._end_turn(ratings.result_in_points())

        result = ratings.result_in_coins()
        rated = replace(
            turn, panel=ratings.panel, dissenters=ratings.dissenters, shown=ratings.shown_matches
        )
        if ratings.coins:
            return self._win(rated, ratings.coins, table, result)
        if ratings.matches:
            return self._with_turn(replace(rated, stage="persuade"), result)
        return self._end_turn(result)

    def _after_concessions(self, turn: Turn, event: Answered, table: Table) -> "Orangino":
        concessions = Concessions(turn, event)
        if not concessions.make_a_majority:
            return self._fail(turn, table, concessions.sequel())
        persuaded = replace(turn, shown=turn.shown + len(concessions.converts))
        return self._win(persuaded, COINS_FOR_PERSUADING, table, concessions.sequel())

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
        if turn.is_entitled_to_second(table):
            return self._end_turn(note, Says.NO_SECOND_TO_SPARE())
        return self._end_turn(note)

    def _forgo_second_card(self, turn: Turn) -> "Orangino":
        if turn.offered:
            note = Says.KEEPS(focus=turn.focus, n=turn.offered)
            return self._pay(turn, turn.offered)._end_turn(note)
        return self._end_turn(Says.TURN_PASSES())

    def _may_take_second(self, turn: Turn, table: Table) -> bool:
        has_spare = table.cards_left > self.laps.turns_pending()
        return has_spare and turn.is_entitled_to_second(table)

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
