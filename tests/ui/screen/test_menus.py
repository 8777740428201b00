"""The lobby's menus for cards, the preferences, and the keys for yes and no."""

import gettext
from dataclasses import replace

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.i18n import language
from lanplay.session.commands import (
    KEPT_CARDS,
    AddFile,
    ChangeSettings,
    Leave,
    ReplaceDeck,
    TakeBack,
    TypeCard,
)
from lanplay.ui.screen import guests
from lanplay.ui.screen.lobby_menus import LETTERS_OUTSIDE_THE_MENU, more_items
from tests.i18n.pseudo import PSEUDO, disguised, speaking
from tests.ui.views import BLUE, Script, lobby
from tools.emulator import open_terminal

SECRET = "Sings to the cat"


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


async def shows_the_secret_anywhere(terminal, view):
    await terminal.put(replace(view, lobby=replace(view.lobby, own_cards=1, added={"Ann": 1})))
    screens = [terminal.text]
    for keys in ("c", "e", "ea", "eb", "d", "m", "n", "p", "a", "g", "?"):
        await terminal.press(*keys)
        screens.append(terminal.text)
        # Ctrl-Y and Ctrl-_ would bring back a field's earlier text.
        await terminal.press("\x19", "\x1f", "up")
        screens.append(terminal.text)
        await terminal.press("escape")
    return any(SECRET in screen for screen in screens)


async def test_a_typed_card_is_sent_and_then_on_no_screen():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press("c", SECRET)
        assert SECRET in terminal.text
        await terminal.press("enter")
        assert terminal.commands == [TypeCard(SECRET)] and SECRET not in terminal.text
        assert not await shows_the_secret_anywhere(terminal, lobby())


async def test_a_trait_takes_three_steps_and_is_then_on_no_screen():
    view = lobby("orangino", takes_traits=True)
    async with open_terminal() as terminal:
        await terminal.put(view)
        await terminal.press("c", "enter")
        assert "Type some words" in terminal.text
        await terminal.press(SECRET, "enter", f"{SECRET} daily.", "enter", "down", "enter")
        assert terminal.commands == [TypeCard(SECRET, f"{SECRET} daily.", "red")]
        assert not await shows_the_secret_anywhere(terminal, view)


async def test_a_pasted_path_opens_the_prompt_for_adding_cards():
    async with open_terminal() as terminal:
        await terminal.put(lobby())
        await terminal.press(pasted("/photos/summer trip "))
        assert "Add cards" in terminal.text and "/photos/summer trip" in terminal.text
        assert terminal.commands == []
        await terminal.press("enter")
        assert terminal.commands == [AddFile("/photos/summer trip")]


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        (["e", "a", "ours.csv", "enter"], AddFile("ours.csv")),
        (["e", "k"], AddFile(KEPT_CARDS)),
        (["e", "t"], TakeBack()),
        (["e", "p"], ChangeSettings({"kinds": "pictures"})),
        (["e", "f"], ChangeSettings({"family": "on"})),
        (["d", pasted("ours.csv"), "enter"], ReplaceDeck("ours.csv")),
        (["d", "enter"], ChangeSettings({"deck": ""})),
    ],
)
async def test_the_card_menus_send_their_commands(keys, command):
    async with open_terminal() as terminal:
        await terminal.put(replace(lobby(own_cards=2), kept_cards=3))
        await terminal.press(*keys)
        assert terminal.commands == [command]


async def test_a_trait_is_found_by_its_translation_and_set_by_its_english_name():
    trait = builtin_deck("orangino").cards[40]
    with speaking(PSEUDO):
        async with open_terminal() as terminal:
            await terminal.put(lobby("orangino"))
            await terminal.press("e", "b", pasted(disguised(f"] {trait.text}:")), "enter")
            assert terminal.commands == [ChangeSettings({"ban": [trait.text]})]
            view = lobby("orangino")
            settings = {**view.lobby.settings, "ban": trait.text}
            await terminal.put(replace(view, lobby=replace(view.lobby, settings=settings)))
            assert f"[x] {disguised(trait.text)}" in terminal.text


async def test_the_language_changes_at_once_and_is_remembered(monkeypatch):
    known = {"en": language.load("en"), "sv": PSEUDO}
    monkeypatch.setattr("lanplay.ui.screen.preferences.codes", lambda: tuple(known))
    monkeypatch.setattr("lanplay.ui.screen.preferences.load", known.get)
    monkeypatch.setattr("lanplay.ui.screen.preferences.system_code", lambda: "en")
    steps = (
        ("en", "Language: English"),
        ("sv", f"{disguised('Language')}: Svenska"),
        (None, "Language: the system's"),
    )
    with speaking("en"):
        async with open_terminal() as terminal:
            await terminal.put(lobby())
            await terminal.press("o")
            for code, row in steps:
                await terminal.press("l")
                assert row in terminal.text and terminal.remembered == {"language": code}


def with_keys(yes, no):
    class Keys(gettext.NullTranslations):
        def pgettext(self, context, message):
            return {"key for yes": yes, "key for no": no}.get(context, message)

    return replace(language.load("en"), messages=Keys())


@pytest.mark.parametrize(
    ("yes", "no", "meanings"),
    [("s", "n", {"s": True, "y": True, "n": False}), ("n", "o", {"n": True, "o": False})],
)
async def test_yes_and_no_have_the_languages_keys_and_the_english_ones(yes, no, meanings):
    view = Script("orangino").deal(BLUE).answer(2, 2, 3, 4).view()
    with speaking(with_keys(yes, no)):
        async with open_terminal() as terminal:
            await terminal.put(view)
            assert f"Press {yes} or {no}." in terminal.text
            await terminal.press(*meanings)
            assert [command.value for command in terminal.commands] == list(meanings.values())
            await terminal.press("q", yes)
            assert terminal.commands[-1] == Leave()


async def test_each_letter_of_the_lobby_has_one_meaning():
    view = lobby()
    async with open_terminal() as terminal:
        await terminal.put(view)
        letters = [item.key for item in more_items(terminal.controller.ui, view.lobby)]
        on_the_page = {key.name for key in terminal.controller.page().keys if len(key.name) == 1}
    taken = [*letters, *LETTERS_OUTSIDE_THE_MENU, guests.MENU_KEY, "?"]
    assert [letter for letter in taken if taken.count(letter) > 1] == [], "Choose a free letter."
    assert on_the_page <= set(taken), "Add the letter to LETTERS_OUTSIDE_THE_MENU."
