"""The active game, as its player should see it."""

from collections.abc import Hashable, Iterator
from itertools import count
from math import ceil
from typing import Literal

from lanplay.games.base import YES_NO, Ask, Result, results_in
from lanplay.i18n.facts import Fact
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.trouble import trouble_of
from lanplay.session.view import GO_ON, Person, PlayView, Prompts, Question
from lanplay_protocol.crypto import SECRET_BYTES
from lanplay_protocol.messages import Kind
from lanplay_protocol.stance import AGAINST, Vote

# A wave that needs no person is worth naming only when it takes this long.
SLOW_S = 1.0
_REMEMBERED_QUESTIONS = 64


class Numbering:
    """Gives a question the same id for as long as it is the same question."""

    def __init__(self, fresh_ids: Iterator[int] | None = None) -> None:
        """The seats of one laptop share their `fresh_ids`."""
        self.latest, self._fresh_ids = 0, fresh_ids or count(1)
        self._ids: dict[tuple[Hashable, ...], int] = {}

    def __call__(self, *question: Hashable) -> int:
        if question not in self._ids:
            self.latest = next(self._fresh_ids)
        # Put back at the end, so that it is never an open question that is forgotten.
        number = self._ids[question] = self._ids.pop(question, self.latest)
        if len(self._ids) > _REMEMBERED_QUESTIONS:
            del self._ids[next(iter(self._ids))]
        return number

    def knows(self, number: object) -> bool:
        return number in self._ids.values()

    def was_admit(self, number: int) -> bool:
        """Others' votes often settle it first, and an answer after that is no mistake."""
        return any(n == number and question[0] == "admit" for question, n in self._ids.items())


def play_view(active: ActiveGame, numbering: Numbering) -> PlayView:
    match, dealer = active.match, active.dealer
    head, step, standing = match.head, dealer.step, dealer.standing
    waiting = frozenset() if match.stance.left else _waiting(active)
    page = active.story.log[dealer.page :]
    at = max((n for n, entry in enumerate(page) if isinstance(entry, Result)), default=-1)
    last = results_in(page)[-1] if at >= 0 else None
    result = last if last and standing.card in (None, last.card) else None
    teammate, visitors = active.teammate(), active.visitors()
    names = {seat.key: dealer.name(seat.key) for seat in head.roster.seats} | visitors
    limit_s = dealer.time_limit_s
    return PlayView(
        id=match.genesis.id,
        game=dealer.game,
        settings=dealer.settings,
        standing=standing,
        people=_people(active, waiting),
        watchers=tuple(visitors.values()),
        log=active.story.log,
        left_out=dealer.left_out,
        is_leaving=match.stance.left,
        result=result,
        notes=tuple(entry for entry in page[at + 1 :] if isinstance(entry, Fact)),
        role=_role(active),
        ask=step if isinstance(step, Ask) else None,
        question=question_for(active, numbering),
        admit=next(iter(admit_questions(active, numbering).values()), None),
        waiting=tuple(name for key, name in names.items() if key in waiting),
        can_swap=match.own_part.can_swap,
        early=_early(active),
        trouble=trouble_of(active),
        minutes_left=limit_s and max(ceil((limit_s - match.played_s) / 60), 0),
        votes_needed=len(head.roster.voters) // 2 + 1,
        teammate=None if teammate is None else dealer.name(teammate),
        pointed=active.pointed(),
    )


def question_for(active: ActiveGame, numbering: Numbering) -> Question | None:
    match, step = active.match, active.dealer.step
    head, current = match.head, match.head.play.round
    if active.benched and match.key in head.roster.keys and not head.closed:
        number = numbering("back", head.game, head.epoch.since[match.key])
        return Question(number, "next", (Prompts.COME_BACK(),), GO_ON)
    if current is None or match.key not in current.task.asked or match.is_halted:
        return None
    if match.key not in head.roster.present or active.journal.disk_problem or match.stance.left:
        return None
    part = match.own_part
    if not isinstance(step, Ask):
        number = numbering("next", current.deal)
        answered = part.pick is not None or current.phase is not Kind.COMMIT
        return (
            Question(number, "next", (Prompts.NEXT_CARD(),), GO_ON, answered)
            if current.task.waits and not active.is_onlooker
            else None
        )
    own = active.dealer.options(part.pick)
    if current.phase is Kind.SHOW and current.is_due(match.key):
        text = Prompts.SHOW()
        return Question(
            numbering("show", current.deal), "show", (text,), GO_ON, part.has_shown, own=own
        )
    if own is None and (part.has_opened or current.phase is not Kind.COMMIT or part.is_swapping):
        return None
    number = numbering(step.kind, current.deal, step.options)
    return Question(
        number, step.kind, step.questions, step.options, bool(own), part.can_choose, own
    )


