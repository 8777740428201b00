"""Things that a player should be told once, outside the game's own story."""

from lanplay.session.view import Notice

_KEPT = 8


class Notices:
    """The latest few, numbered so that a face can tell which it has already shown."""

    def __init__(self) -> None:
        self.latest: tuple[Notice, ...] = ()
        self._serial = 0

    def add(self, text: str, is_warning: bool = False) -> None:
        self._serial += 1
        notices = (*self.latest, Notice(self._serial, text, is_warning))
        self.latest = notices[-_KEPT:]

    def take(self) -> tuple[Notice, ...]:
        """Gives them and forgets them, for whoever passes them on."""
        taken = self.latest
        self.latest = ()
        return taken
