"""A process under measurement: what it printed and when, and what it has used."""

import json
import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from tools.benchmark import BenchmarkError

Event = dict[str, Any]
STEP_TIMEOUT_S = 40.0


class Process:
    """Output is only stamped as it arrives. Parsing waits, so that it slows nothing we time."""

    def __init__(
        self, name: str, argv: list[str], env: Mapping[str, str], terminal: int | None = None
    ) -> None:
        self.name = name
        self.ended = False
        # Each with the time at which we read it.
        self.unread: list[tuple[float, bytes]] = []
        stream = subprocess.PIPE
        if terminal is not None:
            stream = terminal
        self.started_s = time.perf_counter()
        self._popen = subprocess.Popen(
            argv, stdin=stream, stdout=stream, env=env, bufsize=0, start_new_session=True
        )
        # With a terminal there are no pipes, and its owner puts its own end in their place.
        self._input = self._output = -1
        if self._popen.stdin and self._popen.stdout:
            self._input = self._popen.stdin.fileno()
            self._output = self._popen.stdout.fileno()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        with self._popen:
            self._popen.kill()
        self.ended = True

    def fileno(self) -> int:
        return self._output

    def write(self, data: bytes) -> float:
        """Gives the time just before."""
        now_s = time.perf_counter()
        os.write(self._input, data)
        return now_s

    def read(self) -> None:
        try:
            data = os.read(self._output, 1 << 16)
        except OSError:
            # How a terminal reports its end.
            data = b""
        self.unread.append((time.perf_counter(), data))
        self.ended = not data

    def cpu_ms(self) -> float:
        """Of all its threads, and exact, where /proc counts in ticks of 10 ms."""
        if sys.platform != "linux":
            raise NotImplementedError
        # The clock that clock_getcpuclockid(3) would give.
        return time.clock_gettime_ns(~self._popen.pid << 3 | 2) / 1e6

    def memory_mib(self) -> float:
        status = Path(f"/proc/{self._popen.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def describe(self) -> str:
        return self.name


class JsonProcess(Process):
    """A player of either side that speaks in lines of JSON."""

    def __init__(self, name: str, argv: list[str], env: Mapping[str, str]) -> None:
        super().__init__(name, argv, env)
        self.first_output_s = 0.0
        self._latest: dict[str, Event] = {}
        self._partial = b""

    def latest(self, kind: str) -> Event:
        """Empty if there is none. Its `at_s` is when it arrived."""
        chunks = self.unread
        self.unread = []
        for at_s, data in chunks:
            self.first_output_s = self.first_output_s or at_s
            *lines, self._partial = (self._partial + data).split(b"\n")
            for event in map(json.loads, lines):
                if event["event"] == "error":
                    raise BenchmarkError(f"{self.name} says: {event['message']}")
                self._latest[event["event"]] = event | {"at_s": at_s}
        return self._latest.get(kind, {})

    def take(self, kind: str) -> Event:
        wait([self], lambda: self.latest(kind), f"`{kind}`")
        return self._latest.pop(kind)

    def has_unread(self, text: bytes) -> bool:
        return text in b"".join(data for _, data in self.unread)

    def send(self, **command: object) -> float:
        return self.write(json.dumps(command).encode() + b"\n")

    def describe(self) -> str:
        shown = ("waiting", "ask", "trouble", "advice", "notice")
        return f"{self.name}: {[event for kind in shown if (event := self.latest(kind))]}"


def wait(processes: Sequence[Process], done: Callable[[], object], what: str) -> None:
    deadline_s = time.perf_counter() + STEP_TIMEOUT_S
    while not done():
        if time.perf_counter() > deadline_s or all(process.ended for process in processes):
            states = "\n".join(process.describe() for process in processes)
            raise BenchmarkError(f"Gave up waiting for {what}.\n{states}")
        _read_some(processes, 1.0)


def rest(processes: Sequence[Process], seconds: float) -> None:
    """Keeps reading, so that nobody blocks on their output."""
    until_s = time.perf_counter() + seconds
    while (left_s := until_s - time.perf_counter()) > 0:
        _read_some(processes, left_s)


def _read_some(processes: Sequence[Process], timeout_s: float) -> None:
    running = [process for process in processes if not process.ended]
    for process in select.select(running, [], [], timeout_s)[0]:
        process.read()
