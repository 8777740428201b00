"""Strict msgpack: arrays of bytes, text, whole numbers, booleans and nil, all with limits.

Every byte from another laptop or a file is read through `Fields`. The reader says what it expects
next, and how large that may be, and anything else is a `ProtocolError`. So no other module meets a
value of a type or size that it didn't ask for.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgpack

from lanplay_protocol.errors import ErrorCode, ProtocolError

MAX_ITEMS = 256
MAX_NUMBER = 2**62
HASH_BYTES = KEY_BYTES = 32

_MSGPACK_ERRORS = (ValueError, TypeError, msgpack.UnpackException)
# msgpack allocates an array before reading it, and timestamps bypass `ext_hook`.
_LIMITS: dict[str, Any] = {"max_array_len": MAX_ITEMS, "max_map_len": 0, "max_ext_len": 0}

T = TypeVar("T")


def pack(*fields: object) -> bytes:
    return msgpack.packb(fields)


def as_blob(value: object, least: int, most: int) -> bytes:
    if type(value) is not bytes or not least <= len(value) <= most:
        raise ProtocolError("a field has the wrong type or length")
    return value


def as_blob_or_nil(value: object, least: int, most: int) -> bytes | None:
    if value is None:
        return None
    return as_blob(value, least, most)


class Fields:
    """Reads an array field by field. Nothing walks a value, so nesting can't overflow a stack."""

    __slots__ = ("_rest",)

    def __init__(self, items: list[Any]) -> None:
        # The next field is the last.
        self._rest = items[::-1]

    def __len__(self) -> int:
        return len(self._rest)

    def _take(self, kind: type[T]) -> T:
        if not self._rest or type(value := self._rest.pop()) is not kind:
            raise ProtocolError(f"a field of type {kind.__name__} is missing")
        return value

    def nil(self) -> bool:
        """Steps over a nil, if one is next."""
        if found := self._rest[-1:] == [None]:
            self._rest.pop()
        return found

    def blob(self, least: int, most: int | None = None) -> bytes:
        """Without `most`, it must have exactly `least` bytes."""
        if not self._rest:
            raise ProtocolError("a field has the wrong type or length")
        if most is None:
            most = least
        return as_blob(self._rest.pop(), least, most)

    def blob_or_nil(self, least: int, most: int | None = None) -> bytes | None:
        if self.nil():
            return None
        return self.blob(least, most)

    def blobs(self, count: int, least: int, most: int | None = None) -> tuple[bytes, ...]:
        values = self._take(list)
        if len(values) > count:
            raise ProtocolError("an array is too long")
        if most is None:
            most = least
        for value in values:
            as_blob(value, least, most)
        return tuple(values)

    def number(self, most: int = MAX_NUMBER) -> int:
        if not 0 <= (value := self._take(int)) <= most:
            raise ProtocolError("a number is out of range")
        return value

    def text(self, most: int) -> str:
        if len(value := self._take(str)) > most:
            raise ProtocolError("a text is too long")
        return value

    def number_or_text(self, most: int) -> int | str:
        if self._rest and type(self._rest[-1]) is str:
            return self.text(most)
        return self.number()

    def number_or_nil(self, most: int = MAX_NUMBER) -> int | None:
        if self.nil():
            return None
        return self.number(most)

    def flag(self) -> bool:
        return self._take(bool)

    def array(self, most: int) -> "Fields":
        inner = Fields(self._take(list))
        if len(inner) > most:
            raise ProtocolError("an array is too long")
        return inner

    def rows(self, most: int) -> list["Fields"]:
        inner = self.array(most)
        return [inner.array(MAX_ITEMS) for _ in range(len(inner))]

    def end(self) -> None:
        if self._rest:
            raise ProtocolError("there are too many fields")


def unpack(data: bytes, most_bytes: int) -> Fields:
    return Fields(unpack_array(data, most_bytes))


def unpack_array(data: bytes, most_bytes: int) -> list[Any]:
    """Its items are still to be checked."""
    if len(data) > most_bytes:
        raise ProtocolError(f"a value is longer than {most_bytes} bytes")
    try:
        items = msgpack.unpackb(data, **_LIMITS)
    except _MSGPACK_ERRORS:
        raise ProtocolError("a value is not valid msgpack within the limits") from None
    if type(items) is not list:
        raise ProtocolError("an array is missing")
    return items


def unpack_all(data: bytes, most_bytes_each: int) -> Iterator[Fields]:
    """Arrays that follow one another, to the very end of the data."""
    start = 0
    skipper = msgpack.Unpacker(max_buffer_size=max(len(data), 1), **_LIMITS)
    skipper.feed(data)
    while start < len(data):
        try:
            skipper.skip()
        except _MSGPACK_ERRORS:
            raise ProtocolError(ErrorCode.CUT_SHORT) from None
        end = skipper.tell()
        yield unpack(data[start:end], most_bytes_each)
        start = end
