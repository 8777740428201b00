"""The `lanplay` command. Each branch imports what it needs, so that none pays for the others."""

import argparse
import contextlib
import sys

from lanplay.cli.arguments import language_flags, parse
from lanplay.cli.choice_of_language import choose_language
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.text import harmless
from lanplay.ui.output import check_output, guarded_output, say

EXIT_REFUSED = 2
EXIT_BUG = 70
EXIT_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    with guarded_output():
        return _run_or_complain(sys.argv[1:] if argv is None else argv)


def _run_or_complain(argv: list[str]) -> int:
    try:
        choose_language(*language_flags(argv))
        check_output()
        try:
            code = _run(parse(argv))
        except SystemExit:
            # argparse has printed the help or the version.
            check_output()
            raise
        check_output()
        return code
    except BaseException as raised:
        error = _first(raised)
        if isinstance(error, KeyboardInterrupt):
            return EXIT_INTERRUPTED
        if not isinstance(error, Exception):
            raise
        if isinstance(error, LanplayError):
            _complain(str(error), "--json" in argv)
            return EXIT_REFUSED
        _complain(_report_bug(), "--json" in argv)
        return EXIT_BUG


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
                return deck.check(arguments.file, arguments.json)
            return deck.new(arguments.file, arguments.game or "one-of-us", arguments.json)
        case "cards":
            from lanplay.cli import cards

            return cards.run(arguments.action, arguments.which, arguments.json)
        case "doctor":
            from lanplay.cli import doctor

            peer = arguments.peer or next(iter(arguments.join or ()), None)
            return doctor.run(peer, arguments.interface, arguments.port, arguments.json)
        case "bundle":
            from lanplay.cli import bundle

            return bundle.run(arguments.destination)
        case _:
            from lanplay.cli import launch

            return launch.run(arguments)


def _retire_old_games() -> None:
    """After an upgrade, the history must be whole even before the first launch."""
    from lanplay.session.old_games import retire_unless_running
    from lanplay.storage.home import data_folder

    if notice := retire_unless_running(data_folder()).notice:
        # Not on the standard output, which may be JSON.
        print(notice, file=sys.stderr, flush=True)


def _first(error: BaseException) -> BaseException:
    """trio wraps whatever a task raises in a group."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _complain(message: str, as_json: bool) -> None:
    if as_json:
        import json

        say(json.dumps({"event": "error", "message": message}))
    print("\n".join(map(harmless, message.split("\n"))), file=sys.stderr, flush=True)


def _report_bug() -> str:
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
