"""A game of One of Us, from its first card to its last.

Each card is dealt, picked for and scored. In the classic variant every planned card is played, and
a table that is then short of its target votes on overtime: extra cards, until it gets there or the
deck runs out. In We are One the first miss ends the game.

A card can be swapped or dropped only while the deck has a spare, which is a card beyond those that
the planned game still needs. With no spare, the same card is asked again, or scored as it is.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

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
    Player,
    Regrouped,
    Standing,
    Step,
    Swapped,
    Table,
    cards_left,
    is_majority,
)
from lanplay.games.log import Log
from lanplay.games.one_of_us.colours import (
    COLOURS,
    FEWEST_COLOURS,
    Colour,
    assign_colours,
    members_of,
)
from lanplay.games.one_of_us.phrases import Says
from lanplay.games.one_of_us.scoring import result_of
from lanplay.i18n.facts import Fact

# What is said of a run in We are One, each with the shortest run that earns it.
_RUN_RATINGS = (
    (11, Says.RUN_OF_11),
    (9, Says.RUN_OF_9),
    (7, Says.RUN_OF_7),
    (4, Says.RUN_OF_4),
)


@dataclass(frozen=True)
class OneOfUs:
    """The state of a game of either variant."""

    # How many are planned, without overtime.
    cards: int
    target: int
    # True in We are One.
    unanimous: bool
    colours: tuple[Colour, ...]
    card: Card | None = None
    played: int = 0
    points: int = 0
    # None until the table has voted on it.
    overtime: bool | None = None
    # After a reveal, the next card waits for everyone's "next".
    talking: bool = False
    log: Log[Entry] = field(default_factory=Log)

    def step(self, table: Table) -> Step:
        if self.card is None and self._is_decided(table):
            return End()
        if self.played == self.cards and self.overtime is None:
            question = Says.PLAY_ON(target=self.target)
            return Ask("overtime", (question,), table.present, YES_NO, is_joint=True, bots_say=NO)
        if self._too_few_colours(table.present):
            return Pause(Says.TOO_FEW(n=FEWEST_COLOURS))
        if self.card is None:
            return Deal(waits=self.talking)
        asked = table.present & {player.name for player in members_of(self.colours)}
        options = tuple(colour.option for colour in self.colours)
        swappers: frozenset[str] = frozenset()
        if self._has_spare(table):
            swappers = asked
        return Ask("pick", (Says.PICK(),), asked, options, swappers, layout=Layout.PEOPLE)

    def after(self, event: Event, table: Table) -> "OneOfUs":
        if isinstance(event, Regrouped):
            return self._after_regroup(table)
        if isinstance(event, Dealt):
            return replace(self._seating(table.seated), card=event.card, talking=False)
        if self.card is None:
            # The vote on overtime is the only question that has no card.
            if isinstance(event, Answered):
                return self._after_overtime_vote(event)
            return self
        if isinstance(event, Answered):
            if self._too_few_colours(event.picks) and self._has_spare(table):
                return self._without_card(Common.DROPPED())
            return self._after_picks(self.card, event)
        if not self._has_spare(table):
            return self
        if isinstance(event, Swapped):
            return self._without_card(Says.SWAPPED())
        return self._without_card(Common.DROPPED())

    def standing(self, table: Table) -> Standing:
        colours = {}
        teammates = {}
        for colour in self.colours:
            for player in colour.members:
                colours[player.name] = COLOURS[colour.slot]
            if len(colour.members) == 2:
                one, other = colour.members
                teammates[one.name] = other.name
                teammates[other.name] = one.name
        return Standing(
            scores={"table": self.points},
            status=self._status(),
            outcome=self._outcome(),
            card=self.card,
            won=self._has_won,
            colours=colours,
            teammates=teammates,
            track=self.cards,
            cheer=self._cheer(),
            is_proud=self._got_there_in_overtime,
            feat=self._feat(),
        )

    # What the state amounts to.

    @property
    def _reached_target(self) -> bool:
        return self.points >= self.target

    @property
    def _has_won(self) -> bool:
        return self._reached_target and not self.overtime

    @property
    def _got_there_in_overtime(self) -> bool:
        return self._reached_target and self.overtime is True

    @property
    def _run_is_broken(self) -> bool:
        return self.unanimous and self.points < self.played

    def _is_decided(self, table: Table) -> bool:
        if table.cards_left == 0 or self._run_is_broken:
            return True
        if self.played < self.cards:
            return False
        declined_overtime = self.overtime is False
        return self._reached_target or declined_overtime

    def _too_few_colours(self, names: Container[str]) -> bool:
        """Whether the players of these names make up too few colours for a round."""
        playing = [colour for colour in self.colours if colour.has_any_of(names)]
        return len(playing) < FEWEST_COLOURS

    def _cards_to_come(self) -> int:
        """The planned cards that are still to be dealt."""
        dealt = self.played
        if self.card is not None:
            dealt += 1
        return max(self.cards - dealt, 0)

    def _has_spare(self, table: Table) -> bool:
        return table.cards_left > self._cards_to_come()

    # The next state.

    def _after_regroup(self, table: Table) -> "OneOfUs":
        if self.card is None:
            return self._seating(table.seated)
        if not self._too_few_colours(table.present):
            return self
        # The open card can't be played without the latecomers. Leavers keep their numbers for it if
        # that leaves enough colours, since a pick of a leaver would otherwise go to a latecomer.
        known = members_of(self.colours)
        latecomers = [player for player in table.seated if player not in known]
        with_leavers = self._seating(known + latecomers)
        if not with_leavers._too_few_colours(table.present):
            return with_leavers
        without_leavers = self._seating(table.seated)
        if not without_leavers._too_few_colours(table.present):
            return without_leavers
        return with_leavers

    def _after_overtime_vote(self, vote: Answered) -> "OneOfUs":
        in_favour = list(vote.picks.values()).count((YES,))
        overtime = is_majority(in_favour, len(vote.picks))
        if overtime:
            note = Says.PLAYS_ON()
        else:
            note = Says.STOPS()
        return replace(self, overtime=overtime, talking=False, log=self.log.plus(note))

    def _after_picks(self, card: Card, answers: Answered) -> "OneOfUs":
        result = result_of(card, self.colours, answers, self.unanimous)
        points = self.points
        if result.scored:
            points += 1
        state = replace(self, card=None, played=self.played + 1, points=points, talking=True)
        return replace(state, log=self.log.plus(result, *state._news_of_target(result.scored)))

    def _seating(self, players: Sequence[Player]) -> "OneOfUs":
        colours = assign_colours(players, earlier=self.colours)
        return replace(self, colours=colours[: len(COLOURS)])

    def _without_card(self, why: Fact) -> "OneOfUs":
        return replace(self, card=None, log=self.log.plus(why))

    # What the players are told.

    def _news_of_target(self, scored: bool | None) -> list[Fact]:
        """Said once, after the card that reaches the target or puts it out of reach."""
        if self.unanimous:
            return []
        if scored:
            if self.points != self.target:
                return []
            if self.overtime:
                return [Says.TARGET_REACHED_LATE(target=self.target)]
            return [Says.TARGET_REACHED(target=self.target)]
        misses = self.played - self.points
        misses_allowed = self.cards - self.target
        if misses == misses_allowed + 1 and not self.overtime:
            return [Says.OUT_OF_REACH(misses=misses, target=self.target)]
        return []

    def _status(self) -> tuple[Fact, ...]:
        if self.unanimous:
            score = Says.RUN(n=self.points)
        elif self.points > self.target:
            score = Says.POINTS_PAST(points=self.points, target=self.target)
        else:
            score = Says.POINTS_OF(points=self.points, target=self.target)
        if self._run_is_broken:
            return (score,)
        if self.overtime:
            return (score, Says.OVERTIME())
        return (score, cards_left(self._cards_to_come(), self.card))

    def _outcome(self) -> Fact:
        if self.unanimous:
            return _rating_of_run(self.points)
        if self._got_there_in_overtime:
            return Says.GOT_THERE(n=self.points, cards=self.played)
        if self.overtime:
            return Says.LOST_IN_OVERTIME(n=self.played - self.cards, points=self.points)
        if self._has_won:
            return Says.WON(n=self.points, cards=self.played)
        return Says.LOST(n=self.points, cards=self.played)

    def _feat(self) -> int | None:
        if self.unanimous:
            return self.points
        return None

    def _cheer(self) -> Fact | None:
        if self.unanimous:
            return Says.RUN_CHEERED(n=self.points)
        if self._got_there_in_overtime:
            return Says.GOT_THERE_IN_SHORT()
        return None


def _rating_of_run(length: int) -> Fact:
    for shortest, rating in _RUN_RATINGS:
        if length >= shortest:
            return rating(n=length)
    return Says.SHORT_RUN(n=length)
