"""What a typed line can lead to. Reading a line does nothing: the face acts on these.

A `Command` is posted to the session, and a `str` is printed. No reply ever repeats the line that
was typed, since it may have been a pick.
"""

from dataclasses import dataclass
from pathlib import Path

from lanplay.i18n.sentences import tr
from lanplay.session.commands import Command


@dataclass(frozen=True)
class Confirm:
    """A command that is sent only if the next line is a yes."""

    question: str
    command: Command
    # The reply to anything but a yes.
    otherwise: str


@dataclass(frozen=True)
class Secret:
    """A reply that the next person at the keyboard mustn't read."""

    text: str


@dataclass(frozen=True)
class Keepsake:
    """A page to be made of these games."""

    transcripts: list[Path]


@dataclass(frozen=True)
class Speak:
    """A language to speak from now on."""

    code: str


Reply = Command | Confirm | Secret | Keepsake | Speak | str


def not_understood(*advice: str) -> str:
    return " ".join([tr("That was not understood."), *advice])


def unknown_command() -> str:
    return not_understood(tr("Type ? for help."))
