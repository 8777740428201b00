"""A game's summary is stored with facts in place of sentences, and worded when it is read."""

from collections.abc import Mapping
from typing import Any

from lanplay.i18n.facts import Fact, Particular, Phrasebook
from lanplay.i18n.sentences import sentence, tr
from lanplay.record.caveats import Caveat, CaveatKind, in_short


def stored_fact(fact: Fact) -> dict[str, object]:
    particulars = {name: _stored(each) for name, each in fact.particulars.items()}
    return {"book": _name_of(type(fact.kind)), "kind": fact.kind.name, "particulars": particulars}


def stored_caveat(caveat: Caveat) -> dict[str, object]:
    return {
        "kind": caveat.kind.value,
        "card": caveat.card,
        "subjects": list(caveat.subjects),
        "others": list(caveat.others),
        "times": caveat.times,
    }


def worded(stored: Mapping[str, Any]) -> dict[str, object] | None:
    """In the current language. None for a summary in another form, such as version 1's."""
    try:
        caveats = list(map(_caveat, stored["caveats"]))
        outcome = sentence(_fact(stored["outcome"])) if stored["finished"] else tr("Unfinished.")
        return {
            # A game from before laptops were named has no such entry.
            "shared": {},
            **stored,
            "outcome": outcome,
            "caveats": [caveat.as_json() for caveat in caveats],
            "caveats_in_short": " ".join(in_short(caveats)),
        }
    except (LookupError, TypeError, ValueError, AttributeError, AssertionError):
        return None


def _name_of(book: type[Phrasebook]) -> str:
    return f"{book.__module__}.{book.__name__}"


def _stored(particular: Particular) -> object:
    if isinstance(particular, tuple):
        return list(map(_stored, particular))
    return stored_fact(particular) if isinstance(particular, Fact) else particular


def _fact(stored: Mapping[str, Any]) -> Fact:
    books = {_name_of(book): book for book in Phrasebook.__subclasses__()}
    particulars = {name: _particular(each) for name, each in stored["particulars"].items()}
    return Fact(books[stored["book"]][stored["kind"]], particulars)


def _particular(stored: Any) -> Any:
    if isinstance(stored, list):
        return tuple(map(_particular, stored))
    return _fact(stored) if isinstance(stored, dict) else stored


def _caveat(stored: Mapping[str, Any]) -> Caveat:
    names = tuple(stored["subjects"]), tuple(stored["others"])
    return Caveat(CaveatKind(stored["kind"]), stored["card"], *names, times=stored["times"])
