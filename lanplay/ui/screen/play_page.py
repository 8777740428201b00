"""A game's page: what to do now, and whom the table waits for.

It puts `play_body` and `play_keys` together, and writes the two lines between them. Each should
stay on one row, so the names in them are cut short.
"""

from dataclasses import replace

from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence, sentences, tr, tr_plural
from lanplay.session.view import Form, PlayView, Question, Trouble
from lanplay.ui.screen.cells import Line, Span, clip, names_within, text_width, width
from lanplay.ui.screen.page import Page, Room, Ui, say
from lanplay.ui.screen.people_pane import waiting_for, you_among_the_awaited
from lanplay.ui.screen.play_body import play_body
from lanplay.ui.screen.play_keys import play_keys
from lanplay.ui.screen.widgets import press_yes_or_no
from lanplay.ui.wording.game import Explains, title

# How much of its line a name, or a list of names, may take. The wordier the line, the less.
_NAME_CELLS = 16
_LIST_CELLS = 36
_SHORT_LIST_CELLS = 24
_OUT_OF_REACH_CELLS = 20
_NAME_IN_A_TALLY_CELLS = 10


def play_page(ui: Ui, room: Room, play: PlayView, counting: int = 0) -> Page:
    heading = title(play.game, play.settings)
    status = _status(play)
    if ui.entered and play.ask:
        still_to_answer = play.ask.questions[len(ui.entered) :]
        play = replace(play, ask=replace(play.ask, questions=still_to_answer))
    body = play_body(play, room, counting, takes_turns=bool(ui.view.seats))
    watchers = _watchers(play, room.columns)
    if counting:
        return Page(heading, status, body, say(tr("Eyes on the screen.")), aside=watchers)
    waiting = _waiting(play, ui.at_this_keyboard(play), room.columns)
    keys = play_keys(ui, play)
    return Page(heading, status, body, _prompt(ui, play), waiting, keys, aside=watchers)


def _watchers(play: PlayView, cells: int) -> Line:
    """The spectators' names. They get every pick at its reveal, so they are always shown."""

    def told(names: str) -> str:
        return tr("Watching: {names}.", names=names)

    if not play.watchers:
        return []
    name_cells = cells - text_width(told(""))
    text = told(names_within(play.watchers, name_cells))
    margin = " " * (cells - text_width(text))
    return [Span(margin), Span(text, "dim")]


def _status(play: PlayView) -> str:
    parts = sentences(play.standing.status)
    if play.minutes_left is not None:
        parts.append(tr_plural("{n} min left", "{n} min left", play.minutes_left))
    return "  ·  ".join(parts)


def _prompt(ui: Ui, play: PlayView) -> Line:
    question = play.question
    if play.trouble:
        return _trouble_prompt(play.trouble)
    if ui.pointing:
        return say(tr("Point for your teammate: press a number."), tr("Only they can see it."))
    if question is None:
        return say(_with_short_names(play.doing))
    if question.is_next:
        return _going_on_prompt(play, question)
    if question.kind == "show":
        return say(tr("Hear the panel's reasons."), tr("Then press Enter to show your number."))
    if play.early:
        return say(tr("Say why you chose your number."), tr("The focus player shows theirs last."))
    return _picking_prompt(play, question, step=len(ui.entered))


def _trouble_prompt(trouble: Trouble) -> Line:
    if trouble.forkers:
        names = names_within(trouble.forkers, _LIST_CELLS)
        return say(tr("Ready to carry on: {names}.", names=names), tr("It takes all of you."))
    if trouble.kind == "caught":
        return say(tr("The game has stopped."), tr("Carry on without them, or end it here."))
    if trouble.without:
        names = names_within(trouble.without, _LIST_CELLS)
        return say(tr("Go on without {names}?", names=names), tr("Press c, or wait."))
    if len(trouble.tables) != 1:
        return say(tr("The game is waiting."), tr("You can wait too, or choose below."))
    players = trouble.tables[0].players
    if trouble.kind == "shut-out":
        names = names_within(players, _LIST_CELLS)
        return say(tr("Press j to ask to join {names}.", names=names))
    names = names_within(players, _SHORT_LIST_CELLS)
    join = tr("Or press j to leave it, and join {names}.", names=names)
    return say(tr("The game is waiting."), join)


def _going_on_prompt(play: PlayView, question: Question) -> Line:
    if play.role == "skipped":
        return say(tr("The table skipped you."), tr("Press Enter to come back in."))
    if question.answered:
        return say(tr("Ready for the next card."))
    if play.result:
        return say(tr("Talk it over: why that pick?"), tr("Then press Enter."))
    return say(tr("Ready for the next card?"), tr("Press Enter."))


def _picking_prompt(play: PlayView, question: Question, step: int) -> Line:
    """`step` is how many of the ask's questions the player has just answered."""
    cues = []
    if play.ask:
        cues = sentences(play.ask.cues)
    if step and cues:
        return say(cues[step])
    if step:
        return say(tr("Now the next question. Press a number."))
    if question.answered and play.against_pointing:
        return say(tr("Sealed."), sentence(Explains.AGAINST_POINTING()))
    if question.answered:
        return say(tr("Sealed"))
    if question.form is Form.YES_NO:
        return say(_with_short_names(question.texts[0]), press_yes_or_no())
    if cues:
        return say(tr("No talking yet."), cues[0])
    return say(tr("No talking yet."), tr("Press a number to seal your pick."))


def _with_short_names(fact: Fact) -> str:
    """The fact as a sentence, with its names cut short so that a prompt stays on one line."""
    particulars = dict(fact.particulars)
    for name, value in fact.particulars.items():
        if isinstance(value, str):
            particulars[name] = clip(value, _NAME_CELLS)
    return sentence(replace(fact, particulars=particulars))


def _waiting(play: PlayView, here: set[str], cells: int) -> Line:
    """Whom the table waits for: those in reach, those who aren't, and any vote to skip one."""
    if not play.waiting:
        return []
    tail = [*_out_of_reach(play), *_vote_to_skip(play)]
    in_reach = _awaited_in_reach(play, here)
    names = ""
    if in_reach:
        spare = cells - text_width(waiting_for(", ")) - width(tail)
        names = names_within(in_reach, max(spare, _NAME_CELLS))
    if in_reach and play.offline:
        names += ", "
    return [Span(waiting_for(names), "dim"), *tail]


def _awaited_in_reach(play: PlayView, here: set[str]) -> list[str]:
    """The names of the awaited who are in reach. Everyone at this keyboard becomes one "you"."""
    others = [name for name in play.waiting if name not in here and name not in play.offline]
    if here.intersection(play.waiting):
        return [you_among_the_awaited(), *others]
    return others


def _out_of_reach(play: PlayView) -> Line:
    if not play.offline:
        return []
    names = names_within(play.offline, _OUT_OF_REACH_CELLS)
    return [Span(tr("{names} (out of reach)", names=names), "red")]


def _vote_to_skip(play: PlayView) -> Line:
    voted_on = [person for person in play.people if person.votes and not person.skipped]
    if not voted_on:
        return []
    first = voted_on[0]
    tally = tr_plural(
        "Skip {name}: {votes} of {n} vote",
        "Skip {name}: {votes} of {n} votes",
        play.votes_needed,
        name=names_within([first.name], _NAME_IN_A_TALLY_CELLS),
        votes=first.votes,
    )
    return [Span(f"  {tally}", "orange")]
