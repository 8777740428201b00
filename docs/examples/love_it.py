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


LOVE = Option(1, "love", Says.LOVE())
LEAVE = Option(2, "leave", Says.LEAVE())
OPTIONS = (LOVE, LEAVE)


@dataclass(frozen=True)
class LoveIt:
    """The game's state."""

    cards_to_play: int
    card: Card | None = None
    # A name for each point.
    points: tuple[str, ...] = ()
    log: Log[base.Entry] = field(default_factory=Log)

    def step(self, table: Table) -> base.Step:
        is_out_of_cards = self.cards_to_play == 0 or table.cards_left == 0
        if self.card is None and is_out_of_cards:
            return base.End()
        if len(table.present) < FEWEST_PLAYERS:
            return base.Pause(Says.TOO_FEW(n=FEWEST_PLAYERS))
        if self.card is None:
            # After a reveal people talk, so every card but the first waits for their "next".
            return base.Deal(waits=len(self.log) > 0)
        return base.Ask("love", (Says.QUESTION(),), table.present, OPTIONS)

    def after(self, event: base.Event, table: Table) -> "LoveIt":
        if isinstance(event, base.Dealt):
            return replace(self, card=event.card)
        if isinstance(event, base.Voided):
            return replace(self, card=None, log=self.log.plus(base.Common.DROPPED()))
        if isinstance(event, base.Answered) and self.card is not None:
            return self._after_picks(self.card, event)
        return self

    def standing(self, table: Table) -> base.Standing:
        scores = {player.name: self.points.count(player.name) for player in table.seated}
        best = max(scores.values())
        leaders = tuple(name for name, score in scores.items() if score == best)
        return base.Standing(
            scores=scores,
            status=(base.Common.CARDS_LEFT(n=self.cards_to_play),),
            outcome=Says.MOST_POINTS(who=leaders),
            card=self.card,
        )

    def _after_picks(self, card: Card, event: base.Answered) -> "LoveIt":
        # A pick is a tuple, with an option for each question. A withheld one is None: it agrees
        # with nobody but counts as a voter, so withholding never helps its owner.
        voters = len(event.picks)
        votes = Counter(event.picks.values())
        winners = tuple(
            name
            for name, pick in event.picks.items()
            if pick is not None and base.is_majority(votes[pick], voters)
        )
        verdict = Says.POINT_FOR(who=winners) if winners else Says.NO_MAJORITY()
        reason = Says.LOVED(n=votes[(LOVE,)], voters=voters)
        result = base.Result(card, OPTIONS, event.picks, base.Layout.TALLY, verdict, reason)
        return replace(
            self,
            cards_to_play=self.cards_to_play - 1,
            card=None,
            points=self.points + winners,
            log=self.log.plus(result),
        )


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
