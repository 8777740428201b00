"""What a server is given to serve, and what it knows of a browser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Visit:
    """A request for the page. All but `url` is the browser's word."""

    # Where the browser has reached us, with no slash at the end.
    url: str
    user_agent: str
    query: Mapping[str, str]


@dataclass(frozen=True)
class Content:
    """All that a server serves."""

    # Gives the HTML of the only page. It is called in a thread, and in the browser's language.
    page: Callable[[Visit], str]
    # The only files, by the name under which each is served.
    files: Mapping[str, Path]
