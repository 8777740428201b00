"""The fields of JSON mode's events. `face` gives each event its name, and chooses when to send it.

A result is the same in play, in the audit and in the history. A function that returns None has no
event to send just now.
"""

from lanplay.games.base import Advice, Option, Result, Value
from lanplay.i18n.sentences import sentence, tr
from lanplay.session.view import (
    Ending,
    InvitationView,
    LastTime,
    LobbyView,
    OtherTable,
    OwnPhoto,
    Person,
    PlayView,
    Question,
    Trouble,
)
from lanplay.ui.wording.lobby import poses_as_built_in

Event = dict[str, object]


def own_name_among(people: tuple[Person, ...]) -> str | None:
    for person in people:
        if person.you:
            return person.name
    return None


def json_loading(loading: tuple[int, int] | None) -> Event | None:
    if loading is None:
        return None
    done, total = loading
    return {"done": done, "total": total}


def json_sharing(invitation: InvitationView) -> Event:
    return {
        "url": invitation.url,
        "systems": [system.name for system in invitation.systems],
        "downloading": invitation.downloading,
        "downloaded": invitation.downloaded,
        "problems": invitation.problems,
    }


def json_lobby(lobby: LobbyView) -> Event:
    return {
        "players": [person.name for person in lobby.people],
        "you": own_name_among(lobby.people + lobby.watchers),
        "ready": [person.name for person in lobby.people if person.done],
        "bots": [person.name for person in lobby.people if person.bot],
        "watchers": [person.name for person in lobby.watchers],
        "table": lobby.table,
        "settings": lobby.settings,
        "deck": _deck_name(lobby),
        "built_in": lobby.deck is not None and lobby.deck_owner is None,
        "deck_owner": lobby.deck_owner,
        "pool": lobby.cards,
        "left_out": lobby.left_out,
        "added": lobby.added,
        "photos": lobby.has_photos,
        "words": lobby.words,
        "shared": lobby.shared_laptops,
        "laptops": lobby.laptops,
        # Always empty, but a script may read it.
        "warnings": [],
    }


def _deck_name(lobby: LobbyView) -> str | None:
    if lobby.deck is None:
        if lobby.deck_owner is None:
            return None
        # Only its owner knows the name of an own deck.
        return f"{lobby.deck_owner}'s"
    if poses_as_built_in(lobby):
        return f"{lobby.deck.name} ({lobby.deck_owner}'s)"
    return lobby.deck.name


def json_photos(photos: tuple[OwnPhoto, ...]) -> Event:
    rows = [
        {
            "number": number,
            "file": photo.file_name,
            "caption": photo.card.text,
            "omitted": photo.is_left_out,
        }
        for number, photo in enumerate(photos, start=1)
    ]
    return {"photos": rows}


def json_advice(advice: Advice | None) -> Event | None:
    if advice is None:
        return None
    return {"message": sentence(advice.text), "fix": advice.fix, "blocks": advice.blocks}


def json_last_time(offer: LastTime | None) -> Event | None:
    if offer is None:
        return None
    return {
        "guests": offer.guests,
        "bots": offer.bots,
        "settings": offer.settings,
        "files": offer.files,
        "typed": offer.has_typed_cards,
    }


def json_tables(tables: tuple[OtherTable, ...], lobby: LobbyView | None) -> Event:
    rows = [_json_table(table) for table in tables]
    fields: Event = {"tables": rows, "asked": None, "offered": None}
    if lobby and lobby.knocking:
        fields["asked"] = lobby.knocking.id
    if lobby and lobby.could_join:
        fields["offered"] = lobby.could_join.id
    return fields


def _json_table(table: OtherTable) -> Event:
    return {
        "id": table.id,
        "name": table.name,
        "players": table.players,
        "playing": table.playing,
        "stalled": table.stalled,
    }


def json_ask(question: Question, play: PlayView) -> Event:
    options = [option.value for option in question.options]
    fields: Event = {"id": question.id, "kind": question.kind, "options": options}
    if question.player is not None:
        fields["player"] = question.player
    elif not question.is_next:
        if play.standing.card:
            fields["card"] = play.standing.card.as_json()
        if play.standing.focus:
            fields["focus"] = play.standing.focus
    return fields


def json_sealed(question: Question | None) -> Event | None:
    # A `show` carries the pick that was sealed for the question before it.
    if question and question.own and question.kind != "show":
        return {"id": question.id}
    return None


def json_point(play: PlayView) -> Event | None:
    if play.pointed is None:
        return None
    return {"from": play.teammate, "value": play.pointed.value}


def json_panel(play: PlayView) -> Event | None:
    if play.early is None:
        return None
    return json_result(play.early)


def json_result(result: Result) -> Event:
    fields: Event = {"card": result.card.as_json()}
    if result.focus:
        fields["focus"] = result.focus
    fields["picks"] = {name: json_pick(pick) for name, pick in result.picks.items()}
    if result.split:
        fields["split"] = sorted(result.split)
    if result.passed:
        fields["passed"] = result.passed
    fields["scored"] = result.scored
    fields["verdict"] = sentence(result.verdict)
    fields["reason"] = sentence(result.reason)
    return fields


def json_pick(pick: tuple[Option, ...] | None) -> Value | list[Value] | None:
    """One value stands alone, and several make a list."""
    if pick is None:
        return None
    if len(pick) == 1:
        return pick[0].value
    return [option.value for option in pick]


def json_trouble(trouble: Trouble | None) -> Event | None:
    if trouble is None:
        return None
    message = trouble.text
    if trouble.without:
        message += " " + tr("Go on without {names}?", names=trouble.without)
    offers: list[str] = list(trouble.offers)
    if trouble.tables:
        offers.append("join")
    return {"kind": trouble.kind, "message": message, "offers": offers}


def json_over(ending: Ending) -> Event:
    standing = ending.play.standing
    fields: Event = {"scores": standing.scores}
    if standing.won is not None:
        fields["won"] = standing.won and ending.finished
    fields["transcript"] = ending.transcript
    fields["finished"] = ending.finished
    fields["verdict"] = ending.verdict
    fields["fingerprint"] = ending.fingerprint
    fields["caveats"] = [caveat.as_json() for caveat in ending.caveats]
    fields["shared"] = ending.shared
    return fields
