"""The people and bots at a simulated laptop. They know only what their views show.

After a step that brings news, each seat's player looks at the view a moment later, and acts as a
patient person would: answers, votes to skip whoever stalls, and in the end forks or gives up.
`fidget` is the chance of doing something unusual, such as changing a pick.
"""

import contextlib
from collections import Counter
from collections.abc import Sequence

from lanplay.errors import LanplayError
from lanplay.games.base import Option
from lanplay.session.bot import Bot
from lanplay.session.commands import Answer, Command, Point, Swap
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.view import Form, PlayView, Question, View
from tools.simulator.machine import Node

THINK_S = 0.05
PATIENCE_S = 2.0
# They fork or give up only when nothing has moved for this long, and the weather is calm.
DESPAIR_S = 8.0
# Someone who has stalled more often than this in calm weather is removed instead.
_MOST_SKIPS = 3


class Players:
    """Each seat answers, and now and then changes its mind. The owner votes for the laptop."""

    def __init__(self, node: Node, fidget: float = 0.0, bots_secret: bytes = b"") -> None:
        self.node = node
        self.fidget = fidget
        self.gave_up = False
        self.went_on_alone = False
        # The seats whose players have walked off.
        self.idle: set[bytes] = set()
        self.calm_from_s = 0.0
        # Every pick that the laptop accepted, with its seat and its deal.
        self.chosen: set[tuple[bytes, bytes, bytes]] = set()
        self._world = node.world
        self._bots_secret = bots_secret
        self._has_asked_to_rejoin = False
        self._looking: set[bytes] = set()
        # For each seat: the head when its player last looked, and when that was.
        self._seen: dict[bytes, object] = {}
        self._looked_s: dict[bytes, float] = {}
        self._waiting_since_s: dict[str, float] = {}
        self._trouble_since_s: float | None = None
        self._skips: Counter[str] = Counter()
        node.after_step.append(self._glance)

    def _glance(self) -> None:
        world = self._world
        for key, seat in self.node.seats.items():
            if key in self._looking or not seat.active:
                continue
            head = seat.active.match.head
            is_news = head is not self._seen.get(key) and not seat.is_mid_wave
            is_overdue = world.now_s - self._looked_s.get(key, 0.0) >= world.tick_s
            if is_news or is_overdue:
                self._seen[key] = head
                self._look_soon(key, world.chance.expovariate(1 / THINK_S))

    def _look_soon(self, key: bytes, delay_s: float) -> None:
        self._looking.add(key)
        self._world.after(delay_s, lambda: self._look(key))

    def _look(self, key: bytes) -> None:
        self._looking.discard(key)
        self._looked_s[key] = self._world.now_s
        seat = self.node.seats.get(key)
        if seat is None:
            return
        play = seat.view().play
        if play is None:
            return
        if seat.config.bot:
            self._let_the_bot_answer(seat, play)
            return
        if play.question and key not in self.idle:
            self._answer(seat, play.question, play)
        if seat is self.node.owner and self._is_attended():
            self._decide_for_the_laptop(play)

    def _is_attended(self) -> bool:
        laptop = self.node.laptop
        return laptop is not None and any(seat.key not in self.idle for seat in laptop.people)

    def _decide_for_the_laptop(self, play: PlayView) -> None:
        if play.admit:
            lets_in = not self._world.happens(self.fidget)
            self._world.counts["play: someone was refused"] += not lets_in
            self._do("answer", lets_in, play.admit.id)
        self._vote(play)
        self._cope(play)

    def _answer(self, seat: LocalSeat, question: Question, play: PlayView) -> None:
        world = self._world
        if play.can_swap and world.happens(self.fidget / 3):
            self._tell(seat, Swap())
            return
        if play.teammate and question.kind == "pick" and not question.answered:
            self._tell(seat, Point(world.chance.choice(question.options).value))
        if question.answered:
            thinks_again = question.changeable and world.happens(self.fidget)
            if not thinks_again:
                return
        # Few options in use make for matches, majorities and persuading.
        options = [world.chance.choice(question.options[:2]) for _ in question.texts]
        self._choose(seat, question, options)
        if question.form is Form.NUMBERS and not question.answered and world.happens(self.fidget):
            self._look_soon(seat.key, THINK_S / 4)

    def _let_the_bot_answer(self, seat: LocalSeat, play: PlayView) -> None:
        """The product's own bot: a new one each time, since a restart numbers questions anew."""
        question = play.question
        if question is None:
            return
        by_value: dict[object, Option] = {option.value: option for option in question.options}
        for command in Bot(self._world.chance, self._bots_secret).react(View(play=play)):
            values = command.value
            if not isinstance(values, tuple):
                values = (values,)
            self._choose(seat, question, [by_value[value] for value in values])

    def _choose(self, seat: LocalSeat, question: Question, options: Sequence[Option]) -> None:
        if seat.active:
            pick = bytes(option.number for option in options)
            self.chosen.add((seat.key, seat.active.match.head.play.deal, pick))
        self._tell(seat, Answer.of(question.id, options))

    def _vote(self, play: PlayView) -> None:
        now_s = self._world.now_s
        since_s = {name: self._waiting_since_s.get(name, now_s) for name in play.waiting}
        self._waiting_since_s = since_s
        is_forgiving = now_s < self.calm_from_s + DESPAIR_S
        for person in play.people:
            is_awaited = person.name in since_s
            has_stalled = is_awaited and now_s - since_s[person.name] >= PATIENCE_S
            if is_forgiving and person.your_vote and not is_awaited:
                self._do("unskip", person.name)
            elif has_stalled and not person.your_vote:
                self._vote_against(person.name, is_forgiving)

    def _vote_against(self, name: str, is_forgiving: bool) -> None:
        if not is_forgiving:
            self._skips[name] += 1
        if self._skips[name] > _MOST_SKIPS:
            self._do("remove", name)
        else:
            self._do("skip", name)

    def _cope(self, play: PlayView) -> None:
        now_s = self._world.now_s
        trouble = play.trouble
        if trouble and trouble.without and self._world.happens(self.fidget):
            self._world.counts["play: went on without the other laptop"] += 1
            self.went_on_alone = True
            self._do("fork")
        if trouble is None or now_s < self.calm_from_s:
            self._trouble_since_s = None
            return
        if self._trouble_since_s is None:
            self._trouble_since_s = now_s
        lasted_s = now_s - self._trouble_since_s
        if lasted_s >= 2 * DESPAIR_S:
            self.gave_up = True
            self._do("end")
        elif trouble.kind == "shut-out" and trouble.tables and not self._has_asked_to_rejoin:
            self._has_asked_to_rejoin = True
            self._world.counts["play: asked to join a table that went on"] += 1
            self._do("join", trouble.tables[0].id)
        elif "fork" in trouble.offers and (trouble.kind == "caught" or lasted_s >= DESPAIR_S):
            self._do("fork")

    def _do(self, do: str, value: object = None, ask: int | None = None) -> None:
        if self.node.owner:
            with contextlib.suppress(LanplayError):
                self.node.do(do, value, ask)

    def _tell(self, seat: LocalSeat, command: Command) -> None:
        if self.node.seats.get(seat.key) is seat:
            with contextlib.suppress(LanplayError), self.node.step(seat.key):
                seat.command(command)
