"""Both ends of a round-trip probe: `echo ADDRESS` there, then `probe ADDRESS` here."""

import json
import select
import socket
import sys
import time

_PORT = 7007
_MOST_PROBES = 3000
_PAUSE_S = 0.2
_TIMEOUT_S = 10


def echo(link: socket.socket, address: str) -> None:
    link.bind((address, _PORT))
    _emit("ready")
    for _ in range(_MOST_PROBES):
        link.sendto(*link.recvfrom(1))


def probe(link: socket.socket, address: str) -> None:
    """Until a line on stdin."""
    link.connect((address, _PORT))
    _emit("ready")
    trips_ms = []
    for _ in range(_MOST_PROBES):
        sent_s = time.perf_counter()
        link.send(b"?")
        link.recv(1)
        trips_ms.append(1000 * (time.perf_counter() - sent_s))
        if select.select([sys.stdin], [], [], _PAUSE_S)[0]:
            break
    _emit("trips", ms=trips_ms)


def _emit(event: str, **fields: object) -> None:
    print(json.dumps({"event": event, **fields}), flush=True)


if __name__ == "__main__":
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.settimeout(_TIMEOUT_S)
        {"echo": echo, "probe": probe}[sys.argv[1]](udp, sys.argv[2])
