"""What the launcher needs from a face.

The launcher enters `opened`, and calls `ask_name` if it knows none. Then `run` reads the player's
input and posts commands, while the session calls `show` with each new view, and `refuse` for each
command that can't be done.
"""

import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.net.web.content import Visit
from lanplay.session.runtime import Post
from lanplay.session.view import View

if TYPE_CHECKING:
    from lanplay.storage.packages import Package


@dataclass(frozen=True)
class Taste:
    """The player's preferences for this laptop."""

    # "dark" or "light". None: use only colours that suit both.
    theme: str | None = None
    motion: bool = True
    bell: bool = False
    # A language's code. None: the system's.
    language: str | None = None
    # Whether pictures are in real pixels, where the terminal has them.
    pixels: bool = True


class Frontend:
    """A face: it shows views, and posts commands. It holds no state of the game."""

    # How long bots on this laptop pretend to think.
    bot_think_s = 0.0

    def show(self, view: View) -> None:
        """It mustn't block, since the heartbeats run on the same thread."""
        raise NotImplementedError

    def refuse(self, message: str) -> None:
        """Tells the player why a command wasn't done."""
        raise NotImplementedError

    async def run(self, post: Post) -> None:
        """Posts the player's commands, until the input ends or it is cancelled."""
        raise NotImplementedError

    async def ask_name(self) -> str:
        """Empty if the player would rather go. A face that can't ask raises LanplayError."""
        raise LanplayError(tr("lanplay needs to know your name. Add --name NAME, just this once."))

    def guests_page(self, packages: Sequence["Package"], visit: Visit) -> str:
        """The same for every face, and imported only once a guest asks for it."""
        from lanplay.ui.export.guests_page import guests_page

        return guests_page(packages, visit)

    def interrupt(self) -> bool:
        """Ctrl-C, as a signal. True if the face deals with it."""
        return False

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """Takes the terminal, if the face needs it, and gives it back as it was."""
        yield
