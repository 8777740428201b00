"""Which face suits this terminal."""

import argparse
import os
import sys

from lanplay.i18n.language import code_in, spoken
from lanplay.session.runtime import BotFace, Post
from lanplay.session.view import View
from lanplay.storage.home import Home
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.output import is_terminal


class Unattended(Frontend):
    """A bot plays, and another face tells what happens."""

    def __init__(self, teller: Frontend, think_s: float) -> None:
        self._teller, self._bot, self.bot_think_s = teller, BotFace(think_s), think_s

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
    if arguments.json:
        from lanplay.ui.json.face import JsonFace

        return Unattended(JsonFace(), 0.0) if unattended else JsonFace()
    if unattended:
        from lanplay.ui.plain.narrator import Narrator

        watched = arguments.command == "demo" and has_terminal() and not arguments.no_motion
        return Unattended(Narrator(), 0.6 if watched else 0.0)
    kept = home.settings()
    is_chosen = (
        arguments.lang or os.environ.get("LANPLAY_LANG") or code_in(str(kept.get("language")))
    )
    taste = Taste(
        theme=arguments.theme
        or next((t for t in ("dark", "light") if kept.get("theme") == t), None),
        motion=not arguments.no_motion and kept.get("motion") is not False,
        bell=arguments.bell or kept.get("bell") is True,
        language=spoken().code if is_chosen else None,
    )
    if not arguments.plain and has_terminal() and os.environ.get("TERM") not in ("dumb", "unknown"):
        from lanplay.ui.screen.terminal import open_screen

        if screen := open_screen(taste, home.remember):
            return screen
    from lanplay.ui.plain.face import PlainFace

    return PlainFace(taste, remember=home.remember)
