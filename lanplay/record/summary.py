"""A game's summary as it is stored, in no language, and as it is read, in the player's.

An audit checks every signature, which is too slow for a list of all past games. So a summary lies
beside each transcript. The player may have chosen another language by the time they read it, so it
holds the outcome as a fact and the caveats as data, and both are worded only when they are read.

A summary is never the only copy of anything. If one can't be worded, the game is audited again.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from lanplay.i18n.facts import STORED_NAMES, Fact, Particular, Phrasebook
from lanplay.i18n.sentences import sentence, tr
from lanplay.record.caveats import Caveat, CaveatKind, in_short


def stored_fact(fact: Fact) -> dict[str, object]:
    """The fact as JSON.

    A phrasebook with no `stored_as` is stored as None. That fact can't be read again, so its game
    is audited instead.
    """
    particulars = {name: _stored_particular(each) for name, each in fact.particulars.items()}
    book = STORED_NAMES.get(type(fact.kind))
    return {"book": book, "kind": fact.kind.name, "particulars": particulars}


def read_fact(stored: Mapping[str, Any]) -> Fact:
    """Raises KeyError for a fact that this version doesn't know."""
    book = _book_named(stored["book"])
    particulars = {name: _read_particular(each) for name, each in stored["particulars"].items()}
    return Fact(book[stored["kind"]], particulars)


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
        outcome = read_fact(stored["outcome"])
        caveats = [_read_caveat(caveat) for caveat in stored["caveats"]]
        return with_words(stored, outcome, caveats)
    except (LookupError, TypeError, ValueError, AttributeError, AssertionError):
        return None


def with_words(
    stored: Mapping[str, object], outcome: Fact, caveats: Sequence[Caveat]
) -> dict[str, object]:
    """The stored summary, with sentences in place of its outcome and its caveats."""
    if stored["finished"]:
        outcome_in_words = sentence(outcome)
    else:
        outcome_in_words = tr("Unfinished.")
    return {
        **stored,
        "outcome": outcome_in_words,
        "caveats": [caveat.as_json() for caveat in caveats],
        "caveats_in_short": " ".join(in_short(caveats)),
    }


def _book_named(name: str) -> type[Phrasebook]:
    for book, stored_as in STORED_NAMES.items():
        if stored_as == name:
            return book
    raise KeyError(name)


def _stored_particular(particular: Particular) -> object:
    if isinstance(particular, tuple):
        return [_stored_particular(each) for each in particular]
    if isinstance(particular, Fact):
        return stored_fact(particular)
    return particular


def _read_particular(stored: Any) -> Any:
    if isinstance(stored, list):
        return tuple(_read_particular(each) for each in stored)
    if isinstance(stored, dict):
        return read_fact(stored)
    return stored


def _read_caveat(stored: Mapping[str, Any]) -> Caveat:
    return Caveat(
        kind=CaveatKind(stored["kind"]),
        card=stored["card"],
        subjects=tuple(stored["subjects"]),
        others=tuple(stored["others"]),
        times=stored["times"],
    )
