"""Parts of a view as JSON, the same in play, in the audit and in the history."""

from lanplay.games.base import Advice, Option, Result, Value
from lanplay.i18n.sentences import sentence, tr
from lanplay.session.view import OtherTable, Trouble

Event = dict[str, object]


def json_pick(pick: tuple[Option, ...] | None) -> Value | list[Value] | None:
    if pick is None:
        return None
    return pick[0].value if len(pick) == 1 else [option.value for option in pick]


def json_result(result: Result) -> Event:
    return {
        "card": result.card.as_json(),
        **({"focus": result.focus} if result.focus else {}),
        "picks": {name: json_pick(pick) for name, pick in result.picks.items()},
        **({"split": sorted(result.split)} if result.split else {}),
        **({"passed": result.passed} if result.passed else {}),
        "scored": result.scored,
        "verdict": sentence(result.verdict),
        "reason": sentence(result.reason),
    }


def json_advice(advice: Advice | None) -> Event | None:
    if advice is None:
        return None
    return {"message": sentence(advice.text), "fix": advice.fix, "blocks": advice.blocks}


def json_trouble(trouble: Trouble | None) -> Event | None:
    if trouble is None:
        return None
    offers = (*trouble.offers, "join") if trouble.tables else trouble.offers
    message = trouble.text
    if trouble.without:
        message += " " + tr("Go on without {names}?", names=trouble.without)
    return {"kind": trouble.kind, "message": message, "offers": offers}


def json_table(table: OtherTable) -> Event:
    return {
        "id": table.id,
        "name": table.name,
        "players": table.players,
        "playing": table.playing,
        "stalled": table.stalled,
    }
