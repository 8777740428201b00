"""argparse in the player's language.

argparse's own words follow only the process's locale, and Python ships no translation of them. So
this parser writes the usage and the headings itself, and leaves argparse no mistake to describe.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr, tr_as

# A function like argparse's `add_argument`.
Add = Callable[..., argparse.Action]


class Parser(argparse.ArgumentParser):
    """Its arguments are added through `section`. A mistake raises LanplayError."""

    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, exit_on_error=False, usage=argparse.SUPPRESS, **options)
        # The usage line's words, between the program and its options.
        self.grammar: list[str] = []
        # By the name that argparse's errors give them, such as "-h/--help".
        self._flags: dict[str, argparse.Action] = {}
        self._lazy_helps: dict[argparse.Action, Callable[[], str]] = {}

    def section(self, title: str = "") -> Add:
        """Gives the function that adds arguments under one heading of the help.

        Beyond what `add_argument` takes, it takes `lazy_help`: a function that is called only if
        the help is shown, for a text that needs slow imports.
        """
        group = self.add_argument_group(title)

        def add(
            *names: str,
            choices: Sequence[str] = (),
            lazy_help: Callable[[], str] | None = None,
            **options: Any,
        ) -> argparse.Action:
            if choices:
                options["metavar"] = braced(choices)
                options["type"] = partial(self._checked_choice, names[0], choices)
            elif options.get("type") is int:
                options["type"] = partial(self._checked_number, names[0])
            action = group.add_argument(*names, **options)
            if action.option_strings:
                self._flags["/".join(names)] = action
            if lazy_help:
                self._lazy_helps[action] = lazy_help
            return action

        return add

    def section_with_help(self) -> Add:
        add = self.section(tr("options"))
        add("-h", "--help", action="help", help=tr("show this help message and exit"))
        return add

    def format_help(self) -> str:
        for action, lazy_help in self._lazy_helps.items():
            action.help = lazy_help()
        options = tr_as("in the usage line", "OPTIONS")
        words = [self.prog, *self.grammar, f"[{options}]"]
        usage = tr("usage: {command}", command=" ".join(words))
        return f"{usage}\n\n{super().format_help()}"

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        try:
            return super().parse_known_args(args, namespace)
        except argparse.ArgumentError as error:
            action = self._flags.get(error.argument_name or "")
            if action is None:
                self.error(error.message)
            flag = action.option_strings[0]
            if action.nargs == 0:
                self.refuse(tr("{flag} takes no value.", flag=flag))
            self.refuse(tr("{flag} needs a value after it.", flag=flag))

    def error(self, message: str) -> NoReturn:
        """argparse calls this only for an abbreviation that fits several options."""
        self.refuse(tr("That was not understood. Write each option in full."))

    def refuse(self, why: str) -> NoReturn:
        hint = tr("See `{command}`.", command=self.prog + " --help")
        raise LanplayError(f"{why} {hint}")

    def _checked_number(self, flag: str, value: str) -> int:
        try:
            return int(value)
        except ValueError:
            self.refuse(tr("{flag} takes a whole number.", flag=flag))

    def _checked_choice(self, flag: str, choices: Sequence[str], value: str) -> str:
        if value not in choices:
            self.refuse(tr("{name} takes one of: {words}.", name=flag, words=", ".join(choices)))
        return value


def braced(choices: Sequence[str]) -> str:
    return "{" + ",".join(choices) + "}"
