"""A switch that holds every packet for a while. Arguments: its ports, and the delay in ms.

netem needs a kernel module that may be missing. A chain of vde tools passes each packet through
four processes, which take the cores from the players that are being timed.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque
from typing import NamedTuple

assert sys.platform == "linux"

_TUNSETIFF = 0x400454CA
_IFF_TAP = 0x0002
_IFF_NO_PI = 0x1000
_LARGEST_PACKET_BYTES = 2048
# Where an Ethernet frame has its two addresses.
_DESTINATION = slice(0, 6)
_SOURCE = slice(6, 12)


class Held(NamedTuple):
    """A packet on its way, with the port that it came from."""

    due_s: float
    source: int
    packet: bytes


def open_tap(name: str) -> int:
    tap = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tap, _TUNSETIFF, struct.pack("16sH", name.encode(), _IFF_TAP | _IFF_NO_PI))
    return tap


def switch(ports: int, delay_s: float) -> None:
    taps = [open_tap(f"tap{port}") for port in range(ports)]
    print("ready", flush=True)
    held: deque[Held] = deque()
    senders: dict[bytes, int] = {}
    while True:
        wait_s = None
        if held:
            wait_s = max(held[0].due_s - time.monotonic(), 0)
        for tap in select.select(taps, [], [], wait_s)[0]:
            packet = os.read(tap, _LARGEST_PACKET_BYTES)
            senders[packet[_SOURCE]] = tap
            held.append(Held(time.monotonic() + delay_s, tap, packet))
        while held and held[0].due_s <= time.monotonic():
            _, source, packet = held.popleft()
            if known := senders.get(packet[_DESTINATION]):
                targets = {known}
            else:
                targets = set(taps) - {source}
            for tap in targets:
                try:
                    os.write(tap, packet)
                except OSError:
                    # That laptop's interface isn't up yet.
                    continue


if __name__ == "__main__":
    switch(int(sys.argv[1]), float(sys.argv[2]) / 1000)
