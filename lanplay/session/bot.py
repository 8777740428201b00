"""A player with no opinions: it picks at random, and votes with the people."""

from random import Random

from lanplay.session.view import Command, PlayView, Question, View


class Bot:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._answered: set[int] = set()

    def react(self, view: View) -> list[Command]:
        play = view.play
        if play is None:
            return []
        questions = [q for q in (play.question, play.admit) if q and not q.answered]
        self._answered &= {question.id for question in questions}
        commands = []
        for question in questions:
            if (
                question.id not in self._answered
                and (value := self._answer(question, play)) is not None
            ):
                self._answered.add(question.id)
                commands.append(Command("answer", value, question.id))
        if play.role != "playing":
            return commands
        for person in play.people:
            if person.votes and not (person.your_vote or person.you):
                commands.append(Command("remove" if person.for_good else "skip", person.name))
        commands += (Command("remove", name) for name in play.unwelcome)
        own = next(person.name for person in play.people if person.you)
        if play.trouble and play.trouble.forkers and own not in play.trouble.forkers:
            commands.append(Command("fork"))
        return commands

    def _answer(self, question: Question, play: PlayView) -> object:
        if question.kind == "admit":
            people = any(not (p.bot or p.offline or p.skipped) for p in play.people)
            return question.others_say if people else True
        if question.kind == "overtime":
            return False
        # Bots that share a hunch about a card agree often enough to make a game of it.
        hunch = Random(f"{play.id.hex()} {play.card and play.card.id}")
        chance = hunch if self._chance.random() < 0.6 else self._chance
        values = [chance.choice(question.options).value for _ in question.texts]
        return values[0] if len(values) == 1 else values
