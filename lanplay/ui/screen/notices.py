"""What is told just above the prompt: the session's notices, and a game's own notes.

A notice is shown once. Most are news, which goes away by itself. A warning stays on every page
until it is dismissed. Below the warning there is room for one note about the game, so `game_note`
chooses the most pressing.
"""

from collections.abc import Sequence
from itertools import groupby

from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.commands import Answer
from lanplay.session.view import Notice, PlayView, Question
from lanplay.ui.screen import frame
from lanplay.ui.screen.cells import Line, Span, flow, short_name, wrap
from lanplay.ui.screen.page import Key, Ui

_NEWS_S = 15.0
# No page has another use for this key, so nobody dismisses a warning by playing on.
_DISMISS = "z"


class Notices:
    """Remembers which notices have been shown, and which warnings are still up."""

    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._last_serial = 0
        self._news = ""
        self._warnings: list[str] = []

    def take(self, notices: Sequence[Notice]) -> None:
        news = []
        for notice in notices:
            if notice.serial <= self._last_serial:
                continue
            if not notice.is_warning:
                news.append(notice.text)
            elif notice.text not in self._warnings:
                self._warnings.append(notice.text)
        if news:
            # Each card of a pasted list brings the same news.
            self._news = " ".join(dict.fromkeys(news))
            self._ui.flash(self._news, _NEWS_S)
        if notices:
            self._last_serial = notices[-1].serial
        else:
            self._last_serial = 0

    @property
    def is_message_news(self) -> bool:
        """Whether the message that is up is a notice, and not the answer to a key."""
        return self._ui.message == self._news

    def warning(self, cells: int) -> list[Line]:
        if not self._warnings:
            return []
        text = self._warnings[0] + " " + tr("Press {key} to dismiss this.", key=_DISMISS)
        return wrap(text, cells, "bold red", most=4)

    def keys(self) -> list[Key]:
        if not self._warnings:
            return []
        return [Key(_DISMISS, self._dismiss)]

    def _dismiss(self) -> None:
        self._warnings.pop(0)


def game_note(ui: Ui, play: PlayView, cells: int, can_admit: bool) -> list[Line]:
    """The most pressing note on the game. It is at least one row, so the page never jumps."""
    if play.admit and can_admit:
        return _admission_question(ui, play.admit, cells)
    has_new_pointing = play.pointed not in (None, ui.looked_at)
    if play.question and play.teammate and has_new_pointing:
        cue = tr("{name} has pointed. Press t to look.", name=short_name(play.teammate))
        return flow([Span(f" {cue} ", "bold reverse blue")], cells)
    return _latest_notes(play, cells) or [[]]


def _admission_question(ui: Ui, admit: Question, cells: int) -> list[Line]:
    keys = [
        Key("a", ui.send(Answer, admit.id, True), tr_as("footer", "admit")),
        Key("d", ui.send(Answer, admit.id, False), tr_as("footer", "decline")),
    ]
    question = Span(sentence(admit.texts[0]) + "  ", "bold blue")
    answers = frame.footer(keys, cells)[0]
    return flow([question, *answers], cells)


def _latest_notes(play: PlayView, cells: int) -> list[Line]:
    """The last two notes if they fit in two rows, and otherwise the last one."""
    facts = list(play.notes)
    if play.ask and play.ask.hint and not play.early:
        facts.append(play.ask.hint)
    # Two swaps in a row are told once.
    notes = [note for note, _ in groupby(sentences(facts))]
    text = " ".join(notes[-2:])
    if len(wrap(text, cells)) > 2:
        text = notes[-1]
    return wrap(text, cells, "bold blue", most=3)
