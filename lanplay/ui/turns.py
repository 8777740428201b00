"""Whose turn it is at a keyboard that several people share. Both terminal faces go by this.

The session gives a view for each person on the laptop, and only one can be on the screen. `Turns`
chooses which, and takes out of it all that the others mustn't see:

- People take turns at a question. A turn ends with its answer.
- The next turn must be taken with Enter, so that a key which is pressed twice can't become someone
  else's pick.
- A sealed pick is never shown again. Anyone can claim to be anyone at a shared keyboard, so even a
  second turn starts blank.

With no guests, views and commands pass unchanged.
"""

from dataclasses import dataclass, replace

from lanplay.session.commands import Answer, Command, GoOn
from lanplay.session.view import Form, PlayView, Question, View


@dataclass(frozen=True)
class Turn:
    """Until its owner has taken it, with Enter, no key counts as a pick."""

    name: str
    is_taken: bool
    # They have sealed already, and came back to change their pick.
    is_again: bool = False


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
        # Who had the keyboard last. None after an Enter that was for everyone: no slip can follow
        # that, so the next turn needn't be taken.
        self._last: str | None = None
        # The questions that were last asked while the keyboard was shared.
        self._shared: set[int] = set()

    def present(self, view: View) -> View:
        self._plays = {seat.name: seat.play for seat in view.seats if seat.play}
        if view.play is None or not self._plays:
            self.turn = None
            self._last = None
            return self._after_the_last_guest(view)
        self._forget_past_questions()
        if view.play.trouble:
            self.turn = None
        elif not self._is_turn_open():
            self._begin_the_next_turn(view.play.standing.focus)
        if self.turn and self.turn.is_taken:
            shown = _blank(self._plays[self.turn.name], self.turn.is_again)
        else:
            shown = self._for_everyone(view.play)
        return replace(view, play=replace(shown, log=view.play.log, admit=view.play.admit))

    @property
    def can_come_back(self) -> list[str]:
        return [name for name, q in self._asked().items() if q.answered and q.changeable]

    @property
    def is_between_turns(self) -> bool:
        """Someone here has been asked for a pick, and nobody has the keyboard."""
        return bool(self._asked()) and not (self.turn and self.turn.is_taken)

    @property
    def skipped(self) -> list[str]:
        return [name for name, play in self._plays.items() if play.role == "skipped"]

    def take(self) -> None:
        if self.turn:
            self.turn = replace(self.turn, is_taken=True)
            self._last = self.turn.name

    def come_back(self, name: str) -> None:
        if name in self.can_come_back:
            self._question = self._asked()[name].id
            self.turn = Turn(name, is_taken=True, is_again=True)
            self._last = name
            self.came_back[self._question] = name

    def end(self) -> None:
        self.turn = None

    def lets_through(self, command: Command) -> bool:
        """False for a pick that is made out of turn. One that is made in turn ends the turn."""
        if isinstance(command, GoOn):
            self._last = None
        if not isinstance(command, Answer):
            return True
        if self.turn and self.turn.is_taken and command.question == self._question:
            self._sent.add(self._question)
            self.turn = None
            return True
        return all(command.question != question.id for question in self._asked().values())

    def _asked(self) -> dict[str, Question]:
        """The questions that are one person's alone."""
        questions = {name: play.question for name, play in self._plays.items()}
        return {name: q for name, q in questions.items() if q and not q.is_next}

    def _waiting(self) -> list[str]:
        """Who has still to answer."""
        asked = self._asked().items()
        return [name for name, q in asked if not q.answered and q.id not in self._sent]

    def _forget_past_questions(self) -> None:
        questions = self._asked().values()
        self._shared = {question.id for question in questions}
        self._sent &= {question.id for question in questions if not question.answered}
        self.came_back = {at: name for at, name in self.came_back.items() if at in self._shared}

    def _is_turn_open(self) -> bool:
        """Whether someone has the keyboard, and can still answer what they took it for."""
        if self.turn is None or not self.turn.is_taken:
            return False
        question = self._asked().get(self.turn.name)
        if question is None or question.id != self._question:
            return False
        if self.turn.is_again:
            return question.changeable
        return self.turn.name in self._waiting()

    def _begin_the_next_turn(self, focus: str | None) -> None:
        waiting = self._waiting()
        if not waiting:
            self.turn = None
            return
        # The focus player may want another card, and should say so before anyone has sealed.
        name = focus if focus is not None and focus in waiting else waiting[0]
        question = self._asked()[name]
        self._question = question.id
        self.turn = Turn(name, is_taken=False)
        no_slip_can_reach_it = self._last in (None, name) or question.form is Form.GO_ON
        if no_slip_can_reach_it:
            self.take()

    def _for_everyone(self, owners: PlayView) -> PlayView:
        """Between turns. It has nothing that only one of them may see."""
        plays = [self._plays[self.turn.name]] if self.turn else list(self._plays.values())
        playing = [play for play in plays if play.role == "playing"] or [owners]
        asked = [play for play in playing if play.question]
        unanswered = [play for play in asked if play.question and not play.question.answered]
        play = (unanswered or asked or playing)[0]
        question = play.question
        if question and not question.is_next:
            question = replace(_hidden(question), answered=True, changeable=False)
        can_swap = self.turn is None and any(each.can_swap for each in playing)
        return replace(
            play, question=question, teammate=None, pointed=None, can_swap=can_swap, seat=None
        )

    def _after_the_last_guest(self, view: View) -> View:
        """Whoever sent the guests away needn't be the one who sealed the owner's pick."""
        play = view.play
        if play and play.question and play.question.id in self._shared and play.question.own:
            return replace(view, play=replace(play, question=_hidden(play.question), pointed=None))
        return view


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
