"""The lobby's pages about cards: adding one's own, replacing the deck, and leaving some out.

What is left out is a setting of the table, and these pages keep no copy of it. A tick posts the
changed setting, and its box is filled only when the next view comes back with that.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from lanplay.decks.cards import TRAIT_COLOURS, Card
from lanplay.decks.translated import translated
from lanplay.games import CHOICES
from lanplay.i18n.sentences import labelled, tr, tr_plural
from lanplay.session.commands import KEPT_CARDS, AddFile, ChangeSettings, ReplaceDeck, TakeBack
from lanplay.session.view import LobbyView
from lanplay.ui.dropped import each_path
from lanplay.ui.screen import photo_pages
from lanplay.ui.screen.new_card import NewCard
from lanplay.ui.screen.page import Page, Room, Ui
from lanplay.ui.screen.preview_page import OTHER_GAME_KEY, has_a_page, show_previews_again
from lanplay.ui.screen.text_card import colour_and_side
from lanplay.ui.screen.widgets import Item, ask_for_lines, menu, next_choice
from lanplay.ui.wording.lobby import added_by


def cards(ui: Ui, room: Room) -> Page:
    lobby = ui.view.lobby
    about = tr("Your cards are mixed in, and all come up if the game is long enough.")
    items = []
    if lobby:
        about += " " + added_by(lobby.added)
        items = [*_adding_items(ui, lobby), *_leaving_out_items(ui, lobby)]
    return menu(ui, room, tr("The table's cards"), about, items)


def _adding_items(ui: Ui, lobby: LobbyView) -> list[Item]:
    items = [
        Item(tr("Type a card"), ui.opens(NewCard()), "c"),
        Item(tr("Add a file, or photos"), ui.opens(added_deck), "a"),
    ]
    if ui.view.kept_cards:
        label = tr("Add the cards typed here before ({number})", number=ui.view.kept_cards)
        items.append(Item(label, ui.send(AddFile, KEPT_CARDS), "k"))
    if lobby.own_photos:
        label = tr("Caption your photos, or leave some out")
        items.append(Item(label, ui.opens(photo_pages.photos), "l"))
    if any(map(has_a_page, ui.view.previews)):
        items.append(Item(tr("See how your files were read"), show_previews_again(ui), "h"))
    other = lobby.other_game
    if other:
        label = tr("Play {game}, with your cards for it", game=other.game.title)
        items.append(Item(label, ui.send(ChangeSettings, other.settings), OTHER_GAME_KEY))
    if lobby.own_cards:
        label = tr("Take back your cards ({number})", number=lobby.own_cards)
        items.append(Item(label, ui.send(TakeBack), "t"))
    return [*items, Item(tr("Replace the deck with your own"), ui.opens(deck), "d")]


def _leaving_out_items(ui: Ui, lobby: LobbyView) -> list[Item]:
    """The ways of leaving cards out that this game has."""

    def turn(name: str) -> None:
        values = CHOICES[name]
        current = str(lobby.settings.get(name, values[0]))
        _change(ui, {name: next_choice(current, values)})

    labels = {
        "all": tr("Pictures and texts"),
        "pictures": tr("Pictures only"),
        "texts": tr("Texts only"),
    }
    kinds = str(lobby.settings.get("kinds", "all"))
    is_for_family = "family" in lobby.settings
    family = _ticked(is_for_family, tr("Family: leave out what doesn't suit children"))
    items = {
        "kinds": Item(labels[kinds], partial(turn, "kinds"), "p"),
        "ban": Item(tr("Ban single traits…"), ui.opens(banned_cards), "b"),
        "family": Item(family, partial(turn, "family"), "f"),
    }
    return [items[name] for name in lobby.game.choices]


def _setting(ui: Ui, name: str) -> str:
    """The value of one of the lobby's settings, or an empty text if it has none."""
    if ui.view.lobby is None:
        return ""
    return str(ui.view.lobby.settings.get(name, ""))


def _change(ui: Ui, settings: Mapping[str, object]) -> None:
    """Posts a change of settings. Unlike `Ui.send`, it leaves the menu open for the next tick."""
    ui.post(ChangeSettings(settings))


def _about_sources() -> str:
    return tr(
        "Type the path of a list, a spreadsheet, a photo or a folder of photos, or drag it here. "
        "Only you need it: once all are ready, the others get the cards that may come up."
    )


def added_deck(ui: Ui, room: Room) -> Page:
    def take(text: str) -> None:
        _add(ui, each_path(text))

    about = _about_sources() + " " + tr("Its cards are mixed in with the others.")
    return ask_for_lines(ui, room, tr("Add cards"), about, take)


def _add(ui: Ui, paths: Sequence[str]) -> None:
    for path in paths:
        ui.send(AddFile, path)()


def deck(ui: Ui, room: Room) -> Page:
    def take(text: str) -> None:
        if text:
            first, *others = each_path(text)
            ui.send(ReplaceDeck, first)()
            _add(ui, others)
        else:
            ui.send(ChangeSettings, {"deck": ""})()

    replacing = tr(
        "It takes the place of the deck. Leave this empty for the built-in cards. To make a "
        "template, run: lanplay deck new ours.xlsx"
    )
    about = f"{_about_sources()} {replacing}"
    return ask_for_lines(ui, room, tr("Replace the deck"), about, take)


def colours(ui: Ui, room: Room) -> Page:
    if _setting(ui, "only"):
        # Single cards have been chosen, so no colour counts.
        chosen = []
    else:
        chosen = _setting(ui, "colours").split(",")
    items = []
    for colour in TRAIT_COLOURS:
        label = _ticked(colour in chosen, colour_and_side(colour))
        change = {"colours": _toggled(chosen, colour), "only": ""}
        items.append(Item(label, partial(_change, ui, change)))
    items.append(Item(tr("Choose single cards instead…"), ui.opens(single_cards)))
    items.append(Item(tr("Ban single cards…"), ui.opens(banned_cards)))
    about = tr("Cards are drawn from the colours that you tick.")
    return menu(ui, room, tr("Traits"), about, items)


def single_cards(ui: Ui, room: Room) -> Page:
    return _card_checklist(
        ui, room, "only", tr("Single cards"), tr("With none ticked, the colours decide.")
    )


def banned_cards(ui: Ui, room: Room) -> Page:
    return _card_checklist(ui, room, "ban", tr("Banned cards"), tr("Those are never drawn."))


def _card_checklist(ui: Ui, room: Room, setting: str, title: str, about: str) -> Page:
    """The deck as a list to tick, for a setting that names one card on each of its lines."""
    lobby = ui.view.lobby
    chosen = _setting(ui, setting).splitlines()

    def toggle(text: str) -> None:
        _change(ui, {setting: _toggled(chosen, text)})

    def item(card: Card) -> Item:
        # The setting goes to every laptop, so it names a card as the deck does.
        shown = translated(card)
        label = _ticked(card.text in chosen, labelled(shown.text, shown.detail))
        return Item(label, partial(toggle, card.text))

    items = []
    if lobby and lobby.deck:
        items = [item(card) for card in lobby.deck.cards]
    ticked = tr_plural("{n} ticked.", "{n} ticked.", len(chosen))
    return menu(ui, room, title, f"{ticked} {about}", items, filters=True)


def _ticked(is_ticked: bool, label: str) -> str:
    box = "[x]" if is_ticked else "[ ]"
    return f"{box} {label}"


def _toggled(chosen: Sequence[str], item: str) -> list[str]:
    if item in chosen:
        return [each for each in chosen if each != item]
    return [*chosen, item]
