"""The one error that bad bytes can cause."""


class ProtocolError(Exception):
    """Input that breaks the protocol. The message never quotes the input."""
