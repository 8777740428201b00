"""Whose turn it is at a keyboard that several people share. Both terminal faces go by this."""

from dataclasses import dataclass, replace

from lanplay.session.view import Command, Form, PlayView, Question, View


@dataclass(frozen=True)
class Turn:
    """Until its owner has taken it, with Enter, no key counts as a pick."""

    name: str
    is_taken: bool
    # They have sealed already, and came back to change their pick.
    is_again: bool = False


class Turns:
    """Makes the views of several seats into one, which never holds a sealed pick.

    Anyone can claim to be anyone at a shared keyboard, so even a second turn starts blank.
    A turn ends with its answer. The next must be taken with Enter, so that a key which is pressed
    twice can't become someone else's pick. With no guests, views and commands pass unchanged.
    """

    def __init__(self) -> None:
        self.turn: Turn | None = None
        # Who has come back to a pick of this round. The others can see that it happened.
        self.came_back: dict[int, str] = {}
        self._plays: dict[str, PlayView] = {}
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
            self.turn = self._last = None
            return self._after_the_last_guest(view)
        asked = self._asked()
        self._sent &= {question.id for question in asked.values() if not question.answered}
        ids = {question.id for question in asked.values()}
        self._shared = ids
        self.came_back = {at: name for at, name in self.came_back.items() if at in ids}
        self.turn = None if view.play.trouble else self._next_turn(asked, view.play.standing.focus)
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
            self.turn, self._last = replace(self.turn, is_taken=True), self.turn.name

    def come_back(self, name: str) -> None:
        if name in self.can_come_back:
            self._question = self._asked()[name].id
            self.turn, self._last = Turn(name, is_taken=True, is_again=True), name
            self.came_back[self._question] = name

    def end(self) -> None:
        self.turn = None

    def route(self, command: Command) -> list[Command]:
        """What a command from the keyboard means for the seats."""
        turn = self.turn if self.turn and self.turn.is_taken else None
        if command.do in ("point", "swap") and turn:
            return [replace(command, seat=turn.name)]
        if command.do != "answer":
            return [command]
        if turn and command.id == self._question:
            self._sent.add(self._question)
            self.turn = None
            return [command]
        if any(command.id == question.id for question in self._asked().values()):
            return []
        for group in self._answered_together():
            if any(command.id == question.id for question in group):
                self._last = None if group[0].form is Form.GO_ON else self._last
                return [replace(command, id=question.id) for question in group]
        return [command]

    def _after_the_last_guest(self, view: View) -> View:
        """Whoever sent the guests away needn't be the one who sealed the owner's pick."""
        play = view.play
        if play and play.question and play.question.id in self._shared and play.question.own:
            return replace(view, play=replace(play, question=_hidden(play.question), pointed=None))
        return view

    def _asked(self) -> dict[str, Question]:
        """The questions that are one person's alone."""
        questions = {name: play.question for name, play in self._plays.items()}
        return {name: q for name, q in questions.items() if q and q.kind != "next"}

    def _next_turn(self, asked: dict[str, Question], focus: str | None) -> Turn | None:
        waiting = [name for name, q in asked.items() if not q.answered and q.id not in self._sent]
        turn = self.turn
        question = asked.get(turn.name) if turn and turn.is_taken else None
        if turn and question and question.id == self._question:
            is_open = question.changeable if turn.is_again else turn.name in waiting
            if is_open:
                return turn
        if not waiting:
            return None
        # The focus player may want another card, and should say so before anyone has sealed.
        name = focus if focus in waiting and focus else waiting[0]
        self._question = asked[name].id
        if is_taken := self._last in (None, name) or asked[name].form is Form.GO_ON:
            self._last = name
        return Turn(name, is_taken)

    def _for_everyone(self, lead: PlayView) -> PlayView:
        """Between turns. It has nothing that only one of them may see."""
        plays = [self._plays[self.turn.name]] if self.turn else list(self._plays.values())
        playing = [play for play in plays if play.role == "playing"] or [lead]
        unanswered = (p for p in playing if p.question and not p.question.answered)
        play = next(unanswered, None) or next((p for p in playing if p.question), playing[0])
        question = play.question
        if question and question.kind != "next":
            question = replace(_hidden(question), answered=True, changeable=False)
        can_swap = self.turn is None and any(each.can_swap for each in playing)
        return replace(play, question=question, teammate=None, pointed=None, can_swap=can_swap)

    def _answered_together(self) -> list[list[Question]]:
        """Going on and coming back take one key for the whole laptop."""
        groups: dict[object, list[Question]] = {}
        for play in self._plays.values():
            if play.question and play.question.kind == "next" and not play.question.answered:
                groups.setdefault(play.role, []).append(play.question)
        return list(groups.values())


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
