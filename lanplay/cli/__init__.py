"""The `lanplay` command: its arguments, launching a game, and the commands that aren't a game.

`dispatch` reads the arguments and picks a module: `launch` for a game, and otherwise the one that
is named like the command. This is the top of the program, so nothing imports it. `main` is one of
the project's two public Python names.
"""

from lanplay.cli.dispatch import main

__all__ = ["main"]
