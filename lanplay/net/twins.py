"""Two laptops with one key, as after copying a data folder, and which of them gives it up. Pure."""

import enum
import os
from dataclasses import dataclass

from lanplay.net import limits
from lanplay.net.wire import TOKEN_BYTES


class Remedy(enum.Enum):
    """What is done about a twin."""

    WE_CHANGE = enum.auto()
    THEY_CHANGE = enum.auto()
    BOTH_PLAYING = enum.auto()


@dataclass(frozen=True)
class Twin:
    """Another process that answered with our key."""

    host: str
    remedy: Remedy


class Twins:
    """Both ends send a token inside TLS: whether they are in a game, and a mark of the process.

    The mark tells a twin from a connection that leads back to ourselves. The lower token gives
    way, unless it is in a game.
    """

    def __init__(self) -> None:
        self.is_playing = False
        self._mark = os.urandom(TOKEN_BYTES - 1)
        self._latest: tuple[Twin, float] | None = None

    @property
    def token(self) -> bytes:
        return bytes([self.is_playing]) + self._mark

    def is_ourselves(self, token: bytes) -> bool:
        return token[1:] == self._mark

    def met(self, host: str, ours: bytes, theirs: bytes, now: float) -> None:
        if ours[0] and theirs[0]:
            remedy = Remedy.BOTH_PLAYING
        else:
            remedy = Remedy.WE_CHANGE if ours < theirs else Remedy.THEY_CHANGE
        known = self.current(now)
        # A twin has several addresses, and is named by the first on which it answered.
        self._latest = known if known and known.remedy is remedy else Twin(host, remedy), now

    def current(self, now: float) -> Twin | None:
        is_fresh = self._latest is not None and now - self._latest[1] < limits.TWIN_S
        return self._latest[0] if self._latest and is_fresh else None
