"""A game with a focus player and a panel: coins, reasons and no-markers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from lanplay.decks.cards import Card
from lanplay.games.base import (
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
    is_majority,
)
from lanplay.games.log import Log
from lanplay.games.orangino.laps import FEWEST_PLAYERS, Laps
from lanplay.games.orangino.phrases import Says
from lanplay.games.orangino.scoring import RATINGS, coins_for, explain
from lanplay.i18n.facts import Fact

_YES, _NO = YES_NO[:1], YES_NO[1:]


@dataclass(frozen=True)
class Turn:
    """One focus player's turn, from its card to its last question."""

    focus: str
    card: Card
    stage: Literal["deal", "rate", "persuade", "concede", "second-card"] = "rate"
    swapped: bool = False
    second: bool = False
    panel: int = 0
    dissenters: frozenset[str] = frozenset()
    # Matches that were really shown, not just counted because a pick was withheld.
    shown: int = 0
    # Coins that the focus player gets by turning down the second card.
    offered: int = 0


@dataclass(frozen=True)
class Orangino:
    """The state of a game. `talking` means that the next card waits for everyone's "next"."""

    variant: str
    panel_first: bool
    laps: Laps
    # The colour of each coin or point.
    coins: Mapping[str, Log[str]]
    turn: Turn | None = None
    talking: bool = False
    log: Log[Entry] = field(default_factory=Log)

    def step(self, table: Table) -> Step:
        turn, here = self.turn, self.laps.here(table)
        if turn is None and self.laps.is_over(table):
            return End()
        if len(here) < FEWEST_PLAYERS:
            return Pause(Says.TOO_FEW(n=FEWEST_PLAYERS))
        if turn is None or turn.stage == "deal":
            return Deal(waits=self.talking)
        return self._rating(turn, table) if turn.stage == "rate" else _yes_or_no(turn, here)

    def _rating(self, turn: Turn, table: Table) -> Ask:
        may_swap = not turn.swapped and table.cards_left > self.laps.cards_needed(table)
        has_bonus = self.variant == "coins" and turn.card.colour == "orange"
        return Ask(
            "rate",
            (Says.RATE(focus=turn.focus),),
            self.laps.here(table),
            RATINGS,
            swappers=frozenset([turn.focus] if may_swap else []),
            late=turn.focus if self.panel_first else None,
            layout=Layout.SCALE,
            meanwhile=Says.WAIT_FOR_A_LAP(),
            hint=Says.ORANGE_BONUS() if has_bonus else None,
        )

    def after(self, event: Event, table: Table) -> "Orangino":
        state, turn = self, self.turn
        if isinstance(event, Dealt | Answered) and event.time_up:
            state = replace(state, laps=replace(state.laps, time_up=True))
        if isinstance(event, Regrouped):
            return state._regrouped(table)
        if isinstance(event, Dealt):
            return state._dealt(event, table)
        if turn is None:
            return state
        if isinstance(event, Swapped):
            note = Says.SWAPPED(who=turn.focus)
            return state._with(replace(turn, stage="deal", swapped=True), note)
        if not isinstance(event, Answered):
            return state._dropped(turn, table) if turn.stage == "rate" else state
        if turn.stage == "rate":
            return state._rated(turn, event, table)
        if turn.stage == "concede":
            return state._conceded(turn, event, table)
        answer = event.picks.get(turn.focus, _NO)
        if answer is None:
            return state._ended(Says.ANSWER_WITHHELD(focus=turn.focus))
        if turn.stage == "persuade":
            if answer == _NO:
                return state._failed(turn, table, Says.LETS_IT_GO(focus=turn.focus))
            state = state._with(replace(turn, stage="concede"), Says.MAKES_A_CASE(focus=turn.focus))
            return state._regrouped(table)
        if answer == _YES:
            second = Turn(turn.focus, turn.card, "deal", turn.swapped, second=True)
            return state._with(second, Says.TAKES_SECOND(focus=turn.focus))
        return state._declined(turn)

    def standing(self, table: Table) -> Standing:
        laps, turn = self.laps, self.turn
        scores = {name: len(coins) for name, coins in self.coins.items()}
        best = max(scores.values())
        winners = tuple(name for name, score in scores.items() if score == best)
        if self.variant == "coins":
            unit, wins, share = Says.COINS, Says.WINS_COINS, Says.SHARE_COINS
        else:
            unit, wins, share = Says.POINTS, Says.WINS_POINTS, Says.SHARE_POINTS
        outcome = (share if winners[1:] else wins)(n=best, who=winners)
        lap = max(laps.lap, 1)
        status = [Says.LAP_OF(lap=lap, laps=laps.turns) if laps.turns else Says.LAP(lap=lap)]
        if laps.time_up:
            status.append(Says.LAST_LAP())
        if laps.turns:
            # Turns that are owed to the absent don't keep a game going.
            left = (
                0 if self.step(table) == End() else min(laps.cards_needed(table), table.cards_left)
            )
            status.append(Common.CARDS_LEFT(n=left))
        scored = self.variant != "no-markers"
        return Standing(
            scores if scored else {},
            tuple(status),
            outcome if scored else Says.LAST_CARD(),
            turn.card if turn and turn.stage != "deal" else None,
            turn.focus if turn else None,
            coins=self.coins if scored else {},
            unit=unit,
            onlookers=tuple(sorted(table.present - laps.here(table))),
        )

    def _regrouped(self, table: Table) -> "Orangino":
        # A latecomer waits for the next lap, unless the game would pause without them.
        laps = self.laps.seat(table, up_to=FEWEST_PLAYERS)
        state, turn, here = self._lapped(laps), self.turn, laps.here(table)
        if turn is None:
            return state
        if turn.stage == "concede":
            if turn.dissenters & here or len(here) < FEWEST_PLAYERS:
                return state
            return state._failed(turn, table, Says.NOBODY_TO_PERSUADE())
        if turn.focus in here:
            return state
        if turn.second or turn.stage not in ("deal", "rate"):
            return state._declined(turn)
        if turn.focus not in laps.players:
            return state._with(None, Says.TURN_PASSES())
        note = Says.TURN_WAITS(focus=turn.focus)
        return state._lapped(laps.owing(turn.focus))._with(None, note)

    def _dealt(self, event: Dealt, table: Table) -> "Orangino":
        if self.turn is not None:
            return self._with(replace(self.turn, card=event.card, stage="rate"))
        # Time may have run out during the draw, or the last player may have been skipped.
        state, before = self._regrouped(table), replace(table, cards_left=table.cards_left + 1)
        if not state.laps.has_next(before):
            return state._ended(Says.TIME_IS_UP()) if state.laps.time_up else state
        laps, focus = state.laps.next_turn(before, event.lot)
        return state._lapped(laps)._with(Turn(focus, event.card))

    def _dropped(self, turn: Turn, table: Table) -> "Orangino":
        if table.cards_left <= len(self.laps.due(table)):
            return self._ended(Says.DROPPED_WITH_NO_SPARE())
        return self._with(replace(turn, stage="deal"), Common.DROPPED())

    def _rated(self, turn: Turn, event: Answered, table: Table) -> "Orangino":
        focus, picks = turn.focus, event.picks
        panel = {name: pick for name, pick in picks.items() if name != focus}
        if not panel:
            return self._dropped(turn, table)

        def result(verdict: Fact, headline: Fact, reason: Fact, scored: bool | None) -> Result:
            told = verdict, reason, (headline,)
            return Result(turn.card, RATINGS, picks, Layout.SCALE, *told, scored, focus)

        own = picks.get(focus)
        if own is None:
            verdict = Says.NO_COMPARISON(), Says.NO_COMPARISON_IN_SHORT()
            return self._ended(result(*verdict, Says.NO_NUMBER(focus=focus), False))
        dissenters = frozenset(name for name, pick in panel.items() if pick not in (own, None))
        matches, size = len(panel) - len(dissenters), len(panel)
        share = Says.MATCHED(n=matches, panel=size)
        if self.variant == "no-markers":
            verdict = Says.SAYS(focus=focus, rating=own[0].label), Common.NAME(name=own[0].label)
            return self._ended(result(*verdict, share, None))
        if self.variant == "reasons":
            verdict = Says.POINTS_FOR(n=matches, focus=focus), Says.POINTS(n=matches)
            return self._paid(turn, matches)._ended(result(*verdict, share, matches > 0))
        facts = matches, size, own[0].number, turn.card.colour == "orange"
        coins, reason = coins_for(*facts), explain(*facts)
        shown = sum(pick == own for pick in panel.values())
        turn = replace(turn, panel=size, dissenters=dissenters, shown=shown)
        if coins:
            verdict = Says.COINS_FOR(n=coins, focus=focus), Says.COINS_IN_SHORT(n=coins)
            return self._won(turn, coins, table, result(*verdict, reason, True))
        if matches:
            almost = result(Says.ALMOST(), Says.ALMOST_IN_SHORT(), reason, None)
            return self._with(replace(turn, stage="persuade"), almost)
        return self._ended(result(Says.NO_COINS(), Says.NO_COINS_IN_SHORT(), reason, False))

    def _conceded(self, turn: Turn, event: Answered, table: Table) -> "Orangino":
        came = tuple(
            name if answer else Says.WITHHELD(who=name)
            for name, answer in sorted(event.picks.items())
            if answer != _NO
        )
        matches = turn.panel - len(turn.dissenters)
        converts = tuple(sorted(name for name, answer in event.picks.items() if answer == _YES))
        reason = Says.AFTER_THE_CASE_IN_VAIN(n=matches, panel=turn.panel)
        if came:
            reason = Says.AFTER_THE_CASE(matches=matches, panel=turn.panel, n=len(came))

        def sequel(news: Fact, verdict: Fact, headline: Fact, scored: bool) -> Sequel:
            told = verdict, reason, (headline,)
            return Sequel(news.kind, news.particulars, *told, scored, converts)

        if not is_majority(matches + len(came), turn.panel):
            news = (
                Says.TOO_FEW_CAME_OVER(n=len(came), who=came) if came else Says.NOBODY_CAME_OVER()
            )
            lost = sequel(news, Says.NO_COINS(), Says.NO_COINS_IN_SHORT(), False)
            return self._failed(turn, table, lost)
        says = Says.CAME_OVER_ON_ORANGE if turn.card.colour == "orange" else Says.CAME_OVER
        verdict = Says.COINS_FOR(n=1, focus=turn.focus), Says.COINS_IN_SHORT(n=1)
        won = sequel(says(n=len(came), who=came, focus=turn.focus), *verdict, True)
        return self._won(replace(turn, shown=turn.shown + len(converts)), 1, table, won)

    def _won(self, turn: Turn, coins: int, table: Table, entry: Entry) -> "Orangino":
        # Otherwise a panel member could withhold to hand out one coin in place of a second card.
        if not is_majority(turn.shown, turn.panel) and self._may_take_second(turn, table):
            note = Says.HAS_A_CHOICE(focus=turn.focus)
            return self._with(replace(turn, stage="second-card", offered=coins), entry, note)
        return self._paid(turn, coins)._ended(entry)

    def _failed(self, turn: Turn, table: Table, note: Fact) -> "Orangino":
        if self._may_take_second(turn, table):
            return self._with(replace(turn, stage="second-card"), note)
        short = not turn.second and turn.focus in table.present
        return self._ended(note, Says.NO_SECOND_TO_SPARE()) if short else self._ended(note)

    def _declined(self, turn: Turn) -> "Orangino":
        keeps = Says.KEEPS(focus=turn.focus, n=turn.offered)
        return self._paid(turn, turn.offered)._ended(keeps if turn.offered else Says.TURN_PASSES())

    def _may_take_second(self, turn: Turn, table: Table) -> bool:
        spare = table.cards_left > len(self.laps.owed + self.laps.queue)
        return spare and not turn.second and turn.focus in table.present

    def _paid(self, turn: Turn, coins: int) -> "Orangino":
        held = self.coins[turn.focus].plus(*[turn.card.colour] * coins)
        return replace(self, coins={**self.coins, turn.focus: held})

    def _lapped(self, laps: Laps) -> "Orangino":
        new = {name: Log[str]() for name in laps.players if name not in self.coins}
        return replace(self, laps=laps, coins={**self.coins, **new})

    def _with(self, turn: Turn | None, *entries: Entry) -> "Orangino":
        return replace(self, turn=turn, talking=False, log=self.log.plus(*entries))

    def _ended(self, *entries: Entry) -> "Orangino":
        return replace(self, turn=None, talking=True, log=self.log.plus(*entries))


def _yes_or_no(turn: Turn, here: frozenset[str]) -> Ask:
    """The questions that may follow a rating in `coins`."""
    focus = turn.focus
    if turn.stage == "concede":
        return Ask(
            "concede",
            (Says.CONCEDE(focus=focus),),
            turn.dissenters & here,
            YES_NO,
            meanwhile=Says.IS_PERSUADING(focus=focus),
            for_focus=Says.MAKE_YOUR_CASE(),
        )
    if turn.stage == "persuade":
        question, meanwhile = Says.PERSUADE(), Says.MAY_PERSUADE(focus=focus)
    else:
        question = Says.SECOND_CARD_OR_COINS(n=turn.offered) if turn.offered else Says.SECOND_CARD()
        meanwhile = Says.MAY_TAKE_SECOND(focus=focus)
    asked = frozenset([focus])
    return Ask(turn.stage, (question,), asked, YES_NO, meanwhile=meanwhile, is_secret=False)
