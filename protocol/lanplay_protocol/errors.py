"""The errors that bad bytes can cause.

The protocol knows no language, so its messages are English, and are meant for a log. Most are
details that only a broken or modified program brings about. The few that a player may well meet,
with a file that was damaged on its way, also carry an `ErrorCode`. A program words those in its
player's language by that code, and never by looking at the message.
"""

from enum import Enum


class ErrorCode(Enum):
    """The reasons that a player may meet. Each value is the error's message."""

    NO_TRANSCRIPT = "it is not a lanplay transcript"
    UNKNOWN_FORMAT = "its format is unknown to this version of lanplay, so try a newer one"
    TOO_LARGE = "it is larger than any game"
    CUT_SHORT = "it is cut short or damaged"
    WRONG_SIGNATURE = "a signature is wrong"


class ProtocolError(Exception):
    """Input that breaks the protocol. The message never quotes the input."""

    code: ErrorCode | None = None

    def __init__(self, reason: ErrorCode | str) -> None:
        if isinstance(reason, ErrorCode):
            self.code = reason
            reason = reason.value
        super().__init__(reason)


class BeyondLimit(ProtocolError):
    """A game that may be sound, but has outgrown a limit that no real table comes near."""
