"""The active game, as its player should see it.

The match speaks of keys and waves, and a `PlayView` of names and people. Most waves pass in
milliseconds, so the view names someone as awaited only if they have to think, are out of reach, or
are slow. Otherwise the list would flicker at every reveal.
"""

from collections.abc import Sequence
from math import ceil
from typing import Literal

from lanplay.games.base import Entry, Result
from lanplay.i18n.facts import Fact
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.questions import Numbering, admit_question, question_for
from lanplay.session.play.trouble import trouble_of
from lanplay.session.view import Person, PlayView, Prompts
from lanplay_protocol.crypto import SECRET_BYTES
from lanplay_protocol.match import Match
from lanplay_protocol.messages import Kind

# A wave that needs no person is worth naming only when it takes this long.
SLOW_S = 1.0


def play_view(active: ActiveGame, numbering: Numbering) -> PlayView:
    match = active.match
    dealer = active.dealer
    result, notes = _last_result_and_notes(active.story.log[dealer.card_starts_at :])
    is_of_an_earlier_card = result is not None and dealer.standing.card not in (None, result.card)
    if is_of_an_earlier_card:
        result = None
    waiting = _waiting(active)
    visitors = active.visitors.names()
    names = {seat.key: dealer.name(seat.key) for seat in match.seats} | visitors
    return PlayView(
        id=match.game,
        game=dealer.game,
        settings=dealer.settings,
        standing=dealer.standing,
        people=_people(active, waiting),
        watchers=tuple(visitors.values()),
        log=active.story.log,
        left_out=dealer.left_out,
        is_leaving=match.has_left,
        result=result,
        notes=notes,
        role=_role(active),
        ask=active.ask,
        question=question_for(active, numbering),
        admit=admit_question(active, numbering),
        waiting=tuple(name for key, name in names.items() if key in waiting),
        can_swap=match.can_swap,
        early=_early(active),
        trouble=trouble_of(active),
        minutes_left=_minutes_left(match),
        votes_needed=len(match.voters) // 2 + 1,
        teammate=_teammates_name(active),
        pointed=active.pointed(),
    )


def _last_result_and_notes(entries: Sequence[Entry]) -> tuple[Result | None, tuple[Fact, ...]]:
    """The notes are those since that result."""
    result = None
    notes: list[Fact] = []
    for entry in entries:
        if isinstance(entry, Result):
            result = entry
            notes.clear()
        else:
            notes.append(entry)
    return result, tuple(notes)


def _teammates_name(active: ActiveGame) -> str | None:
    teammate = active.teammate()
    if teammate is None:
        return None
    return active.dealer.name(teammate)


def _minutes_left(match: Match) -> int | None:
    if match.time_limit_s is None:
        return None
    return max(ceil((match.time_limit_s - match.played_s) / 60), 0)


def _waiting(active: ActiveGame) -> frozenset[bytes]:
    """Whom to name. Someone who only has to relay a message is named only once that is slow."""
    match = active.match
    if match.has_left:
        return frozenset()
    holdup = match.holdup
    is_slow = active.now_s - active.moved_s >= SLOW_S
    offline = match.present - match.in_reach
    # Once the regroups have stopped, whoever is missing from the next wave is the better answer.
    regroups_go_on = holdup.is_braking or not (is_slow or holdup.is_regroup)
    if holdup.restless and regroups_go_on:
        return holdup.restless | offline
    if holdup.is_regroup:
        if holdup.restless:
            # The others' pause before a repeat may end a tick later than ours.
            is_slow = active.now_s - holdup.regrouped_s >= 2 * SLOW_S
        if is_slow:
            return holdup.restless | holdup.missing
        return holdup.restless | (holdup.missing - match.in_reach)
    if is_slow:
        return holdup.missing
    return holdup.missing & (_thinking(match) | offline)


def _thinking(match: Match) -> frozenset[bytes]:
    """The seats at which the next wave waits for a person."""
    current = match.round
    if current is None:
        return frozenset()
    if match.expects is Kind.COMMIT and current.task.waits and not current.redos:
        return current.task.asked
    if match.expects is Kind.SHOW and current.task.late:
        return frozenset([current.task.late])
    return frozenset()


def _sealed(match: Match) -> frozenset[bytes]:
    current = match.round
    if current is None:
        return frozenset()
    if current.phase is not Kind.COMMIT:
        return frozenset(current.commitments)
    if current.redos:
        # After a change of pick, everyone commits again at once, which is nothing to show.
        return current.task.asked
    heard = match.heard
    return frozenset(key for key, message in heard.items() if message.commitment)


def _people(active: ActiveGame, waiting: frozenset[bytes]) -> tuple[Person, ...]:
    match = active.match
    sealed = _sealed(match) - waiting
    offline: frozenset[bytes] = frozenset()
    if not match.is_over:
        offline = match.seated - match.in_reach
    skipped = match.seated - match.present
    own_voter = match.own_voter
    players = active.dealer.players
    people = []
    for seat in match.seats:
        player = players[seat.key]
        against = match.voters_against(seat.key)
        person = Person(
            name=player.name,
            you=seat.key == match.key,
            bot=seat.bot,
            team=player.team,
            done=seat.key in sealed,
            offline=seat.key in offline,
            skipped=seat.key in skipped,
            votes=len(against),
            your_vote=own_voter in against,
        )
        people.append(person)
    return tuple(people)


def _role(active: ActiveGame) -> Literal["playing", "skipped", "joining", "watching"]:
    match = active.match
    if match.is_present:
        return "playing"
    if match.has_seat and active.benched:
        return "skipped"
    if match.has_seat or match.is_getting_a_seat:
        return "joining"
    return "watching"


def _early(active: ActiveGame) -> Result | None:
    """The panel's picks, while the focus player's is still sealed."""
    dealer = active.dealer
    current = active.match.round
    ask = active.ask
    card = dealer.standing.card
    if current is None or current.phase is not Kind.SHOW or ask is None or card is None:
        return None
    picks = {
        player.name: dealer.options(current.openings.get(key, b"")[SECRET_BYTES:])
        for key, player in dealer.players.items()
        if key in current.commitments and key != current.task.late
    }
    verdict = Prompts.PANEL_EXPLAINS()
    reason = Prompts.STILL_SEALED(who=ask.late or "")
    return Result(card, ask.options, picks, ask.layout, verdict, reason, focus=ask.late)
