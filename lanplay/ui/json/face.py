"""The face for scripts: it chooses which events a new view calls for, and reads commands.

There are two kinds of event. One tells of something that happened, such as a result, and `_emit`
sends it. The other tells how something stands, such as the lobby, and `_on_change` sends it only if
it differs from the last of its name. All the events of one view are written together.

Every event's name is in this module, and its fields are in `events`.
"""

import json
from collections import defaultdict
from collections.abc import Callable

from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.i18n.sentences import sentence
from lanplay.session.commands import Leave
from lanplay.session.runtime import Post
from lanplay.session.view import Ending, LobbyView, Notice, OtherTable, PlayView, Question, View
from lanplay.ui.changes import Began, Differ, Logged
from lanplay.ui.frontend import Frontend
from lanplay.ui.json import events
from lanplay.ui.json.commands import parse_command
from lanplay.ui.json.events import Event
from lanplay.ui.json.previews import json_other_game, json_preview
from lanplay.ui.output import say
from lanplay.ui.stdin import read_lines


class _Asks:
    """Which `ask` events one seat has had.

    A seat can have two questions open: the game's, and whether to admit a latecomer. To a script
    a newer ask replaces an older one. So when the newer has been answered, the older is sent again.
    """

    def __init__(self) -> None:
        self._open: set[int] = set()
        self._sent_last: int | None = None

    def to_send(self, play: PlayView) -> list[Question]:
        questions = [each for each in (play.question, play.admit) if each and not each.answered]
        due = [question for question in questions if question.id not in self._open]
        self._open = {question.id for question in questions}
        last_is_answered = self._sent_last not in self._open
        if not due and last_is_answered:
            due = questions[:1]
        if due:
            self._sent_last = due[-1].id
        return due


