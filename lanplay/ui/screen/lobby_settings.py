"""The lobby's list of settings, and the arrow keys that turn them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from lanplay.games import GAMES
from lanplay.games.base import Dial, LobbySays
from lanplay.i18n.sentences import sentence, tr, tr_as
from lanplay.session.commands import ChangeSettings
from lanplay.session.view import LobbyView
from lanplay.ui.screen import card_menus
from lanplay.ui.screen.blocks import (
    ruled,
)
from lanplay.ui.screen.cells import (
    Action,
    Line,
    Span,
    clip,
    padded,
    widest,
)
from lanplay.ui.screen.page import Key, Ui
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
    """Its first line is as wide as it is."""
    rows = list(_rows(ui, lobby))
    labels = max(widest(row.label for row in rows) + 1, _LEAST_LABEL_CELLS)
    values = max(widest(row.value for row in rows), _LEAST_VALUE_CELLS)
    values = min(values, most_cells - labels - _ARROW_CELLS)
    lines = [_setting(ui, number, row, labels, values) for number, row in enumerate(rows)]
    return [ruled(tr("The game"), labels + values + _ARROW_CELLS), *lines]


def settings_keys(ui: Ui, lobby: LobbyView) -> list[Key]:
    """This also brings the cursor back into the list."""
    rows = list(_rows(ui, lobby))
    ui.dial %= len(rows)
    # A spectator's change is refused, so it isn't offered.
    is_watching = any(person.you for person in lobby.watchers)
    return [
        Key("↑↓←→", lambda: None, "" if is_watching else tr_as("footer: a setting", "change")),
        Key("up", partial(setattr, ui, "dial", ui.dial - 1)),
        Key("down", partial(setattr, ui, "dial", ui.dial + 1)),
        Key("left", rows[ui.dial].back),
        Key("right", rows[ui.dial].forth),
    ]


def _rows(ui: Ui, lobby: LobbyView) -> Iterator[_Row]:
    game, settings = lobby.game, lobby.settings
    variant_names: dict[int | str, str] = {name: variant_name(game, name) for name in game.variants}
    dials = (
        Dial(
            "game",
            LobbySays.DIAL_GAME(),
            tuple(GAMES),
            {name: each.title for name, each in GAMES.items()},
        ),
        Dial("variant", LobbySays.DIAL_VARIANT(), tuple(game.variants), variant_names),
        *game.dials(settings),
    )
    for dial in dials:
        value = settings[dial.name]
        shown = dial_value(dial, value)
        yield _Row(
            sentence(dial.label), shown, _turn(ui, dial, value, -1), _turn(ui, dial, value, 1)
        )
    if "colours" in settings:
        choose = ui.opens(card_menus.colours)
        yield _Row(tr("Traits"), trait_choice(settings), choose, choose)
    choose = ui.opens(card_menus.cards)
    yield _Row(tr("Deck"), deck_summary(lobby), choose, choose)


def _turn(ui: Ui, dial: Dial, value: int | str, by: int) -> Action:
    """Words go round in a circle, and numbers stop at their ends."""
    at = dial.choices.index(value) + by
    if isinstance(value, int) and not 0 <= at < len(dial.choices):
        return lambda: None
    return ui.send(ChangeSettings, {dial.name: dial.choices[at % len(dial.choices)]})


def _setting(ui: Ui, number: int, row: _Row, labels: int, values: int) -> Line:
    def click(action: Action) -> None:
        ui.dial = number
        action()

    current = number == ui.dial
    back, forth = partial(click, row.back), partial(click, row.forth)
    return [
        Span(
            ("► " if current else "  ") + padded(row.label, labels),
            "bold" if current else "",
            partial(click, lambda: None),
        ),
        Span("◄ ", "orange" if current else "dim", back),
        Span(clip(row.value, values), "bold" if current else "", forth),
        Span(" ►", "orange" if current else "dim", forth),
    ]
