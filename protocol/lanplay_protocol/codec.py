"""Strict msgpack: arrays of bytes, text, whole numbers, booleans and nil, all with limits."""

from collections.abc import Iterator
from typing import Any

import msgpack

from lanplay_protocol.errors import ProtocolError

MAX_ITEMS = 256
MAX_NUMBER = 2**62
HASH_BYTES = KEY_BYTES = 32

_MSGPACK_ERRORS = (ValueError, TypeError, msgpack.UnpackException)
# msgpack allocates an array before reading it, and timestamps bypass `ext_hook`.
_LIMITS: dict[str, Any] = {"max_array_len": MAX_ITEMS, "max_map_len": 0, "max_ext_len": 0}


def pack(*fields: object) -> bytes:
    return msgpack.packb(fields)


class Fields:
    """Reads an array field by field. Nothing walks a value, so nesting can't overflow a stack."""

    __slots__ = ("_items", "_next")

    def __init__(self, items: object) -> None:
        if type(items) is not list:
            raise ProtocolError("an array is missing")
        self._items: list[Any] = items
        self._next = 0

    def __len__(self) -> int:
        return len(self._items) - self._next

    def _take(self, kind: type) -> Any:
        try:
            value = self._items[self._next]
        except IndexError:
            raise ProtocolError("a field is missing") from None
        if type(value) is not kind:
            raise ProtocolError(f"a field is not of type {kind.__name__}")
        self._next += 1
        return value

    def take(self, *kinds: type) -> list[Any]:
        """Several fields at once, for the paths that every message takes."""
        values = self._items[self._next : self._next + len(kinds)]
        if tuple(map(type, values)) != kinds:
            raise ProtocolError("a field is missing, or of the wrong type")
        self._next += len(kinds)
        return values

    def nil(self) -> bool:
        """Steps over a nil, if one is next."""
        found = self._next < len(self._items) and self._items[self._next] is None
        self._next += found
        return found

    def blob(self, least: int, most: int | None = None) -> bytes:
        value: bytes = self._take(bytes)
        if not least <= len(value) <= (least if most is None else most):
            raise ProtocolError("a field has the wrong length")
        return value

    def blob_or_nil(self, least: int, most: int | None = None) -> bytes | None:
        return None if self.nil() else self.blob(least, most)

    def blobs(self, count: int, least: int, most: int | None = None) -> tuple[bytes, ...]:
        values, most = self._take(list), least if most is None else most
        if len(values) > count:
            raise ProtocolError("an array is too long")
        for value in values:
            if type(value) is not bytes or not least <= len(value) <= most:
                raise ProtocolError("a field has the wrong type or length")
        return tuple(values)

    def number(self, most: int = MAX_NUMBER) -> int:
        value: int = self._take(int)
        if not 0 <= value <= most:
            raise ProtocolError("a number is out of range")
        return value

    def text(self, most: int) -> str:
        value: str = self._take(str)
        if len(value) > most:
            raise ProtocolError("a text is too long")
        return value

    def number_or_text(self, most: int) -> int | str:
        is_text = len(self) > 0 and type(self._items[self._next]) is str
        return self.text(most) if is_text else self.number()

    def flag(self) -> bool:
        value: bool = self._take(bool)
        return value

    def array(self, most: int) -> "Fields":
        inner = Fields(self._take(list))
        if len(inner) > most:
            raise ProtocolError("an array is too long")
        return inner

    def rows(self, most: int) -> list["Fields"]:
        inner = self.array(most)
        return [inner.array(MAX_ITEMS) for _ in range(len(inner))]

    def end(self) -> None:
        if self._next < len(self._items):
            raise ProtocolError("there are too many fields")


def unpack(data: bytes, most_bytes: int) -> Fields:
    if len(data) > most_bytes:
        raise ProtocolError(f"a value is longer than {most_bytes} bytes")
    try:
        return Fields(msgpack.unpackb(data, **_LIMITS))
    except _MSGPACK_ERRORS:
        raise ProtocolError("a value is not valid msgpack within the limits") from None


def unpack_all(data: bytes, most_bytes_each: int) -> Iterator[Fields]:
    """Arrays that follow one another, to the very end of the data."""
    start = 0
    skipper = msgpack.Unpacker(max_buffer_size=max(len(data), 1), **_LIMITS)
    skipper.feed(data)
    while start < len(data):
        try:
            skipper.skip()
        except _MSGPACK_ERRORS:
            raise ProtocolError("it is cut short or damaged") from None
        end = skipper.tell()
        yield unpack(data[start:end], most_bytes_each)
        start = end
