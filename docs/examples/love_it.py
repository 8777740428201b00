"""Love It: do you love the thing on the card? Everyone who sides with the majority scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lanplay.decks.cards import Card
from lanplay.games import base
from lanplay.games.base import Advice, LobbySays, Option, Player, Settings, Table
from lanplay.games.log import Log
from lanplay.i18n.facts import Phrasebook

LENGTHS = range(1, 1001)
FEWEST_PLAYERS = 3


class Says(Phrasebook, stored_as="love-it"):
    """All that Love It can say."""

    LESSON_DECIDE = "A card appears. In silence, decide: love it, or leave it?"
    LESSON_SCORE = "If most of you say the same as you, you win a point."
    LESSON_WIN = "The most points wins."
    RULE = "Say in secret whether you love each card. Siding with the majority wins a point."
    LOVE = "Love it"
    LEAVE = "Leave it"
    QUESTION = "Love it, or leave it?"
    TOO_FEW = "Love It needs {n} players."
    POINT_FOR = "A point for {who}."
    NO_MAJORITY = "No majority."
    LOVED = "{n} of {voters} loves it.", "{n} of {voters} love it."
    MOST_POINTS = "Most points: {who}."


OPTIONS = (Option(1, "love", Says.LOVE()), Option(2, "leave", Says.LEAVE()))


@dataclass(frozen=True)
class LoveIt:
    """The game's state."""

    cards_to_play: int
    card: Card | None = None
    # A name for each point.
    points: tuple[str, ...] = ()
    log: Log[base.Entry] = field(default_factory=Log)

    def step(self, table: Table) -> base.Step:
        if self.card is None and not (self.cards_to_play and table.cards_left):
            return base.End()
        if len(table.present) < FEWEST_PLAYERS:
            return base.Pause(Says.TOO_FEW(n=FEWEST_PLAYERS))
        if self.card is None:
            return base.Deal(waits=bool(self.log))
        return base.Ask("love", (Says.QUESTION(),), table.present, OPTIONS)

    def after(self, event: base.Event, table: Table) -> "LoveIt":
        if isinstance(event, base.Dealt):
            return replace(self, card=event.card)
        if isinstance(event, base.Voided):
            return replace(self, card=None, log=self.log.plus(base.Common.DROPPED()))
        if not isinstance(event, base.Answered) or self.card is None:
            return self
        # A withheld pick agrees with nobody but counts, so withholding never helps its owner.
        picks, tally = event.picks, Counter(event.picks.values())
        winners = [n for n, p in picks.items() if p and base.is_majority(tally[p], len(picks))]
        verdict = Says.POINT_FOR(who=tuple(winners)) if winners else Says.NO_MAJORITY()
        reason = Says.LOVED(n=tally[OPTIONS[:1]], voters=len(picks))
        result = base.Result(self.card, OPTIONS, picks, base.Layout.TALLY, verdict, reason)
        return LoveIt(self.cards_to_play - 1, None, (*self.points, *winners), self.log.plus(result))

    def standing(self, table: Table) -> base.Standing:
        scores = {player.name: self.points.count(player.name) for player in table.seated}
        best = [name for name, score in scores.items() if score == max(scores.values())]
        status = base.Common.CARDS_LEFT(n=self.cards_to_play)
        return base.Standing(scores, (status,), Says.MOST_POINTS(who=tuple(best)), self.card)


def _settle(requested: Settings) -> Settings:
    return {"variant": "love-it", "cards": base.number(requested, "cards", 10, LENGTHS)}


def _advise(settings: Settings, players: Sequence[Player], pool: int) -> Advice | None:
    if len(players) < FEWEST_PLAYERS:
        return Advice(Says.TOO_FEW(n=FEWEST_PLAYERS))
    if pool == 0:
        return Advice(LobbySays.EMPTY_DECK())
    if int(settings["cards"]) > pool:
        return Advice(
            LobbySays.SMALL_DECK(n=pool), {"cards": pool}, LobbySays.FIX_PLAY_CARDS(n=pool)
        )
    return None


GAME = base.Game(
    name="love-it",
    title="Love It",  # untranslated: the game's name
    deck="one-of-us",
    variants={"love-it": (Says.LESSON_DECIDE(), Says.LESSON_SCORE(), Says.LESSON_WIN())},
    rules=(Says.RULE(),),
    settle=_settle,
    dials=lambda settings: (base.Dial("cards", LobbySays.DIAL_CARDS(), LENGTHS),),
    pool=lambda settings, deck: range(len(deck.cards)),
    advise=_advise,
    has_room=lambda settings, players, new: True,
    start=lambda settings, table: LoveIt(int(settings["cards"])),
)
