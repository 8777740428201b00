"""Tells what changed from one view to the next, in whole sentences.

A view is a whole snapshot, but a listener wants only the news. So the narrator goes through its
topics for every view, such as who is at the table or what is being asked, and `_if_new` drops each
that stands as it did last time. A topic with nothing to say is still noted, so that it is news
again when it comes back.

The story is what anyone who looks on would want: the people, the cards and the results. Prompts
are for the person at the keys, and a bot or an unattended demo leaves them out.
"""

from collections.abc import Callable, Iterator

from lanplay.decks.cards import Card
from lanplay.games.base import Advice, Result, results_in
from lanplay.i18n.sentences import sentence, tr
from lanplay.net.advice import alone_advice
from lanplay.session.view import (
    Ending,
    InvitationView,
    LobbyView,
    Notice,
    OwnPhoto,
    PlayView,
    Question,
    Trouble,
    View,
)
from lanplay.text import harmless
from lanplay.ui.changes import Began, Change, Differ, Logged
from lanplay.ui.frontend import Frontend
from lanplay.ui.output import say_in_rows
from lanplay.ui.plain import lines
from lanplay.ui.plain.photos import news_of_photos
from lanplay.ui.plain.previews import other_game_line, preview_lines
from lanplay.ui.turns import Turn, Turns
from lanplay.ui.wording import game as wording
from lanplay.ui.wording import invitation as invitation_wording
from lanplay.ui.wording import lobby as lobby_wording
from lanplay.ui.wording.ending import describe_ending

# Every other topic is told afresh after each game.
_SAID_ONCE_A_NIGHT = ("record", "company", "address", "lesson", "invitation", "downloads")


