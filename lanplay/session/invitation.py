"""Hands lanplay itself to the laptops that don't have it, for a lobby or for `lanplay share`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.net.web.content import Content, Visit
from lanplay.session.view import InvitationView

if TYPE_CHECKING:
    from lanplay.net.web.server import Server
    from lanplay.storage.packages import Package

# Gives the HTML of the page that a guest sees.
GuestsPage = Callable[[Sequence["Package"], Visit], str]


class Invitation:
    """One spell of serving the packages. `changed` is called when the view may have changed."""

    def __init__(
        self,
        page: GuestsPage,
        changed: Callable[[], None],
        interface: str | None,
        port: int | None = None,
        folder: Path | None = None,
    ) -> None:
        # Whether it has stopped taking guests. Their downloads may go on.
        self.has_ended = False
        self._page = page
        self._changed = changed
        self._interface = interface
        self._port = port
        self._folder = folder
        self._packages: list[Package] = []
        self._server: Server | None = None
        self._scope = trio.CancelScope()

    def view(self) -> InvitationView:
        server = self._server
        if server is None:
            return InvitationView(has_ended=self.has_ended)
        url = None if self.has_ended else server.url
        return InvitationView(
            url=url,
            systems=tuple(package.system for package in self._packages),
            problems=(*server.problems, *_about_outdated(self._packages)),
            downloading=server.downloading,
            downloaded=server.downloaded,
            has_ended=self.has_ended,
        )

    async def run(self) -> None:
        """Returns after `stop` or `wind_down`. Raises LanplayError if it can't begin."""
        with self._scope:
            server = await trio.to_thread.run_sync(self._prepare, abandon_on_cancel=True)
            listeners = await server.listen()
            self._server = server
            self._changed()
            await server.serve(listeners)

    def wind_down(self) -> None:
        """Nothing new is served, but a download that is under way may finish."""
        self.has_ended = True
        if self._server is None:
            self.stop()
        else:
            self._server.wind_down()

    def stop(self) -> None:
        self.has_ended = True
        self._scope.cancel()

    def _prepare(self) -> "Server":
        """Slow: it imports the HTTP libraries, and may have to pack this very copy."""
        from lanplay.net.web.server import Server
        from lanplay.storage.packages import packages_at_hand

        self._packages = packages_at_hand(self._folder)
        if not self._packages:
            raise LanplayError(_about_no_packages(self._folder))
        files = {package.system.file_name: package.path for package in self._packages}
        content = Content(partial(self._page, self._packages), files)
        return Server(content, self._interface, self._port, self._changed)


def _about_no_packages(folder: Path | None) -> str:
    if folder is None:
        # Translators: `lanplay bundle` is a command, and stays as it is.
        return tr(
            "There is no package to hand over yet. Make them with `lanplay bundle`, which needs "
            "the internet, and then try again."
        )
    # Translators: `lanplay bundle` is a command, and stays as it is.
    return tr(
        "There is no package in {folder}. To make them, give that folder to `lanplay bundle`, "
        "which needs the internet.",
        folder=str(folder),
    )


def _about_outdated(packages: Sequence["Package"]) -> list[str]:
    if not any(package.is_outdated for package in packages):
        return []
    # Translators: `lanplay bundle` is a command, and stays as it is.
    problem = tr(
        "A package holds another version of lanplay, which may not be able to join your table. "
        "Renew it with `lanplay bundle`."
    )
    return [problem]
