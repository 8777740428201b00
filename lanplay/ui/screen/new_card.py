"""The box in which a card is typed: in the lobby, or at any moment of a game, for the next one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.commands import TypeCard
from lanplay.ui.card_lists import lines_of, listed_cards
from lanplay.ui.screen.cells import Span
from lanplay.ui.screen.page import Page, Room, Ui, say
from lanplay.ui.screen.text_card import colour_and_side
from lanplay.ui.screen.widgets import Item, ask, ask_for_lines, menu
from lanplay.ui.wording.lobby import adding_a_list

# The lobby's `c` has other uses in a game, and a slip there could split the table.
KEY_AT_ANY_TIME = "+"


@dataclass(frozen=True)
class NewCard:
    """The overlay for typing a card, which holds the answers so far.

    A card is one line, and a trait takes three pages: its name, its definition and its colour.
    """

    trait: str = field(default="", repr=False)
    definition: str = field(default="", repr=False)

    def __call__(self, ui: Ui, room: Room) -> Page:
        if self.definition:
            page = self._colour(ui, room)
        elif self.trait:
            page = self._definition(ui, room)
        else:
            page = _first_line(ui, room)
        if _is_awaited(ui):
            return replace(page, waiting=[Span(tr("The table is waiting for you."), "orange")])
        return page

    def _definition(self, ui: Ui, room: Room) -> Page:
        about = tr(
            "What does “{trait}” mean, exactly? One sentence, so that all rate the same thing.",
            trait=self.trait,
        )
        return ask(ui, room, tr("A new trait"), about, partial(_next_step, ui, self.trait))

    def _colour(self, ui: Ui, room: Room) -> Page:
        items = []
        for colour in TRAIT_COLOURS:
            card = TypeCard(self.trait, self.definition, colour)
            items.append(Item(colour_and_side(colour), partial(_send, ui, card)))
        return menu(ui, room, tr("A new trait"), tr("Which side of a person is it about?"), items)


def can_be_opened(ui: Ui) -> bool:
    """Whether `KEY_AT_ANY_TIME` works now."""
    is_at_a_table = ui.shown_play is not None or ui.view.lobby is not None
    return is_at_a_table and ui.overlay is None and not ui.is_watching


def _is_awaited(ui: Ui) -> bool:
    """Whether the table waits for nobody but those at this keyboard."""
    play = ui.view.play
    if play is None:
        return False
    return bool(play.waiting) and ui.at_this_keyboard(play).issuperset(play.waiting)


def _first_line(ui: Ui, room: Room) -> Page:
    rest = tr("No screen shows it, or who wrote it, before it is drawn.")
    if ui.shown_play:
        rest = tr("It goes into the next game.") + " " + rest
    if ui.view.takes_traits:
        about = tr("A word or two for a trait, such as Always cold.") + " " + rest
        return _box(ui, room, tr("A new trait"), about, partial(_next_step, ui))
    about = tr("A quote, a habit or an inside joke that suits one of you.") + " " + rest
    return _box(ui, room, tr("A new card"), about, partial(_send_text, ui))


def _box(ui: Ui, room: Room, title: str, about: str, take: Callable[[str], None]) -> Page:
    """The box to type in. `take` gets a single line, and a pasted list becomes many cards."""
    count = len(lines_of(ui.typed.text))
    if count <= 1:
        return ask_for_lines(ui, room, title, about, take)
    page = ask_for_lines(ui, room, title, about, partial(_send_list, ui))
    return replace(page, prompt=say(adding_a_list(count)))


def _next_step(ui: Ui, *answers: str) -> None:
    """Opens the next step with the answers so far, unless the latest is empty."""
    if not answers[-1]:
        raise LanplayError(tr("Type some words, or press Esc to go back."))
    ui.opens(NewCard(*answers))()


def _send_text(ui: Ui, text: str) -> None:
    _send(ui, TypeCard(text))


def _send_list(ui: Ui, text: str) -> None:
    for card in listed_cards(text, ui.view.takes_traits):
        _send(ui, card)


def _send(ui: Ui, card: TypeCard) -> None:
    ui.opens(None)()
    ui.post(card)
