"""What the panel's opened picks come to, and how the players are told.

A panel member must not be able to hurt the focus player by withholding. So a withheld rating is
a match, and a withheld answer comes over.
"""

from lanplay.games.base import YES, Answered, Common, Layout, Option, Result, Sequel, is_majority
from lanplay.games.orangino.phrases import Says
from lanplay.games.orangino.scoring import COINS_FOR_PERSUADING, RATINGS, coins_for, explain
from lanplay.games.orangino.stages import Turn
from lanplay.i18n.facts import Fact


class Ratings:
    """The panel's ratings of a card, compared with the focus player's `own`."""

    def __init__(self, turn: Turn, event: Answered, own: Option) -> None:
        panel = {name: pick for name, pick in event.picks.items() if name != turn.focus}
        shown = {name: pick for name, pick in panel.items() if pick is not None}
        self.panel = len(panel)
        self.dissenters = frozenset(name for name, pick in shown.items() if pick != (own,))
        self.matches = len(panel) - len(self.dissenters)
        self.shown_matches = len(shown) - len(self.dissenters)
        self.coins = coins_for(self.matches, self.panel, own.number, turn.is_orange)
        self._turn = turn
        self._event = event
        self._own = own

    def result_with_no_score(self) -> Result:
        verdict = Says.SAYS(focus=self._turn.focus, rating=self._own.label)
        headline = Common.NAME(name=self._own.label)
        reason = Says.MATCHED(n=self.matches, panel=self.panel)
        return _result(self._turn, self._event, verdict, headline, reason, scored=None)

    def result_in_points(self) -> Result:
        verdict = Says.POINTS_FOR(n=self.matches, focus=self._turn.focus)
        headline = Says.POINTS(n=self.matches)
        reason = Says.MATCHED(n=self.matches, panel=self.panel)
        return _result(self._turn, self._event, verdict, headline, reason, scored=self.matches > 0)

    def result_in_coins(self) -> Result:
        if self.coins:
            verdict = Says.COINS_FOR(n=self.coins, focus=self._turn.focus)
            headline = Says.COINS_IN_SHORT(n=self.coins)
            scored = True
        elif self.matches:
            verdict = Says.ALMOST()
            headline = Says.ALMOST_IN_SHORT()
            scored = None
        else:
            verdict = Says.NO_COINS()
            headline = Says.NO_COINS_IN_SHORT()
            scored = False
        reason = explain(self.matches, self.panel, self._own.number, self._turn.is_orange)
        return _result(self._turn, self._event, verdict, headline, reason, scored)


def no_comparison(turn: Turn, event: Answered) -> Result:
    """The result if the focus player showed no rating."""
    headline = Says.NO_COMPARISON_IN_SHORT()
    reason = Says.NO_NUMBER(focus=turn.focus)
    return _result(turn, event, Says.NO_COMPARISON(), headline, reason, scored=False)


def _result(
    turn: Turn, event: Answered, verdict: Fact, headline: Fact, reason: Fact, scored: bool | None
) -> Result:
    return Result(
        card=turn.card,
        options=RATINGS,
        picks=event.picks,
        layout=Layout.SCALE,
        verdict=verdict,
        reason=reason,
        headlines=(headline,),
        scored=scored,
        focus=turn.focus,
    )


class Concessions:
    """The dissenters' answers to the focus player's case."""

    def __init__(self, turn: Turn, event: Answered) -> None:
        # Those who said yes.
        self.converts: list[str] = []
        # The converts, and whoever withheld an answer.
        self._came_over: list[str | Fact] = []
        for name, answer in sorted(event.picks.items()):
            if answer == (YES,):
                self.converts.append(name)
                self._came_over.append(name)
            elif answer is None:
                self._came_over.append(Says.WITHHELD(who=name))
        self._turn = turn
        self._matches = turn.panel - len(turn.dissenters)

    @property
    def make_a_majority(self) -> bool:
        return is_majority(self._matches + len(self._came_over), self._turn.panel)

    def sequel(self) -> Sequel:
        if self.make_a_majority:
            verdict = Says.COINS_FOR(n=COINS_FOR_PERSUADING, focus=self._turn.focus)
            headline = Says.COINS_IN_SHORT(n=COINS_FOR_PERSUADING)
        else:
            verdict = Says.NO_COINS()
            headline = Says.NO_COINS_IN_SHORT()
        news = self._news()
        return Sequel(
            kind=news.kind,
            particulars=news.particulars,
            verdict=verdict,
            reason=self._reason(),
            headlines=(headline,),
            scored=self.make_a_majority,
            converts=tuple(self.converts),
        )

    def _news(self) -> Fact:
        who = tuple(self._came_over)
        if self.make_a_majority:
            if self._turn.is_orange:
                return Says.CAME_OVER_ON_ORANGE(n=len(who), who=who, focus=self._turn.focus)
            return Says.CAME_OVER(n=len(who), who=who, focus=self._turn.focus)
        if who:
            return Says.TOO_FEW_CAME_OVER(n=len(who), who=who)
        return Says.NOBODY_CAME_OVER()

    def _reason(self) -> Fact:
        panel = self._turn.panel
        if self._came_over:
            return Says.AFTER_THE_CASE(matches=self._matches, panel=panel, n=len(self._came_over))
        return Says.AFTER_THE_CASE_IN_VAIN(n=self._matches, panel=panel)
