"""Reads JSON: a list of texts, or of objects whose keys are a table's headers."""

import json

from lanplay.decks.readers.collector import BadFile, Cell, Collector
from lanplay.decks.readers.table import MAX_CELLS, MAX_ROWS, Row, find_header, read_table
from lanplay.i18n.sentences import tr


def read_json(text: str, into: Collector) -> None:
    try:
        value = json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        cause = tr("this JSON is damaged at column {column}. Mend it.", column=error.colno)
        raise BadFile(cause, error.lineno) from None
    except RecursionError:  # No list of cards is nested so deeply.
        value = None
    # `deck check --json` prints its list under "cards", and a trait's name under "text".
    value = value.get("cards") if isinstance(value, dict) else value
    items = value if isinstance(value, list) else []
    cards = [item if isinstance(item, dict) else {"text": item} for item in items]
    for card in cards:
        if card.get("kind") == "trait" and "text" in card:
            card["trait"] = card.pop("text")
    keys = list(dict.fromkeys(key for card in cards for key in card))
    header = Row(0, list(map(Cell, keys)))
    if len(cards) > MAX_ROWS or len(keys) * len(cards) > MAX_CELLS or not find_header([header]):
        advice = tr('Use texts, or objects with "text", or with "trait" and "definition".')
        raise BadFile(tr("this JSON is not a list of cards."), advice=advice)
    not_text = Cell(fault=tr("this JSON value is not a text. Replace it with one."))
    values = ([card.get(key) or "" for key in keys] for card in cards)
    cells = ([Cell(v) if isinstance(v, str) else not_text for v in row] for row in values)
    read_table(header, [Row(*each) for each in enumerate(cells, start=1)], into)
