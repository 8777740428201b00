"""The two ways in which a connection ends. Neither is ever shown to a player."""


class BadFrame(Exception):
    """A peer sent what no honest client sends. Every parser raises this, and nothing else."""


class ConnectionLost(Exception):
    """The socket or TLS failed. Not an OSError, so a listener's own OSError never passes for it."""
