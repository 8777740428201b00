"""Which face suits this terminal, and the preferences that it starts with.

`--json` and `--plain` name a face. Otherwise it is the full screen, or plain mode where that can't
run. Only the chosen face is imported, since the full screen's library is slow to load.
"""

import argparse
import gc
import os
import sys

from lanplay.i18n.language import code_in, spoken
from lanplay.session.runtime import BotFace, Post
from lanplay.session.view import View
from lanplay.storage.home import Home
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.output import is_terminal

# How long a bot pretends to think in a demo that someone is watching.
_WATCHED_THINK_S = 0.6
# Each frame that prompt_toolkit draws leaves half a megabyte in cycles, and only once it is old. So
# the collector looks at old objects nearly as often as at young ones.
_COLLECTING_ON_THE_SCREEN = (8000, 1, 1)


class Unattended(Frontend):
    """A bot plays, and another face tells what happens."""

    def __init__(self, teller: Frontend, think_s: float = 0.0) -> None:
        self._teller = teller
        self._bot = BotFace(think_s)
        self.bot_think_s = think_s

    def show(self, view: View) -> None:
        self._teller.show(view)
        self._bot.show(view)

    def refuse(self, message: str) -> None:
        self._bot.refuse(message)

    async def run(self, post: Post) -> None:
        await self._bot.run(post)


def has_terminal() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stdout)


def choose_face(arguments: argparse.Namespace, home: Home, unattended: bool = False) -> Frontend:
    if unattended:
        return _unattended_face(arguments)
    if arguments.json:
        from lanplay.ui.json.face import JsonFace

        return JsonFace()

    taste = _taste(arguments, home)
    if not arguments.plain and _can_draw():
        from lanplay.ui.screen.terminal import open_screen

        if screen := open_screen(taste, home.remember):
            gc.freeze()
            gc.set_threshold(*_COLLECTING_ON_THE_SCREEN)
            return screen
    from lanplay.ui.plain.face import PlainFace

    return PlainFace(taste, remember=home.remember)


def _unattended_face(arguments: argparse.Namespace) -> Unattended:
    if arguments.json:
        from lanplay.ui.json.face import JsonFace

        return Unattended(JsonFace())
    from lanplay.ui.plain.narrator import Narrator

    is_watched = arguments.command == "demo" and has_terminal() and not arguments.no_motion
    if is_watched:
        return Unattended(Narrator(), think_s=_WATCHED_THINK_S)
    return Unattended(Narrator())


def _can_draw() -> bool:
    return has_terminal() and os.environ.get("TERM") not in ("dumb", "unknown")


def _taste(arguments: argparse.Namespace, home: Home) -> Taste:
    """A flag outranks the stored preference. The file may hold anything, so it is checked."""
    stored = home.settings()
    theme = arguments.theme
    if theme is None and stored.get("theme") in ("dark", "light"):
        theme = stored["theme"]
    stored_language = code_in(str(stored.get("language")))
    language = None
    if arguments.lang or os.environ.get("LANPLAY_LANG") or stored_language:
        language = spoken().code
    return Taste(
        theme=theme,
        motion=not arguments.no_motion and stored.get("motion") is not False,
        bell=arguments.bell or stored.get("bell") is True,
        language=language,
        pixels=not arguments.no_pixels and stored.get("pixels") is not False,
    )
