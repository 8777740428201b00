"""Reads JSON: a list of texts, or of objects whose keys are a table's headers."""

import json
import re

from lanplay.decks.readers.collector import BadFile, Cell, Collector
from lanplay.decks.readers.headers import find_header
from lanplay.decks.readers.rows import MAX_CELLS, MAX_ROWS, Row
from lanplay.decks.readers.table import read_table
from lanplay.i18n.sentences import tr

# A bracket alone says too little, since a first card may be "[sighs]" or "{shrugs}".
_STARTS_WITH_AN_OBJECT = re.compile(r'\s*+\[?\s*\{\s*"')
_STARTS_WITH_A_WHOLE_TEXT = re.compile(r'\s*+\[\s*"(?:[^"\\]|\\.)*+"\s*(,|\]\s*\Z)')


def looks_like_json(text: str) -> bool:
    return bool(_STARTS_WITH_AN_OBJECT.match(text) or _STARTS_WITH_A_WHOLE_TEXT.match(text))


def read_json(text: str, into: Collector) -> None:
    items = _find_list(_parse(text))
    records = [_as_record(item) for item in items]
    keys = list(dict.fromkeys(key for record in records for key in record))
    header = Row(0, [Cell(key) for key in keys])
    is_too_large = len(records) > MAX_ROWS or len(records) * len(keys) > MAX_CELLS
    if is_too_large or not find_header([header]):
        raise _not_a_list_of_cards()
    body = []
    for number, record in enumerate(records, start=1):
        body.append(Row(number, [_cell(record.get(key)) for key in keys]))
    read_table(header, body, into)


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
    # `deck check --json` prints its list under "cards".
    if isinstance(value, dict):
        value = value.get("cards")
    if not isinstance(value, list):
        raise _not_a_list_of_cards()
    return value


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
