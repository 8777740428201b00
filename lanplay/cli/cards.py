"""`lanplay cards`: list and delete the cards and captions that were typed on this laptop."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from lanplay.cli.notices import tell
from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.errors import LanplayError
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.storage.home import data_folder
from lanplay.storage.photo_edits import StoredPhotoEdits
from lanplay.storage.typed_cards import TypedCard, TypedCards
from lanplay.text import harmless
from lanplay.ui.output import say


def run(action: str, which: list[str], as_json: bool) -> int:
    store = TypedCards(data_folder(), tell)
    if action == "delete":
        _delete(store, which, as_json)
    elif as_json:
        _list_as_json(store.read())
    else:
        _list(store.read())
    return 0


def _delete_numbered(store: TypedCards, numbers: list[str]) -> int:
    cards = {str(number): card for number, card in enumerate(store.read(), start=1)}
    all_exist = all(number in cards for number in numbers)
    if not numbers or not all_exist:
        raise LanplayError(tr("Say which to delete, by their numbers in `lanplay cards`, or: all."))
    store.delete({cards[number] for number in numbers})
    return len(set(numbers))


def _delete(store: TypedCards, which: list[str], as_json: bool) -> None:
    if which == ["all"]:
        deleted = store.delete_all()
        captions = _delete_captions()
    else:
        deleted = _delete_numbered(store, which)
        captions = 0
    if as_json:
        say(json.dumps({"event": "delete", "cards": deleted, "captions": captions}))
        return
    say(
        tr_plural(
            "Deleted {n} card. Transcripts of games that had it still do.",
            "Deleted {n} cards. Transcripts of games that had them still do.",
            deleted,
        )
    )
    if captions:
        say(tr_plural("Deleted {n} photo's caption.", "Deleted {n} photos' captions.", captions))


def _delete_captions() -> int:
    edits = StoredPhotoEdits(data_folder(), tell)
    count = edits.count_captions()
    try:
        edits.delete_captions()
    except OSError as error:
        raise LanplayError(
            tr("Couldn't clean {folder}: {cause}.", folder=str(data_folder()), cause=cause(error))
        ) from None
    return count


def _list_as_json(cards: Sequence[TypedCard]) -> None:
    for number, card in enumerate(cards, start=1):
        say(json.dumps({"event": "card", "number": number, **asdict(card)}))


def _list(cards: Sequence[TypedCard]) -> None:
    if not cards:
        say(tr("No cards yet. Press c in the lobby to type one."))
        return
    for number, card in enumerate(cards, start=1):
        say(f"{number:>4}  {harmless(_described(card))}")
    # untranslated: commands of the shell
    say("\nlanplay --add-deck mine | lanplay cards delete 1 2 | lanplay cards delete all")


def _described(card: TypedCard) -> str:
    if card.definition is None:
        return card.text
    colour = card.colour or "grey"
    if colour in TRAIT_COLOURS:
        colour = colour_name(colour)
    return f"{card.text} ({colour}): {card.definition}"
