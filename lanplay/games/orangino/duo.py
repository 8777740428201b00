"""Two players and no score: each rates themselves and the other on the same card."""

from dataclasses import dataclass, field, replace

from lanplay.decks.cards import Card
from lanplay.games.base import (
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
    Standing,
    Step,
    Swapped,
    Table,
    cards_left,
)
from lanplay.games.log import Log
from lanplay.games.orangino.phrases import Says
from lanplay.games.orangino.scoring import RATINGS
from lanplay.i18n.facts import Fact

_QUESTIONS = Says.RATE_YOURSELF(), Says.RATE_THE_OTHER()
_CUES = Says.YOURSELF_FIRST(), Says.NOW_THE_OTHER()


@dataclass(frozen=True)
class Duo:
    """The state of a game of `duo`."""

    pair: tuple[str, ...]
    # None when the clock decides.
    cards: int | None
    card: Card | None = None
    played: int = 0
    # The pair has one swap for each card that it plays.
    swapped: bool = False
    time_up: bool = False
    # After a reveal, the next card waits for both players' "next".
    talking: bool = False
    log: Log[Entry] = field(default_factory=Log)

    def step(self, table: Table) -> Step:
        both = frozenset(self.pair)
        if self.card is None and self._is_over(table):
            return End()
        if not both <= table.present:
            return Pause(Says.DUO_NEEDS_BOTH())
        if self.card is None:
            return Deal(waits=self.talking)
        has_spare = table.cards_left > self._cards_to_come()
        swappers: frozenset[str] = frozenset()
        if has_spare and not self.swapped:
            swappers = both
        return Ask(
            kind="rate-both",
            questions=_QUESTIONS,
            asked=both,
            options=RATINGS,
            swappers=swappers,
            layout=Layout.MUTUAL,
            cues=_CUES,
        )

    def after(self, event: Event, table: Table) -> "Duo":
        if isinstance(event, Dealt):
            if event.time_up:
                return replace(self, time_up=True, log=self.log.plus(Says.TIME_IS_UP()))
            return replace(self, card=event.card, talking=False)
        if isinstance(event, Regrouped) or self.card is None:
            return self
        if isinstance(event, Swapped):
            note = Says.SWAPPED(who=event.by)
            return replace(self, card=None, swapped=True, log=self.log.plus(note))
        if isinstance(event, Answered) and event.picks:
            return replace(
                self,
                card=None,
                played=self.played + 1,
                swapped=False,
                time_up=event.time_up,
                talking=True,
                log=self.log.plus(self._comparison(self.card, event)),
            )
        # The round was voided, or neither sealed a pick.
        return replace(self, card=None, log=self.log.plus(Common.DROPPED()))

    def standing(self, table: Table) -> Standing:
        if self.cards is None:
            status = Says.CARDS_PLAYED(n=self.played)
        else:
            status = cards_left(min(self._cards_to_come(), table.cards_left), self.card)
        return Standing(scores={}, status=(status,), outcome=Says.LAST_CARD(), card=self.card)

    def _is_over(self, table: Table) -> bool:
        return self.played == self.cards or self.time_up or table.cards_left == 0

    def _cards_to_come(self) -> int:
        """The planned cards that are still to be dealt. A timed game plans none."""
        if self.cards is None:
            return 0
        dealt = self.played
        if self.card is not None:
            dealt += 1
        return self.cards - dealt

    def _comparison(self, card: Card, event: Answered) -> Result:
        def result(verdict: Fact, reason: Fact, *headlines: Fact) -> Result:
            return Result(card, RATINGS, event.picks, Layout.MUTUAL, verdict, reason, headlines)

        first, second = self.pair
        firsts_pick = event.picks.get(first)
        seconds_pick = event.picks.get(second)
        if firsts_pick is None or seconds_pick is None:
            was_withheld = None in event.picks.values()
            if was_withheld:
                reason = Says.PICK_WITHHELD()
            else:
                reason = Says.ONLY_ONE_PICKED()
            return result(Says.NO_COMPARISON(), reason, Says.NO_COMPARISON_IN_SHORT())

        first_on_self, first_on_second = firsts_pick
        second_on_self, second_on_first = seconds_pick
        surprised = []
        if first_on_self != second_on_first:
            surprised.append(first)
        if second_on_self != first_on_second:
            surprised.append(second)
        if not surprised:
            return result(Says.ALIKE(), Says.AGREE(), Says.ALIKE_IN_SHORT())
        n = len(surprised)
        return result(
            Says.SURPRISES(n=n),
            Says.DIFFER(n=n, who=tuple(surprised)),
            Says.SURPRISES_IN_SHORT(n=n),
            Says.SURPRISES_IN_A_WORD(n=n),
        )
