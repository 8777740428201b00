"""Puts one scene after another on the same emulated terminal."""

from lanplay.session.view import View
from lanplay.ui.turns import Turns
from tests.ui.scenes import WELCOME


async def stage(terminal, view, keys):
    """Clears away the last scene, shows the view, and presses the keys at a person's pace."""
    controller = terminal.controller

    def clear_away():
        controller.show(View())
        controller.ui.overlay = None
        controller.ui.dial = 0
        controller.ui.turns = Turns()
        controller.take_name = print if view is WELCOME else None

    await terminal.put(view, first=clear_away)
    for key in keys:
        terminal.skip_ahead(1)
        await terminal.press(key)