class Narrator(Frontend):
    """The output of plain mode, and of a bot or a demo that nobody plays."""

    def __init__(self, write: Callable[[str], object] = say_in_rows, prompts: bool = False) -> None:
        """Without `prompts` nobody is at the keys, so only the story is told."""
        self._write = write
        self._prompts = prompts
        self._differ = Differ()
        self._turn: Turn | None = None
        self._asks_everyone = False
        self._at_this_keyboard: set[str] = set()
        self._photos: tuple[OwnPhoto, ...] = ()

    def show(self, view: View, turns: Turns | None = None) -> None:
        if turns:
            self._turn = turns.turn
            self._asks_everyone = turns.asks_everyone
        self._at_this_keyboard = {seat.name for seat in view.seats}
        news: list[str] = []
        for change in self._differ.changes(view):
            news.extend(self._tell(change, view))
        if view.invitation and view.invitation.systems:
            news.extend(self._invitation(view.invitation))
        if news:
            self._write("\n".join(harmless(line) for line in news))

    def _tell(self, change: Change, view: View) -> Iterator[str]:
        match change:
            case Notice():
                yield change.text
            case LobbyView():
                yield from self._lobby(change, view)
            case Began():
                yield from self._began(change.play)
            case Logged():
                yield from self._logged(change)
            case PlayView():
                yield from self._play(change)
                if self._prompts:
                    yield from self._if_new("next-table", lines.next_table_line(view.next_table))
            case Ending():
                yield from self._ending(change)

    def _if_new(self, topic: str, *said: str, about: object = None) -> list[str]:
        """The lines that aren't empty, if they differ from the topic's last ones.

        Given `about`, that is compared instead: two questions may well have the same words.
        """
        if self._differ.is_new(topic, about or said):
            return [line for line in said if line]
        return []

    def _note_silence(self, topic: str) -> None:
        """The topic has nothing to say now, so whatever it says next is news."""
        self._if_new(topic)

    # The lobby.

    def _lobby(self, lobby: LobbyView, view: View) -> Iterator[str]:
        yield from self._if_new("problems", *view.problems)
        yield from self._if_new("loading", lines.loading_line(view.loading))
        for preview in view.previews:
            yield from self._if_new(f"file-{preview.id}", *preview_lines(preview))
        table = lobby_wording.table_name_to_tell(view, lobby)
        yield from self._if_new("people", lines.at_the_table(lobby, table))
        yield from self._if_new("sharing", *lobby_wording.sharing(lobby))
        if lobby_wording.misses_other_laptops(view, lobby):
            yield from self._if_new("alone", *alone_advice())
        else:
            self._note_silence("alone")
        yield from self._if_new("cards", *lobby_wording.about_the_cards(lobby))

        if self._prompts:
            yield from self._lobby_prompts(lobby, view)
        elif lobby.advice and len(lobby.people) > 2:
            # A table of one or two is probably still filling, so its advice would mislead.
            yield from self._if_new("advice", sentence(lobby.advice.text))
        else:
            self._note_silence("advice")

    def _lobby_prompts(self, lobby: LobbyView, view: View) -> Iterator[str]:
        has_company = len(lobby.people) > 1
        advice = _advice_to_tell(lobby)
        if not view.is_by_itself:
            yield from self._if_new("record", sentence(wording.Explains.KEEPS_A_RECORD()))
        yield from self._if_new("address", lines.address_line(view.addresses))
        yield from self._if_new("settings", lines.settings_line(lobby))
        yield from self._if_new("lesson", *wording.lesson(lobby.game, lobby.settings))
        yield from news_of_photos(self._photos, lobby.own_photos)
        self._photos = lobby.own_photos
        yield from self._if_new("advice", lines.advice_line(advice))
        yield from self._if_new("other-game", other_game_line(lobby.other_game))
        yield from self._if_new("tables", lines.other_tables_line(lobby))
        yield from self._if_new("left-behind", lines.left_behind_line(lobby))
        yield from self._if_new("stragglers", lines.stragglers_line(lobby))
        yield from self._if_new("knock", lines.knocking_line(lobby))
        yield from self._if_new("could-join", lines.could_join_line(lobby))
        yield from self._if_new("next-table", lines.next_table_line(view.next_table))
        yield from self._if_new("last-time", lines.last_time_line(view.last_time))

        is_blocked = advice is not None and advice.blocks
        if has_company and not is_blocked:
            if not view.is_by_itself:
                yield from self._if_new("words", lines.check_words_line(lobby))
            yield from self._if_new("ready", lines.ready_line(lobby, view.is_by_itself))
        elif not has_company and not lobby.watchers:
            yield from self._if_new("company", lines.company_line())

    def _invitation(self, invitation: InvitationView) -> Iterator[str]:
        if invitation.has_ended:
            said = [tr("The invitation has ended.")]
        else:
            said = [*invitation_wording.in_full(invitation), *invitation.problems]
        yield from self._if_new("invitation", *said)
        yield from self._if_new("downloads", invitation_wording.downloads(invitation))

    # A game.

    def _began(self, play: PlayView) -> list[str]:
        game = wording.title(play.game, play.settings)
        if results_in(play.log):
            # We have come back to it, or come late.
            return self._if_new("start", tr("{game} goes on.", game=game), about=play.id)
        begins = tr("{game} begins.", game=game)
        return self._if_new("start", begins, wording.left_out(play.left_out), about=play.id)

    def _logged(self, logged: Logged) -> Iterator[str]:
        entry = logged.entry
        if isinstance(entry, Result):
            yield from self._card(entry.card)
            yield from lines.result_lines(entry)
        else:
            yield sentence(entry)

        standing = logged.play.standing
        is_the_latest = entry is logged.play.log[-1]
        anyone_has_scored = any(standing.scores.values())
        if is_the_latest and anyone_has_scored:
            yield from self._if_new("scores", lines.scores_line(standing))

    def _play(self, play: PlayView) -> Iterator[str]:
        was_watched = self._differ.last("watchers") is not None
        if play.watchers or was_watched:
            yield from self._if_new("watchers", lines.watchers_line(play))
        card = play.standing.card
        # While the table talks a result over, the next card is kept back.
        if card and play.result is None:
            yield from self._card(card, lines.card_heading(play.standing))
            if play.ask and play.ask.hint:
                yield from self._if_new("hint", sentence(play.ask.hint), about=card)
        if play.early:
            yield from self._if_new("early", *lines.result_lines(play.early), about=play.early)
        yield from self._trouble(play.trouble)
        if self._prompts:
            yield from self._play_prompts(play)

    def _card(self, card: Card, heading: str = "") -> Iterator[str]:
        """A new card comes after a blank line."""
        news = self._if_new("card", heading, lines.card_line(card), about=card)
        if news:
            yield ""
            yield from news

    def _trouble(self, trouble: Trouble | None) -> Iterator[str]:
        if trouble is None:
            self._note_silence("trouble")
        elif self._prompts:
            yield from self._if_new("trouble", f"{trouble.text} {lines.trouble_hint(trouble)}")
            if trouble.tables:
                yield from self._if_new("elsewhere", *lines.elsewhere_lines(trouble))
        else:
            yield from self._if_new("trouble", trouble.text)

    def _play_prompts(self, play: PlayView) -> Iterator[str]:
        yield from self._if_new("doing", lines.doing_line(play))
        yield from self._whose_turn(play.question)
        if play.question:
            yield from self._question(play.question, play)
        yield from self._if_new("admit", lines.admit_line(play.admit))
        yield from self._if_new("votes", *lines.vote_lines(play))
        yield from self._waiting(play)

    def _whose_turn(self, question: Question | None) -> Iterator[str]:
        turn = self._turn
        if turn is None:
            self._note_silence("turn")
            return
        # The same person's turn is told again for each new question.
        about: object = turn
        if question:
            about = (turn, question.id)
        yield from self._if_new("turn", lines.turn_line(turn), about=about)

    def _question(self, question: Question, play: PlayView) -> Iterator[str]:
        is_pick_sealed = bool(question.own) and question.kind != "show" and not play.early
        if not question.answered:
            asking = lines.question_line(question, play)
            if self._asks_everyone:
                asking += " " + sentence(wording.Explains.ONE_ANSWER())
            yield from self._if_new("question", asking, about=question.id)
        elif is_pick_sealed:
            sealed = lines.sealed_line(play)
            yield from self._if_new("sealed", sealed, about=(question.id, question.own))
        if play.pointed:
            pointed = lines.pointed_line(play)
            yield from self._if_new("pointed", pointed, about=(question.id, play.pointed))

    def _waiting(self, play: PlayView) -> Iterator[str]:
        """Every single seal would be too much to listen to, so only a hold-up is told."""
        is_being_asked = play.question is not None and not play.question.answered
        is_up_to_us = is_being_asked or self._at_this_keyboard.issuperset(play.waiting)
        waits_for_one_other = len(play.waiting) == 1 and not is_up_to_us
        if waits_for_one_other or play.offline:
            yield from self._if_new("waiting", lines.waiting_line(play))
        else:
            self._note_silence("waiting")

    def _ending(self, ending: Ending) -> Iterator[str]:
        yield from lines.ending_lines(ending)
        if self._prompts:
            yield lines.audit_line(ending)
        else:
            # Nobody is there to ask for the rest.
            yield from describe_ending(ending)
        yield ""
        if self._prompts and ending.transcript:
            yield lines.keepsake_offer(ending)
        self._differ.forget_topics(but=_SAID_ONCE_A_NIGHT)


def _advice_to_tell(lobby: LobbyView) -> Advice | None:
    """A player who is still alone is told how to get company instead."""
    if len(lobby.people) > 1:
        return lobby.advice
    return None
