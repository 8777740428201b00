"""Whose turn it is at a keyboard that several people share. Both terminal faces go by this.

The session gives a view for each person on the laptop, and only one can be on the screen. `Turns`
chooses which, and takes out of it all that the others mustn't see:

- People take turns at a secret question. Whoever holds the keyboard goes first, and then it goes
  round the table. A turn ends with its answer.
- The next turn counts only once it is taken, so that a key which is pressed twice can't become
  someone else's pick. The screen takes it after a short handover, and plain mode on Enter.
- A question that hides no opinion is answered in the open. If it is for all, it is asked once.
- A sealed pick is never shown again. Anyone can claim to be anyone at a shared keyboard, so even a
  second turn starts blank.

With no guests, views and commands pass unchanged.
"""

from dataclasses import dataclass, replace

from lanplay.session.commands import Answer, Command, GoOn, Swap
from lanplay.session.view import Form, PlayView, Question, View


@dataclass(frozen=True)
class Turn:
    """One person's go at the keyboard. Until it is taken, no key counts as a pick."""

    name: str
    is_taken: bool
    # They have sealed already, and came back to change their pick.
    is_again: bool = False
    # Whether the others must look away.
    is_secret: bool = True


class Turns:
    """Makes the views of several seats into one, which never holds a sealed pick."""

    def __init__(self) -> None:
        self.turn: Turn | None = None
        # For each question of this round, who has come back to it. The others can see that.
        self.came_back: dict[int, str] = {}
        self._plays: dict[str, PlayView] = {}
        # The id of the question that the turn is about.
        self._question = 0
        # Answers that have been sent, and that the view doesn't show yet.
        self._sent: set[int] = set()
        # Who had the keyboard for the last secret.
        self._holder: str | None = None
        # Whether the last key was an answer. Pressed once more, it would be the next one's too.
        self._may_slip = False
        self._answered_last: str | None = None
        # The questions that were last asked while the keyboard was shared.
        self._shared: set[int] = set()

    def present(self, view: View) -> View:
        self._plays = {seat.name: seat.play for seat in view.seats if seat.play}
        if view.play is None or not self._plays:
            self.turn = None
            self._may_slip = False
            return self._after_the_last_guest(view)
        self._forget_past_questions()
        if view.play.trouble:
            self.turn = None
        elif not self._is_turn_open():
            self._begin_the_next_turn()
        if turn := self._taken_turn:
            shown = _blank(self._plays[turn.name], turn.is_again)
            # The focus player may want another card long before the keyboard reaches them.
            shown = replace(shown, can_swap=bool(self._swappers()))
        else:
            shown = self._for_everyone(view.play)
        shown = replace(shown, log=view.play.log, admit=view.play.admit)
        return replace(view, play=shown)

    @property
    def can_come_back(self) -> list[str]:
        """Those who have sealed a pick that can still change."""
        asked = self._asked().items()
        return [name for name, question in asked if question.answered and question.changeable]

    @property
    def is_between_turns(self) -> bool:
        """Someone here has been asked for a pick, and nobody has the keyboard."""
        return bool(self._asked()) and self._taken_turn is None

    @property
    def asks_everyone(self) -> bool:
        """Whether several people here are to give one answer together."""
        return len(self._joint_questions()) > 1

    @property
    def skipped(self) -> list[str]:
        return [name for name, play in self._plays.items() if play.role == "skipped"]

    @property
    def _taken_turn(self) -> Turn | None:
        if self.turn and self.turn.is_taken:
            return self.turn
        return None

    def take(self) -> None:
        if self.turn:
            self.turn = replace(self.turn, is_taken=True)
            if self.turn.is_secret:
                self._holder = self.turn.name

    def come_back(self, name: str) -> None:
        if name in self.can_come_back:
            self._question = self._asked()[name].id
            self.turn = Turn(name, is_taken=True, is_again=True)
            self._holder = name
            self.came_back[self._question] = name

    def end(self) -> None:
        self.turn = None

    def commands_for(self, command: Command) -> list[Command]:
        """What to post for a command that was given at this keyboard."""
        match command:
            case GoOn():
                self._may_slip = False
            case Swap():
                swappers = self._swappers()
                if swappers and command.seat not in swappers:
                    return [Swap(seat=swappers[0])]
            case Answer():
                return self._answers_for(command)
        return [command]

    def _answers_for(self, answer: Answer) -> list[Command]:
        """A joint answer is posted for each seat, and a pick that is made out of turn is dropped.

        A pick that is made in turn ends the turn.
        """
        joint = [question.id for question in self._joint_questions()]
        if answer.question in joint:
            self._sent.update(joint)
            self._may_slip = True
            return [replace(answer, question=each) for each in joint]
        turn = self._taken_turn
        if turn and answer.question == self._question:
            self._sent.add(self._question)
            self._may_slip = True
            self._answered_last = turn.name
            self.turn = None
            return [answer]
        is_out_of_turn = any(answer.question == each.id for each in self._asked().values())
        if is_out_of_turn:
            return []
        return [answer]

    def _asked(self) -> dict[str, Question]:
        """The questions that are one person's alone."""
        asked = {}
        for name, play in self._plays.items():
            question = _question_of(play)
            if question and not _is_joint(play):
                asked[name] = question
        return asked

    def _joint_questions(self) -> list[Question]:
        """Each seat's copy of a question that those on one laptop answer together."""
        questions = [_question_of(play) for play in self._plays.values() if _is_joint(play)]
        return [question for question in questions if question]

    def _swappers(self) -> list[str]:
        return [name for name, play in self._plays.items() if play.can_swap]

    def _is_unanswered(self, question: Question) -> bool:
        return not question.answered and question.id not in self._sent

    def _waiting(self) -> list[str]:
        """Who has still to answer, in the order of their turns."""
        asked = self._asked()
        in_order = [name for name in self._round_the_table() if name in asked]
        return [name for name in in_order if self._is_unanswered(asked[name])]

    def _round_the_table(self) -> list[str]:
        """Everyone here, starting with the keyboard's holder."""
        names = list(self._plays)
        if self._holder not in names:
            return names
        first = names.index(self._holder)
        return names[first:] + names[:first]

    def _forget_past_questions(self) -> None:
        questions = [*self._asked().values(), *self._joint_questions()]
        self._shared = {question.id for question in questions}
        self._sent &= {question.id for question in questions if not question.answered}
        self.came_back = {
            question: name for question, name in self.came_back.items() if question in self._shared
        }

    def _is_turn_open(self) -> bool:
        """Whether someone has the keyboard, and can still answer what they took it for."""
        turn = self._taken_turn
        if turn is None:
            return False
        question = self._asked().get(turn.name)
        if question is None or question.id != self._question:
            return False
        if turn.is_again:
            return question.changeable
        return turn.name in self._waiting()

    def _begin_the_next_turn(self) -> None:
        waiting = self._waiting()
        if not waiting:
            self.turn = None
            return
        name = waiting[0]
        question = self._asked()[name]
        self._question = question.id
        self.turn = Turn(name, is_taken=False, is_secret=_is_secret(self._plays[name]))
        # After an answer in the open, nobody can tell who has the keyboard.
        goes_on_in_the_open = name == self._answered_last and not self.turn.is_secret
        is_a_slip_harmless = question.form is Form.GO_ON
        if goes_on_in_the_open or is_a_slip_harmless or not self._may_slip:
            self.take()

    def _for_everyone(self, owners: PlayView) -> PlayView:
        """The view between turns, which has nothing that only one of them may see."""
        if self.turn:
            plays = [self._plays[self.turn.name]]
        else:
            plays = list(self._plays.values())
        playing = [play for play in plays if play.role == "playing"]
        if not playing:
            playing = [owners]
        play = _most_pressing(playing)
        question = play.question
        if self._joint_questions():
            question = self._as_one_question()
        elif question and not question.is_next:
            question = replace(_hidden(question), answered=True, changeable=False)
        can_swap = self.turn is None and any(each.can_swap for each in playing)
        return replace(
            play, question=question, teammate=None, pointed=None, can_swap=can_swap, seat=None
        )

    def _as_one_question(self) -> Question:
        """The joint question as it is shown: open until every seat's answer has been sent."""
        questions = self._joint_questions()
        for question in questions:
            if self._is_unanswered(question):
                return _hidden(question)
        return replace(_hidden(questions[0]), answered=True)

    def _after_the_last_guest(self, view: View) -> View:
        """Hides a pick that was sealed while the keyboard was shared.

        Whoever sent the guests away needn't be the one who sealed it.
        """
        play = view.play
        if play is None or play.question is None:
            return view
        was_sealed_among_guests = bool(play.question.own) and play.question.id in self._shared
        if not was_sealed_among_guests:
            return view
        shown = replace(play, question=_hidden(play.question), pointed=None)
        return replace(view, play=shown)


