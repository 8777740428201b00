"""The menu of this laptop's preferences. Each item steps to its next value, which is stored."""

from dataclasses import replace
from functools import partial
from typing import Any

from lanplay.i18n.language import codes, load, own_name, speak, system_code
from lanplay.i18n.sentences import tr, tr_as
from lanplay.ui.screen.page import Page, Room, Ui
from lanplay.ui.screen.palette import THEMES
from lanplay.ui.screen.widgets import Item, menu, next_choice


def preferences(ui: Ui, room: Room) -> Page:
    taste = ui.taste

    def change(**changes: Any) -> None:
        ui.taste = replace(ui.taste, **changes)
        ui.remember(**changes)

    def change_language() -> None:
        language = next_choice(taste.language, (None, *codes()))
        speak(load(language or system_code()))
        change(language=language)

    on = {True: tr_as("a preference", "on"), False: tr_as("a preference", "off")}
    backgrounds = {
        None: tr_as("background", "any"),
        "dark": tr_as("background", "dark"),
        "light": tr_as("background", "light"),
    }
    language = _language_name(taste.language)
    items = [
        Item(
            tr("Colours for this background: {background}", background=backgrounds[taste.theme]),
            partial(change, theme=next_choice(taste.theme, THEMES)),
            "c",
        ),
        Item(
            tr("Countdown before a reveal: {on_or_off}", on_or_off=on[taste.motion]),
            partial(change, motion=not taste.motion),
            "m",
        ),
        Item(
            tr("Bell when all wait for you: {on_or_off}", on_or_off=on[taste.bell]),
            partial(change, bell=not taste.bell),
            "b",
        ),
        Item(
            tr("Sharp pictures, if the terminal can: {on_or_off}", on_or_off=on[taste.pixels]),
            partial(change, pixels=not taste.pixels),
            "p",
        ),
        # Translators: {language} is a language's own name, or "the system's".
        Item(tr("Language: {language}", language=language), change_language, "l"),
    ]
    about = tr("These are for this laptop alone, and are remembered.")
    return menu(ui, room, tr("Preferences"), about, items)


def _language_name(code: str | None) -> str:
    if code:
        return own_name(code)
    return tr("the system's")
