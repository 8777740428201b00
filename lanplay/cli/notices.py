"""What a command has to say besides its result."""

import sys

from lanplay.text import harmless


def tell(notice: str) -> None:
    """Prints on the standard error, since the standard output may be JSON."""
    print(harmless(notice), file=sys.stderr, flush=True)
