"""Turns a fuzzer's bytes into choices, so that it can reach what lies behind a signature."""

from collections.abc import Sequence
from typing import Any, TypeVar

import msgpack

T = TypeVar("T")

MESSAGE_HEADER = 6
_NUMBERS = (0, 1, 2, 3, 4, 5, 8, 16, 255, 1001, 2**32, 2**48, 2**62, 2**63, -1)
_SETTINGS = ("game", "variant", "cards", "target", "turns", "minutes", "colours", "only", "deck")
_WORDS = ("orangino", "duo", "reasons", "we-are-one", "red", "order", "Ada", "Pair", "draw", "")
_AWKWARD = ("\x1b[2J", "\u202e", "\u200b", " ", "ﷺ" * 32, "x" * 33, "0" * 64, "a\nb", "x" * 8000)
_SIZES = (0, 1, 8, 31, 32, 33, 40, 48, 64, 73, 96, 1250)


class Dice:
    """When the bytes run out, every throw is 0."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at].ljust(size, b"\0")

    def below(self, limit: int) -> int:
        return self.take(1)[0] % limit

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def bend(self, packed: bytes, known: Sequence[bytes], header: int = 0) -> bytes:
        """A msgpack array with up to three fields changed, mostly to values of the same type.

        Its first `header` fields are mostly spared, since a wrong one hides all the rest.
        """
        value = msgpack.unpackb(packed)
        spared = header if self.below(4) < 3 else 0
        rest = value[spared:]
        for _ in range(self.below(4)):
            rest = self._bent_array(rest, known)
        return msgpack.packb(value[:spared] + rest)

    def _bent(self, value: Any, known: Sequence[bytes]) -> Any:
        if self.below(16) == 15:
            value = self.choice((None, False, 0, "", b"", []))
        if isinstance(value, list):
            return self._bent_array(value, known)
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return self.choice(_NUMBERS)
        if isinstance(value, str):
            typed = self.take(self.below(5)).decode(errors="replace")
            return self.choice((*_SETTINGS, *_WORDS, *_AWKWARD, typed))
        if value is None:
            return self.choice((*known, 0, 1, bytes(73), bytes(96), None))
        alike = [each for each in known if len(each) == len(value)] or [value]
        at = self.below(len(value) or 1)
        changed = value[:at] + self.take(1) + value[at + 1 :]
        return self.choice((self.choice(alike), changed, self.take(1) * self.choice(_SIZES)))

    def _bent_array(self, items: list[Any], known: Sequence[bytes]) -> list[Any]:
        key, setting = self.choice(known), self._bent(self.choice((0, "")), known)
        # The rows that notes hold: a key, a vote and a changed setting.
        new = (key, [key, self.below(3), self.below(5)], [self.choice(_SETTINGS), 1, setting])
        at, edit = self.below(len(items) or 1), self.below(12)
        if not items or edit == 11:
            return [*items, self.choice(new)]
        if edit >= 9:
            return [*items[:at], *[items[at]] * (2 if edit == 9 else 0), *items[at + 1 :]]
        return [*items[:at], self._bent(items[at], known), *items[at + 1 :]]
