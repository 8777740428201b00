"""A player with no opinions: it picks at random. Its laptop casts its votes."""

from random import Random

from lanplay.i18n.sentences import sentences
from lanplay.session.view import Command, PlayView, Question, View
from lanplay_protocol.codec import pack
from lanplay_protocol.crypto import uniform

_HEEDS_ITS_HUNCH = 0.6


class Bot:
    """Bots with one `secret` share a hunch about each card, so they agree often enough to play."""

    def __init__(self, chance: Random, secret: bytes) -> None:
        self._chance, self._secret = chance, secret
        self._answered: int | None = None

    def react(self, view: View) -> list[Command]:
        play = view.play
        if play is None or play.question is None or play.question.answered:
            self._answered = None
            return []
        if play.question.id == self._answered:
            return []
        self._answered = play.question.id
        return [Command("answer", self._answer(play.question, play), play.question.id)]

    def _answer(self, question: Question, play: PlayView) -> object:
        if play.ask and play.ask.bots_say and question.kind == play.ask.kind:
            return play.ask.bots_say.value
        options, values = question.options, []
        for text in sentences(question.texts):
            about = pack(self._secret, play.id, play.card and play.card.id, text)
            hunch = options[uniform("hunch", about, len(options))]
            heeds = self._chance.random() < _HEEDS_ITS_HUNCH
            values.append((hunch if heeds else self._chance.choice(options)).value)
        return values[0] if len(values) == 1 else values
