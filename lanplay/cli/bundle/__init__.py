"""`lanplay bundle`: a copy of the game that installs with no network.

`command` makes it. The `wheelhouse` works out which wheels the systems in `targets` need, and gets
them by `repack`, from what is installed here, or by `download`. The `installer` is copied into the
bundle and runs on a friend's laptop before lanplay is there, so it imports nothing of ours.

In the program, only `dispatch` imports this package, and only for `run`.
"""

from lanplay.cli.bundle.command import run

__all__ = ["run"]
