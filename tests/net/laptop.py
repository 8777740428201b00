"""A process that runs only the network layer, and the handle by which a test drives it.

It takes one command a line, and prints its whole state as JSON on every change.
"""

import json
import sys
import tempfile
import threading

import trio
from nacl.signing import SigningKey

from lanplay.net.network import Network
from tests.warm_start import WarmProcess

PATIENCE_S = 40


def seed_of(number: int) -> bytes:
    return bytes([number]) * 32


def key_of(number: int) -> bytes:
    return bytes(SigningKey(seed_of(number)).verify_key)


class Laptop:
    """The player `number`, by default on the laptop of that number."""

    def __init__(self, lan, number: int, *, on: int | None = None, interface: str = "") -> None:
        self._errors = tempfile.NamedTemporaryFile("r")  # noqa: SIM115 (`stop` closes it)
        command = [sys.executable, "-m", "tests.net.laptop", number, interface]
        namespaces = lan.namespaces(on or number)
        self.process = WarmProcess(command, namespaces, lan.environment(), self._errors.name)
        self.number = number
        self.state = None
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        for line in self.process.stdout:
            with self._changed:
                self.state = json.loads(line)
                self._changed.notify_all()

    def tell(self, *command: object) -> None:
        print(json.dumps(command), file=self.process.stdin, flush=True)

    def until(self, holds) -> dict:
        with self._changed:
            reached = self._changed.wait_for(lambda: self.state and holds(self.state), PATIENCE_S)
            assert reached, self.state
            return self.state

    def until_linked(self, *numbers: int) -> dict:
        return self.until(lambda state: state["links"] == sorted(numbers))

    def stop(self) -> str:
        """Kills it, and returns what it wrote on stderr."""
        self.process.kill()
        self.process.join()
        self._reader.join()
        with self.process.stdin, self.process.stdout, self._errors:
            return self._errors.read()


class _Reporter:
    def __init__(self, number: int, interface: str | None) -> None:
        self.network = Network(seed_of(number), self, interface=interface, port=None)
        self._numbers = {key_of(n): n for n in range(1, 20)}
        self._downs = 0
        self._greeted: set[int] = set()

    def link_up(self, key: bytes) -> None:
        self.network.send(key, b"hello")
        self.network_changed()

    def link_down(self, key: bytes) -> None:
        self._greeted.discard(self._numbers[key])
        self._downs += 1
        self.network_changed()

    def frame(self, key: bytes, payload: bytes) -> None:
        self._greeted.add(self._numbers[key])
        self.network_changed()

    def network_changed(self) -> None:
        state = {
            "links": sorted(self._greeted),  # A link counts once a frame has crossed it.
            "downs": self._downs,
            "addresses": self.network.status.addresses,
            "problems": self.network.status.problems,
        }
        print(json.dumps(state), flush=True)

    def obey(self, command: str, *arguments) -> None:
        if command == "join":
            self.network.join(*arguments)
        else:
            number, addresses = arguments
            self.network.learn(key_of(number), addresses)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            await nursery.start(self.network.run)
            async for line in trio.wrap_file(sys.stdin):
                self.obey(*json.loads(line))
            nursery.cancel_scope.cancel()


if __name__ == "__main__":
    trio.run(_Reporter(int(sys.argv[1]), sys.argv[2] or None).run)
