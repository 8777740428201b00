"""The first page of a first launch, which asks for the player's name."""

from collections.abc import Callable
from dataclasses import replace

from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.checks import checked_name
from lanplay.ui.screen.cells import Span
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.page import Key, Page, Room, Ui
from lanplay.ui.screen.widgets import ask


def welcome_page(ui: Ui, room: Room, take: Callable[[str], None]) -> Page:
    def take_checked(name: str) -> None:
        take(checked_name(name, "player"))

    leave = Key("escape", lambda: take(""), tr_as("footer", "leave"))
    about = tr("Welcome! What should the others call you? You are asked only once.")
    page = ask(ui, room, "lanplay", about, take_checked, leave)
    logo = banner(["lanplay"], "orange", room, room.columns)
    motto = [Span(tr("Party games for the laptops in this room."), "dim")]
    return replace(page, body=[[], *logo, motto, [], [], *page.body])
