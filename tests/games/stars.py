"""A game that no face has heard of: its own setting, a five-point scale, and three questions."""

from dataclasses import dataclass, field, replace

from lanplay.decks.cards import Card
from lanplay.games import base
from lanplay.games.log import Log
from lanplay.i18n.facts import Phrasebook

STARS = tuple(base.Option(n, n, "*" * n) for n in range(1, 6))
FILMS = range(1, 10)


class Says(Phrasebook):
    APPEARS = "A card appears."
    GIVE_STARS = "Give it stars."
    NOBODY_WINS = "Nobody wins."
    RULE = "Give each card one to five stars."
    FILMS = "Films"
    TOO_FEW = "It needs two."
    HOW_GOOD = "How good a film would this make?"
    GUESS = "Guess number {n}?"
    RATED = "Rated."
    RATERS = "{n} rating.", "{n} ratings."
    OVER = "The festival is over."


@dataclass(frozen=True)
class Stars:
    films: int
    card: Card | None = None
    critic: str | None = None
    guessing: bool = False
    log: Log = field(default_factory=Log)

    def step(self, table):
        if self.card is None:
            return base.Deal(bool(self.log)) if self.films and table.cards_left else base.End()
        if self.guessing:
            return base.Ask(
                "guess", tuple(Says.GUESS(n=n) for n in (1, 2, 3)), table.present, STARS
            )
        return base.Ask("stars", (Says.HOW_GOOD(),), table.present, STARS, layout=base.Layout.SCALE)

    def after(self, event, table):
        if isinstance(event, base.Dealt):
            return replace(self, card=event.card, critic=event.lot, guessing=self.films % 2 == 0)
        if not isinstance(event, base.Answered):
            return self
        layout = base.Layout.TALLY if self.guessing else base.Layout.SCALE
        told = Says.RATED(), Says.RATERS(n=len(event.picks))
        focus = None if self.guessing else self.critic
        result = base.Result(self.card, STARS, event.picks, layout, *told, focus=focus)
        return Stars(self.films - 1, log=self.log.plus(result))

    def standing(self, table):
        left = base.Common.CARDS_LEFT(n=self.films)
        return base.Standing({}, (left,), Says.OVER(), self.card, self.critic)


GAME = base.Game(
    name="stars",
    title="Stars",
    deck="one-of-us",
    variants={"stars": (Says.APPEARS(), Says.GIVE_STARS(), Says.NOBODY_WINS())},
    rules=(Says.RULE(),),
    settle=lambda asked: {"variant": "stars", "films": base.number(asked, "films", 2, FILMS)},
    dials=lambda settings: (base.Dial("films", Says.FILMS(), FILMS),),
    pool=lambda settings, deck: range(len(deck.cards)),
    advise=lambda settings, players, pool: None if players[1:] else base.Advice(Says.TOO_FEW()),
    has_room=lambda settings, players, new: True,
    start=lambda settings, table: Stars(settings["films"]),
)
