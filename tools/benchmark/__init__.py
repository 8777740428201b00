"""Times real lanplay processes beside boardgame.io: `python -m tools.benchmark --help`."""


class BenchmarkError(Exception):
    """A measurement can't be made, or a player did something that makes it meaningless."""
