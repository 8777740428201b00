"""What each command does during a game."""

from lanplay.errors import LanplayError
from lanplay.games.base import Option, Value
from lanplay.i18n.sentences import tr
from lanplay.session import commands
from lanplay.session.commands import Command
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.questions import Numbering, admit_question, question_for
from lanplay.session.view import Question
from lanplay.text import likeness
from lanplay_protocol.stance import Vote


def obey_in_game(command: Command, active: ActiveGame, numbering: Numbering) -> None:
    """Raises LanplayError, and changes nothing, if it can't be done."""
    if not isinstance(command, commands.GameCommand):
        raise LanplayError(tr("That only works in the lobby, and a game is under way."))
    match command:
        case commands.Answer():
            _answer(command, active, numbering)
        case commands.Swap():
            active.swap()
        case commands.Point(value):
            _point(active, value)
        case commands.Skip(player):
            _vote(active, player, Vote.SKIP)
        case commands.Remove(player):
            _vote(active, player, Vote.REMOVE)
        case commands.Unskip(player):
            _vote(active, player, None)
        case commands.ComeBack():
            active.come_back()
        case commands.Fork():
            active.fork()
        case _:
            raise NotImplementedError(type(command))


def _point(active: ActiveGame, value: Value) -> None:
    options: tuple[Option, ...] = ()
    if active.ask:
        options = active.ask.options
    active.point(_option(options, value))


def _vote(active: ActiveGame, name: str, vote: Vote | None) -> None:
    """None takes the vote back."""
    if not active.match.has_a_say:
        raise LanplayError(tr("Only the players have a vote."))
    player = active.dealer.keys.get(name)
    if player is not None and player in active.match.seated:
        _vote_on_a_seat(active, player, vote)
        return
    for visitor, known_as in active.visitors.names().items():
        if known_as == name:
            _vote_on_a_visitor(active, visitor, vote)
            return
    raise LanplayError(tr("Nobody at this table has that name."))


def _vote_on_a_visitor(active: ActiveGame, key: bytes, vote: Vote | None) -> None:
    """They have no seat to skip or remove, so either vote shows them the door."""
    if vote is None:
        active.vote(key, None)
    else:
        active.vote(key, Vote.DECLINE)


def _vote_on_a_seat(active: ActiveGame, key: bytes, vote: Vote | None) -> None:
    match = active.match
    housemates = match.housemates_of(key)
    if match.key in housemates and vote is not None:
        others = (housemates & match.people) - {key}
        someone_stays = any(active.ballots.on(other) is not Vote.SKIP for other in others)
        if vote is Vote.REMOVE or not someone_stays:
            raise LanplayError(tr("A vote on yourself doesn't count. Ask the others, or leave."))
    active.vote(key, vote)
    # A closed lid takes all of a laptop's seats away, so one vote skips them all.
    if vote is not Vote.REMOVE and key not in match.in_reach:
        for other in sorted((housemates & match.present) - match.in_reach):
            active.vote(other, vote)


def _answer(answer: commands.Answer, active: ActiveGame, numbering: Numbering) -> None:
    if not 0 < answer.question <= numbering.latest:
        # untranslated: only a script can get this wrong
        raise LanplayError("No ask has that id. Use the id of the latest `ask` event.")
    admit = admit_question(active, numbering)
    knocker = active.visitors.next_knocker()
    if admit and knocker and admit.id == answer.question:
        (chosen,) = _chosen(admit, answer.value)
        if chosen.value:
            active.visitors.let_in(knocker)
        else:
            active.vote(knocker.seat.key, Vote.DECLINE)
        return
    if active.benched:
        # Any sign of life will do, even an answer to the card that they missed.
        active.come_back()
        return
    question = question_for(active, numbering)
    if question is None or question.id != answer.question:
        # Others' votes often settle an admit first, and an answer after that is no mistake.
        if numbering.was_admit(answer.question):
            return
        raise LanplayError(tr("That ask is over: the table has moved on."))
    options = _chosen(question, answer.value)
    if question.kind == "show":
        active.show()
    else:
        active.choose(options)


def _chosen(question: Question, value: Value | tuple[Value, ...]) -> tuple[Option, ...]:
    """One option for each of the question's texts."""
    if len(question.texts) == 1:
        return (_option(question.options, value),)
    if not isinstance(value, tuple) or len(value) != len(question.texts):
        # untranslated: only a script can get this wrong
        raise LanplayError(f"That ask takes a list of {len(question.texts)} of its options.")
    return tuple(_option(question.options, each) for each in value)


def _option(options: tuple[Option, ...], value: Value | tuple[Value, ...]) -> Option:
    for option in options:
        # True equals 1, so the type counts.
        is_of_its_type = type(option.value) is type(value)
        if is_of_its_type and likeness(str(option.value)) == likeness(str(value)):
            return option
    raise LanplayError(tr("That is not one of the options on offer."))