def _most_pressing(plays: list[PlayView]) -> PlayView:
    """Prefers a seat that has still to answer, and then one that has been asked anything."""
    for play in plays:
        if play.question and not play.question.answered:
            return play
    for play in plays:
        if play.question:
            return play
    return plays[0]


def _question_of(play: PlayView) -> Question | None:
    """The seat's question, unless it is one like "Next card?", for which nobody takes a turn."""
    if play.question and not play.question.is_next:
        return play.question
    return None


def _is_joint(play: PlayView) -> bool:
    return play.ask is not None and play.ask.is_joint


def _is_secret(play: PlayView) -> bool:
    only_goes_on = play.question is not None and play.question.form is Form.GO_ON
    is_public = play.ask is not None and not play.ask.is_secret
    return not (only_goes_on or is_public)


def _hidden(question: Question) -> Question:
    return replace(question, own=None, is_hidden=True)


def _blank(play: PlayView, is_again: bool) -> PlayView:
    """A seat's view in its turn. A second turn gives no hint of the first, such as a pointing."""
    if play.question is None:
        return play
    if is_again:
        question = replace(_hidden(play.question), answered=False)
        return replace(play, question=question, teammate=None, pointed=None)
    if play.question.own:
        return replace(play, question=_hidden(play.question))
    return play
