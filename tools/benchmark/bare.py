"""The floor: a player that does only what no version of the protocol could leave out.

It signs, flushes, sends and verifies three waves over lanplay's links. It has no chain, rules,
checks or view. Arguments: its seat, then each player's name and address.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import trio

from lanplay.net.addresses import parse_address
from lanplay.net.network import Network
from lanplay.storage.journal import FileJournals
from lanplay.ui.output import say
from lanplay.ui.stdin import read_lines
from lanplay_protocol.crypto import SIGNATURE_BYTES, Identity, is_signed

_WAVES = 3
_BODY_BYTES = 180


class Bare:
    def __init__(self, seat: int, names: list[str], home: Path) -> None:
        identities = [Identity(bytes([n]) * 32) for n in range(len(names))]
        self.names = {identity.key: name for identity, name in zip(identities, names, strict=True)}
        self._identity, self._journals = identities[seat], FileJournals(home, identities[seat].key)
        self._waves: dict[int, dict[str, int]] = defaultdict(dict)
        self._links: set[bytes] = set()
        self._wave = self._pick = 0
        self._picked = False

    async def run(self, seat: int, addresses: list[str]) -> None:
        host, port = parse_address(addresses[seat])
        self._network = Network(
            bytes([seat]) * 32, self, interface=str(host), port=port, discover=False
        )
        async with trio.open_nursery() as nursery:
            await nursery.start(self._network.run)
            self._network.favour(self.names)
            for address in addresses[:seat]:
                self._network.join(address)
            await read_lines(self._answer)
            nursery.cancel_scope.cancel()

    def link_up(self, key: bytes) -> None:
        if key not in self._links:
            self._links.add(key)
            if len(self._links) == len(self.names) - 1:
                self._ask()

    def link_down(self, key: bytes) -> None:
        pass

    def network_changed(self) -> None:
        pass

    def frame(self, key: bytes, payload: bytes) -> None:
        size = SIGNATURE_BYTES + _BODY_BYTES
        for at in range(0, len(payload), size):
            signature, body = (
                payload[at : at + SIGNATURE_BYTES],
                payload[at + SIGNATURE_BYTES : at + size],
            )
            if is_signed(key, "message", body, signature):
                self._waves[int.from_bytes(body[:4])][self.names[key]] = body[4]
        self._advance()

    def _answer(self, line: bytes | None) -> None:
        self._pick = list(self.names.values()).index(json.loads(line or b"")["value"])
        self._picked = True
        self._advance()

    def _advance(self) -> None:
        own, signed = self.names[self._identity.key], []
        began = self._wave
        while self._picked:
            heard = self._waves[self._wave]
            if own not in heard:
                heard[own] = self._pick
                body = (self._wave.to_bytes(4) + bytes([self._pick])).ljust(_BODY_BYTES)
                signed.append(self._identity.sign("message", body) + body)
            if len(heard) < len(self.names):
                break
            self._wave += 1
            self._picked = self._wave % _WAVES > 0
        if signed:
            self._journals.append(bytes(32), signed)
            for key in self._links:
                self._network.send(key, b"".join(signed))
        names = list(self.names.values())
        if self._wave % _WAVES == 0 and self._wave > began:
            picks = {name: names[pick] for name, pick in self._waves[self._wave - 1].items()}
            say(json.dumps({"event": "result", "picks": picks}))
            self._ask()
        elif self._wave % _WAVES == 0:
            missing = [name for name in names if name not in self._waves[self._wave]]
            say(json.dumps({"event": "waiting", "for": missing}))

    def _ask(self) -> None:
        options = list(self.names.values())
        say(json.dumps({"event": "ask", "id": self._wave, "kind": "pick", "options": options}))


if __name__ == "__main__":
    own_seat, folder, *table = sys.argv[1:]
    trio.run(Bare(int(own_seat), table[::2], Path(folder)).run, int(own_seat), table[1::2])
