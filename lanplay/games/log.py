"""A sequence that only grows, and that a game's many states can share."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar, overload

T = TypeVar("T")


class Log(Sequence[T]):
    """Never changes: `plus` gives a longer log, which shares this one's entries.

    With a tuple in each state, a long game's time and memory would grow with its square.
    """

    def __init__(self, shared: list[T] | None = None) -> None:
        if shared is None:
            shared = []
        self._shared = shared
        self._length = len(shared)

    def plus(self, *entries: T) -> "Log[T]":
        if not entries:
            return self
        shared = self._shared
        if len(shared) > self._length:
            # Another log has grown the list already, so this one branches off with a copy.
            shared = list(self)
        shared.extend(entries)
        return Log(shared)

    @overload
    def __getitem__(self, at: int) -> T: ...

    @overload
    def __getitem__(self, at: slice) -> tuple[T, ...]: ...

    def __getitem__(self, at: int | slice) -> T | tuple[T, ...]:
        places = range(self._length)
        if isinstance(at, slice):
            return tuple(self._shared[place] for place in places[at])
        return self._shared[places[at]]

    def __iter__(self) -> Iterator[T]:
        return islice(self._shared, self._length)

    def __len__(self) -> int:
        return self._length

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Log | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Log({list(self)!r})"
