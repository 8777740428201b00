"""The `lanplay` command, from its arguments to its exit code.

The language is chosen first, since even the help and the refusals are in it. Then the command's
module is imported and run. Only that one is imported, so no command pays for the others at launch.

This is also where every error ends. A `LanplayError` is a refusal that was written for the player,
and is shown as it is. Anything else is a bug: its traceback goes to the log, and the player is told
where that is.
"""

import argparse
import contextlib
import gc
import sys

from lanplay.cli.arguments import language_flags, parse
from lanplay.cli.choice_of_language import choose_language
from lanplay.cli.powershell import mended
from lanplay.cli.signals import time_to_clean_up
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.text import harmless
from lanplay.ui.output import check_output, guarded_output, say

EXIT_REFUSED = 2
EXIT_BUG = 70
EXIT_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main(argv: list[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
    with time_to_clean_up(), guarded_output():
        return _run_or_complain(mended(argv))


def _run_or_complain(argv: list[str]) -> int:
    try:
        return _parse_and_run(argv)
    except BaseException as raised:
        error = _unwrapped(raised)
        if isinstance(error, KeyboardInterrupt):
            return EXIT_INTERRUPTED
        if not isinstance(error, Exception):
            raise
        as_json = "--json" in argv
        if isinstance(error, LanplayError):
            _complain(str(error), as_json)
            return EXIT_REFUSED
        _complain(_report_bug(), as_json)
        return EXIT_BUG


def _parse_and_run(argv: list[str]) -> int:
    language, as_json = language_flags(argv)
    choose_language(language, as_json)
    check_output()
    try:
        code = _run(parse(argv))
    except SystemExit:
        # argparse has printed the help or the version.
        check_output()
        raise
    check_output()
    return code


def _run(arguments: argparse.Namespace) -> int:
    match arguments.command:
        case "audit":
            from lanplay.cli import audit

            _retire_old_games()
            return audit.run(arguments.files, arguments.json)
        case "history":
            from lanplay.cli import history

            _retire_old_games()
            return history.run(arguments.action, arguments.which, arguments.file, arguments.json)
        case "deck":
            from lanplay.cli import deck

            if arguments.action == "check":
                return deck.check(arguments.file, arguments.json, vars(arguments))
            return deck.new(arguments.file, arguments.game or "one-of-us", arguments.json)
        case "cards":
            from lanplay.cli import cards

            return cards.run(arguments.action, arguments.which, arguments.json)
        case "doctor":
            from lanplay.cli import doctor

            peer = _peer_to_try(arguments)
            return doctor.run(peer, arguments.interface, arguments.port, arguments.json)
        case "bundle":
            from lanplay.cli import bundle

            return bundle.run(arguments.folder, arguments.systems)
        case "share":
            from lanplay.cli import share

            return share.run(
                arguments.folder,
                arguments.interface,
                arguments.port,
                arguments.json,
                arguments.plain,
            )
        case _:
            return _launch(arguments)


def _peer_to_try(arguments: argparse.Namespace) -> str | None:
    """The doctor takes a friend's address by itself, or after `--join` as a game does."""
    if arguments.peer:
        return str(arguments.peer)
    if arguments.join:
        return str(arguments.join[0])
    return None


def _launch(arguments: argparse.Namespace) -> int:
    # A launch is mostly imports, which make no garbage. Looking for it less often saves nearly a
    # tenth of the time to a table.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from lanplay.cli import launch

    # Nor need the modules be searched for it again, least of all at the exit.
    gc.freeze()
    return launch.run(arguments)


def _retire_old_games() -> None:
    """After an upgrade, the history must be whole even before the first launch."""
    from lanplay.session.old_games import retire_unless_running
    from lanplay.storage.home import data_folder

    if notice := retire_unless_running(data_folder()).notice:
        # Not on the standard output, which may be JSON.
        print(notice, file=sys.stderr, flush=True)


def _unwrapped(error: BaseException) -> BaseException:
    """trio wraps whatever a task raises in a group."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _complain(message: str, as_json: bool) -> None:
    if as_json:
        import json

        say(json.dumps({"event": "error", "message": message}))
    lines = [harmless(line) for line in message.split("\n")]
    print("\n".join(lines), file=sys.stderr, flush=True)


def _report_bug() -> str:
    """Logs the exception that is being handled, and gives what to tell the player."""
    import logging

    from lanplay.storage.debug_log import log_path, start_log
    from lanplay.storage.files import make_folder
    from lanplay.storage.home import data_folder

    if not logging.getLogger().handlers:
        with contextlib.suppress(OSError):
            make_folder(data_folder())
        start_log(data_folder())
    logging.getLogger("lanplay").exception("stopped by an error")
    return tr(
        "lanplay stopped because of a fault of its own. In a game, start it again to return to "
        "your seat. For a bug report, the details are in {path}",
        path=str(log_path(data_folder())),
    )
