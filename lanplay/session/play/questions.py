"""What a player is being asked in a game, and the ids by which their answers find the question."""

from collections.abc import Hashable, Iterator
from itertools import count

from lanplay.games.base import YES_NO, Ask
from lanplay.i18n.facts import Fact
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.view import GO_ON, Prompts, Question
from lanplay_protocol.messages import Kind
from lanplay_protocol.rounds import Round
from lanplay_protocol.stance import Vote

_REMEMBERED_QUESTIONS = 64


class Numbering:
    """Gives a question the same id for as long as it is the same question."""

    def __init__(self, fresh_ids: Iterator[int] | None = None) -> None:
        """The seats of one laptop share their `fresh_ids`."""
        self.latest = 0
        self._fresh_ids = fresh_ids or count(1)
        self._ids: dict[tuple[Hashable, ...], int] = {}

    def id_of(self, kind: str, *particulars: Hashable) -> int:
        question = kind, *particulars
        number = self._ids.pop(question, None)
        if number is None:
            number = next(self._fresh_ids)
            self.latest = number
        # It goes to the end, so that it is never an open question that is forgotten.
        self._ids[question] = number
        if len(self._ids) > _REMEMBERED_QUESTIONS:
            oldest = next(iter(self._ids))
            del self._ids[oldest]
        return number

    def knows(self, number: int) -> bool:
        return number in self._ids.values()

    def was_admit(self, number: int) -> bool:
        return any(n == number and kind == "admit" for (kind, *_), n in self._ids.items())


def question_for(active: ActiveGame, numbering: Numbering) -> Question | None:
    match = active.match
    if active.benched and match.has_seat and not match.is_over:
        number = numbering.id_of("back", match.branch, match.since(match.key))
        return Question(number, "next", (Prompts.COME_BACK(),), GO_ON)
    current = match.round
    if current is None or match.key not in current.task.asked:
        return None
    if match.is_halted or match.has_left or not match.is_present or active.journal.disk_problem:
        return None
    if ask := active.ask:
        return _about_the_card(active, current, ask, numbering)
    return _about_the_next_card(active, current, numbering)


def admit_question(active: ActiveGame, numbering: Numbering) -> Question | None:
    if active.is_bot:
        return None
    knocker = active.visitors.next_knocker()
    if knocker is None:
        return None
    name = active.visitors.name_for(knocker)
    who: Fact | str = name
    if knocker.seat.bot:
        who = Prompts.BOT(name=name)
    if owner := active.mesh.presence(knocker.seat.owner or b""):
        who = Prompts.ON_A_LAPTOP(who=who, owner=active.visitors.name_for(owner))
    joins = active.visitors.welcome_for(knocker) is Vote.ADMIT
    if joins:
        text = Prompts.ASKS_TO_JOIN(who=who)
    else:
        text = Prompts.ASKS_TO_WATCH(who=who)
    # A yes to a spectator must not seat them if they have changed their aim since.
    number = numbering.id_of("admit", knocker.nonce, joins, knocker.seat)
    return Question(number, "admit", (text,), YES_NO, player=name)


def _about_the_next_card(
    active: ActiveGame, current: Round, numbering: Numbering
) -> Question | None:
    """A player's part in a draw is also their word that they have finished talking."""
    number = numbering.id_of("next", current.deal)
    if not current.task.waits or active.is_onlooker:
        return None
    part = active.match.own_part
    is_answered = part.pick is not None or current.phase is not Kind.COMMIT
    return Question(number, "next", (Prompts.NEXT_CARD(),), GO_ON, is_answered)


def _about_the_card(
    active: ActiveGame, current: Round, ask: Ask, numbering: Numbering
) -> Question | None:
    part = active.match.own_part
    own = active.dealer.options(part.pick)
    if current.phase is Kind.SHOW and current.is_due(active.match.key):
        number = numbering.id_of("show", current.deal)
        return Question(number, "show", (Prompts.SHOW(),), GO_ON, part.has_shown, own=own)
    is_too_late = part.has_opened or part.is_swapping or current.phase is not Kind.COMMIT
    if own is None and is_too_late:
        return None
    number = numbering.id_of(ask.kind, current.deal, ask.options)
    return Question(number, ask.kind, ask.questions, ask.options, bool(own), part.can_choose, own)
