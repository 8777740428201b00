"""`lanplay bundle`: a copy of the game that installs with no network."""

from lanplay.cli.bundle.command import run

__all__ = ["run"]
