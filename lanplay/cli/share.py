"""`lanplay share`: hands the packages to the browsers on this network, until it is stopped."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import trio

from lanplay.cli.signals import EXIT_BY_SIGNAL, STOP_SIGNALS
from lanplay.decks.readers.paths import typed_path
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.invitation import Invitation
from lanplay.session.view import InvitationView
from lanplay.text import harmless
from lanplay.ui.changes import Differ
from lanplay.ui.export.guests_page import guests_page
from lanplay.ui.json.events import json_sharing
from lanplay.ui.output import check_output, in_c_locale, is_terminal, say, say_in_rows
from lanplay.ui.wording import invitation as wording


def run(
    folder: str | None, interface: str | None, port: int | None, as_json: bool, is_plain: bool
) -> int:
    report = _Report(as_json, has_large_letters=is_terminal(sys.stdout) and not is_plain)
    return trio.run(_share, _checked_folder(folder), interface, port, report)


def _checked_folder(typed: str | None) -> Path | None:
    if typed is None:
        return None
    folder = typed_path(typed)
    if not os.path.isdir(folder):
        raise LanplayError(
            tr("{path} is no folder. Give the folder that holds the packages.", path=typed)
        )
    return folder


class _Report:
    """Prints what has changed, as events or as sentences."""

    def __init__(self, as_json: bool, has_large_letters: bool) -> None:
        self.has_a_person = is_terminal(sys.stdout) and not as_json
        self._as_json = as_json
        self._has_large_letters = has_large_letters
        self._differ = Differ()

    def show(self, view: InvitationView) -> None:
        if self._as_json:
            if self._differ.is_new("sharing", view):
                say(json.dumps({"event": "sharing", **json_sharing(view)}))
            return
        if self._differ.is_new("url", view.url) and view.url:
            self._invite(view.url, view)
        if self._differ.is_new("problems", view.problems):
            for problem in view.problems:
                say_in_rows(harmless(problem))
        downloads = wording.downloads(view)
        if self._differ.is_new("downloads", downloads) and downloads:
            say_in_rows(downloads)

    def _invite(self, url: str, view: InvitationView) -> None:
        if self._has_large_letters:
            say("\n".join(["", *_in_large_letters(wording.short_address(url)), ""]))
        say_in_rows("\n".join([*wording.in_full(view), tr("Press Ctrl-C to stop.")]))


def _in_large_letters(text: str) -> list[str]:
    from lanplay.ui.screen.cells import text_of
    from lanplay.ui.screen.lettering import banner
    from lanplay.ui.screen.page import Room

    columns, rows = shutil.get_terminal_size()
    takes_unicode = sys.stdout.encoding.lower().startswith("utf") and not in_c_locale()
    room = Room(columns, rows, unicode=takes_unicode)
    return [" " + text_of(line) for line in banner([text], "", room, columns - 2)]


async def _share(
    folder: Path | None, interface: str | None, port: int | None, report: _Report
) -> int:
    def show() -> None:
        report.show(invitation.view())
        check_output()

    invitation = Invitation(guests_page, show, interface, port, folder)
    code = 0

    async def watch_signals() -> None:
        nonlocal code
        async for number in signals:
            is_first_ctrl_c = number == signal.SIGINT and not code
            code = EXIT_BY_SIGNAL + number
            may_wait = is_first_ctrl_c and report.has_a_person
            if may_wait and invitation.view().downloading:
                say_in_rows(tr("Waiting for the downloads to finish. Ctrl-C again cuts them off."))
                invitation.wind_down()
            else:
                invitation.stop()

    with trio.open_signal_receiver(*STOP_SIGNALS) as signals:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(watch_signals)
            await invitation.run()
            nursery.cancel_scope.cancel()
    return code
