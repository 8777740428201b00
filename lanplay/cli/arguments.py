"""The command line's grammar and its help.

`lanplay` alone plays, so the options of a game belong to the main parser as well as to `demo` and
`bot`. Each command has a `_define_` function, and each heading of the help an `_add_` function. The
help and the refusals are in the player's language; commands, flags and their words never are.

Every run builds all of this before it does anything else, so this module imports little. What the
help says about the games is worked out only if it is shown. The settings' values aren't checked
here, but in the session, where those from the lobby and from scripts are checked too.
"""

import argparse
import os
from collections.abc import Collection

from lanplay import __version__
from lanplay.cli.argument_parser import Add, Parser, braced
from lanplay.errors import LanplayError
from lanplay.i18n.language import codes
from lanplay.i18n.sentences import listed, tr, tr_as

# Checked after parsing: as `choices`, they would take the blame for an unknown flag's value.
_ACTIONS = {
    "history": ("list", "show", "export", "delete"),
    "deck": ("check", "new"),
    "cards": ("list", "delete"),
}


def language_flags(argv: list[str]) -> tuple[str | None, bool]:
    """`--lang` and `--json`, read ahead of the rest, whose help and errors depend on them."""
    parser = Parser(prog="lanplay", allow_abbrev=False)
    add = parser.section()
    # No language is chosen yet, so a mistake in these is left for `parse` to name.
    add("--lang", nargs="?")
    add("--json", nargs="?", const="")
    found, _ = parser.parse_known_args(argv)
    return found.lang, found.json is not None


def parse(argv: list[str]) -> argparse.Namespace:
    parser, commands = _parsers()
    arguments = argparse.Namespace()
    try:
        _, unknown = parser.parse_known_args(argv, arguments)
    except LanplayError:
        _refuse_unknown_start(argv, commands)
        raise
    command = commands.get(arguments.command, parser)
    _refuse_unknown(command, unknown)
    if arguments.command in _ACTIONS:
        _check_action(command, arguments.action, _ACTIONS[arguments.command])
    if arguments.command == "deck" and arguments.file is None:
        command.refuse(tr("Say which file or folder, by its path."))
    arguments.interface = arguments.interface or os.environ.get("LANPLAY_INTERFACE") or None
    return arguments


def _check_action(command: Parser, action: str | None, actions: Collection[str]) -> None:
    if action in actions:
        return
    known = tr("The actions are: {actions}.", actions=", ".join(actions))
    if action is None:
        command.refuse(tr("Say what to do.") + " " + known)
    command.refuse(tr("“{word}” is no action.", word=action) + " " + known)


def _refuse_unknown(parser: Parser, words: list[str]) -> None:
    if not words:
        return
    word = words[0]
    if word.startswith("-"):
        parser.refuse(tr("There is no option {flag}.", flag=word))
    parser.refuse(tr("“{word}” is one word too many.", word=word))


def _refuse_unknown_start(argv: list[str], commands: Collection[str]) -> None:
    """argparse takes an unknown flag's value for a command, and would blame that instead."""
    start = Parser(prog="lanplay", allow_abbrev=False)
    add = start.section()
    add("--lang")
    add("rest", nargs=argparse.REMAINDER)
    _add_play(start)
    known, unknown = start.parse_known_args(argv)
    _refuse_unknown(start, unknown)
    if known.rest and known.rest[0] not in commands:
        start.refuse(
            tr(
                "“{word}” is no command. The commands are: {commands}.",
                word=known.rest[0],
                commands=", ".join(commands),
            )
        )


