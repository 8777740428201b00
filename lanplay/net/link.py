"""A proven connection to one peer: frames in at a bounded rate, frames out through a queue."""

from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf

import trio

from lanplay.net import limits
from lanplay.net.channel import Channel
from lanplay.net.errors import BadFrame, ConnectionLost
from lanplay.net.pacing import Bell, Budget
from lanplay.net.watcher import Watcher
from lanplay.net.wire import FrameReader, encode_frame

# What Python spends on keeping a payload, so that tiny ones can't outgrow the limit.
_QUEUE_ENTRY_BYTES = 64
_BATCH_BYTES = 64 * limits.KIB

# Takes the sender's key and a payload.
Deliver = Callable[[bytes, bytes], None]


class Link:
    def __init__(self, key: bytes, channel: Channel, token: bytes) -> None:
        self.key = key
        self.channel = channel
        self.token = token
        self.heard_at = trio.current_time()
        self.queued_bytes = 0
        self.ended: str | None = None
        self.misbehaved = False
        self._queue: deque[bytes] = deque()
        self._backlog = Bell()
        self._scope = trio.CancelScope()
        self._wrote_at = self.heard_at
        self._reader = FrameReader()
        self._undelivered: list[bytes] = []
        self._frame_budget = Budget(limits.FRAMES_PER_S, limits.FRAME_BURST)
        self._byte_budget = Budget(limits.BYTES_PER_S, limits.BYTE_BURST)

    @property
    def flushed(self) -> bool:
        return self.ended is not None or not (self._queue or self.channel.unsent)

    def in_doubt(self, now: float) -> bool:
        return self.ended is not None or now >= self.heard_at + limits.DOUBT_S

    def send(self, payload: bytes) -> None:
        if self.ended is not None:
            return
        channel = self.channel
        if self._queue or channel.unsent:
            self._queue.append(payload)
            self.queued_bytes += len(payload) + _QUEUE_ENTRY_BYTES
            if self.queued_bytes > limits.MAX_QUEUE_BYTES:
                self.end("its queue is full", misbehaved=True)
            return
        channel.write(encode_frame(payload))
        if channel.unsent:
            self._wrote_at = trio.current_time()
            self._backlog.ring()

    def excuse(self, lost_s: float, now: float) -> None:
        """Time for which this process didn't run says nothing about the peer."""
        self.heard_at = min(now, self.heard_at + lost_s)
        self._wrote_at = min(now, self._wrote_at + lost_s)

    def check(self, now: float) -> None:
        if now >= self.heard_at + limits.SILENCE_S:
            self.end("silent")
        elif not self.flushed and now - self._wrote_at >= limits.QUEUE_STALL_S:
            self.end("it doesn't read", misbehaved=True)

    def end(self, reason: str, *, misbehaved: bool = False) -> None:
        if self.ended is None:
            self.ended = reason
            self.misbehaved = misbehaved
            self._queue.clear()
            self.queued_bytes = 0
            self._scope.cancel()

    async def run(self, deliver: Deliver, watcher: Watcher) -> None:
        """Returns when the link has ended."""
        read = partial(self._read, deliver)
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write_backlog)
                while True:
                    if read(trio.current_time()):
                        await watcher.watch(self.channel.socket, read)
                    await trio.sleep_until(-inf if self._undelivered else self.heard_at)

    def _read(self, deliver: Deliver, now: float) -> bool:
        """One turn. Gives True if the next has only to wait until more comes in."""
        self.heard_at = max(self.heard_at, now)
        try:
            if not (payloads := self._undelivered):
                plaintext = self.channel.read_now()
                payloads = self._reader.feed(plaintext)
                # A read costs as much as a frame, or a drip of single bytes would be free.
                frame_debt_s = self._frame_budget.spend(len(payloads) or 1, now)
                # While we don't read, TCP holds the sender back, and its silence is our doing.
                self.heard_at += max(frame_debt_s, self._byte_budget.spend(len(plaintext), now))
            self._undelivered = payloads[limits.FRAMES_PER_TURN :]
            for payload in payloads[: limits.FRAMES_PER_TURN]:
                if payload and self.ended is None:
                    deliver(self.key, payload)
        except ConnectionLost as error:
            self.end(str(error))
        except BadFrame as error:
            self.end(f"bad frame: {str(error)[:200]!a}", misbehaved=True)
        return not (self._undelivered or self.ended or self.heard_at > now)

    async def _write_backlog(self) -> None:
        while True:
            while not self.flushed:
                await self.channel.drain()
                self._wrote_at = trio.current_time()
                if self._queue:
                    self.channel.write(self._next_batch())
                    await trio.lowlevel.checkpoint()
            await self._backlog.wait()

    def _next_batch(self) -> bytes:
        batch = bytearray()
        while self._queue and len(batch) < _BATCH_BYTES:
            payload = self._queue.popleft()
            self.queued_bytes -= len(payload) + _QUEUE_ENTRY_BYTES
            batch += encode_frame(payload)
        return bytes(batch)
