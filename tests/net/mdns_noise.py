"""Neighbours on port 5353, for a test's own LAN: `hold`, `share`, `ask` or `babble`."""

import random
import socket
import sys
import time

from zeroconf import DNSAddress, DNSOutgoing, DNSService, DNSText, ServiceInfo, Zeroconf

from lanplay.net.adverts import SERVICE_TYPE, encode_txt
from lanplay.net.mdns import question


def advert(name: str, txt: bytes, address: str, port: int) -> bytes:
    packet, instance, host = DNSOutgoing(0x8400), f"{name}.{SERVICE_TYPE}", f"{name}.local."
    packet.add_answer_at_time(DNSService(instance, 33, 1, 120, 0, 0, port, host), 0)
    packet.add_answer_at_time(DNSText(instance, 16, 1, 120, txt), 0)
    packet.add_answer_at_time(DNSAddress(host, 1, 1, 120, socket.inet_aton(address)), 0)
    return packet.packets()[0]


def babble(address: str, victim: bytes) -> None:
    """Invented players, lies about a real one, and malformed, cut and repeated records."""
    dice = random.Random(1)
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(address))
        for n in range(300):
            invented = advert(f"a{n}", encode_txt(dice.randbytes(32)), address, 1000 + n)
            for packet in (
                invented,
                invented,
                invented[: dice.randrange(len(invented))],
                invented[:12] + dice.randbytes(80),
                advert(f"\x1b[2J{n}", dice.randbytes(70), address, 9),
                advert(f"b{n}", encode_txt(victim), address, 9),
            ):
                sock.sendto(packet, ("224.0.0.251", 5353))
            time.sleep(0.002)


def stay() -> None:
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    role, address = sys.argv[1:3]
    if role == "babble":
        babble(address, bytes.fromhex(sys.argv[3]))
    elif role == "ask":
        # A question from a port other than 5353 asks for an answer by unicast.
        # Its id keeps it from passing for a repeat of the players' own.
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            sock.sendto(b"id" + question().packets()[0][2:], (sys.argv[3], 5353))
    elif role == "hold":
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as sock:
            sock.bind(("::", 5353))
            stay()
    else:
        with Zeroconf(interfaces=[address]) as zeroconf:
            name = "printer._ipp._tcp.local."
            printer = ServiceInfo("_ipp._tcp.local.", name, 631, parsed_addresses=[address])
            zeroconf.register_service(printer, cooperating_responders=True)
            stay()
