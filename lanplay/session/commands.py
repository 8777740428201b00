"""What each command does. Its value comes from a face or a script, so nothing is assumed."""

from dataclasses import replace

from lanplay.decks.cards import Deck
from lanplay.errors import LanplayError
from lanplay.games.base import Ask, Option
from lanplay.i18n.sentences import tr
from lanplay.record.dealer import takes_traits
from lanplay.session.checks import checked_name, checked_settings, settings_for_deck
from lanplay.session.lobby.agreement import Lobby
from lanplay.session.lobby.tables import the_one
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.viewing import Numbering, admit_questions, question_for
from lanplay.session.table_cards.library import Library
from lanplay.session.view import Command, LaunchConfig, Question
from lanplay.text import likeness
from lanplay_protocol.stance import Vote

LOBBY_COMMANDS = ("ready", "start", "set", "deck", "table", "join", "skip", "unskip", "remove")
GAME_COMMANDS = ("answer", "point", "swap", "skip", "unskip", "remove", "back", "fork", "end")
CARD_COMMANDS = ("card", "add-deck", "take-back")
OWN_COMMANDS = ("name", "team", "watch")


def about_ourselves(options: LaunchConfig, command: Command) -> LaunchConfig:
    if command.do == "name":
        return replace(options, name=checked_name(command.value, "player"))
    if command.do == "team":
        return replace(options, team=checked_name(command.value, "team") if command.value else "")
    return replace(options, watching=command.value is not False)


def in_lobby(lobby: Lobby, library: Library, command: Command) -> None:
    value = command.value
    match command.do:
        case "ready":
            lobby.set_ready(value is not False)
        case "set":
            lobby.change(checked_settings(value))
        case "deck" if isinstance(value, Deck):
            lobby.change({**settings_for_deck(value), "deck": library.add_own(value).hex()})
        case "deck" | "add-deck" if not isinstance(value, tuple):
            raise LanplayError(tr("Say which file or folder, by its path."))
        case "card" if isinstance(value, tuple):
            if (value[0].kind == "trait") != takes_traits(lobby.proposal.game):
                raise LanplayError(_about_the_wrong_card(lobby))
            lobby.add_cards(value)
        case "add-deck" if isinstance(value, tuple):
            lobby.add_cards(value)
        case "take-back":
            library.additions.take_back(library.additions.own)
        case "skip" | "remove" | "unskip":
            lobby.vote_out(str(value), command.do != "unskip")
        case "table":
            lobby.gathering.move(None if value is None else checked_name(value, "table"))
        case "join":
            lobby.gathering.join(the_one(lobby.gathering.others, value))
        case "start":
            lobby.start_without_the_rest()
        case _:
            raise LanplayError(tr("That only works during a game, and this is the lobby."))


def _about_the_wrong_card(lobby: Lobby) -> str:
    if takes_traits(lobby.proposal.game):
        return tr("This game's cards are traits. Give a trait, its definition and its colour.")
    return tr("This game's cards are texts and pictures. Give just the text.")


def in_game(active: ActiveGame, numbering: Numbering, command: Command) -> None:
    value, match, dealer = command.value, active.match, active.dealer
    match command.do:
        case "answer":
            _answer(active, numbering, command)
        case "swap":
            active.swap()
        case "point":
            active.point(
                _option(dealer.step.options if isinstance(dealer.step, Ask) else (), value)
            )
        case "skip" | "remove" | "unskip":
            _vote(active, command.do, str(value))
        case "back":
            active.come_back()
        case "fork":
            if not active.is_stranded() or match.key not in match.head.roster.keys:
                raise LanplayError(tr("A fork is only for players who have no other way to go on."))
            match.take_stance(forks=True)
        case _:
            raise LanplayError(tr("That only works in the lobby, and a game is under way."))


def _vote(active: ActiveGame, do: str, name: str) -> None:
    seated = active.dealer.keys.get(name)
    visitor = next((key for key, known in active.visitors().items() if known == name), None)
    if not active.has_a_say:
        raise LanplayError(tr("Only the players have a vote."))
    if seated is not None and seated in active.match.head.roster.keys:
        _vote_on_a_seat(active, seated, {"skip": Vote.SKIP, "remove": Vote.REMOVE}.get(do))
    elif visitor is not None:
        active.vote(visitor, None if do == "unskip" else Vote.DECLINE)
    else:
        raise LanplayError(tr("Nobody at this table has that name."))


def _vote_on_a_seat(active: ActiveGame, key: bytes, vote: Vote | None) -> None:
    """A closed lid takes all of a laptop's seats away, so one vote skips them all."""
    match, roster = active.match, active.match.head.roster
    housemates = roster.with_housemates([key])
    if match.key in housemates and vote is not None:
        people = housemates - {seat.key for seat in roster.seats if seat.bot}
        staying = [each for each in people - {key} if active.ballots.on(each) is not Vote.SKIP]
        if vote is Vote.REMOVE or not staying:
            raise LanplayError(tr("A vote on yourself doesn't count. Ask the others, or leave."))
    active.vote(key, vote)
    if vote is not Vote.REMOVE and key not in match.poll.in_reach:
        for other in sorted((housemates & roster.present) - match.poll.in_reach):
            active.vote(other, vote)


def _answer(active: ActiveGame, numbering: Numbering, command: Command) -> None:
    if type(command.id) is not int or not 0 < command.id <= numbering.latest:
        # untranslated: only a script can get this wrong
        raise LanplayError("No ask has that id. Use the id of the latest `ask` event.")
    for key, admit in admit_questions(active, numbering).items():
        if admit.id == command.id:
            if _chosen(admit, command.value)[0].value:
                active.let_in(active.knockers()[key])
            else:
                active.vote(key, Vote.DECLINE)
            return
    question = question_for(active, numbering)
    if active.benched:
        # Any sign of life will do, even an answer to the card that they missed.
        active.come_back()
    elif question is None or question.id != command.id:
        if not numbering.was_admit(command.id):
            raise LanplayError(tr("That ask is over: the table has moved on."))
    elif question.kind == "show":
        _chosen(question, command.value)
        active.show()
    else:
        active.choose(_chosen(question, command.value))


def _chosen(question: Question, value: object) -> tuple[Option, ...]:
    if len(question.texts) == 1:
        return (_option(question.options, value),)
    if not isinstance(value, list | tuple) or len(value) != len(question.texts):
        # untranslated: only a script can get this wrong
        raise LanplayError(f"That ask takes a list of {len(question.texts)} of its options.")
    return tuple(_option(question.options, each) for each in value)


def _option(options: tuple[Option, ...], value: object) -> Option:
    for option in options:
        # True equals 1, so the type counts.
        if type(option.value) is type(value) and likeness(str(option.value)) == likeness(
            str(value)
        ):
            return option
    raise LanplayError(tr("That is not one of the options on offer."))
