"""Reads JSON: a list of texts, or of objects whose keys are a table's headers."""

import json
import re
from collections.abc import Iterator

from lanplay.decks.readers.collector import BadFile, Cell, first_few, quoted
from lanplay.decks.readers.rows import MAX_CELLS, MAX_ROWS, Row
from lanplay.decks.readers.table import Table
from lanplay.i18n.sentences import tr

# A bracket alone says too little, since a first card may be "[sighs]" or "{shrugs}".
_STARTS_WITH_AN_OBJECT = re.compile(r'\s*+\[?\s*\{\s*"')
_STARTS_WITH_A_WHOLE_TEXT = re.compile(r'\s*+\[\s*"(?:[^"\\]|\\.)*+"\s*(,|\]\s*\Z)')
_MAX_DEPTH = 4


def looks_like_json(text: str) -> bool:
    return bool(_STARTS_WITH_AN_OBJECT.match(text) or _STARTS_WITH_A_WHOLE_TEXT.match(text))


def parse_json(text: str) -> Table:
    items = _find_list(_parse(text))
    records = [_as_record(item) for item in items]
    keys = list(dict.fromkeys(key for record in records for key in record))
    header = Row(0, [Cell(key) for key in keys])
    if len(records) > MAX_ROWS or len(records) * len(keys) > MAX_CELLS:
        raise _not_a_list_of_cards()
    body = []
    for number, record in enumerate(records, start=1):
        body.append(Row(number, [_cell(record.get(key)) for key in keys]))
    return Table(header, body)


def _parse(text: str) -> object:
    try:
        # Numbers stay as they were written.
        return json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        cause = tr("this JSON is damaged at column {column}. Mend it.", column=error.colno)
        raise BadFile(cause, error.lineno) from None
    except RecursionError:
        raise _not_a_list_of_cards() from None


def _find_list(value: object) -> list[object]:
    lists = list(_lists_in(value))
    # `deck check --json` prints its list under "cards", beside others.
    candidates = [(key, items) for key, items in lists if key == "cards"] or lists
    if not candidates:
        raise _not_a_list_of_cards()
    if len(candidates) > 1:
        keys = first_few([quoted(key) for key, _ in candidates])
        cause = tr("this JSON has several lists: {keys}.", keys=keys)
        raise BadFile(cause, advice=tr("Keep one, or give it the key {key}.", key='"cards"'))
    _, items = candidates[0]
    return items


def _lists_in(value: object, key: str = "", depth: int = 0) -> Iterator[tuple[str, list[object]]]:
    """Each list that is in no other and isn't empty, after its key."""
    if isinstance(value, list) and value:
        yield key, value
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        for inner_key, inner in value.items():
            yield from _lists_in(inner, inner_key, depth + 1)


def _as_record(item: object) -> dict[str, object]:
    """The item's values, by the header of their column."""
    if not isinstance(item, dict):
        return {"text": item}
    # `deck check --json` prints a trait's name under "text".
    if item.get("kind") == "trait" and "text" in item:
        item["trait"] = item.pop("text")
    return item


def _cell(value: object) -> Cell:
    if not value:
        return Cell()
    if isinstance(value, str):
        return Cell(value)
    return Cell(fault=tr("this JSON value is not a text. Replace it with one."))


def _not_a_list_of_cards() -> BadFile:
    advice = tr('Use texts, or objects with "text", or with "trait" and "definition".')
    return BadFile(tr("this JSON is not a list of cards."), advice=advice)
