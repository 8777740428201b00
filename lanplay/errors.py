"""The one error type whose message is meant for players."""


class LanplayError(Exception):
    """Names the cause and the next step. The command line prints it and exits with 2."""
