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
    swapped: bool = False
    time_up: bool = False
    talking: bool = False
    log: Log[Entry] = field(default_factory=Log)

    def step(self, table: Table) -> Step:
        both = frozenset(self.pair)
        if self.card is None and (
            self.played == self.cards or self.time_up or not table.cards_left
        ):
            return End()
        if not both <= table.present:
            return Pause(Says.DUO_NEEDS_BOTH())
        if self.card is None:
            return Deal(waits=self.talking)
        may_swap = not self.swapped and table.cards_left > self._cards_to_come()
        swappers = both if may_swap else frozenset()
        return Ask("rate-both", _QUESTIONS, both, RATINGS, swappers, None, Layout.MUTUAL, _CUES)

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
        if not isinstance(event, Answered) or not event.picks:
            return replace(self, card=None, log=self.log.plus(Common.DROPPED()))
        log = self.log.plus(self._compared(self.card, event))
        return Duo(self.pair, self.cards, None, self.played + 1, False, event.time_up, True, log)

    def standing(self, table: Table) -> Standing:
        left = Common.CARDS_LEFT(n=min(self._cards_to_come(), table.cards_left))
        status = left if self.cards else Says.CARDS_PLAYED(n=self.played)
        return Standing({}, (status,), Says.LAST_CARD(), self.card)

    def _cards_to_come(self) -> int:
        return 0 if self.cards is None else self.cards - self.played - (self.card is not None)

    def _compared(self, card: Card, event: Answered) -> Result:
        def result(verdict: Fact, reason: Fact, *headlines: Fact) -> Result:
            return Result(card, RATINGS, event.picks, Layout.MUTUAL, verdict, reason, headlines)

        first, second = (event.picks.get(name) for name in self.pair)
        if first is None or second is None:
            why = Says.PICK_WITHHELD if None in event.picks.values() else Says.ONLY_ONE_PICKED
            return result(Says.NO_COMPARISON(), why(), Says.NO_COMPARISON_IN_SHORT())
        views = zip(self.pair, (first[0], second[0]), (second[1], first[1]), strict=True)
        differing = tuple(name for name, own, seen in views if own != seen)
        if not (n := len(differing)):
            return result(Says.ALIKE(), Says.AGREE(), Says.ALIKE_IN_SHORT())
        headlines = Says.SURPRISES_IN_SHORT(n=n), Says.SURPRISES_IN_A_WORD(n=n)
        return result(Says.SURPRISES(n=n), Says.DIFFER(n=n, who=differing), *headlines)
