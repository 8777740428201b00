"""One of Us: whom does this card suit? The table scores when a majority agrees."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from lanplay.decks.cards import Card
from lanplay.games.base import (
    YES_NO,
    Advice,
    Answered,
    Ask,
    Common,
    Deal,
    Dealt,
    Dial,
    End,
    Entry,
    Event,
    Game,
    Layout,
    LobbySays,
    Option,
    Pause,
    Player,
    Regrouped,
    Result,
    Settings,
    Standing,
    Step,
    Swapped,
    Table,
    is_majority,
    number,
    word,
)
from lanplay.games.log import Log
from lanplay.games.one_of_us.phrases import Offers, Says, Teaches
from lanplay.i18n.facts import Fact
from lanplay.text import likeness, unlike

COLOURS = ("red", "blue", "yellow", "green", "purple", "orange", "grey")
FEWEST_COLOURS = 3
LENGTHS = range(1, 1001)
VARIANTS = {
    "classic": (Teaches.LESSON_PICK(), Teaches.LESSON_MAJORITY(), Teaches.LESSON_TARGET()),
    "we-are-one": (Teaches.LESSON_PICK(), Teaches.LESSON_ALL_AGREE(), Teaches.LESSON_RUN()),
}
RULES = (
    Teaches.RULE_PICKING(),
    Teaches.RULE_SCORING(),
    Teaches.RULE_SWAPPING(),
    Teaches.RULE_WE_ARE_ONE(),
    Teaches.RULE_TEAMS(),
)
# The shortest run that earns each.
RATINGS = (
    (11, Says.RUN_OF_11),
    (9, Says.RUN_OF_9),
    (7, Says.RUN_OF_7),
    (4, Says.RUN_OF_4),
    (0, Says.SHORT_RUN),
)


@dataclass(frozen=True)
class Colour:
    """One player, or a team of two, who pick as one and are picked as one."""

    slot: int
    name: str
    members: tuple[Player, ...]
    option: Option


def _coloured(colours: Sequence[Colour], players: Sequence[Player]) -> tuple[Colour, ...]:
    """Leavers free their colour; newcomers join their teammate, or take the first free slot."""
    slots: dict[int, Colour] = {}

    def pairs_up(player: Player) -> bool:
        team = likeness(player.team)
        for colour in slots.values():
            if team and [likeness(member.team) for member in colour.members] == [team]:
                slots[colour.slot] = replace(colour, members=(*colour.members, player))
                return True
        return False

    for colour in colours:
        members = tuple(player for player in colour.members if player in players)
        # Two who are left of one team pair up, so the players alone say how many colours they need.
        if len(members) == 2 or (members and not pairs_up(members[0])):
            whole = members == colour.members
            slots[colour.slot] = colour if whole else replace(colour, members=members)
    placed = {player for colour in slots.values() for player in colour.members}
    for player in players:
        if player not in placed and not pairs_up(player):
            slot = min(set(range(len(slots) + 1)) - slots.keys())
            requested = player.team if likeness(player.team) else player.name
            name = unlike(requested, (colour.name for colour in slots.values()))
            # Colours beyond the seventh are only ever counted.
            option = Option(slot + 1, name, name, COLOURS[slot % len(COLOURS)])
            slots[slot] = Colour(slot, name, (player,), option)
    return tuple(slots[slot] for slot in sorted(slots))


@dataclass(frozen=True)
class OneOfUs:
    """The state of a game of either variant. `unanimous` is We are One."""

    cards: int
    target: int
    unanimous: bool
    colours: tuple[Colour, ...]
    card: Card | None = None
    played: int = 0
    points: int = 0
    # None until the table has voted on it.
    overtime: bool | None = None
    talking: bool = False
    log: Log[Entry] = field(default_factory=Log)

    def step(self, table: Table) -> Step:
        if self.card is None and self._is_decided(table):
            return End()
        if self.played == self.cards and self.overtime is None:
            question = Says.PLAY_ON(target=self.target)
            return Ask("overtime", (question,), table.present, YES_NO, bots_say=YES_NO[1])
        if self._too_few(table.present):
            return Pause(Says.TOO_FEW(n=FEWEST_COLOURS))
        if self.card is None:
            return Deal(waits=self.talking)
        asked = table.present & {p.name for colour in self.colours for p in colour.members}
        options = tuple(colour.option for colour in self.colours)
        swappers = asked if self._has_spare(table) else frozenset()
        return Ask("pick", (Says.PICK(),), asked, options, swappers, layout=Layout.PEOPLE)

    def after(self, event: Event, table: Table) -> "OneOfUs":
        if isinstance(event, Regrouped):
            return self._regrouped(table)
        if isinstance(event, Dealt):
            return replace(self._seat(table.seated), card=event.card, talking=False)
        if self.card is None:
            if not isinstance(event, Answered):
                return self
            yes = sum(pick == YES_NO[:1] for pick in event.picks.values())
            overtime = is_majority(yes, len(event.picks))
            note = Says.PLAYS_ON() if overtime else Says.STOPS()
            return replace(self, overtime=overtime, talking=False, log=self.log.plus(note))
        spare = self._has_spare(table)
        if isinstance(event, Answered) and not (spare and self._too_few(event.picks)):
            return self._score(self.card, event)
        if not spare:
            return self
        note = Says.SWAPPED() if isinstance(event, Swapped) else Common.DROPPED()
        return replace(self, card=None, log=self.log.plus(note))

    def standing(self, table: Table) -> Standing:
        won = self.points >= self.target and not self.overtime
        score = Says.POINTS_OF(points=self.points, target=self.target)
        got_there = bool(self.overtime) and self.points >= self.target
        cheer = Says.GOT_THERE_IN_SHORT() if got_there else None
        if self.unanimous:
            score, cheer = Says.RUN(n=self.points), Says.RUN_CHEERED(n=self.points)
        left = max(self.cards - self.played - (self.card is not None), 0)
        to_come = Says.OVERTIME() if self.overtime else Common.CARDS_LEFT(n=left)
        pairs = [[p.name for p in c.members] for c in self.colours if len(c.members) == 2]
        return Standing(
            {"table": self.points},
            (score,) if self._run_is_broken else (score, to_come),
            self._outcome(won),
            self.card,
            won=won,
            colours={p.name: COLOURS[c.slot] for c in self.colours for p in c.members},
            teammates={a: b for pair in pairs for a, b in (pair, pair[::-1])},
            track=self.cards,
            cheer=cheer,
            is_proud=got_there,
            feat=self.points if self.unanimous else None,
        )

    def _outcome(self, won: bool) -> Fact:
        points = self.points
        if self.unanimous:
            return next(rating for least, rating in RATINGS if points >= least)(n=points)
        if self.overtime and points >= self.target:
            return Says.GOT_THERE(n=points, cards=self.played)
        if self.overtime:
            return Says.LOST_IN_OVERTIME(n=self.played - self.cards, points=points)
        return (Says.WON if won else Says.LOST)(n=points, cards=self.played)

    @property
    def _run_is_broken(self) -> bool:
        return self.unanimous and self.points < self.played

    def _is_decided(self, table: Table) -> bool:
        if table.cards_left == 0 or self._run_is_broken:
            return True
        return self.played >= self.cards and (self.points >= self.target or self.overtime is False)

    def _too_few(self, names: Container[str]) -> bool:
        here = {c.slot for c in self.colours for p in c.members if p.name in names}
        return len(here) < FEWEST_COLOURS

    def _has_spare(self, table: Table) -> bool:
        return table.cards_left > max(self.cards - self.played - 1, 0)

    def _regrouped(self, table: Table) -> "OneOfUs":
        if self.card is None:
            return self._seat(table.seated)
        if not self._too_few(table.present):
            return self
        # Leavers keep their number for this card, or picks of them would pass to a latecomer.
        known = (player for colour in self.colours for player in colour.members)
        state = self._seat(tuple(dict.fromkeys((*known, *table.seated))))
        reseated = self._seat(table.seated)
        only_way = state._too_few(table.present) and not reseated._too_few(table.present)
        return reseated if only_way else state

    def _seat(self, players: Sequence[Player]) -> "OneOfUs":
        return replace(self, colours=_coloured(self.colours, players)[: len(COLOURS)])

    def _score(self, card: Card, answers: Answered) -> "OneOfUs":
        picks: dict[str, tuple[Option, ...] | None] = {}
        split = {}
        for colour in self.colours:
            own = {p.name: answers.picks[p.name] for p in colour.members if p.name in answers.picks}
            sealed = set(own.values())
            if sealed:
                picks[colour.name] = next(iter(sealed)) if len(sealed) == 1 else None
            if len(sealed - {None}) > 1:
                split[colour.name] = {name: pick[0] for name, pick in own.items() if pick}
        tally = Counter(pick[0].label for pick in picks.values() if pick)
        favourite, votes = max(tally.items(), key=lambda item: item[1], default=("", 0))
        # Sealing nothing must not let one colour agree with itself.
        voters = max(len(picks), FEWEST_COLOURS)
        needed = voters if self.unanimous else voters // 2 + 1
        scored = votes >= needed
        if scored:
            verdict, reason = Says.POINT(), Says.AGREED(votes=votes, voters=voters, who=favourite)
            headlines: tuple[Fact, ...] = Common.NAME_CHEERED(name=favourite), verdict
        else:
            verdict, headlines = Says.NO_POINT(), (Says.NO_POINT_IN_SHORT(),)
            reason = Says.DISAGREED(n=votes, voters=voters, needed=needed)
        options = tuple(colour.option for colour in self.colours)
        told = verdict, reason, headlines
        result = Result(card, options, picks, Layout.PEOPLE, *told, scored, split=split)
        state = replace(self, card=None, played=self.played + 1, points=self.points + scored)
        return replace(state, talking=True, log=self.log.plus(result, *state._news(scored)))

    def _news(self, scored: bool) -> tuple[Fact, ...]:
        if self.unanimous:
            return ()
        if scored and self.points == self.target:
            reached = Says.TARGET_REACHED_LATE if self.overtime else Says.TARGET_REACHED
            return (reached(target=self.target),)
        misses = self.played - self.points
        if not scored and not self.overtime and misses == self.cards - self.target + 1:
            return (Says.OUT_OF_REACH(misses=misses, target=self.target),)
        return ()


def _settle(requested: Settings) -> Settings:
    variant = word(requested, "variant", tuple(VARIANTS))
    cards = number(requested, "cards", 15, LENGTHS)
    target = number(requested, "target", (2 * cards + 2) // 3, LENGTHS)
    return {"variant": variant, "cards": cards, "target": target if variant == "classic" else cards}


def _dials(settings: Settings) -> tuple[Dial, ...]:
    cards = Dial("cards", LobbySays.DIAL_CARDS(), LENGTHS)
    target = Dial("target", Offers.DIAL_TARGET(), LENGTHS)
    return (cards, target) if settings["variant"] == "classic" else (cards,)


def _advise(settings: Settings, players: Sequence[Player], pool: int) -> Advice | None:
    cards, target = int(settings["cards"]), int(settings["target"])
    colours = len(_coloured((), players))
    if not pool:
        return Advice(LobbySays.EMPTY_DECK(), {"deck": ""}, LobbySays.FIX_USE_BUILT_IN())
    if cards > pool:
        fix = {"cards": pool}
        if settings["variant"] == "classic":
            # The same share of the cards, rounded up: a harder game stays harder.
            fix["target"] = -(-min(target, cards) * pool // cards)
        return Advice(LobbySays.SMALL_DECK(n=pool), fix, Offers.FIX_PLAY_FEWER_CARDS(cards=pool))
    if target > cards:
        text = Offers.TARGET_TOO_HIGH(n=cards, target=target)
        return Advice(text, {"target": cards}, Offers.FIX_AIM_FOR_POINTS(points=cards))
    if len(players) == 2:
        duo = {"game": "orangino", "variant": "duo"}
        return Advice(Offers.ONLY_TWO(), duo, Offers.FIX_PLAY_DUO())
    if colours < FEWEST_COLOURS:
        return Advice(Says.TOO_FEW(n=FEWEST_COLOURS))
    if colours > len(COLOURS):
        text = Offers.TOO_MANY_COLOURS()
        if len(players) > 2 * len(COLOURS):
            text = Offers.TOO_MANY_PLAYERS()
        return Advice(text, {"game": "orangino", "variant": "coins"}, Offers.FIX_PLAY_ORANGINO())
    return None


def _start(settings: Settings, table: Table) -> OneOfUs:
    cards, target = int(settings["cards"]), int(settings["target"])
    return OneOfUs(cards, target, settings["variant"] == "we-are-one", _coloured((), table.seated))


GAME = Game(
    name="one-of-us",
    title="One of Us",  # untranslated: the game's name
    deck="one-of-us",
    variants=VARIANTS,
    rules=RULES,
    settle=_settle,
    dials=_dials,
    pool=lambda settings, deck: range(len(deck.cards)),
    advise=_advise,
    has_room=lambda settings, players, new: len(_coloured((), (*players, new))) <= len(COLOURS),
    start=_start,
    variant_names={"classic": Offers.VARIANT_CLASSIC(), "we-are-one": Offers.VARIANT_WE_ARE_ONE()},
)
