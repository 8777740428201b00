"""JSON mode: one object on each line, events out and commands in."""

import json
from collections.abc import Callable

from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.i18n.sentences import sentence
from lanplay.session.commands import Leave
from lanplay.session.runtime import Post
from lanplay.session.view import (
    Ending,
    LobbyView,
    Notice,
    OtherTable,
    PlayView,
    Question,
    SeatView,
    View,
)
from lanplay.ui.changes import Began, Differ, Logged
from lanplay.ui.frontend import Frontend
from lanplay.ui.json.commands import parse_command
from lanplay.ui.json.events import Event, json_advice, json_result, json_table, json_trouble
from lanplay.ui.output import say
from lanplay.ui.stdin import read_lines
from lanplay.ui.wording.lobby import poses_as_built_in


def _deck_name(lobby: LobbyView) -> str | None:
    if lobby.deck is None:
        return None
    name = lobby.deck.name
    return f"{name} ({lobby.deck_owner}'s)" if poses_as_built_in(lobby) else name


def _seat_field(guest: str | None) -> Event:
    return {} if guest is None else {"seat": guest}


class JsonFace(Frontend):
    """The face for scripts. Its events are a promise: docs/interface.md lists them."""

    def __init__(self, write: Callable[[str], bool] = say) -> None:
        self._write = write
        self._post: Post | None = None
        self._lines: list[str] = []
        self._differ = Differ()
        # For each seat, where the owner's is None: its open asks, and the one sent last.
        self._open: dict[str | None, set[int]] = {}
        self._asked: dict[str | None, int] = {}

    async def run(self, post: Post) -> None:
        def take(line: bytes | None) -> None:
            if line is not None and not line.strip():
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
        self._emit("error", message=message)
        self._flush()

    def show(self, view: View) -> None:
        if view.addresses or view.problems:
            self._on_change("network", {"addresses": view.addresses, "problems": view.problems})
        self._on_change(
            "loading", view.loading and dict(zip(("done", "total"), view.loading, strict=True))
        )
        for change in self._differ.changes(view):
            match change:
                case Notice():
                    self._emit("notice", message=change.text)
                case LobbyView():
                    self._lobby(change)
                case Began():
                    self._began(change.play)
                case Logged():
                    self._logged(change)
                case PlayView():
                    self._play(change, view)
                case Ending():
                    self._over(change)
        self._flush()

    def _lobby(self, lobby: LobbyView) -> None:
        self._on_change(
            "lobby",
            {
                "players": [person.name for person in lobby.people],
                "you": next((p.name for p in (*lobby.people, *lobby.watchers) if p.you), None),
                "ready": [person.name for person in lobby.people if person.done],
                "bots": [person.name for person in lobby.people if person.bot],
                "watchers": [person.name for person in lobby.watchers],
                "table": lobby.table,
                "settings": lobby.settings,
                "deck": _deck_name(lobby),
                "built_in": lobby.deck is not None and lobby.deck_owner is None,
                "deck_owner": lobby.deck_owner,
                "pool": lobby.pool,
                "left_out": lobby.left_out,
                "added": lobby.added,
                "photos": lobby.has_photos,
                "words": lobby.words,
                "shared": lobby.shared_laptops,
                "laptops": lobby.laptops,
                "warnings": [],
            },
        )
        self._on_change("advice", json_advice(lobby.advice))
        self._tables(lobby.tables, lobby.knocking)
        if lobby.lonely:
            from lanplay.net.advice import alone_advice

            self._on_change("alone", {"advice": alone_advice()})

    def _tables(self, tables: tuple[OtherTable, ...], asked: OtherTable | None = None) -> None:
        if tables or self._differ.last("tables"):
            fields: Event = {"tables": list(map(json_table, tables)), "asked": asked and asked.id}
            self._on_change("tables", fields)

    def _began(self, play: PlayView) -> None:
        players = [person.name for person in play.people]
        you = next((person.name for person in play.people if person.you), None)
        lobby = self._differ.last("lobby")
        if you and not (isinstance(lobby, dict) and lobby["players"] == players):
            self._on_change("lobby", {"players": players, "you": you, "settings": play.settings})
        self._on_change(
            "playing", {"game": play.id.hex(), "role": play.role, "left_out": play.left_out}
        )

    def _play(self, play: PlayView, view: View) -> None:
        self._on_change("panel", json_result(play.early) if play.early else None)
        self._on_change("waiting", {"for": play.waiting, "offline": play.offline})
        if play.trouble:
            self._tables(play.trouble.tables)
        self._on_change("trouble", json_trouble(play.trouble))
        for number, seat in enumerate(view.seats or [SeatView("", play)]):
            if seat.play:
                self._personal(seat.play, seat.name if number else None)

    def _personal(self, play: PlayView, guest: str | None) -> None:
        """What concerns one seat of this laptop. For a guest, each event names them."""
        point: Event = {"from": play.teammate, "value": play.pointed and play.pointed.value}
        self._on_change("point", point if play.pointed else None, guest)
        warning: Event = {"message": "Your pick differs from your teammate's pointing."}
        self._on_change("warning", warning if play.against_pointing else None, guest)
        self._ask(play, guest)
        sealed = play.question and play.question.own and play.question.kind != "show"
        fields: Event | None = {"id": play.question.id} if play.question and sealed else None
        self._on_change("sealed", fields, guest)

    def _ask(self, play: PlayView, guest: str | None) -> None:
        """A newer ask replaces an older one, so one that is still open is sent again after it."""
        questions = [q for q in (play.question, play.admit) if q and not q.answered]
        fresh = [question for question in questions if question.id not in self._open.get(guest, ())]
        self._open[guest] = {question.id for question in questions}
        is_replaced = self._asked.get(guest) not in self._open[guest]
        for question in fresh or (questions[:1] if is_replaced else []):
            self._asked[guest] = question.id
            self._emit("ask", **self._describe(question, play), **_seat_field(guest))

    def _describe(self, question: Question, play: PlayView) -> Event:
        options = [option.value for option in question.options]
        fields: Event = {"id": question.id, "kind": question.kind, "options": options}
        if question.player is not None:
            return fields | {"player": question.player}
        if question.kind != "next" and play.standing.card:
            fields["card"] = play.standing.card.as_json()
        if question.kind != "next" and play.standing.focus:
            fields["focus"] = play.standing.focus
        return fields

    def _logged(self, logged: Logged) -> None:
        scores = {"scores": logged.play.standing.scores} if logged.is_current else {}
        if isinstance(logged.entry, Result):
            event = "revised" if logged.revises else "result"
            self._emit(event, **json_result(logged.entry), **scores)
        else:
            self._emit("note", message=sentence(logged.entry), **scores)

    def _over(self, ending: Ending) -> None:
        standing = ending.play.standing
        self._emit(
            "over",
            scores=standing.scores,
            **({} if standing.won is None else {"won": standing.won and ending.finished}),
            transcript=ending.transcript,
            finished=ending.finished,
            verdict=ending.verdict,
            fingerprint=ending.fingerprint,
            caveats=[caveat.as_json() for caveat in ending.caveats],
            shared=ending.shared,
        )

    def _on_change(self, event: str, fields: Event | None, guest: str | None = None) -> None:
        topic = event if guest is None else f"{event} for {guest}"
        if self._differ.is_new(topic, fields) and fields is not None:
            self._emit(event, **fields, **_seat_field(guest))

    def _emit(self, event: str, **fields: object) -> None:
        self._lines.append(json.dumps({"event": event, **fields}))

    def _flush(self) -> None:
        lines, self._lines = self._lines, []
        if lines and not self._write("\n".join(lines)) and self._post:
            self._post(Leave())
