"""What a typed line means during a game: a pick, a command, or an answer to a simple question.

A pick may be typed as numbers or as names, so `read_pick` is tried before the line is taken for a
command. `in_game` then reads any other line.
"""

from collections.abc import Iterator

from lanplay.games.base import Option
from lanplay.i18n.sentences import sentence, sentences, tr
from lanplay.session.commands import Answer, ComeBack, End, Fork, GoOn, KeepForLater, Point, Swap
from lanplay.session.view import Form, PlayView, Question
from lanplay.text import likeness
from lanplay.ui.key_codes import in_ordinary_forms
from lanplay.ui.plain.lines import (
    card_line,
    question_line,
    scores_line,
    waiting_line,
    watchers_line,
)
from lanplay.ui.plain.replies import Confirm, Reply, Secret, not_understood, unknown_command
from lanplay.ui.plain.words import typed
from lanplay.ui.wording import game as wording

_YES_OR_NO = {"yes": True, "1": True, "no": False, "2": False}


def read_pick(line: str, play: PlayView) -> Answer | None:
    """The answer, if the line names an option for each of the things that the player is asked."""
    question = play.question
    if question is None or question.form is not Form.NUMBERS:
        return None
    options = _options_in(line, question, play)
    if len(options) != len(question.texts):
        return None
    return Answer.of(question.id, options)


def in_game(word: str, rest: str, play: PlayView) -> Iterator[Reply]:
    """For a line that is no pick. `word` is the command in English, or empty for Enter alone."""
    match word:
        case "status":
            yield from _status(play)
        case "swap":
            yield _swap(play)
        case "back":
            yield ComeBack()
        case "end":
            question = tr("End this game on your laptop, and go back to a lobby?")
            yield Confirm(question, End(), otherwise=tr("You stay."))
        case "later":
            yield KeepForLater()
        case "carry-on":
            yield _carry_on(play)
        case "admit" if play.admit:
            yield Answer(play.admit.id, True)
        case "decline" if play.admit:
            yield Answer(play.admit.id, False)
        case "point" | "teammate" if not play.teammate:
            yield tr("You have no teammate on another laptop.")
        case "teammate":
            yield Secret(wording.pointing(play))
        case "point" if play.question:
            yield from _point(rest, play.question, play)
        case "mine" if play.question:
            yield _own_pick(play.question)
        case "":
            yield _enter_alone(play)
        case _:
            yield from _any_other_word(word, play)


def _status(play: PlayView) -> Iterator[str]:
    yield ". ".join(sentences(play.standing.status)) + "."
    if scores := scores_line(play.standing):
        yield scores
    if play.watchers:
        yield watchers_line(play)
    if play.card:
        yield card_line(play.card)
    yield waiting_line(play)
    if play.question and not play.question.answered:
        yield question_line(play.question, play)


def _swap(play: PlayView) -> Reply:
    swap = Swap(seat=play.seat)
    if not wording.swap_loses_picks(play):
        return swap
    question = tr("Swap the card?") + " " + sentence(wording.Explains.SWAPPING())
    return Confirm(question, swap, otherwise=tr("The card stays."))


def _carry_on(play: PlayView) -> Reply:
    trouble = play.trouble
    if trouble and trouble.without:
        # The narrator has asked this question already.
        return Fork()
    if trouble and "fork" in trouble.offers:
        question = tr("Carry on without the others?") + " " + sentence(wording.Explains.FORKING())
        return Confirm(question, Fork(), otherwise=tr("You go on waiting."))
    return tr("Carrying on alone is only for players who have no other way to go on.")


def _point(text: str, question: Question, play: PlayView) -> Iterator[Reply]:
    if question.form is not Form.NUMBERS:
        yield tr("There is nothing to point at just now.")
        return
    options = _options_in(text, question, play)
    if len(options) == 1:
        yield Point(options[0].value, seat=play.seat)
        yield tr("Pointed. Now seal your own pick.")
    else:
        yield not_understood(tr("Type {point}, and a number or a name.", point=typed("point")))


def _own_pick(question: Question) -> Reply:
    if question.is_hidden:
        return tr("At a shared keyboard, a sealed pick is never shown again.")
    if question.own:
        return Secret(wording.own_pick(question))
    return tr("You haven't sealed a pick.")


def _enter_alone(play: PlayView) -> Reply:
    """Enter answers a question that only asks to go on. Otherwise it tells what is awaited."""
    question = play.question
    if question is None or question.answered:
        return waiting_line(play)
    if question.form is not Form.GO_ON:
        return question_line(question, play)
    if question.is_next:
        return GoOn(question.id)
    return Answer(question.id, True)


def _any_other_word(word: str, play: PlayView) -> Iterator[Reply]:
    question = play.question
    if question is None:
        yield unknown_command()
    elif question.form is Form.YES_NO and word in _YES_OR_NO:
        yield Answer(question.id, _YES_OR_NO[word])
    elif question.answered:
        yield not_understood(tr("Your answer stands."))
    else:
        yield not_understood()
        yield question_line(question, play)


def _options_in(text: str, question: Question, play: PlayView) -> list[Option]:
    """The options that the text names, by number or by label. Empty if any is unknown."""
    by_number = {str(option.number): option for option in question.options}
    digits = in_ordinary_forms(text).replace(" ", "").replace(",", "")
    if all(digit in by_number for digit in digits):
        return [by_number[digit] for digit in digits]

    names = [likeness(name) for name in _names_in(text, question)]
    by_name = _options_by_name(question, play)
    if all(name in by_name for name in names):
        return [by_name[name] for name in names]
    return []


def _names_in(text: str, question: Question) -> list[str]:
    """Where only one name is wanted, a comma is a part of it."""
    if len(question.texts) > 1:
        return text.split(",")
    return [text]


def _options_by_name(question: Question, play: PlayView) -> dict[str, Option]:
    """An option goes by its label. A team goes by the name of either member too."""
    by_name = {}
    for player, colour in play.standing.colours.items():
        for option in question.options:
            if option.colour == colour:
                by_name[likeness(player)] = option
    for option in question.options:
        by_name[likeness(wording.label_of(option))] = option
    return by_name
