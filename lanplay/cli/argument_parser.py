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


class Parser(argparse.ArgumentParser):
    """Its arguments are added through `section`. A mistake raises LanplayError."""

    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, exit_on_error=False, usage=argparse.SUPPRESS, **options)
        # The usage line's words, between the program and its options.
        self.grammar: list[str] = []
        self._flags: dict[str, argparse.Action] = {}

    def section(self, title: str = "") -> Callable[..., argparse.Action]:
        """Gives a function like `add_argument`, for the arguments under one heading of the help."""
        group = self.add_argument_group(title)

        def add(*names: str, choices: Sequence[str] = (), **options: Any) -> argparse.Action:
            if choices:
                options |= {
                    "metavar": braced(choices),
                    "type": partial(self._among, names, choices),
                }
            elif options.get("type") is int:
                options["type"] = partial(self._number, names)
            action = group.add_argument(*names, **options)
            if action.option_strings:
                self._flags["/".join(names)] = action
            return action

        return add

    def section_with_help(self) -> Callable[..., argparse.Action]:
        add = self.section(tr("options"))
        add("-h", "--help", action="help", help=tr("show this help message and exit"))
        return add

    def format_help(self) -> str:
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
        """All that is left for argparse to find is an abbreviation that fits several options."""
        self.refuse(tr("That was not understood. Write each option in full."))

    def refuse(self, why: str) -> NoReturn:
        hint = tr("See `{command}`.", command=self.prog + " --help")
        raise LanplayError(f"{why} {hint}")

    def _number(self, names: Sequence[str], value: str) -> int:
        try:
            return int(value)
        except ValueError:
            self.refuse(tr("{flag} takes a whole number.", flag=names[0]))

    def _among(self, names: Sequence[str], choices: Sequence[str], value: str) -> str:
        if value not in choices:
            self.refuse(
                tr("{name} takes one of: {words}.", name=names[0], words=", ".join(choices))
            )
        return value


def braced(choices: Sequence[str]) -> str:
    return "{" + ",".join(choices) + "}"
