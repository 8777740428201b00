"""A game's screen: what to do now, whom the table waits for, and which keys work."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lanplay.games.base import Option
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as, tr_plural
from lanplay.session.commands import AddBot, Answer, Fork, GoOn, Join, Point, Swap
from lanplay.session.view import Form, PlayView, Question, Trouble
from lanplay.ui.screen import lobby_menus, menus
from lanplay.ui.screen.cells import (
    Line,
    Span,
    clip,
    names_within,
    text_width,
    width,
)
from lanplay.ui.screen.page import GLIMPSE_S, Key, Page, Room, Ui, say
from lanplay.ui.screen.people_pane import waiting_for, you_among_the_awaited
from lanplay.ui.screen.play_body import play_body
from lanplay.ui.screen.widgets import press_yes_or_no, yes_no_keys
from lanplay.ui.wording.game import Explains, own_pick, pointing, swap_loses_picks, title

_NAME_CELLS = 16


def play_page(ui: Ui, room: Room, play: PlayView, counting: int = 0) -> Page:
    status = sentences(play.standing.status)
    if play.minutes_left is not None:
        status.append(tr_plural("{n} min left", "{n} min left", play.minutes_left))
    heading = title(play.game, play.settings), "  ·  ".join(status)
    if ui.entered and play.ask:
        play = replace(play, ask=replace(play.ask, questions=play.ask.questions[len(ui.entered) :]))
    body = play_body(play, room, counting)
    if counting:
        return Page(*heading, body, say(tr("Eyes on the screen.")))
    keys = [*_answer_keys(ui, play), *_table_keys(ui, play), *menus.usual_keys(ui)]
    return Page(*heading, body, _prompt(ui, play), _waiting(play, room.columns), keys)


def _prompt(ui: Ui, play: PlayView) -> Line:
    question, trouble = play.question, play.trouble
    if trouble:
        if trouble.forkers:
            ready = tr("Ready to carry on: {names}.", names=names_within(trouble.forkers, 36))
            return say(ready, tr("It takes all of you."))
        if trouble.kind == "caught":
            return say(tr("The game has stopped."), tr("Carry on without them, or end it here."))
        if trouble.without:
            names = names_within(trouble.without, 36)
            return say(tr("Go on without {names}?", names=names), tr("Press c, or wait."))
        if len(trouble.tables) == 1 and trouble.kind == "shut-out":
            names = names_within(trouble.tables[0].players, 36)
            return say(tr("Press j to ask to join {names}.", names=names))
        if len(trouble.tables) == 1:
            names = names_within(trouble.tables[0].players, 24)
            return say(
                tr("The game is waiting."),
                tr("Or press j to leave it, and join {names}.", names=names),
            )
        return say(tr("The game is waiting."), tr("You can wait too, or choose below."))
    if ui.pointing:
        return say(tr("Point for your teammate: press a number."), tr("Only they can see it."))
    if question is None:
        return say(_with_short_names(play.doing))
    if question.kind == "next" and play.role == "skipped":
        return say(tr("The table skipped you."), tr("Press Enter to come back in."))
    if question.kind == "next":
        if question.answered:
            return say(tr("Ready for the next card."))
        talk = tr("Talk it over: why that pick?") if play.result else tr("Ready for the next card?")
        return say(talk, tr("Then press Enter.") if play.result else tr("Press Enter."))
    if question.kind == "show":
        return say(tr("Hear the panel's reasons."), tr("Then press Enter to show your number."))
    if play.early:
        return say(tr("Say why you chose your number."), tr("The focus player shows theirs last."))
    cues = sentences(play.ask.cues if play.ask else ())
    if step := len(ui.entered):
        return say(cues[step] if cues else tr("Now the next question. Press a number."))
    if question.answered:
        return (
            say(tr("Sealed."), sentence(Explains.AGAINST_POINTING()))
            if play.against_pointing
            else say(tr("Sealed"))
        )
    if question.form is Form.YES_NO:
        return say(_with_short_names(question.texts[0]), press_yes_or_no())
    return say(tr("No talking yet."), cues[0] if cues else tr("Press a number to seal your pick."))


def _with_short_names(fact: Fact) -> str:
    """A prompt should stay on one line."""
    short = {k: clip(v, _NAME_CELLS) for k, v in fact.particulars.items() if isinstance(v, str)}
    return sentence(replace(fact, particulars={**fact.particulars, **short}))


def _waiting(play: PlayView, cells: int) -> Line:
    if not play.waiting:
        return []
    you = next((person.name for person in play.people if person.you), None)
    others = [name for name in play.waiting if name != you and name not in play.offline]
    votes = [p for p in play.people if p.votes and not p.skipped]
    tail = []
    if play.offline:
        gone = tr("{names} (out of reach)", names=names_within(play.offline, 20))
        tail.append(Span(gone, "red"))
    if votes:
        name = names_within([votes[0].name], 10)
        tally = tr_plural(
            "Skip {name}: {votes} of {n} vote",
            "Skip {name}: {votes} of {n} votes",
            play.votes_needed,
            name=name,
            votes=votes[0].votes,
        )
        tail.append(Span(f"  {tally}", "orange"))
    here = [you_among_the_awaited(), *others] if you in play.waiting else others
    room = max(cells - text_width(waiting_for(", ")) - width(tail), _NAME_CELLS)
    names = names_within(here, room) if here else ""
    if here and play.offline:
        names += ", "
    return [Span(waiting_for(names), "dim"), *tail]


def _answer_keys(ui: Ui, play: PlayView) -> Iterator[Key]:
    question = play.question
    if question is None or play.trouble:
        return
    if question.form is Form.GO_ON and not question.answered:
        label = (
            tr_as("footer", "next card")
            if question.kind == "next"
            else tr_as("footer", "show your number")
        )
        label = tr_as("footer", "come back") if play.role == "skipped" else label
        go_on = (
            ui.send(GoOn, question.id) if question.is_next else ui.send(Answer, question.id, True)
        )
        yield Key("enter", go_on, label)
    elif question.form is Form.YES_NO and (question.changeable or not question.answered):
        sends = {o.value: ui.send(Answer, question.id, o.value) for o in question.options}
        yield from yes_no_keys(sends[True], sends[False], not play.ask or play.ask.is_secret)
        yield from (Key(str(option.number), sends[option.value]) for option in question.options)
    elif question.form is Form.NUMBERS and (question.changeable or not question.answered):
        span = f"{question.options[0].number}-{question.options[-1].number}"
        yield Key(
            span,
            lambda: None,
            tr_as("footer", "change") if question.answered else tr_as("footer", "pick"),
        )
        for option in question.options:
            yield Key(str(option.number), partial(_choose, ui, play, question, option))
    if ui.entered or ui.pointing:
        yield Key("escape", ui.start_over, tr_as("footer", "cancel"))
        return
    if question.own and question.kind != "next":
        yield Key("v", partial(ui.flash, own_pick(question), GLIMPSE_S), tr_as("footer", "view"))
    if play.teammate and question.form is Form.NUMBERS:
        yield Key("p", partial(setattr, ui, "pointing", not ui.pointing), tr_as("footer", "point"))
        yield Key("t", partial(_look_at_pointing, ui, play), tr_as("footer", "teammate"))
    if play.can_swap:
        swap = (
            ui.opens(menus.confirm_swap)
            if swap_loses_picks(play)
            else ui.send(Swap, seat=play.seat)
        )
        yield Key("s", swap, tr_as("footer", "swap"))


def _look_at_pointing(ui: Ui, play: PlayView) -> None:
    ui.looked_at = play.pointed
    ui.flash(pointing(play), GLIMPSE_S)


def _choose(ui: Ui, play: PlayView, question: Question, option: Option) -> None:
    if ui.pointing:
        ui.pointing = False
        ui.send(Point, option.value, seat=play.seat)()
        ui.flash(tr("Pointed. Now seal your own pick."))
    elif len(ui.entered) + 1 < len(question.texts):
        ui.entered += (option,)
    else:
        options = (*ui.entered, option)
        ui.entered = ()
        ui.send(Answer.of, question.id, options)()
        if question.answered:
            # Otherwise nothing would show that the key was taken.
            ui.flash(tr("Sealed again."), GLIMPSE_S)


def _table_keys(ui: Ui, play: PlayView) -> Iterator[Key]:
    if play.admit:
        yield Key("a", ui.send(Answer, play.admit.id, True))
        yield Key("d", ui.send(Answer, play.admit.id, False))
    if tables := play.trouble.tables if play.trouble else ():
        join = ui.send(Join, tables[0].id) if len(tables) == 1 else ui.opens(lobby_menus.tables)
        yield Key("j", join, tr_as("footer", "join another table"))
    if play.trouble:
        yield from _trouble_keys(ui, play.trouble)
    others = menus.others_than_us(ui, play)
    late = any(p.skipped or p.your_vote or p.name in play.waiting for p in others)
    if play.role == "playing" and (late or play.watchers):
        yield Key("k", ui.opens(menus.skip), tr_as("footer", "skip a player"))


def _trouble_keys(ui: Ui, trouble: Trouble) -> Iterator[Key]:
    if "fork" in trouble.offers:
        # Going on without the other of two laptops has been explained already.
        fork = ui.send(Fork) if trouble.without else ui.opens(menus.confirm_fork)
        yield Key("c", fork, tr_as("footer", "carry on"))
    if "bot" in trouble.offers:
        yield Key("b", ui.send(AddBot), tr_as("footer", "add a bot"))
    if "end" in trouble.offers:
        yield Key("e", ui.opens(menus.confirm_end), tr_as("footer", "end the game"))
