"""A player with no opinions: it picks at random. Its laptop casts its votes."""

from random import Random

from lanplay.games.base import Option
from lanplay.i18n.sentences import sentences
from lanplay.session.commands import Answer
from lanplay.session.view import PlayView, Question, View
from lanplay_protocol.codec import pack
from lanplay_protocol.crypto import uniform

_HEEDS_ITS_HUNCH = 0.6


class Bot:
    """Bots with one `secret` share a hunch about each card, so they agree often enough to play."""

    def __init__(self, chance: Random, secret: bytes) -> None:
        self._chance = chance
        self._secret = secret
        self._answered: int | None = None

    def react(self, view: View) -> list[Answer]:
        """At most one answer, and none for a question that it has just answered."""
        play = view.play
        if play is None or play.question is None or play.question.answered:
            self._answered = None
            return []
        if play.question.id == self._answered:
            return []
        self._answered = play.question.id
        return [Answer.of(play.question.id, self._choose(play.question, play))]

    def _choose(self, question: Question, play: PlayView) -> list[Option]:
        if play.ask and play.ask.bots_say and question.kind == play.ask.kind:
            return [play.ask.bots_say]
        card_id = None
        if play.card is not None:
            card_id = play.card.id
        chosen = []
        for text in sentences(question.texts):
            about = pack(self._secret, play.id, card_id, text)
            hunch = question.options[uniform("hunch", about, len(question.options))]
            if self._chance.random() < _HEEDS_ITS_HUNCH:
                chosen.append(hunch)
            else:
                chosen.append(self._chance.choice(question.options))
        return chosen
