"""What the launcher needs from a face."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.runtime import Post
from lanplay.session.view import View


@dataclass(frozen=True)
class Taste:
    """The player's preferences for this laptop."""

    # None: use only colours that suit both.
    theme: str | None = None
    motion: bool = True
    bell: bool = False
    # A language's code. None: the system's.
    language: str | None = None


class Frontend:
    """A face: it shows views, and posts commands. It holds no state of the game."""

    # How long bots on this laptop pretend to think.
    bot_think_s = 0.0

    def show(self, view: View) -> None:
        raise NotImplementedError

    def refuse(self, message: str) -> None:
        raise NotImplementedError

    async def run(self, post: Post) -> None:
        raise NotImplementedError

    async def ask_name(self) -> str:
        """Empty if the player would rather go."""
        raise LanplayError(tr("lanplay needs to know your name. Add --name NAME, just this once."))

    def interrupt(self) -> bool:
        """Ctrl-C, as a signal. True if the face deals with it."""
        return False

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        yield