def _parsers() -> tuple[Parser, dict[str, Parser]]:
    """The parser of `lanplay` itself, and each command's by its name."""
    parser = Parser(
        prog="lanplay",
        # Translators: at most 79 letters.
        description=tr(
            "Party games for laptops on one Wi-Fi. No server, no host, nobody can peek."
        ),
        epilog=_examples(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command = tr_as("in the usage line", "COMMAND")
    parser.grammar.append(f"[{command}]")
    add = _add_options(parser)
    add(
        "--version",
        action="version",
        version=f"lanplay {__version__}",  # untranslated: a name and a number
        help=tr("show program's version number and exit"),
    )
    commands = parser.add_subparsers(
        dest="command", title=tr("commands"), metavar="", prog="lanplay"
    )
    _add_play(parser)
    for name, summary, define in (
        ("demo", tr("play against bots on this laptop"), _define_play),
        ("bot", tr("add a bot to the table"), _define_play),
        ("audit", tr("check that a game was fair"), _define_audit),
        ("history", tr("list, show, export or delete past games"), _define_history),
        ("deck", tr("check a deck of your own, or start one"), _define_deck),
        ("cards", tr("list or delete the cards that were typed here"), _define_cards),
        ("doctor", tr("find out why laptops can't see each other"), _define_doctor),
        ("bundle", tr("make a package of lanplay for each system"), _define_bundle),
        ("share", tr("hand lanplay to guests on this Wi-Fi"), _define_share),
    ):
        # With no defaults of its own, a command keeps the options that came before it.
        subparser = commands.add_parser(
            name, help=summary, description=summary, argument_default=argparse.SUPPRESS
        )
        define(subparser)
    return parser, dict(commands.choices)


def _examples() -> str:
    examples = {
        # Translators: beside an example, in at most 50 letters.
        "": tr("find the table on this Wi-Fi, and play"),
        # Translators: beside an example, in at most 50 letters.
        "demo": tr("try a game against bots, on this laptop alone"),
        # Translators: beside an example, in at most 50 letters.
        "--game orangino": tr("suggest the other game (the lobby can, too)"),  # untranslated: flag
        # Translators: beside an example, in at most 50 letters.
        "--add-deck photos": tr("mix a folder of photos in with the cards"),  # untranslated: flag
        # Translators: beside an example, in at most 50 letters.
        "doctor": tr("find out why you can't see each other"),
    }
    # untranslated: a command of the shell
    rows = (f"  lanplay {words:<19}{what}" for words, what in examples.items())
    return "\n".join([tr("examples:"), *rows])


def _define_play(parser: Parser) -> None:
    _add_options(parser)
    _add_play(parser)


def _define_audit(parser: Parser) -> None:
    # Translators: `lanplay history` is a command, and stays as it is.
    about = tr("a file, or a number from `lanplay history`; default: the last game")
    parser.grammar.append(f"[{_past_game()} ...]")
    add = _operands(parser)
    add("files", nargs="*", default=[], metavar=_past_game(), help=about)
    _add_options(parser, as_json=True)


def _define_history(parser: Parser) -> None:
    actions = braced(_ACTIONS["history"])
    parser.grammar += [f"[{actions}]", f"[{_past_game()}]", f"[{_file()}]"]
    add = _operands(parser)
    add("action", nargs="?", default="list", metavar=actions)
    about = tr("its number or id; for export, also a range such as 1-3, or: {word}", word="evening")
    add("which", nargs="?", default=None, metavar=_past_game(), help=about)
    add("file", nargs="?", default=None, metavar=_file(), help=tr("where to export"))
    _add_options(parser, as_json=True)


def _define_deck(parser: Parser) -> None:
    actions = braced(_ACTIONS["deck"])
    parser.grammar += [actions, _file()]
    add = _operands(parser)
    action = add("action", metavar=actions, default=None)
    file = add("file", metavar=_file(), default=None)
    # Both are needed, but `parse` says so, in the player's language.
    action.required = False
    file.required = False
    add = _add_options(parser, as_json=True)
    add("--game", choices=("one-of-us", "orangino"), help=tr("for a new deck"))
    _add_reading(parser.section(tr("how to read the file")))


def _add_reading(add: Add) -> None:
    yes_or_no = ("yes", "no")
    add("--sheet", type=int, metavar="N", help=tr("the sheet with the cards"))
    add("--split", choices=("lines", "commas", "columns"), help=tr("what divides a text"))
    add("--header", choices=yes_or_no, help=tr("whether the first row is a header"))
    add("--kind", choices=("texts", "traits"), help=tr("what the cards are"))
    add("--column", type=int, metavar="N", help=tr("the column with the cards"))
    add("--marked", choices=yes_or_no, help=tr("only lines with a bullet or number"))


def _define_cards(parser: Parser) -> None:
    actions = braced(_ACTIONS["cards"])
    card = tr_as("in the usage line", "CARD")
    parser.grammar += [f"[{actions}]", f"[{card} ...]"]
    add = _operands(parser)
    add("action", nargs="?", default="list", metavar=actions)
    add("which", nargs="*", default=[], metavar=card, help=tr("its number, or: {word}", word="all"))
    _add_options(parser, as_json=True)


def _define_doctor(parser: Parser) -> None:
    parser.grammar.append(f"[{_peer()}]")
    add = _operands(parser)
    # Translators: try to reach a friend's laptop at that address.
    add("peer", nargs="?", default=None, metavar=_peer(), help=tr("try a friend"))
    _add_options(parser, as_json=True)
    _add_network(parser)


def _define_bundle(parser: Parser) -> None:
    folder = tr_as("in the usage line", "FOLDER")
    parser.grammar.append(f"[{folder}]")
    add = _operands(parser)
    about = tr("where the packages go; default: the data folder")
    add("folder", nargs="?", default=None, metavar=folder, help=about)
    add = _add_options(parser)
    system = tr_as("in the usage line", "SYSTEM")
    add("--for", dest="systems", action="append", default=[], metavar=system, lazy_help=_systems)


def _systems() -> str:
    from lanplay.storage.packages import SYSTEMS

    names = ", ".join(system.name for system in SYSTEMS)
    return tr("only for this one; give it for each: {systems}", systems=names)


def _define_share(parser: Parser) -> None:
    folder = tr_as("in the usage line", "FOLDER")
    parser.grammar.append(f"[{folder}]")
    add = _operands(parser)
    about = tr("where the packages are; default: the data folder")
    add("folder", nargs="?", default=None, metavar=folder, help=about)
    add = _add_options(parser, as_json=True)
    add("--plain", action="store_true", help=tr("lines of text, for screen readers"))
    _add_listening(parser.section(tr("the network")))


def _operands(parser: Parser) -> Add:
    return parser.section(tr("positional arguments"))


def _add_options(parser: Parser, as_json: bool = False) -> Add:
    """Adds the options that every command has. Gives the function that adds more beside them."""
    add = parser.section_with_help()
    add("--lang", metavar=tr_as("in the usage line", "CODE"), help=", ".join(codes()))
    if as_json:
        add("--json", action="store_true", help=tr("print JSON"))
    return add


def _add_play(parser: Parser) -> None:
    _add_player(parser.section(tr_as("a heading of the help", "you")))
    _add_game(parser.section(tr("the game")))
    _add_screen(parser.section(tr("the screen")))
    _add_network(parser)


def _add_player(add: Add) -> None:
    name = tr_as("in the usage line", "NAME")
    add("--name", metavar=name, help=tr("asked once, and remembered"))
    add("--guest", action="append", metavar=name, help=tr("a person who plays on this laptop too"))
    add("--team", metavar=name, help=tr("share a colour with whoever gives this name"))
    add("--watch", action="store_true", help=tr("only watch"))
    add("--table", metavar=name, help=tr("sit at this table, or start it"))
    add("--players", type=int, metavar="N", help=tr("start as soon as N are here"))


def _add_game(add: Add) -> None:
    deck = tr_as("in the usage line", "DECK")
    trait = tr_as("in the usage line", "TRAIT")
    add("--game", metavar=tr_as("in the usage line", "GAME"), lazy_help=_games)
    add("--variant", metavar="V", lazy_help=_variants)
    add("--deck", metavar=deck, help=tr("a file, or a built-in deck"))
    about = tr("mix in a file, photos, or: {word}", word="mine")
    add("--add-deck", action="append", metavar=deck, help=about)
    # Translators: the placeholders are the English words that the flag takes.
    about = tr("only {pictures}, or only {texts} (One of Us)", pictures="pictures", texts="texts")
    add("--kinds", metavar=tr_as("in the usage line", "KIND"), help=about)
    about = tr("leave out what doesn't suit children")
    add("--family", action="store_const", const="on", help=about)
    add("--cards", type=int, metavar="N", help=tr("cards to play (One of Us, duo)"))
    add("--target", type=int, metavar="N", help=tr("points to win (One of Us)"))
    add("--turns", type=int, metavar="N", help=tr("turns each (Orangino)"))
    add("--minutes", type=int, metavar="N", help=tr("a time limit instead (Orangino)"))
    add("--colours", "--colors", metavar="A,B", help=tr("trait colours to draw from"))
    add("--only", action="append", metavar=trait, help=tr("a single trait; give it for each"))
    add("--ban", action="append", metavar=trait, help=tr("a trait to leave out; give it for each"))
    orders = tr("{one} or {other}", one="together", other="panel-first")
    add("--order", metavar=tr_as("in the usage line", "ORDER"), help=f"{orders} (no-markers)")


def _games() -> str:
    from lanplay.games import GAMES

    return listed(list(GAMES), "or")


def _variants() -> str:
    """The variants of each game that has several, in the order of the games."""
    from lanplay.games import GAMES

    choices = [game.variants for game in GAMES.values() if len(game.variants) > 1]
    return "; ".join(", ".join(variants) for variants in choices)


def _add_screen(add: Add) -> None:
    add("--plain", action="store_true", help=tr("lines of text, for screen readers"))
    add("--json", action="store_true", help=tr("one JSON object a line, for scripts"))
    add("--theme", choices=("dark", "light"), help=tr("your terminal's background"))
    add("--no-motion", action="store_true", help=tr("no countdown before a reveal"))
    add("--no-pixels", action="store_true", help=tr("draw pictures in blocks, on any terminal"))
    add("--bell", action="store_true", help=tr("ring when the table waits for you alone"))


def _add_network(parser: Parser) -> None:
    add = parser.section(tr("the network"))
    add("--join", action="append", metavar=_peer(), help=tr("reach a table without mDNS"))
    _add_listening(add)


def _add_listening(add: Add) -> None:
    address = tr_as("in the usage line", "ADDRESS")
    add("--port", type=int, metavar="N", help=tr("listen on this port"))
    add("--interface", metavar=address, help=tr("use only this address"))


def _past_game() -> str:
    return tr_as("in the usage line: one that was played", "GAME")


def _file() -> str:
    return tr_as("in the usage line", "FILE")


def _peer() -> str:
    return tr_as("in the usage line", "HOST:PORT")