class JsonFace(Frontend):
    """The face for scripts. Its events are a promise: docs/interface.md lists them."""

    def __init__(self, write: Callable[[str], bool] = say) -> None:
        """`write` returns False once nobody reads the output."""
        self._write = write
        self._post: Post | None = None
        self._unwritten: list[str] = []
        self._differ = Differ()
        # For each guest, and under None for the laptop's owner.
        self._asks: defaultdict[str | None, _Asks] = defaultdict(_Asks)

    async def run(self, post: Post) -> None:
        def take(line: bytes | None) -> None:
            is_blank = line is not None and not line.strip()
            if is_blank:
                return
            try:
                command = parse_command(line)
            except LanplayError as error:
                self.refuse(str(error))
            else:
                post(command)

        self._post = post
        await read_lines(take)
        post(Leave())

    def refuse(self, message: str) -> None:
        self._emit("error", {"message": message})
        self._flush()

    def show(self, view: View) -> None:
        if view.addresses or view.problems:
            self._on_change("network", {"addresses": view.addresses, "problems": view.problems})
        self._on_change("loading", events.json_loading(view.loading))
        if view.invitation and view.invitation.systems:
            self._on_change("sharing", events.json_sharing(view.invitation))
        self._previews(view)
        for change in self._differ.changes(view):
            match change:
                case Notice():
                    self._emit("notice", {"message": change.text})
                case LobbyView():
                    self._lobby(change)
                    self._on_change("last-time", events.json_last_time(view.last_time))
                case Began():
                    self._began(change.play)
                case Logged():
                    self._logged(change)
                case PlayView():
                    self._play(change, view)
                case Ending():
                    self._emit("over", events.json_over(change))
        self._flush()

    def _previews(self, view: View) -> None:
        """Each note is a `notice` too, for the script that shows only those."""
        for preview in view.previews:
            if self._differ.is_new(f"file {preview.id}", preview):
                for note in preview.notes:
                    self._emit("notice", {"message": note})
                self._emit("preview", json_preview(preview))

    def _lobby(self, lobby: LobbyView) -> None:
        self._on_change("lobby", events.json_lobby(lobby))
        self._on_change("advice", events.json_advice(lobby.advice))
        self._on_change("other-game", json_other_game(lobby.other_game))
        self._tables(lobby.tables, lobby)
        # An empty list is sent only to say that the last of them has gone.
        if lobby.own_photos or self._differ.last("photos"):
            self._on_change("photos", events.json_photos(lobby.own_photos))
        if lobby.lonely:
            from lanplay.net.advice import alone_advice

            self._on_change("alone", {"advice": alone_advice()})

    def _tables(self, tables: tuple[OtherTable, ...], lobby: LobbyView | None = None) -> None:
        """An empty list is sent only to say that the last of them has gone."""
        has_sent_any = self._differ.last("tables") is not None
        if tables or has_sent_any:
            self._on_change("tables", events.json_tables(tables, lobby))

    def _began(self, play: PlayView) -> None:
        """During a game, a short `lobby` keeps a player's script told of who plays."""
        players = [person.name for person in play.people]
        you = events.own_name_among(play.people)
        last_lobby = self._differ.last("lobby")
        knows_the_players = isinstance(last_lobby, dict) and last_lobby["players"] == players
        if you and not knows_the_players:
            self._on_change("lobby", {"players": players, "you": you, "settings": play.settings})
        self._on_change(
            "playing", {"game": play.id.hex(), "role": play.role, "left_out": play.left_out}
        )

    def _logged(self, logged: Logged) -> None:
        scores: Event = {}
        if logged.is_current:
            scores["scores"] = logged.play.standing.scores
        entry = logged.entry
        if not isinstance(entry, Result):
            self._emit("note", {"message": sentence(entry), **scores})
        elif logged.revises:
            self._emit("revised", events.json_result(entry) | scores)
        else:
            self._emit("result", events.json_result(entry) | scores)

    def _play(self, play: PlayView, view: View) -> None:
        was_watched = self._differ.last("watchers") is not None
        if play.watchers or was_watched:
            self._on_change("watchers", {"watchers": play.watchers})
        self._on_change("panel", events.json_panel(play))
        self._on_change("waiting", {"for": play.waiting, "offline": play.offline})
        if play.trouble or play.role == "watching":
            self._tables(view.tables)
        self._on_change("trouble", events.json_trouble(play.trouble))

        if not view.seats:
            self._personal(play)
            return
        owner, *guests = view.seats
        if owner.play:
            self._personal(owner.play)
        for guest in guests:
            if guest.play:
                self._personal(guest.play, guest.name)

    def _personal(self, play: PlayView, guest: str | None = None) -> None:
        """What concerns one seat of this laptop. For a guest, each event names them."""
        self._on_change("point", events.json_point(play), guest)
        self._on_change("warning", _warning(play), guest)
        for question in self._asks[guest].to_send(play):
            self._emit("ask", events.json_ask(question, play), guest)
        self._on_change("sealed", events.json_sealed(play.question), guest)

    def _on_change(self, event: str, fields: Event | None, guest: str | None = None) -> None:
        """Sends the event if its fields differ from the last ones.

        With None it sends nothing, but whatever fields come next are news.
        """
        topic = event
        if guest is not None:
            topic = f"{event} for {guest}"
        is_new = self._differ.is_new(topic, fields)
        if is_new and fields is not None:
            self._emit(event, fields, guest)

    def _emit(self, event: str, fields: Event, guest: str | None = None) -> None:
        line: Event = {"event": event, **fields}
        if guest is not None:
            line["seat"] = guest
        self._unwritten.append(json.dumps(line))

    def _flush(self) -> None:
        if not self._unwritten:
            return
        text = "\n".join(self._unwritten)
        self._unwritten.clear()
        has_a_reader = self._write(text)
        if not has_a_reader and self._post:
            self._post(Leave())


def _warning(play: PlayView) -> Event | None:
    if not play.against_pointing:
        return None
    return {"message": "Your pick differs from your teammate's pointing."}
