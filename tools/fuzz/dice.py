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
_EDITS = ("bend",) * 9 + ("repeat", "delete", "append")


class Dice:
    """When the bytes run out, every throw is 0."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def __bool__(self) -> bool:
        """Whether any bytes are left."""
        return self._at < len(self._data)

    def take(self, size: int) -> bytes:
        start = self._at
        self._at += size
        return self._data[start : self._at].ljust(size, b"\0")

    def below(self, limit: int) -> int:
        return self.take(1)[0] % limit

    def one_in(self, throws: int) -> bool:
        """True once in that many throws. Never for a zero, so that zeros choose what is usual."""
        return self.below(throws) == throws - 1

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def bend(self, packed: bytes, known: Sequence[bytes], header: int = 0) -> bytes:
        """A msgpack array with up to three fields changed, mostly to values of the same type.

        Its first `header` fields are mostly spared, since a wrong one hides all the rest.
        """
        value = msgpack.unpackb(packed)
        spared = 0 if self.one_in(4) else header
        rest = value[spared:]
        for _ in range(self.below(4)):
            rest = self._bent_array(rest, known)
        return msgpack.packb(value[:spared] + rest)

    def _bent(self, value: Any, known: Sequence[bytes]) -> Any:
        if self.one_in(16):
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
        return self._bent_bytes(value, known)

    def _bent_bytes(self, value: bytes, known: Sequence[bytes]) -> bytes:
        at = self.below(len(value) or 1)
        one_byte_changed = value[:at] + self.take(1) + value[at + 1 :]
        of_its_size = [each for each in known if len(each) == len(value)]
        lookalike = self.choice(of_its_size or [value])
        filler = self.take(1) * self.choice(_SIZES)
        return self.choice((lookalike, one_byte_changed, filler))

    def _bent_array(self, items: list[Any], known: Sequence[bytes]) -> list[Any]:
        new_rows = self._new_rows(known)
        at = self.below(len(items) or 1)
        edit = self.choice(_EDITS)
        edited = list(items)
        if not items or edit == "append":
            edited.append(self.choice(new_rows))
        elif edit == "repeat":
            edited.insert(at, items[at])
        elif edit == "delete":
            del edited[at]
        else:
            edited[at] = self._bent(items[at], known)
        return edited

    def _new_rows(self, known: Sequence[bytes]) -> tuple[object, ...]:
        """One of each row that a note holds: a key, a vote and a changed setting."""
        key = self.choice(known)
        value = self._bent(self.choice((0, "")), known)
        vote = [key, self.below(3), self.below(5)]
        setting = [self.choice(_SETTINGS), 1, value]
        return key, vote, setting


def some_of(names: Sequence[str], someone: str, dice: Dice) -> tuple[list[str], list[str]]:
    """For a regroup: who has a seat, with `someone` always among them, and which one is absent."""
    seated = [name for name in names if name == someone or not dice.one_in(4)]
    absent = []
    if len(seated) > 2 and dice.one_in(2):
        absent.append(dice.choice(seated))
    return seated, absent
