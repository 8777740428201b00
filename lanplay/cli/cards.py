"""`lanplay cards`: list and delete the cards that were typed on this laptop."""

import json
from dataclasses import asdict

from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.errors import LanplayError
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.storage.home import data_folder
from lanplay.storage.typed_cards import TypedCard, TypedCards
from lanplay.text import harmless
from lanplay.ui.output import say


def run(action: str, which: list[str], as_json: bool) -> int:
    store = TypedCards(data_folder())
    cards = {str(number): card for number, card in enumerate(store.read(), start=1)}
    if action == "delete":
        if not which or not (which == ["all"] or cards.keys() >= set(which)):
            raise LanplayError(
                tr("Say which to delete, by their numbers in `lanplay cards`, or: all.")
            )
        kept = [] if which == ["all"] else [card for n, card in cards.items() if n not in which]
        store.write(kept)
        gone = len(cards) - len(kept)
        told = tr_plural(
            "Deleted {n} card. Transcripts of games that had it still do.",
            "Deleted {n} cards. Transcripts of games that had them still do.",
            gone,
        )
        say(json.dumps({"event": "delete", "cards": gone}) if as_json else told)
    elif as_json:
        for number, card in cards.items():
            say(json.dumps({"event": "card", "number": int(number), **asdict(card)}))
    elif cards:
        for number, card in cards.items():
            say(f"{number:>4}  {harmless(_described(card))}")
        # untranslated: commands of the shell
        say("\nlanplay --add-deck mine | lanplay cards delete 1 2 | lanplay cards delete all")
    else:
        say(tr("No cards yet. Press c in the lobby to type one."))
    return 0


def _described(card: TypedCard) -> str:
    if card.definition is None:
        return card.text
    colour = card.colour or "grey"
    shown = colour_name(colour) if colour in TRAIT_COLOURS else colour
    return f"{card.text} ({shown}): {card.definition}"
