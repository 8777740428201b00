"""What a command has to say besides its result."""

import sys

from lanplay.text import harmless


def tell(notice: str) -> None:
    """Not on the standard output, which may be JSON."""
    print(harmless(notice), file=sys.stderr, flush=True)
