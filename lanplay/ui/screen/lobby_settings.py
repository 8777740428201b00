"""The lobby's list of settings, and the arrow keys that turn them.

Most rows are a game's `Dial`: a setting with a few values, through which left and right step. The
last rows are about cards, and there both keys open a menu. `Ui.dial` is the row that is chosen.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from lanplay.games import GAMES
from lanplay.games.base import Dial, LobbySays
from lanplay.i18n.sentences import labelled, sentence, tr, tr_as
from lanplay.session.commands import ChangeSettings
from lanplay.session.view import LobbyView
from lanplay.ui.screen import card_menus
from lanplay.ui.screen.blocks import ruled
from lanplay.ui.screen.cells import Action, Line, Span, clip, padded, widest
from lanplay.ui.screen.page import Key, Ui, do_nothing, legend_key
from lanplay.ui.wording.game import dial_value, variant_name
from lanplay.ui.wording.lobby import deck_summary, trait_choice

MOST_SETTINGS = 7
# Longer words widen the list. These keep it still while the usual ones are turned.
_LEAST_LABEL_CELLS = 14
_LEAST_VALUE_CELLS = 18
_ARROW_CELLS = 6


@dataclass(frozen=True)
class _Row:
    """One setting, and what the left and right keys do to it."""

    label: str
    value: str
    back: Action
    forth: Action


def settings_pane(ui: Ui, lobby: LobbyView, most_cells: int) -> list[Line]:
    """The list under its heading. The heading, its first line, gives the pane's width."""
    rows = list(_rows(ui, lobby))
    label_cells = max(widest(row.label for row in rows) + 1, _LEAST_LABEL_CELLS)
    value_cells = max(widest(row.value for row in rows), _LEAST_VALUE_CELLS)
    value_cells = min(value_cells, most_cells - label_cells - _ARROW_CELLS)
    lines = [ruled(tr("The game"), label_cells + value_cells + _ARROW_CELLS)]
    for number, row in enumerate(rows):
        lines.append(_setting(ui, number, row, label_cells, value_cells))
    return lines


def settings_in_words(ui: Ui, lobby: LobbyView) -> list[str]:
    """Each setting with its label and its value, except for the game and its variant."""
    _game, _variant, *rows = _rows(ui, lobby)
    return [labelled(row.label, row.value) for row in rows]


def settings_keys(ui: Ui, lobby: LobbyView) -> list[Key]:
    """The arrow keys. This also wraps `ui.dial` round, if it has left the list."""
    rows = list(_rows(ui, lobby))
    ui.dial %= len(rows)
    label = tr_as("footer: a setting", "change")
    if ui.is_watching:
        # A spectator's change is refused, so it isn't offered.
        label = ""
    return [
        legend_key("↑↓←→", label),
        Key("up", partial(_select, ui, ui.dial - 1)),
        Key("down", partial(_select, ui, ui.dial + 1)),
        Key("left", rows[ui.dial].back),
        Key("right", rows[ui.dial].forth),
    ]


def _select(ui: Ui, number: int) -> None:
    ui.dial = number


def _rows(ui: Ui, lobby: LobbyView) -> Iterator[_Row]:
    for dial in _dials(lobby):
        value = lobby.settings[dial.name]
        back = _turn(ui, dial, value, -1)
        forth = _turn(ui, dial, value, 1)
        yield _Row(sentence(dial.label), dial_value(dial, value), back, forth)
    if "colours" in lobby.settings:
        choose = ui.opens(card_menus.colours)
        yield _Row(tr("Traits"), trait_choice(lobby.settings), choose, choose)
    choose = ui.opens(card_menus.cards)
    yield _Row(tr("Deck"), deck_summary(lobby), choose, choose)


def _dials(lobby: LobbyView) -> list[Dial]:
    """The dials for the game and its variant, and then the game's own."""
    game = lobby.game
    titles: dict[int | str, str] = {name: each.title for name, each in GAMES.items()}
    variant_names: dict[int | str, str] = {name: variant_name(game, name) for name in game.variants}
    return [
        Dial("game", LobbySays.DIAL_GAME(), tuple(GAMES), titles),
        Dial("variant", LobbySays.DIAL_VARIANT(), tuple(game.variants), variant_names),
        *game.dials(lobby.settings),
    ]


def _turn(ui: Ui, dial: Dial, value: int | str, by: int) -> Action:
    """An action that steps a dial. Words go round in a circle, and numbers stop at their ends."""
    at = dial.choices.index(value) + by
    is_past_an_end = not 0 <= at < len(dial.choices)
    if is_past_an_end and isinstance(value, int):
        return do_nothing
    choice = dial.choices[at % len(dial.choices)]
    return ui.send(ChangeSettings, {dial.name: choice})


def _setting(ui: Ui, number: int, row: _Row, label_cells: int, value_cells: int) -> Line:
    def click(action: Action) -> None:
        _select(ui, number)
        action()

    if number == ui.dial:
        cursor = "► "
        style = "bold"
        arrow_style = "orange"
    else:
        cursor = "  "
        style = ""
        arrow_style = "dim"
    return [
        Span(cursor + padded(row.label, label_cells), style, partial(_select, ui, number)),
        Span("◄ ", arrow_style, partial(click, row.back)),
        Span(clip(row.value, value_cells), style, partial(click, row.forth)),
        Span(" ►", arrow_style, partial(click, row.forth)),
    ]