def admit_questions(active: ActiveGame, numbering: Numbering) -> dict[bytes, Question]:
    """One at a time, so that a crowd of strangers can't bury the game."""
    if active.is_bot:
        return {}
    for key, presence in active.knockers().items():
        name = active.name_for(presence)
        joins = active.welcome_for(presence) is Vote.ADMIT
        who = Prompts.BOT(name=name) if presence.seat.bot else name
        if owner := active.mesh.presence(presence.seat.owner or b""):
            who = Prompts.ON_A_LAPTOP(who=who, owner=active.name_for(owner))
        text = (Prompts.ASKS_TO_JOIN if joins else Prompts.ASKS_TO_WATCH)(who=who)
        # A yes to a spectator must not seat them if they have changed their aim since.
        number = numbering("admit", key, presence.nonce, joins, presence.seat)
        return {key: Question(number, "admit", (text,), YES_NO, player=name)}
    return {}


def _waiting(active: ActiveGame) -> frozenset[bytes]:
    """Whom to name. Someone who only has to relay a message is named only once that is slow."""
    match, holdup = active.match, active.match.holdup
    head, current = match.head, match.head.play.round
    slow = active.now_s - active.moved_s >= SLOW_S
    offline = head.roster.present - match.poll.in_reach
    # Once the regroups have stopped, whoever is missing from the next wave is the better answer.
    if holdup.restless and (holdup.is_braking or not (slow or holdup.is_regroup)):
        return holdup.restless | offline
    if holdup.is_regroup:
        # The others' pause before a repeat may end a tick later than ours.
        overdue = active.now_s - holdup.regrouped_s >= 2 * SLOW_S if holdup.restless else slow
        unreachable = holdup.missing - match.poll.in_reach
        return holdup.restless | (holdup.missing if overdue else unreachable)
    thinking: frozenset[bytes] = frozenset()
    if current is not None and head.expects is Kind.COMMIT and current.task.waits:
        thinking = frozenset() if current.redos else current.task.asked
    elif current is not None and head.expects is Kind.SHOW and current.task.late:
        thinking = frozenset([current.task.late])
    return holdup.missing if slow else holdup.missing & (thinking | offline)


def _sealed(active: ActiveGame) -> frozenset[bytes]:
    current = active.match.head.play.round
    if current is None:
        return frozenset()
    if current.phase is not Kind.COMMIT:
        return frozenset(current.commitments)
    # After a change of pick, everyone commits again at once, which is nothing to show.
    heard = active.match.heard.values()
    return (
        current.task.asked if current.redos else frozenset(m.author for m in heard if m.commitment)
    )


def _people(active: ActiveGame, waiting: frozenset[bytes]) -> tuple[Person, ...]:
    match, dealer = active.match, active.dealer
    head, poll = match.head, match.poll
    sealed = _sealed(active) - waiting
    own_voter = head.roster.voter_for(match.key)
    return tuple(
        Person(
            name=dealer.players[seat.key].name,
            you=seat.key == match.key,
            bot=seat.bot,
            team=dealer.players[seat.key].team,
            done=seat.key in sealed,
            offline=seat.key not in poll.in_reach and not head.closed,
            skipped=seat.key not in head.roster.present,
            votes=len(poll.voters(seat.key, *AGAINST)),
            your_vote=own_voter in poll.voters(seat.key, *AGAINST),
        )
        for seat in head.roster.seats
    )


def _role(active: ActiveGame) -> Literal["playing", "skipped", "joining", "watching"]:
    match = active.match
    if match.key in match.head.roster.present:
        return "playing"
    if match.key in match.head.roster.keys:
        return "skipped" if active.benched else "joining"
    wanted = match.wanted is not None and match.key in match.wanted.keys
    return "joining" if wanted else "watching"


def _early(active: ActiveGame) -> Result | None:
    dealer, current = active.dealer, active.match.head.play.round
    step, card = dealer.step, dealer.standing.card
    if current is None or current.phase is not Kind.SHOW or not isinstance(step, Ask) or not card:
        return None
    picks = {
        player.name: dealer.options(current.openings.get(key, b"")[SECRET_BYTES:])
        for key, player in dealer.players.items()
        if key in current.commitments and key != current.task.late
    }
    told = Prompts.PANEL_EXPLAINS(), Prompts.STILL_SEALED(who=step.late or "")
    return Result(card, step.options, picks, step.layout, *told, focus=step.late)
